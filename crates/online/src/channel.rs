//! Ordered messages that a lost packet does not hold up.
//!
//! Each message has a number, and rides in several datagrams in a row. Only one whose copies were all lost goes again
//! on the reliable stream, where a loss would delay everything behind it.
//!
//! A datagram is a [`Header`], its messages with their lengths, and then a note if it has one. The stream is a row of
//! frames: a length (u32, little-endian), an optional number, and a message.

use std::{
    collections::{BTreeMap, VecDeque},
    marker::PhantomData,
};

use fusee_base::Result;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::packet::Packet;

/// The copies that a message gets at least, and at most while the datagram stays within [`SMALL`] bytes.
const COPIES: [u8; 2] = [2, 4];
const SMALL: usize = 56;
/// The bytes of messages that fit in a datagram on any path.
const DATAGRAM_LIMIT: usize = 1000;
/// The seconds after which a message that is not acknowledged goes on the stream.
const PATIENCE: f64 = 0.4;
/// Messages that come further ahead than this are dropped.
const WINDOW: u64 = 256;

#[derive(Serialize, Deserialize)]
struct Header {
    /// Twice the number of the next message that the sender needs, plus one if it has later ones.
    acknowledged: u64,
    first: u64,
    count: u8,
}

struct Unacknowledged {
    bytes: Vec<u8>,
    posted_at: f64,
    copies: u8,
}

/// One end, which receives messages of type `In`.
pub struct Channel<In> {
    /// The last messages before `posted`, none of which is on the stream.
    unacknowledged: VecDeque<Unacknowledged>,
    posted: u64,
    note: Vec<u8>,
    stream_out: Vec<u8>,
    /// The number of the next message to hand out.
    expected: u64,
    early: BTreeMap<u64, Vec<u8>>,
    stream_in: Vec<u8>,
    /// Whether a gap has opened that the other end has not been told of.
    must_report: bool,
    frame_limit: usize,
    receives: PhantomData<fn() -> In>,
}

fn encoded(value: &impl Serialize, bytes: Vec<u8>) -> Vec<u8> {
    postcard::to_extend(value, bytes).expect("messages are plain data")
}

impl<In: DeserializeOwned> Channel<In> {
    /// A longer frame than `frame_limit` is an error.
    pub fn new(frame_limit: usize) -> Self {
        Self {
            unacknowledged: VecDeque::new(),
            posted: 0,
            note: Vec::new(),
            stream_out: Vec::new(),
            expected: 0,
            early: BTreeMap::new(),
            stream_in: Vec::new(),
            must_report: false,
            frame_limit,
            receives: PhantomData,
        }
    }

    /// Sends a message in order, as soon as can be.
    pub fn post(&mut self, message: &impl Serialize, now: f64) {
        let bytes = encoded(message, Vec::new());
        self.unacknowledged.push_back(Unacknowledged { bytes, posted_at: now, copies: 0 });
        self.posted += 1;
    }

    /// Sends a message in order, and on the stream along with all before it.
    pub fn post_on_stream(&mut self, message: &impl Serialize) {
        self.post(message, 0.0);
        self.stream_oldest(self.unacknowledged.len());
    }

    /// Sends a message reliably but outside the order, so that it holds up no datagram.
    pub fn send_aside(&mut self, message: &impl Serialize) {
        self.write_frame(None, &encoded(message, Vec::new()));
    }

    /// Sends a message once, in the next datagram, in place of any other note.
    pub fn note(&mut self, message: &impl Serialize) {
        self.note = encoded(message, Vec::new());
    }

    /// Sends what is due. Call it once a tick, so that copies are spread in time.
    pub fn flush(&mut self, now: f64, mut send: impl FnMut(Packet)) {
        let overdue = self.unacknowledged.iter().take_while(|it| it.posted_at + PATIENCE < now).count();
        self.stream_oldest(overdue);
        let (mut size, mut count, mut must_stream) = (0, 0, 0);
        for (index, message) in self.unacknowledged.iter().enumerate().rev() {
            let grown = size + message.bytes.len() + 2;
            if grown > DATAGRAM_LIMIT || count == u8::MAX {
                must_stream = if message.copies == 0 { index + 1 } else { 0 };
                break;
            }
            if message.copies >= COPIES[usize::from(grown <= SMALL)] {
                break;
            }
            (size, count) = (grown, count + 1);
        }
        self.stream_oldest(must_stream);
        if std::mem::take(&mut self.must_report) || count > 0 || !self.note.is_empty() {
            let acknowledged = 2 * self.expected + u64::from(!self.early.is_empty());
            let header = Header { acknowledged, first: self.posted - u64::from(count), count };
            let mut bytes = encoded(&header, Vec::with_capacity(size + 32));
            for message in self.unacknowledged.range_mut(self.unacknowledged.len() - usize::from(count)..) {
                bytes = encoded(&message.bytes, bytes);
                message.copies += 1;
            }
            bytes.append(&mut self.note);
            send(Packet::Datagram(bytes));
        }
        self.flush_stream(send);
    }

    /// Sends only what waits for the stream.
    pub fn flush_stream(&mut self, mut send: impl FnMut(Packet)) {
        if !self.stream_out.is_empty() {
            send(Packet::Stream(std::mem::take(&mut self.stream_out)));
        }
    }

    /// Adds the messages that a packet completes. After an error the channel is of no more use.
    pub fn receive(&mut self, packet: &Packet, messages: &mut Vec<In>) -> Result {
        match packet {
            Packet::Datagram(bytes) => self.read_datagram(bytes, messages),
            Packet::Stream(bytes) => self.read_stream(bytes, messages),
        }
    }

    fn read_datagram(&mut self, bytes: &[u8], messages: &mut Vec<In>) -> Result {
        let (Header { acknowledged, first, count }, mut rest) = postcard::take_from_bytes(bytes)?;
        let oldest = self.posted - self.unacknowledged.len() as u64;
        let needed = (acknowledged / 2).min(self.posted);
        self.unacknowledged.drain(..needed.saturating_sub(oldest) as usize);
        // A gap before the oldest is being filled on the stream already.
        if acknowledged % 2 == 1 && needed >= oldest {
            self.stream_oldest(self.unacknowledged.len());
        }
        let had_gap = !self.early.is_empty();
        for index in 0..u64::from(count) {
            let message: &[u8];
            (message, rest) = postcard::take_from_bytes(rest)?;
            self.accept(first.saturating_add(index), message, messages)?;
        }
        self.must_report |= !had_gap && !self.early.is_empty();
        if !rest.is_empty() {
            messages.push(postcard::from_bytes(rest)?);
        }
        Ok(())
    }

    fn read_stream(&mut self, bytes: &[u8], messages: &mut Vec<In>) -> Result {
        let mut buffer = std::mem::take(&mut self.stream_in);
        buffer.extend(bytes);
        let mut rest = &buffer[..];
        while let Some((length, after)) = rest.split_first_chunk() {
            let length = u32::from_le_bytes(*length) as usize;
            if length > self.frame_limit {
                return Err(
                    format!("a message has {length} bytes, and the limit is {}", self.frame_limit).into()
                );
            }
            let Some((frame, after)) = after.split_at_checked(length) else { break };
            match postcard::take_from_bytes::<Option<u64>>(frame)? {
                (Some(number), _) if number > self.expected => return Err("a message is missing".into()),
                (Some(number), message) => self.accept(number, message, messages)?,
                (None, message) => messages.push(postcard::from_bytes(message)?),
            }
            rest = after;
        }
        buffer.drain(..buffer.len() - rest.len());
        self.stream_in = buffer;
        Ok(())
    }

    fn accept(&mut self, number: u64, message: &[u8], messages: &mut Vec<In>) -> Result {
        if number == self.expected {
            messages.push(postcard::from_bytes(message)?);
            self.expected += 1;
            while let Some(next) = self.early.remove(&self.expected) {
                messages.push(postcard::from_bytes(&next)?);
                self.expected += 1;
            }
        } else if (self.expected..self.expected + WINDOW).contains(&number) {
            self.early.entry(number).or_insert_with(|| message.to_vec());
        }
        Ok(())
    }

    fn stream_oldest(&mut self, count: usize) {
        for _ in 0..count {
            let number = self.posted - self.unacknowledged.len() as u64;
            let Some(message) = self.unacknowledged.pop_front() else { break };
            self.write_frame(Some(number), &message.bytes);
        }
    }

    fn write_frame(&mut self, number: Option<u64>, message: &[u8]) {
        let number = encoded(&number, Vec::new());
        self.stream_out.extend(((number.len() + message.len()) as u32).to_le_bytes());
        self.stream_out.extend(number);
        self.stream_out.extend(message);
    }
}

#[cfg(test)]
mod tests {
    use fusee_math::Random;

    use super::*;
    use crate::wire::{Down, Up};

    /// Packets on their way, of which datagrams may be lost, doubled and overtaken, and the stream is cut anywhere.
    #[derive(Default)]
    struct Path {
        datagrams: Vec<Vec<u8>>,
        stream: Vec<u8>,
    }

    impl Path {
        fn put(&mut self, packet: Packet) {
            match packet {
                Packet::Datagram(bytes) => {
                    assert!(bytes.len() < 1100);
                    self.datagrams.push(bytes);
                }
                Packet::Stream(bytes) => self.stream.extend(bytes),
            }
        }

        fn arrivals(&mut self, random: &mut Random, loss: f32) -> Vec<Packet> {
            let piece = self.stream.drain(..random.range(0..self.stream.len() + 1)).collect();
            let mut packets = vec![Packet::Stream(piece)];
            for bytes in std::mem::take(&mut self.datagrams) {
                if random.chance(0.4) {
                    self.datagrams.push(bytes.clone());
                }
                if !random.chance(loss) {
                    packets.push(Packet::Datagram(bytes));
                }
            }
            random.shuffle(&mut packets);
            packets
        }
    }

    #[test]
    fn every_message_arrives_once_and_in_order_whatever_is_lost() -> Result {
        for seed in 0..60 {
            let (mut random, loss) = (Random::new(seed), [0.0, 0.05, 0.5, 1.0][seed as usize % 4]);
            let mut ends = [(); 2].map(|()| (Channel::<Vec<u8>>::new(4096), Path::default()));
            let (mut sent, mut received) = ([Vec::new(), Vec::new()], [Vec::new(), Vec::new()]);
            for step in 0..300 {
                let now = f64::from(step) / 60.0;
                for own in 0..2 {
                    let burst = if random.chance(0.02) { 300 } else { random.range(0..3) };
                    for _ in 0..if step < 200 { burst } else { 0 } {
                        let length = if random.chance(0.01) { 3000 } else { random.range(0..20) };
                        let message: Vec<_> = (0..length).map(|_| random.bits() as u8).collect();
                        if random.chance(0.02) {
                            ends[own].0.post_on_stream(&message);
                        } else {
                            ends[own].0.post(&message, now);
                        }
                        sent[own].push(message);
                    }
                    let (channel, path) = &mut ends[own];
                    channel.flush(now, |packet| path.put(packet));
                    for packet in path.arrivals(&mut random, loss) {
                        ends[1 - own].0.receive(&packet, &mut received[own])?;
                    }
                }
            }
            assert!(sent == received, "seed {seed}");
        }
        Ok(())
    }

    #[test]
    fn one_lost_datagram_costs_one_tick_and_nothing_on_the_stream() -> Result {
        let (mut sender, mut receiver, mut got) =
            (Channel::<u32>::new(64), Channel::<u32>::new(64), Vec::new());
        for number in 0..10_u32 {
            sender.post(&number, 0.0);
            let mut packets = Vec::new();
            sender.flush(0.0, |packet| packets.push(packet));
            let [packet @ Packet::Datagram(_)] = &packets[..] else { panic!("{packets:?}") };
            if number != 4 {
                receiver.receive(packet, &mut got)?;
                assert_eq!(got, Vec::from_iter(0..=number));
            }
        }
        Ok(())
    }

    #[test]
    fn damaged_packets_are_errors_or_messages_and_never_a_panic() {
        let (mut random, mut errors, mut messages) = (Random::new(1), 0, 0);
        for _ in 0..20_000 {
            let mut sender = Channel::<Down>::new(64);
            sender.post(&Up::Input { tick: random.bits(), bytes: vec![7; random.range(0..9)] }, 0.0);
            sender.note(&Up::Ping { sent_at: 1, ping_ms: 2 });
            sender.send_aside(&Up::Check { tick: 30, hash: random.bits() });
            let (mut receiver, mut got) = (Channel::<Up>::new(64), Vec::new());
            sender.flush(0.0, |mut packet| {
                let (Packet::Datagram(bytes) | Packet::Stream(bytes)) = &mut packet;
                let at = random.range(0..bytes.len());
                bytes.splice(at..=at, (0..random.range(0..12)).map(|_| random.bits() as u8 | 0x80));
                errors += usize::from(receiver.receive(&packet, &mut got).is_err());
            });
            receiver.flush(0.0, drop);
            messages += got.len();
        }
        assert!(errors > 1000 && messages > 1000, "{errors} {messages}");
    }
}
