//! What a transport carries.

/// Bytes on their way. A connection has one reliable stream, and datagrams.
#[derive(Clone, Debug, PartialEq)]
pub enum Packet {
    /// It arrives whole or not at all, in any order.
    Datagram(Vec<u8>),
    /// A piece of the stream.
    Stream(Vec<u8>),
}

impl Packet {
    pub(crate) fn size(&self) -> usize {
        let (Self::Datagram(bytes) | Self::Stream(bytes)) = self;
        bytes.len()
    }
}
