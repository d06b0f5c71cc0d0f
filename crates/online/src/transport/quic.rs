//! What both ends of a QUIC connection share.

use std::{sync::Arc, time::Duration};

use fusee_base::{Context, Result};
use tokio::{
    io::{AsyncRead, AsyncReadExt},
    runtime::Runtime,
};
use wtransport::{
    config::QuicTransportConfig,
    quinn::{self, VarInt},
};

use super::Packet;

/// What a program asks for in the handshake. A browser asks for HTTP/3.
pub const PROTOCOL: &[u8] = b"fusee";
/// A connection from which nothing has come for this many milliseconds has dropped.
const IDLE_LIMIT: u32 = 10_000;

pub fn runtime() -> Result<Runtime> {
    tokio::runtime::Builder::new_current_thread().enable_all().build().about("the network cannot start")
}

/// Small windows, so that one connection cannot make the other end hold much.
pub fn transport() -> Arc<QuicTransportConfig> {
    let mut config = QuicTransportConfig::default();
    config
        .max_idle_timeout(Some(VarInt::from_u32(IDLE_LIMIT).into()))
        .keep_alive_interval(Some(Duration::from_secs(1)))
        .initial_rtt(Duration::from_millis(100))
        .max_concurrent_bidi_streams(VarInt::from_u32(4))
        .max_concurrent_uni_streams(VarInt::from_u32(8))
        .stream_receive_window(VarInt::from_u32(512 << 10))
        .receive_window(VarInt::from_u32(1 << 20))
        .send_window(1 << 20)
        .datagram_receive_buffer_size(Some(64 << 10))
        .datagram_send_buffer_size(32 << 10);
    Arc::new(config)
}

pub struct Connection {
    pub quic: quinn::Connection,
    /// A browser's session, which frames the datagrams.
    pub web: Option<wtransport::Connection>,
}

impl Connection {
    pub fn send_datagram(&self, bytes: Vec<u8>) {
        match &self.web {
            Some(session) => _ = session.send_datagram(bytes),
            None => _ = self.quic.send_datagram(bytes.into()),
        }
    }

    async fn receive_datagram(&self) -> Option<Vec<u8>> {
        match &self.web {
            Some(session) => Some(session.receive_datagram().await.ok()?.to_vec()),
            None => Some(self.quic.read_datagram().await.ok()?.into()),
        }
    }
}

pub type Receiving = Box<dyn AsyncRead + Send + Unpin>;

/// The receiving half of a connection.
pub struct Reader<'a> {
    connection: &'a Connection,
    stream: Receiving,
    buffer: Vec<u8>,
}

impl<'a> Reader<'a> {
    pub fn new(connection: &'a Connection, stream: Receiving) -> Self {
        Self { connection, stream, buffer: vec![0; 16 << 10] }
    }

    /// The next packet, or why there will be no more.
    pub async fn next(&mut self) -> Result<Packet, String> {
        const LOST: &str = "the connection was lost";
        // The stream goes first, so that its last message is read before a close is noticed.
        tokio::select! {
            biased;
            read = self.stream.read(&mut self.buffer) => match read.map_err(|_| LOST)? {
                0 => Err("the other end closed the connection".into()),
                count => Ok(Packet::Stream(self.buffer[..count].to_vec())),
            },
            datagram = self.connection.receive_datagram() => Ok(Packet::Datagram(datagram.ok_or(LOST)?)),
        }
    }
}
