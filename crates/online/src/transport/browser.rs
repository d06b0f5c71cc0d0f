//! A member's end of a connection in a web page, which has WebTransport do the work.

use fusee_base::page;

use super::{Link, Packet};
use crate::address::Address;

pub struct Client(u32);

impl Client {
    pub fn connect(address: &Address) -> Self {
        Self(page::connect(&format!("https://{}/", address.place), &address.certificate))
    }
}

impl Link for Client {
    fn send(&mut self, packet: Packet) {
        match packet {
            Packet::Datagram(bytes) => page::send(self.0, &bytes, false),
            Packet::Stream(bytes) => page::send(self.0, &bytes, true),
        }
    }

    fn receive(&mut self) -> Result<Option<Packet>, String> {
        let Some(mut bytes) = page::receive(self.0) else { return Ok(None) };
        match bytes.pop() {
            Some(0) => Ok(Some(Packet::Datagram(bytes))),
            Some(1) => Ok(Some(Packet::Stream(bytes))),
            _ => Err(String::from_utf8_lossy(&bytes).into_owned()),
        }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        page::disconnect(self.0);
    }
}
