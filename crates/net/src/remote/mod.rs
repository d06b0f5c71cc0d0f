//! The remote console: `auth TOKEN`, then one reply to each message.

mod client;
mod gate;
mod server;
mod token;

pub use client::RemoteClient;
pub use server::{ClientId, RemoteServer};
pub(crate) use token::Token;
pub use token::generate_token;
