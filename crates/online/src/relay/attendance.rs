//! A member of a match, as the relay knows it.

use std::collections::VecDeque;

use super::peer::Peer;
use crate::wire::Attendee;

pub struct Attendance {
    pub peer: Peer,
    pub attendee: Attendee,
    /// Whether it has said that it has the state.
    pub is_ready: bool,
    pub needs_state: bool,
    /// The tick of the last state that it was sent. Its hashes count only after that.
    pub state_from: u64,
    /// When it was last put right, and for how many seconds after that a desync is left alone.
    pub healed: (f64, f64),
    pub inputs: VecDeque<(u64, Vec<u8>)>,
    /// The time in its last ping, and when that arrived.
    pub ping: Option<(u32, f64)>,
}

impl Attendance {
    pub fn is_playing(&self) -> bool {
        self.is_ready && self.attendee.player.is_some()
    }

    /// Whether its state counts as the match's. A spectator's never does.
    pub fn can_vouch(&self) -> bool {
        self.is_playing() && !self.needs_state
    }
}
