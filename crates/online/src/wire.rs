//! The messages between a member and a relay, in postcard's encoding.

use serde::{Deserialize, Serialize};

pub use crate::address::Secret;

/// Raised with every change to these messages or to the channel.
pub const VERSION: u32 = 1;
/// The hashes of every tick whose number is a multiple of this are compared.
pub const CHECK_INTERVAL: u64 = 30;
/// The most bytes of one input message, and of one player's input in one tick.
pub const INPUT_LIMIT: usize = 1024;
pub const SNAPSHOT_LIMIT: usize = 16 << 20;
pub const CHUNK: usize = 8 << 10;
/// The most characters in a name.
pub const NAME_LIMIT: usize = 24;

/// From a member to the relay.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Up {
    /// The first message. Its place in this list and its first field never change.
    Hello(u32, Box<Hello>),
    /// The member has the match's state.
    Ready,
    /// The sender's own input, which the relay does not read. If its tick has closed, it goes into the next.
    Input {
        tick: u64,
        bytes: Vec<u8>,
    },
    Check {
        tick: u64,
        hash: u64,
    },
    Chunk(Chunk),
    /// The member's time in milliseconds, and the round trip that it last measured.
    Ping {
        sent_at: u32,
        ping_ms: u16,
    },
    Leave,
    /// The member cannot send the state that it was asked for, for this reason.
    CannotSend {
        transfer: u32,
        reason: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hello {
    /// The match's secret or, with an opening, the relay's.
    pub secret: Secret,
    pub opening: Option<Opening>,
    /// Named facts about the build. Those that the match has too must be the same.
    pub identity: Vec<(String, String)>,
    pub name: String,
    pub watches: bool,
    /// The token of a seat that the sender had before.
    pub token: Option<Secret>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Opening {
    /// The tick that the opener's state is at.
    pub tick: u64,
    pub tick_rate: u32,
    /// How many players the match waits for, and how many it takes.
    pub least: u8,
    pub most: u8,
}

/// A part of a snapshot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chunk {
    /// The number of the transfer.
    pub transfer: u32,
    pub bytes: Vec<u8>,
    pub is_last: bool,
}

/// From the relay to a member.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Down {
    /// The last message, with the reason. Its place in this list never changes.
    End(String),
    Welcome(Welcome),
    /// The next tick, with the input of each player who gave any.
    Tick(Vec<(u8, Vec<u8>)>),
    /// These three come straight before the tick that they belong to.
    Joined(u8, String),
    Left(u8),
    Returned(u8),
    /// The member is to send its state, as it is at this place among the ticks.
    Capture {
        transfer: u32,
    },
    /// The member is to wait, at this place among the ticks, for another's state. Transfer 0 calls that off.
    Expect {
        transfer: u32,
    },
    Chunk(Chunk),
    Pong {
        sent_at: u32,
        held_ms: u16,
    },
    Attendees(Vec<Attendee>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Welcome {
    pub secret: Secret,
    /// The player's number and the token of their seat. A spectator has neither.
    pub seat: Option<(u8, Secret)>,
    /// The last tick that has closed.
    pub tick: u64,
    pub least: u8,
}

/// One machine in a match.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attendee {
    /// A spectator has no number.
    pub player: Option<u8>,
    /// The name that they chose, which may be empty.
    pub name: String,
    /// The round trip to the relay.
    pub ping_ms: u16,
}

/// Text from another machine, fit to be shown on one line or written to a terminal.
pub fn printable(text: &str, most: usize) -> String {
    let is_formatting = |it| matches!(it, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.trim().chars().filter(|&it| !it.is_control() && !is_formatting(it)).take(most).collect()
}
