//! Adds lag, jitter and loss to a link, for testing.

use std::collections::VecDeque;

use fusee_math::Random;

use super::{Link, Packet};

/// How much worse than it is a link is made.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Conditions {
    /// Seconds each way.
    pub lag: f64,
    /// Each packet's lag is up to this many seconds longer or shorter.
    pub jitter: f64,
    /// The share of packets that are lost, each way.
    pub loss: f32,
}

/// The packets that are held back in one direction, by when they are due.
#[derive(Default)]
struct Delayed {
    packets: VecDeque<(f64, Packet)>,
    stream_due: f64,
}

impl Delayed {
    fn put(&mut self, packet: Packet, now: f64, conditions: Conditions, random: &mut Random) {
        let Conditions { lag, jitter, loss } = conditions;
        let mut due = now + (lag + jitter * f64::from(random.range(-1.0..1.0_f32))).max(0.0);
        let is_lost = random.chance(loss);
        if let Packet::Stream(_) = packet {
            // What the stream loses is sent again after a round trip, and holds up all behind it.
            due = self.stream_due.max(due + if is_lost { 2.25 * lag } else { 0.0 });
            self.stream_due = due;
        } else if is_lost {
            return;
        }
        self.packets.insert(self.packets.partition_point(|(other, _)| *other <= due), (due, packet));
    }

    fn take(&mut self, now: f64) -> Option<Packet> {
        self.packets.pop_front_if(|(due, _)| *due <= now).map(|(_, packet)| packet)
    }
}

pub struct Lossy {
    link: Box<dyn Link>,
    pub conditions: Conditions,
    random: Random,
    outgoing: Delayed,
    incoming: Delayed,
    closed: Option<String>,
    /// The bytes sent and received, without headers.
    payload: [u64; 2],
}

impl Lossy {
    pub fn new(link: Box<dyn Link>, conditions: Conditions, seed: u64) -> Self {
        let (outgoing, incoming) = Default::default();
        Self {
            link,
            conditions,
            random: Random::new(seed),
            outgoing,
            incoming,
            closed: None,
            payload: [0; 2],
        }
    }

    pub fn send(&mut self, packet: Packet, now: f64) {
        self.payload[0] += packet.size() as u64;
        self.outgoing.put(packet, now, self.conditions, &mut self.random);
        self.release(now);
    }

    pub fn receive(&mut self, now: f64) -> Result<Option<Packet>, String> {
        self.release(now);
        loop {
            if let Some(packet) = self.incoming.take(now) {
                self.payload[1] += packet.size() as u64;
                return Ok(Some(packet));
            }
            if let Some(reason) = &self.closed {
                return if self.incoming.packets.is_empty() { Err(reason.clone()) } else { Ok(None) };
            }
            match self.link.receive() {
                Ok(Some(packet)) => self.incoming.put(packet, now, self.conditions, &mut self.random),
                Ok(None) => return Ok(None),
                Err(reason) => self.closed = Some(reason),
            }
        }
    }

    pub fn traffic(&self) -> [u64; 2] {
        self.link.traffic().unwrap_or(self.payload)
    }

    fn release(&mut self, now: f64) {
        while let Some(packet) = self.outgoing.take(now) {
            self.link.send(packet);
        }
    }
}

impl Drop for Lossy {
    fn drop(&mut self) {
        self.release(f64::INFINITY);
    }
}
