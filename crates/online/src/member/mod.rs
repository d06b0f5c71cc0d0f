//! One machine in a match. This file takes in messages and keeps time; `ticks` runs the game.

mod clock;
mod connection;
mod input;
mod own_input;
mod ticks;

use std::{collections::VecDeque, rc::Rc};

use fusee_base::{Result, stable_hash};
use fusee_net::SeatStore;
use fusee_sim::Runner;
use serde::Serialize;

use self::{
    clock::Clock,
    connection::{Arrival, Connection},
    input::Reader,
    own_input::OwnInput,
};
use crate::{
    address::Address,
    transport::{Conditions, Network},
    wire::{Attendee, Chunk, Down, Hello, NAME_LIMIT, Opening, SNAPSHOT_LIMIT, Up, printable},
};

/// The seconds between two pings.
const PING_INTERVAL: f64 = 0.1;
/// A member that is this many seconds behind fetches the state anew instead of catching up.
const LONGEST_BACKLOG: usize = 60;
/// The most bytes of ticks that wait to run.
const QUEUE_LIMIT: usize = 64 << 20;

/// What a machine wants of a match.
#[derive(Clone, Debug)]
pub enum Goal {
    /// To open it on the relay at this address, from the game's present state, and play in it.
    Host(Address),
    /// To play in the one with this invitation.
    Join(Address),
    /// To look on.
    Watch(Address),
}

/// How a machine takes part.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The player's name, which may be empty.
    pub name: String,
    /// For a host: how many players the match waits for.
    pub least: u8,
    /// For a host: how many players it takes.
    pub most: u8,
    /// The most ticks by which the player's own input is delayed.
    pub most_delay: u64,
    /// The name of this build, and of the kind of build that it can be compared with.
    pub build: (String, String),
    /// Where the seat is noted, to come back to after a restart.
    pub seats: SeatStore,
    /// Lag and loss to add.
    pub conditions: Conditions,
    /// The seed of that loss.
    pub seed: u64,
}

/// How far a machine has come with its match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    /// It is reaching the relay, or fetching the state.
    Connecting,
    /// The match waits for more players.
    Waiting,
    /// Ticks run.
    Playing,
    /// The match is over, or could not be joined.
    Ended,
}

/// Something that the player or the programmer should hear of.
#[derive(Debug)]
pub enum Report {
    /// The answer to a command that this machine's player gave.
    Answer(Result<String>),
    /// This machine's state differed from the match's, and was replaced.
    Desync {
        /// The tick at which the two were compared.
        tick: u64,
        /// The first field that differs, with its values.
        difference: String,
        /// Saves of this machine's state and of the match's.
        saves: [Vec<u8>; 2],
    },
}

/// Counts of one machine's time in a match.
#[derive(Clone, Copy, Debug, Default)]
pub struct Statistics {
    /// The ticks of real time in which the game stood still for lack of confirmed input.
    pub stalls: u64,
    /// How often its state had to be replaced.
    pub desyncs: u64,
    /// The usual round trip to the relay.
    pub ping_ms: u16,
    /// The ticks by which its own input is delayed now.
    pub delay: u64,
    /// The bytes sent and received.
    pub traffic: [u64; 2],
}

/// A snapshot on its way to this machine.
struct Awaited {
    transfer: u32,
    bytes: Vec<u8>,
    is_complete: bool,
}

/// Plays a [`Runner`] in a match. Dropping it leaves the match.
pub struct Member {
    /// What has happened since the owner last took these.
    pub reports: Vec<Report>,
    connection: Connection,
    is_welcome: bool,
    has_state: bool,
    has_played: bool,
    /// Why the connection has closed. The ticks that came before that still run.
    closed: Option<String>,
    /// The ticks that have arrived and not run, and what is ordered among them.
    queue: VecDeque<Down>,
    /// At least what the queue takes.
    queued_bytes: usize,
    /// The last tick that has arrived.
    arrived: u64,
    awaited: Option<Awaited>,
    attendees: Vec<Attendee>,
    least: u8,
    reader: Reader,
    own: OwnInput,
    clock: Clock,
    most_delay: u64,
    pace: f64,
    next_ping_at: f64,
    statistics: Statistics,
}

impl Member {
    /// Starts to connect, and takes the runner into the match.
    pub fn new(runner: &mut Runner, network: Rc<dyn Network>, goal: Goal, options: Options) -> Result<Self> {
        let actions: Vec<String> = runner.bindings.actions().map(str::to_owned).collect();
        let commands: Vec<_> = runner.commands().map(|command| command.signature().to_string()).collect();
        let identity = vec![
            ("game".into(), runner.conditions().id.clone()),
            ("release of the engine".into(), runner.conditions().engine.clone()),
            ("version of the game's state".into(), runner.version().to_string()),
            (
                "hash of the actions and commands".into(),
                format!("{:016x}", stable_hash(&(&actions, commands))?),
            ),
            options.build,
        ];
        let (tick, tick_rate, least, most) = (runner.tick(), runner.tick_rate(), options.least, options.most);
        let opening = matches!(goal, Goal::Host(_)).then_some(Opening { tick, tick_rate, least, most });
        let (has_state, watches) = (opening.is_some(), matches!(goal, Goal::Watch(_)));
        let (Goal::Host(address) | Goal::Join(address) | Goal::Watch(address)) = goal;
        let name = printable(&options.name, NAME_LIMIT);
        let hello = Hello { secret: address.secret, opening, identity, name, watches, token: None };
        let is_unbounded = actions.iter().map(|action| !runner.bindings.has_controls(action)).collect();
        runner.enter_match();
        Ok(Self {
            reports: Vec::new(),
            connection: Connection::open(
                network,
                (address, hello),
                options.seats,
                (options.conditions, options.seed),
            ),
            is_welcome: false,
            has_state,
            has_played: false,
            closed: None,
            queue: VecDeque::new(),
            queued_bytes: 0,
            arrived: 0,
            awaited: None,
            attendees: Vec::new(),
            least,
            reader: Reader { actions, is_unbounded, takes_events: !runner.has_local() },
            own: OwnInput::default(),
            clock: Clock::default(),
            most_delay: options.most_delay,
            pace: 1.0,
            next_ping_at: 0.0,
            statistics: Statistics::default(),
        })
    }

    /// How far it has come.
    pub fn phase(&self) -> Phase {
        if self.closed.is_some() && self.queue.is_empty() {
            Phase::Ended
        } else if !self.is_welcome || !self.has_state {
            Phase::Connecting
        } else if self.clock.is_running() {
            Phase::Playing
        } else {
            Phase::Waiting
        }
    }

    /// Why it has ended, if it has.
    pub fn ending(&self) -> Option<&str> {
        self.closed.as_deref().filter(|_| self.queue.is_empty())
    }

    /// Whether the relay has let it in, or has refused to.
    pub fn is_answered(&self) -> bool {
        self.is_welcome || self.closed.is_some()
    }

    /// Whether it has run any of the match's ticks.
    pub fn has_played(&self) -> bool {
        self.has_played
    }

    /// What others need to join. A host has it once the relay has answered.
    pub fn invitation(&self) -> Option<&Address> {
        self.connection.invitation()
    }

    /// The players and spectators, as the relay last listed them.
    pub fn attendees(&self) -> &[Attendee] {
        &self.attendees
    }

    /// How many players the match waits for.
    pub fn least_players(&self) -> u8 {
        self.least
    }

    /// The factor on the tick rate that keeps this machine in step with the relay.
    pub fn pace(&self) -> f64 {
        self.pace
    }

    /// The counts so far.
    pub fn statistics(&self) -> Statistics {
        let (ping_ms, traffic) = (self.ping_ms(), self.connection.traffic());
        Statistics { ping_ms, delay: self.clock.delay, traffic, ..self.statistics }
    }

    /// Changes the lag and loss that are added.
    pub fn set_conditions(&mut self, conditions: Conditions) {
        self.connection.conditions = conditions;
    }

    /// Takes in what has arrived. Call it often, since the time of a tick's arrival sets the clock.
    pub fn poll(&mut self, runner: &mut Runner) {
        for arrival in self.connection.poll() {
            self.take(arrival, runner);
        }
        if self.queued_bytes > QUEUE_LIMIT {
            self.queued_bytes = self.queue.iter().map(size_in_memory).sum();
        }
        // A player who is alone has nobody to fetch the state from.
        let has_donor =
            self.attendees.iter().any(|it| it.player.is_some() && it.player != runner.local_player());
        let is_far_behind = has_donor && self.queue.len() > LONGEST_BACKLOG * runner.tick_rate() as usize;
        if self.queued_bytes > QUEUE_LIMIT {
            self.give_up("this machine has fallen too far behind".into());
        } else if self.closed.is_none() && is_far_behind {
            let arrival = self.connection.reconnect("this machine has fallen too far behind".into());
            self.take(arrival, runner);
        }
        self.serve_queue(runner);
        self.connection.flush_stream();
    }

    fn take(&mut self, arrival: Arrival, runner: &mut Runner) {
        let (now, rate) = (self.connection.now(), f64::from(runner.tick_rate()));
        match arrival {
            Arrival::Dropped => {
                (self.is_welcome, self.has_state, self.awaited) = (false, false, None);
                self.clock = Clock::default();
                self.queue.clear();
            }
            Arrival::Failed(reason) | Arrival::Message(Down::End(reason)) => {
                self.closed.get_or_insert(printable(&reason, 400));
            }
            Arrival::Message(Down::Welcome(welcome)) => {
                (self.is_welcome, self.arrived, self.least) =
                    (true, welcome.tick.min(u64::MAX / 2), welcome.least);
                runner.set_local_player(welcome.seat.map(|(player, _)| player));
            }
            Arrival::Message(Down::Pong { sent_at, held_ms }) => {
                let trip = milliseconds(now).wrapping_sub(sent_at).saturating_sub(held_ms.into());
                self.clock.note_trip(f64::from(trip) / 1e3, rate, self.most_delay);
            }
            Arrival::Message(Down::Attendees(mut attendees)) => {
                attendees.truncate(1024);
                attendees.iter_mut().for_each(|it| it.name = printable(&it.name, NAME_LIMIT));
                attendees.sort_by_key(|it| (it.player.is_none(), it.player));
                self.attendees = attendees;
            }
            Arrival::Message(Down::Chunk(Chunk { transfer, bytes, is_last })) => {
                let fits = |it: &&mut Awaited| it.transfer == transfer && it.bytes.len() < SNAPSHOT_LIMIT;
                if let Some(awaited) = self.awaited.as_mut().filter(fits) {
                    awaited.bytes.extend(bytes);
                    awaited.is_complete = is_last;
                }
            }
            Arrival::Message(message) => {
                match message {
                    Down::Tick(_) => {
                        self.arrived += 1;
                        self.clock.note_arrival(self.arrived, now, rate);
                    }
                    Down::Expect { transfer } => {
                        self.awaited = (transfer != 0).then(|| Awaited {
                            transfer,
                            bytes: Vec::new(),
                            is_complete: false,
                        });
                    }
                    _ => {}
                }
                self.queued_bytes += size_in_memory(&message);
                self.queue.push_back(message);
            }
        }
    }

    fn ping_ms(&self) -> u16 {
        (self.clock.trip(0.5) * 1e3).round() as u16
    }

    fn send(&mut self) {
        let now = self.connection.now();
        if self.is_welcome && now >= self.next_ping_at {
            self.next_ping_at = now + PING_INTERVAL;
            self.connection.channel.note(&Up::Ping { sent_at: milliseconds(now), ping_ms: self.ping_ms() });
        }
        self.connection.flush();
    }

    /// Leaves the match because of something on this machine.
    fn give_up(&mut self, reason: String) {
        self.connection.close();
        self.closed.get_or_insert(reason);
        self.queue.clear();
    }
}

fn size_in_memory(message: &Down) -> usize {
    size_of::<Down>()
        + match message {
            Down::Tick(inputs) => inputs.iter().map(|input| size_of_val(input) + input.1.len()).sum(),
            Down::Joined(_, name) => name.len(),
            _ => 0,
        }
}

fn milliseconds(seconds: f64) -> u32 {
    (seconds * 1e3) as u64 as u32
}
