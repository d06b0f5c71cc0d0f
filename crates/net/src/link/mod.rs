//! The connection between games.

mod blocking_call;
mod dialer;
mod keepalive;
mod own_seat;
mod parts;
mod peer;
mod peers;
mod seat_store;
mod seats;
mod silence;
mod types;

use std::net::SocketAddr;

use fusee_base::Result;
pub use parts::LINE_LIMIT;
pub use seat_store::{SeatFile, SeatStore};
pub use types::{DisconnectReason, LinkEvent, LinkState, Mode, PeerId};

use self::{
    blocking_call::BlockingCall,
    dialer::Dialer,
    keepalive::Keepalive,
    own_seat::OwnSeat,
    peer::Peer,
    peers::Peers,
    seats::{Seats, return_to_seat},
};
use crate::{
    MESSAGE_LIMIT,
    address::{port_of, resolve},
    listener::Listener,
};

/// The most clients that a server takes. A further client gets an error and is disconnected.
pub const PEER_LIMIT: usize = 4096;

const FULL: &str = "the server is full; try again later";
const ACCEPTS_PER_POLL: usize = 256;
/// No connection is made while this many events wait, which bounds their queue.
const EVENT_LIMIT: usize = 2 * PEER_LIMIT;
/// The most seconds of silence that one poll counts. A longer gap is a stall of our own, and a peer on
/// the same machine may have shared it.
const LONGEST_STEP: f64 = 1.0;
/// Seconds that a new connection gets for its first message, which may claim a seat, before it counts as a new peer.
const GREETING_WAIT: f64 = 2.0;

/// A TCP client or server that never blocks. In each tick, call `poll`, `next_event`, `send` and then
/// `flush`.
///
/// The engine runs one for each game, which uses it through `tick.net` and the setting `net.mode`.
#[doc(alias("multiplayer", "MultiplayerPeer", "NetworkManager", "socket"))]
#[derive(Default)]
pub struct Link {
    role: Role,
    peers: Peers,
    /// A server's connections that are not peers yet, each with the time when it becomes one.
    arrivals: Vec<(Peer, f64)>,
    seats: Seats,
    own_seat: OwnSeat,
    is_in_real_time: bool,
    keepalive: Keepalive,
    last_id: u32,
    last_poll: Option<f64>,
}

#[derive(Default)]
enum Role {
    #[default]
    Off,
    Failed,
    /// A server whose name is being looked up. The port is bound here afterwards, so that an abandoned
    /// thread never holds it.
    Resolving(String, BlockingCall<Vec<SocketAddr>>),
    Server(Listener),
    Client(Dialer),
}

impl Link {
    /// Makes a link that is polled by the wall clock, as a game's is. While it is open, a thread sends its
    /// heartbeats between polls. As a client, it keeps its seat's token in `store`.
    ///
    /// The default link goes only by the times given to [`Self::poll`], and keeps its token in memory.
    pub fn in_real_time(store: SeatStore) -> Self {
        let mut link = Self { is_in_real_time: true, ..Self::default() };
        link.own_seat.store = store;
        link
    }

    /// Listens on or connects to `HOST:PORT`, and closes what was open.
    ///
    /// An error changes nothing, unless a server had to give up its own port to try.
    pub fn open(&mut self, mode: Mode, address: &str) -> Result {
        let needs_thread = self.is_in_real_time && mode != Mode::None && !cfg!(target_family = "wasm");
        let keepalive = if needs_thread { Keepalive::start() } else { Keepalive::default() };
        self.role = match mode {
            Mode::None => Role::Off,
            Mode::Client if port_of(address)? == 0 => {
                return Err(
                    format!("cannot connect to {address}: no server has port 0; give its real port").into()
                );
            }
            Mode::Client => {
                Role::Client(Dialer::new(address, keepalive.clone(), self.own_seat.greeting(address)))
            }
            Mode::Server => {
                let port = port_of(address)?;
                if self.address().is_some_and(|own| own.port() == port) {
                    self.drop_everyone();
                    self.role = Role::Failed;
                }
                #[cfg(unix)]
                crate::listener::allow_many_sockets();
                match address.parse() {
                    Ok(literal) => Role::Server(Listener::bind(address, Ok(vec![literal]))?),
                    Err(_) => Role::Resolving(address.into(), BlockingCall::start(address, resolve)),
                }
            }
        };
        self.keepalive = keepalive;
        self.drop_everyone();
        self.seats = Seats::default();
        Ok(())
    }

    fn drop_everyone(&mut self) {
        self.peers.remove_all();
        self.arrivals.clear();
    }

    /// Connects, reads, sends heartbeats, and drops peers silent for `timeout`. Both times are in seconds.
    pub fn poll(&mut self, now: f64, timeout: f64) {
        let step = self.last_poll.replace(now).map_or(0.0, |last| (now - last).clamp(0.0, LONGEST_STEP));
        self.keepalive.note_poll();
        if self.peers.events.len() < EVENT_LIMIT {
            self.find_peers(now);
        }
        self.peers.poll(now, step, timeout);
    }

    fn find_peers(&mut self, now: f64) {
        match &mut self.role {
            Role::Off | Role::Failed => {}
            Role::Resolving(name, blocking_call) => {
                match blocking_call.outcome().map(|found| Listener::bind(name, found)) {
                    None => {}
                    Some(Ok(listener)) => self.role = Role::Server(listener),
                    Some(Err(error)) => {
                        self.role = Role::Failed;
                        self.peers.events.push_back(LinkEvent::Failed(error.to_string()));
                    }
                }
            }
            Role::Server(listener) => {
                for _ in 0..ACCEPTS_PER_POLL {
                    let Some((connection, address)) = listener.accept(MESSAGE_LIMIT) else { break };
                    if self.peers.by_id.len() + self.arrivals.len() < PEER_LIMIT {
                        self.keepalive.add(&connection);
                        self.arrivals.push((Peer::new(connection, address), now + GREETING_WAIT));
                    } else {
                        self.peers.closing.refuse(connection, FULL);
                    }
                }
                self.admit_arrivals(now);
            }
            Role::Client(dialer) => {
                if self.peers.by_id.is_empty()
                    && let Some((connection, address)) =
                        dialer.poll(now, |server| self.own_seat.greeting(server))
                {
                    self.peers.add(PeerId::SERVER, Peer::new(connection, address));
                }
            }
        }
    }

    /// Turns new connections into peers. While a seat is kept, this waits for a connection's first message,
    /// so that a returning client never appears as a new peer.
    fn admit_arrivals(&mut self, now: f64) {
        let is_known = |(peer, deadline): &mut (Peer, f64)| {
            if self.seats.is_empty() {
                return true;
            }
            peer.connection.receive();
            peer.connection.inbox.has_frame() || peer.connection.input_ended() || now >= *deadline
        };
        for (mut peer, _) in self.arrivals.extract_if(.., is_known) {
            if let Some(seat) = peer.connection.inbox.peek().and_then(|line| self.seats.claimed_by(line)) {
                peer.connection.inbox.take();
                return_to_seat(&mut self.peers, seat, peer);
            } else if self.last_id < u32::MAX {
                self.last_id += 1;
                self.peers.add(PeerId(self.last_id), peer);
            } else {
                self.peers.closing.refuse(peer.connection, FULL);
            }
        }
    }

    /// Returns the next event, with peers taking turns. A flood of messages never runs dry, so the caller
    /// sets a budget.
    pub fn next_event(&mut self) -> Option<LinkEvent> {
        let event = self.peers.next_event()?;
        let is_about_a_seat = match (&event, &self.role) {
            (LinkEvent::Message(_, line), Role::Client(dialer)) => {
                self.own_seat.hear(&mut self.peers, &dialer.address, line)
            }
            (LinkEvent::Message(client, line), _) => self.seats.take_claim(&mut self.peers, *client, line),
            _ => false,
        };
        // Messages about seats are passed on as empty lines, so that a flood of them counts against the
        // caller's budget.
        Some(match event {
            LinkEvent::Message(peer, _) if is_about_a_seat => LinkEvent::Message(peer, String::new()),
            other => other,
        })
    }

    /// Reserves a seat on a server, so that this client, and no other, can reconnect as the same peer.
    #[doc(alias = "reconnect")]
    pub fn keep_seat(&mut self, peer: PeerId) -> Result {
        if matches!(self.role, Role::Server(_)) { self.seats.keep(&mut self.peers, peer) } else { Ok(()) }
    }

    /// Makes a server's client `newcomer` continue as the peer `seat`, which must not be connected, and
    /// reserves that seat for it.
    pub fn give_seat(&mut self, seat: PeerId, newcomer: PeerId) -> Result {
        if !matches!(self.role, Role::Server(_)) {
            return Err("only a server has seats".into());
        }
        self.seats.give(&mut self.peers, seat, newcomer)?;
        // A game that was loaded from a save knows peers that this link never numbered.
        self.last_id = self.last_id.max(seat.0);
        Ok(())
    }

    /// Frees a seat that [`Self::keep_seat`] reserved. The peer stays connected if it is.
    pub fn free_seat(&mut self, peer: PeerId) {
        self.seats.free(peer);
    }

    /// Queues `line` for `peer`. A line with a NUL or over [`LINE_LIMIT`] is logged as an error instead.
    pub fn send(&mut self, peer: PeerId, line: &str) {
        self.peers.send(&[peer], line);
    }

    /// Queues `line` for every peer, as [`Self::send`] does for one.
    pub fn broadcast(&mut self, line: &str) {
        let everyone: Vec<_> = self.peers.by_id.keys().copied().collect();
        self.peers.send(&everyone, line);
    }

    /// Writes as much as the sockets take.
    pub fn flush(&mut self) {
        self.peers.flush();
        self.peers.closing.flush();
    }

    /// Drops `peer`. What is queued for it gets a few more seconds to be sent. A client will connect again.
    #[doc(alias = "kick")]
    pub fn disconnect(&mut self, peer: PeerId) {
        self.peers.remove(peer, DisconnectReason::Dropped);
    }

    /// Returns the current state, which may be ahead of the events taken so far.
    pub fn state(&self) -> LinkState {
        match &self.role {
            _ if !self.peers.by_id.is_empty() => LinkState::Connected,
            Role::Off => LinkState::Off,
            Role::Server(_) => LinkState::Listening,
            Role::Failed | Role::Client(Dialer { has_connected: true, .. }) => LinkState::Disconnected,
            Role::Resolving(..) | Role::Client(_) => LinkState::Connecting,
        }
    }

    /// Returns the address that a server is bound to, with the real port if it asked for port 0.
    pub fn address(&self) -> Option<SocketAddr> {
        match &self.role {
            Role::Server(listener) => Some(listener.address),
            _ => None,
        }
    }

    /// Returns the address of a connected peer.
    pub fn peer_address(&self, peer: PeerId) -> Option<SocketAddr> {
        self.peers.by_id.get(&peer).map(|peer| peer.address)
    }
}
