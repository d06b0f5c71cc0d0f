//! What carries packets between a member and a relay.

#[cfg_attr(target_family = "wasm", path = "browser.rs")]
mod client;
mod lossy;
#[cfg(not(target_family = "wasm"))]
mod quic;
#[cfg(not(target_family = "wasm"))]
mod server;
mod simulated;
#[cfg(not(target_family = "wasm"))]
mod socket;

use std::sync::LazyLock;

use web_time::Instant;

pub(crate) use self::lossy::Lossy;
#[cfg(not(target_family = "wasm"))]
pub use self::server::Server;
pub use self::{lossy::Conditions, simulated::Simulated};
use crate::{address::Address, packet::Packet};

/// A connection to a relay. It never blocks, and dropping it closes it.
pub trait Link {
    /// Sends a packet. While the connection is being made, the stream waits and datagrams are lost.
    fn send(&mut self, packet: Packet);

    /// Returns the next packet that has arrived or, after the last one, why the connection has closed.
    fn receive(&mut self) -> Result<Option<Packet>, String>;

    /// The bytes sent and received with all their headers, where those are known.
    fn traffic(&self) -> Option<[u64; 2]> {
        None
    }
}

/// A way to reach relays, with the clock that goes with it.
pub trait Network {
    /// Seconds since some moment.
    fn now(&self) -> f64;

    /// Starts to connect.
    fn connect(&self, address: &Address) -> Box<dyn Link>;
}

/// The real network: QUIC, which a browser speaks through WebTransport.
pub struct Internet;

impl Network for Internet {
    fn now(&self) -> f64 {
        #[allow(clippy::disallowed_methods, reason = "a match runs in real time")]
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        START.elapsed().as_secs_f64()
    }

    fn connect(&self, address: &Address) -> Box<dyn Link> {
        Box::new(client::Client::connect(address))
    }
}
