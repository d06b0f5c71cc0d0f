//! From TCP sockets to whole messages: the game [`Link`], and both ends of the remote console.
//!
//! A message is UTF-8 text ended by a NUL byte. The sockets never block, and the game polls them.

#![warn(missing_docs)]

mod address;
mod closing;
mod connection;
mod inbox;
mod link;
mod listener;
mod outbox;
mod remote;

pub use address::port_of;
pub use link::{
    DisconnectReason, LINE_LIMIT, Link, LinkEvent, LinkState, Mode, PEER_LIMIT, PeerId, SeatFile, SeatStore,
};
pub use remote::{ClientId, RemoteClient, RemoteServer, generate_token};

/// The most bytes before a message's NUL. One more closes that connection.
pub const MESSAGE_LIMIT: usize = 64 << 10;
