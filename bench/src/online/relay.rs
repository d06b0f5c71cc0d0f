//! One relay on one thread, with matches of four members who run no game.

use std::{fs, thread, time::Duration};

use fusee::{
    json::{Value, json},
    online::{
        Address, Figures, Internet, Limits, Link, Network, Server,
        channel::Channel,
        wire::{Chunk, Down, Hello, Opening, Up, VERSION},
    },
    prelude::*,
};

use crate::{Request, measure::percentile};

const SECONDS: f64 = 20.0;
/// The share of ticks in which a member has new input.
const BUSY: f32 = 0.25;

struct Bot {
    link: Box<dyn Link>,
    channel: Channel<Down>,
    invitation: Option<Address>,
    ticks: u64,
    flushed_at: u64,
    /// When each tick arrived, less when it would have if the first had come at time 0.
    lateness: Vec<f64>,
}

impl Bot {
    fn new(address: &Address, opening: Option<Opening>) -> Self {
        let (identity, name) = Default::default();
        let hello = Hello { secret: address.secret, opening, identity, name, watches: false, token: None };
        let (link, mut channel) = (Internet.connect(address), Channel::new(1 << 20));
        channel.post_on_stream(&Up::Hello(VERSION, Box::new(hello)));
        Self { link, channel, invitation: None, ticks: 0, flushed_at: 0, lateness: Vec::new() }
    }

    fn poll(&mut self, relay: &Address, random: &mut Random) -> Result {
        let mut messages = Vec::new();
        while let Some(packet) = self.link.receive()? {
            self.channel.receive(&packet, &mut messages)?;
        }
        let now = Internet.now();
        for message in messages {
            match message {
                Down::Welcome(welcome) => {
                    self.invitation = Some(Address { secret: welcome.secret, ..relay.clone() })
                }
                Down::Capture { transfer } => {
                    self.channel.send_aside(&Up::Chunk(Chunk { transfer, bytes: vec![0], is_last: true }))
                }
                Down::Chunk(_) => self.channel.post_on_stream(&Up::Ready),
                Down::End(reason) => return Err(reason.into()),
                Down::Tick(_) => {
                    self.ticks += 1;
                    self.lateness.push(now - self.ticks as f64 / 60.0);
                    if random.chance(BUSY) {
                        self.channel.post(&Up::Input { tick: self.ticks + 2, bytes: vec![3; 5] }, now);
                    }
                    if self.ticks.is_multiple_of(6) {
                        self.channel.note(&Up::Ping { sent_at: 0, ping_ms: 0 });
                    }
                    if self.ticks.is_multiple_of(30) {
                        self.channel.post(&Up::Check { tick: self.ticks, hash: 1 }, now);
                    }
                }
                _ => {}
            }
        }
        if std::mem::replace(&mut self.flushed_at, self.ticks) == self.ticks {
            self.channel.flush_stream(|packet| self.link.send(packet));
        } else {
            self.channel.flush(now, |packet| self.link.send(packet));
        }
        Ok(())
    }
}

/// The seconds for which the relay's thread has run, on Linux.
fn relay_seconds() -> Option<f64> {
    let mut threads = fs::read_dir("/proc/self/task").ok()?.flatten().map(|thread| thread.path());
    let own = threads
        .find(|path| fs::read_to_string(path.join("comm")).is_ok_and(|name| name.trim() == "relay"))?;
    Some(fs::read_to_string(own.join("schedstat")).ok()?.split(' ').next()?.parse::<f64>().ok()? / 1e9)
}

/// Serves `count` matches. The members run in this process too, so their delays count as the relay's.
pub fn measure(request: &Request) -> Result<Value> {
    let matches = request.count as usize;
    let server =
        Server::start("127.0.0.1:0", Limits { matches, connections: 4 * matches, ..Limits::default() })?;
    let (relay, mut bots, mut random) = (server.address(), Vec::<Bot>::new(), Random::new(1));
    let mut poll_all = |bots: &mut Vec<Bot>| {
        thread::sleep(Duration::from_micros(500));
        bots.iter_mut().try_for_each(|bot| bot.poll(relay, &mut random))
    };
    for _ in 0..matches {
        bots.push(Bot::new(relay, Some(Opening { tick: 0, tick_rate: 60, least: 4, most: 4 })));
        let invitation = loop {
            poll_all(&mut bots)?;
            if let Some(invitation) = bots.last().and_then(|bot| bot.invitation.clone()) {
                break invitation;
            }
        };
        bots.extend([(); 3].map(|()| Bot::new(&invitation, None)));
    }
    while bots.iter().any(|bot| bot.ticks < 60) {
        poll_all(&mut bots)?;
    }
    bots.iter_mut().for_each(|bot| bot.lateness.clear());
    let (start, before, busy_before) = (Internet.now(), server.figures(), relay_seconds());
    while Internet.now() < start + SECONDS {
        poll_all(&mut bots)?;
    }
    let (after, busy) =
        (server.figures(), relay_seconds().zip(busy_before).map(|(after, before)| after - before));
    let mut delays = Vec::new();
    for bot in &bots {
        let soonest = bot.lateness.iter().copied().fold(f64::MAX, f64::min);
        delays.extend(bot.lateness.iter().map(|lateness| (lateness - soonest) * 1e3));
    }
    let within_5_ms = |figures: Figures| figures.ticks_within[2] as f64;
    Ok(json!({
        "matches": after.matches,
        "share_of_a_core": busy.map(|busy| busy / SECONDS),
        "ticks_closed_within_5_ms": (within_5_ms(after) - within_5_ms(before)) / (after.ticks - before.ticks) as f64,
        "median_delay_ms": percentile(&mut delays, 0.5),
        "p99_delay_ms": percentile(&mut delays, 0.99),
    }))
}
