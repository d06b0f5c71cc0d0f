//! A member's connection to its relay: getting in, staying in, and coming back after a drop.

use std::rc::Rc;

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use fusee_net::{SeatFile, SeatStore};

use crate::{
    address::{Address, Secret},
    channel::Channel,
    transport::{Conditions, Lossy, Network},
    wire::{Down, Hello, Up, VERSION, Welcome},
};

/// The most bytes in a message from the relay: a tick in which 255 players use their limit.
const FRAME_LIMIT: usize = 300 << 10;
/// The seconds for which a member that has dropped tries to come back, and those between two tries.
const RETURN_LIMIT: f64 = 20.0;
const RETRY: f64 = 0.5;

pub enum Arrival {
    Message(Down),
    /// The connection has broken, and another is being made.
    Dropped,
    /// It has closed for good, for this reason.
    Failed(String),
}

pub struct Connection {
    network: Rc<dyn Network>,
    /// Once the relay has answered, the invitation.
    pub address: Address,
    hello: Hello,
    pub conditions: Conditions,
    seed: u64,
    link: Option<Lossy>,
    pub channel: Channel<Down>,
    was_welcomed: bool,
    /// Since when it has been trying to come back, and when it tries next.
    away: Option<(f64, f64)>,
    seats: SeatStore,
    seat_file: Option<SeatFile>,
    /// The bytes sent and received on earlier links.
    earlier_traffic: [u64; 2],
}

/// What a seat's token is filed under. The place is left out, since it may be changed.
fn match_name(secret: &Secret) -> String {
    URL_SAFE_NO_PAD.encode(secret)
}

impl Connection {
    pub fn open(
        network: Rc<dyn Network>,
        (address, mut hello): (Address, Hello),
        seats: SeatStore,
        (conditions, seed): (Conditions, u64),
    ) -> Self {
        let (seat_file, token) = seats.find(&match_name(&address.secret)).filter(|_| !hello.watches).unzip();
        hello.token = token.and_then(|token| URL_SAFE_NO_PAD.decode(token).ok()?.try_into().ok());
        let mut connection = Self {
            network,
            address,
            hello,
            conditions,
            seed,
            link: None,
            channel: Channel::new(FRAME_LIMIT),
            was_welcomed: false,
            away: None,
            seats,
            seat_file,
            earlier_traffic: [0; 2],
        };
        connection.dial();
        connection
    }

    pub fn now(&self) -> f64 {
        self.network.now()
    }

    pub fn invitation(&self) -> Option<&Address> {
        self.hello.opening.is_none().then_some(&self.address)
    }

    pub fn traffic(&self) -> [u64; 2] {
        let present = self.link.as_ref().map(Lossy::traffic).unwrap_or_default();
        [0, 1].map(|way| self.earlier_traffic[way] + present[way])
    }

    /// Returns what has arrived.
    pub fn poll(&mut self) -> Vec<Arrival> {
        let now = self.now();
        if self.link.is_none() && self.away.is_some_and(|(_, retry_at)| now >= retry_at) {
            self.dial();
        }
        let Some(link) = &mut self.link else { return Vec::new() };
        link.conditions = self.conditions;
        let mut messages = Vec::new();
        let broken = loop {
            match link.receive(now) {
                Ok(Some(packet)) if self.channel.receive(&packet, &mut messages).is_ok() => {}
                Ok(Some(_)) => break Some("the relay sent a message that this build cannot read".to_owned()),
                Ok(None) => break None,
                Err(reason) => break Some(reason),
            }
        };
        for message in &messages {
            if let Down::Welcome(welcome) = message {
                self.note_welcome(welcome);
            }
        }
        let has_ended = messages.iter().any(|message| matches!(message, Down::End(_)));
        let mut arrivals: Vec<_> = messages.into_iter().map(Arrival::Message).collect();
        if has_ended {
            self.close();
        } else if let Some(reason) = broken {
            arrivals.push(self.reconnect(reason));
        }
        arrivals
    }

    /// Drops the link, and tries to come back on another unless that is hopeless.
    pub fn reconnect(&mut self, reason: String) -> Arrival {
        let now = self.now();
        let since = self.away.map_or(now, |(since, _)| since);
        self.drop_link();
        self.away = Some((since, now + RETRY)).filter(|_| self.was_welcomed && now < since + RETURN_LIMIT);
        if self.away.is_some() { Arrival::Dropped } else { Arrival::Failed(reason) }
    }

    pub fn flush(&mut self) {
        let now = self.now();
        if let Some(link) = &mut self.link {
            self.channel.flush(now, |packet| link.send(packet, now));
        }
    }

    pub fn flush_stream(&mut self) {
        let now = self.now();
        if let Some(link) = &mut self.link {
            self.channel.flush_stream(|packet| link.send(packet, now));
        }
    }

    /// Gives up the seat, and closes the connection for good.
    pub fn close(&mut self) {
        self.channel.post_on_stream(&Up::Leave);
        self.flush_stream();
        self.drop_link();
        self.away = None;
        self.seat_file.take().map(SeatFile::delete);
    }

    fn drop_link(&mut self) {
        self.earlier_traffic = self.traffic();
        self.link = None;
    }

    fn dial(&mut self) {
        self.seed += 1;
        self.link = Some(Lossy::new(self.network.connect(&self.address), self.conditions, self.seed));
        self.channel = Channel::new(FRAME_LIMIT);
        self.channel.post_on_stream(&Up::Hello(VERSION, Box::new(self.hello.clone())));
        self.flush_stream();
    }

    fn note_welcome(&mut self, welcome: &Welcome) {
        let token = welcome.seat.map(|(_, token)| token);
        if let Some(token) = token.filter(|_| token != self.hello.token) {
            self.seat_file.take().map(SeatFile::delete);
            let file = self.seats.write(&match_name(&welcome.secret), &URL_SAFE_NO_PAD.encode(token));
            self.seat_file = file.unwrap_or_else(|error| {
                tracing::warn!("{error}; after a restart, this machine would join as a new player");
                None
            });
        }
        (self.address.secret, self.hello.secret) = (welcome.secret, welcome.secret);
        (self.hello.opening, self.hello.token) = (None, token);
        (self.was_welcomed, self.away) = (true, None);
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        // One who has crashed keeps the seat, to come back to.
        if !std::thread::panicking() {
            self.close();
        }
    }
}
