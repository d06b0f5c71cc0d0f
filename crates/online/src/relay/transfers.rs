//! Passes the state from one member of a match to those who have joined late or have diverged.

use super::{
    attendance::Attendance,
    peer::{ConnectionId, Outputs},
};
use crate::wire::{Chunk, Down, SNAPSHOT_LIMIT};

/// The seconds that a donor may be silent for, times the number of tries.
const PATIENCE: f64 = 2.0;
/// The seconds between two transfers, so that nobody can keep a donor busy saving.
const PAUSE: f64 = 0.25;
/// A member that has not been heard from for so many seconds may have stalled.
const QUIET: f64 = 0.5;

struct Transfer {
    donor: ConnectionId,
    receivers: Vec<ConnectionId>,
    tick: u64,
    bytes: usize,
    heard_at: f64,
}

#[derive(Default)]
pub struct Transfers {
    current: Option<Transfer>,
    number: u32,
    /// How many in a row have failed.
    failures: usize,
    not_before: f64,
}

impl Transfers {
    /// Starts a transfer of the state after `tick`, if one is needed and none is under way.
    pub fn update(&mut self, members: &mut [Attendance], tick: u64, now: f64) {
        let patience = PATIENCE * (self.failures + 1) as f64;
        let is_stuck = |it: &mut Transfer| {
            now > it.heard_at + patience || members.iter().all(|member| member.peer.id != it.donor)
        };
        self.failures += usize::from(self.current.take_if(is_stuck).is_some());
        if self.current.is_some() || now < self.not_before || members.iter().all(|it| !it.needs_state) {
            return;
        }
        let mut donors: Vec<_> = members.iter_mut().filter(|it| it.can_vouch()).collect();
        donors.sort_by_key(|it| now > it.peer.heard_at + QUIET);
        let choice = self.failures % donors.len().max(1);
        let Some(donor) = donors.get_mut(choice) else { return };
        self.number = self.number.checked_add(1).unwrap_or(1);
        donor.peer.channel.post(&Down::Capture { transfer: self.number }, now);
        donor.peer.invited_bytes = 2 * SNAPSHOT_LIMIT;
        let mut transfer =
            Transfer { donor: donor.peer.id, receivers: Vec::new(), tick, bytes: 0, heard_at: now };
        for receiver in members.iter_mut().filter(|it| it.needs_state) {
            receiver.peer.channel.post_on_stream(&Down::Expect { transfer: self.number });
            transfer.receivers.push(receiver.peer.id);
        }
        (self.current, self.not_before) = (Some(transfer), now + PAUSE);
    }

    pub fn call_off(&mut self) {
        self.current = None;
    }

    /// Ends the transfer that a donor cannot make, and returns those who were waiting for it.
    pub fn fail(&mut self, donor: ConnectionId, number: u32) -> Vec<ConnectionId> {
        let failed = self.current.take_if(|it| it.donor == donor && number == self.number);
        failed.map(|it| it.receivers).unwrap_or_default()
    }

    /// Forwards a chunk, unless nobody asked for it. The relay never holds a whole snapshot.
    pub fn forward(
        &mut self,
        (sender, chunk): (ConnectionId, Chunk),
        members: &mut [Attendance],
        now: f64,
        outputs: &mut Outputs,
    ) {
        let is_asked_for = |it: &&mut Transfer| {
            it.donor == sender
                && chunk.transfer == self.number
                && it.bytes + chunk.bytes.len() <= SNAPSHOT_LIMIT
        };
        let Some(transfer) = self.current.as_mut().filter(is_asked_for) else { return };
        // Crumbs must not keep a transfer alive for ever.
        if chunk.bytes.len() == crate::wire::CHUNK {
            transfer.heard_at = now;
        }
        transfer.bytes += chunk.bytes.len();
        let (is_last, message) = (chunk.is_last, Down::Chunk(chunk));
        for receiver in members.iter_mut().filter(|it| transfer.receivers.contains(&it.peer.id)) {
            receiver.peer.channel.send_aside(&message);
            receiver.peer.flush_stream(outputs);
            if is_last {
                (receiver.needs_state, receiver.state_from) = (false, transfer.tick);
            }
        }
        if is_last {
            (self.current, self.failures) = (None, 0);
        }
    }
}
