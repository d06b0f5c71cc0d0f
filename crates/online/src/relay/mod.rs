//! The relay: it admits connections to matches, and holds each to its limits.

mod attendance;
mod checks;
mod peer;
mod room;
mod seats;
mod transfers;

use std::collections::BTreeMap;

use fusee_base::Result;

pub(crate) use self::peer::{ConnectionId, Output};
use self::{peer::Peer, room::Room};
use crate::{
    address::{Secret, new_secret},
    packet::Packet,
    wire::{Hello, Up, VERSION},
};

/// The seconds that a connection has to say who it is.
const HELLO_LIMIT: f64 = 10.0;
/// The longest that the relay sleeps, in seconds.
const LONGEST_REST: f64 = 0.1;

/// How much one relay takes on.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The most matches at once.
    pub matches: usize,
    /// The most players and spectators in one match.
    pub members: usize,
    /// The most connections in all.
    pub connections: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { matches: 100, members: 128, connections: 1000 }
    }
}

/// What a relay is doing, and has done since it started.
#[derive(Clone, Copy, Debug, Default)]
pub struct Figures {
    /// The matches that are open.
    pub matches: usize,
    /// The players and spectators in them.
    pub members: usize,
    /// The matches that were ever opened.
    pub matches_opened: u64,
    /// The connections that were not let into a match.
    pub refused: u64,
    /// The connections that were closed for a bad message or a flood.
    pub expelled: u64,
    /// The input messages that were dropped.
    pub inputs_dropped: u64,
    /// The times that a member's state differed from its match's.
    pub desyncs: u64,
    /// The bytes of messages received, without headers.
    pub received_bytes: u64,
    /// The bytes of messages sent, without headers.
    pub sent_bytes: u64,
    /// The ticks that were closed, in all matches.
    pub ticks: u64,
    /// How many of those were closed at most as late as each of [`Figures::LATENESS`].
    pub ticks_within: [u64; 5],
    /// The sum of their lateness, in seconds.
    pub lateness: f64,
}

impl Figures {
    /// In seconds.
    pub const LATENESS: [f64; 5] = [0.001, 0.002, 0.005, 0.01, 0.05];
}

/// Orders and forwards the input of matches of any game. It trusts no message.
pub struct Relay {
    limits: Limits,
    key: Secret,
    /// Whether it refuses to open matches.
    pub(crate) is_draining: bool,
    /// The connections that are in no match yet.
    strangers: BTreeMap<ConnectionId, Peer>,
    rooms: BTreeMap<Secret, Room>,
    room_of: BTreeMap<ConnectionId, Secret>,
    connections_made: u64,
    figures: Figures,
    /// What the owner is to send.
    pub(crate) outputs: Vec<(ConnectionId, Output)>,
}

impl Relay {
    pub(crate) fn new(limits: Limits) -> Result<Self> {
        Ok(Self {
            limits,
            key: new_secret()?,
            is_draining: false,
            strangers: BTreeMap::new(),
            rooms: BTreeMap::new(),
            room_of: BTreeMap::new(),
            connections_made: 0,
            figures: Figures::default(),
            outputs: Vec::new(),
        })
    }

    /// The secret that opens a match.
    pub(crate) fn key(&self) -> Secret {
        self.key
    }

    /// The counts so far.
    pub fn figures(&self) -> Figures {
        let members = self.rooms.values().map(Room::member_count).sum();
        Figures { matches: self.rooms.len(), members, ..self.figures }
    }

    pub(crate) fn connect(&mut self, now: f64) -> ConnectionId {
        self.connections_made += 1;
        let id = ConnectionId(self.connections_made);
        self.strangers.insert(id, Peer::new(id, now));
        id
    }

    pub(crate) fn disconnect(&mut self, id: ConnectionId) {
        self.strangers.remove(&id);
        if let Some(room) = self.room_of.remove(&id).and_then(|secret| self.rooms.get_mut(&secret)) {
            room.remove(id, true);
        }
    }

    pub(crate) fn receive(&mut self, id: ConnectionId, packet: &Packet, now: f64) {
        self.figures.received_bytes += packet.size() as u64;
        let start = self.outputs.len();
        if let Some(room) = self.room_of.get(&id).and_then(|secret| self.rooms.get_mut(secret)) {
            room.receive(id, packet, now, &mut self.figures, &mut self.outputs);
        } else if let Some(peer) = self.strangers.remove(&id) {
            self.greet(peer, packet, now);
        }
        self.count_outputs(start);
    }

    /// Closes the ticks that are due, and returns when to call again.
    pub(crate) fn update(&mut self, now: f64) -> f64 {
        let start = self.outputs.len();
        for (_, peer) in self.strangers.extract_if(.., |_, peer| now > peer.connected_at + HELLO_LIMIT) {
            peer.end("it took too long to say hello", &mut self.outputs);
        }
        let mut next = now + LONGEST_REST;
        self.rooms.retain(|_, room| {
            if room.is_deserted() {
                room.end("all players have left", &mut self.outputs);
                return false;
            }
            next = next.min(room.update(now, &mut self.figures, &mut self.outputs));
            true
        });
        self.count_outputs(start);
        next
    }

    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn end_all(&mut self, reason: &str) {
        std::mem::take(&mut self.rooms).values_mut().for_each(|room| room.end(reason, &mut self.outputs));
        std::mem::take(&mut self.strangers)
            .into_values()
            .for_each(|peer| peer.end(reason, &mut self.outputs));
    }

    fn greet(&mut self, mut peer: Peer, packet: &Packet, now: f64) {
        const OTHER_VERSION: &str =
            "the relay speaks another version of the protocol; update the older of the two";
        let admitted = match peer.receive(packet, now).map(|messages| messages.into_iter().next()) {
            Ok(None) => return drop(self.strangers.insert(peer.id, peer)),
            Ok(Some(Up::Hello(VERSION, hello))) => self.room_for(&hello, now).map(|secret| (secret, hello)),
            Ok(Some(_)) | Err(_) => Err(OTHER_VERSION.into()),
        };
        let admitted = admitted.and_then(|(secret, hello)| {
            let room = self.rooms.get_mut(&secret).ok_or("the match has ended")?;
            let seat = room.seat_for(&hello, self.limits.members, &mut self.outputs)?;
            Ok((room, secret, hello, seat))
        });
        match admitted {
            Ok((room, secret, hello, seat)) => {
                self.room_of.insert(peer.id, secret);
                room.admit(peer, &hello, seat, now, &mut self.outputs);
            }
            Err(reason) => {
                self.figures.refused += 1;
                peer.end(&reason.to_string(), &mut self.outputs);
            }
        }
    }

    fn room_for(&mut self, hello: &Hello, now: f64) -> Result<Secret> {
        let Some(opening) = &hello.opening else {
            let way_out = "it may have ended, so ask for a new invitation";
            let is_known = self.rooms.contains_key(&hello.secret);
            return if is_known {
                Ok(hello.secret)
            } else {
                Err(format!("there is no such match; {way_out}").into())
            };
        };
        if hello.secret != self.key {
            return Err("that is not this relay's address; an invitation can only be joined".into());
        }
        if self.is_draining || self.rooms.len() >= self.limits.matches {
            return Err("the relay takes no more matches; try another, or try later".into());
        }
        let secret = new_secret()?;
        self.rooms.insert(secret, Room::open(secret, opening, hello, now)?);
        self.figures.matches_opened += 1;
        Ok(secret)
    }

    fn count_outputs(&mut self, start: usize) {
        for (_, output) in &self.outputs[start..] {
            if let Output::Packet(packet) = output {
                self.figures.sent_bytes += packet.size() as u64;
            }
        }
    }
}
