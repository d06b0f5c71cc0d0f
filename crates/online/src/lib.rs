//! Online play by rollback.
//!
//! A [`Relay`] keeps a match's clock, and tells all machines which input belongs to each tick. It never runs the game.
//! Each machine is a [`Member`], which runs ahead of the relay on guesses. Neither touches a socket: a [`Network`]
//! carries their packets, over QUIC or within one process.

#![warn(missing_docs)]

mod address;
#[doc(hidden)]
pub mod channel;
mod member;
mod packet;
mod relay;
mod transport;
#[doc(hidden)]
pub mod wire;

pub use address::Address;
pub use member::{Goal, Member, Options, Phase, Report, Statistics};
pub use packet::Packet;
pub use relay::{Figures, Limits, Relay};
#[cfg(not(target_family = "wasm"))]
pub use transport::Server;
pub use transport::{Conditions, Internet, Link, Network, Simulated};
pub use wire::Attendee;
