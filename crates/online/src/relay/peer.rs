//! One connection to the relay, with its rate limits.

use fusee_base::Result;

use crate::{
    channel::Channel,
    packet::Packet,
    wire::{CHUNK, Down, Up},
};

/// The packets and messages, and the bytes, that a connection may send in a second at 60 ticks.
const RATES: [f64; 2] = [600.0, 32_768.0];
/// For so many seconds of those it may save up, since a stall delivers all at once.
const BURST: f64 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ConnectionId(pub u64);

#[derive(Debug)]
pub enum Output {
    Packet(Packet),
    /// Close the connection once its stream has been delivered.
    Close,
}

pub type Outputs = Vec<(ConnectionId, Output)>;

pub struct Peer {
    pub id: ConnectionId,
    pub channel: Channel<Up>,
    pub connected_at: f64,
    pub heard_at: f64,
    /// The factor on the rates, for a match with more ticks.
    pub pace: f64,
    /// The bytes of snapshots that it was asked for, which do not count.
    pub invited_bytes: usize,
    credit: [f64; 2],
}

impl Peer {
    pub fn new(id: ConnectionId, now: f64) -> Self {
        let (channel, credit) = (Channel::new(CHUNK + 64), RATES.map(|rate| rate * BURST));
        Self { id, channel, connected_at: now, heard_at: now, pace: 1.0, invited_bytes: 0, credit }
    }

    /// The messages that a packet completes. After an error the connection must be ended.
    pub fn receive(&mut self, packet: &Packet, now: f64) -> Result<Vec<Up>> {
        let mut messages = Vec::new();
        self.channel
            .receive(packet, &mut messages)
            .map_err(|cause| format!("it sent a bad message ({cause})"))?;
        let is_invited = matches!(packet, Packet::Stream(_)) && self.invited_bytes >= packet.size();
        let costs = if is_invited {
            self.invited_bytes -= packet.size();
            [
                messages
                    .iter()
                    .filter(|it| !matches!(it, Up::Chunk(chunk) if chunk.bytes.len() == CHUNK))
                    .count(),
                0,
            ]
        } else {
            [messages.len() + 1, packet.size()]
        };
        let seconds = now - std::mem::replace(&mut self.heard_at, now);
        for ((credit, rate), cost) in self.credit.iter_mut().zip(RATES).zip(costs) {
            *credit = (*credit + seconds * rate * self.pace).min(BURST * rate * self.pace) - cost as f64;
        }
        if self.credit.iter().any(|&credit| credit < 0.0) {
            return Err("it sent more than the relay's limit".into());
        }
        Ok(messages)
    }

    pub fn flush(&mut self, now: f64, outputs: &mut Outputs) {
        self.channel.flush(now, |packet| outputs.push((self.id, Output::Packet(packet))));
    }

    pub fn flush_stream(&mut self, outputs: &mut Outputs) {
        self.channel.flush_stream(|packet| outputs.push((self.id, Output::Packet(packet))));
    }

    /// Sends all that is still owed and then the reason, and closes the connection.
    pub fn end(mut self, reason: &str, outputs: &mut Outputs) {
        self.channel.post_on_stream(&Down::End(reason.to_owned()));
        self.flush_stream(outputs);
        outputs.push((self.id, Output::Close));
    }
}
