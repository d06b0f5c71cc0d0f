//! The game link to peers, and the remote console.

use std::path::Path;

use fusee_base::{Context, Error, Result};
use fusee_console::{Line, SettingValues, parse_lines};
use fusee_net::{
    ClientId, Link, LinkEvent, LinkState, Mode, PeerId, RemoteServer, SeatStore, generate_token,
};
use fusee_sim::{Command, Operation, Origin, Outgoing, Runner};

use crate::{
    engine_settings::{NET_ADDRESS, NET_MODE, NET_TIMEOUT},
    pacing::now,
    simulation::Simulation,
};

const TOKEN: &str = "FUSEE_CONSOLE_TOKEN";
/// For this many seconds after a request, the remote console is polled every millisecond.
const CONVERSATION: f64 = 0.05;
/// The most characters of an error that go back to a peer. The error quotes what the peer sent, which may be long.
const LONGEST_REASON: usize = 500;

/// The game link and the remote console.
#[derive(Default)]
pub struct Network {
    pub link: Link,
    remote: Option<RemoteServer>,
    /// This is false in a replay, whose peers are in the recording.
    may_link: bool,
    pub mode: Mode,
    address: String,
    timeout: f64,
    last_request: f64,
}

impl Network {
    pub fn start(
        console: Option<&str>,
        may_link: bool,
        seats: SeatStore,
        settings: &SettingValues,
    ) -> Result<Self> {
        let remote = console.map(serve_console).transpose().about("--console")?;
        let link = Link::in_real_time(seats);
        let mut network = Self { link, remote, may_link, last_request: f64::MIN, ..Self::default() };
        network.apply(settings)?;
        Ok(network)
    }

    /// Makes the link follow the settings.
    pub fn apply(&mut self, settings: &SettingValues) -> Result {
        self.timeout = settings.get(&NET_TIMEOUT).into();
        let (mode, address) = (settings.get(&NET_MODE), settings.get(&NET_ADDRESS));
        let has_lost_its_port = mode == Mode::Server && self.link.state() == LinkState::Disconnected;
        if self.may_link && ((mode, &*address) != (self.mode, &self.address) || has_lost_its_port) {
            self.link.open(mode, &address)?;
            (self.mode, self.address) = (mode, address.into_owned());
            if let Some(address) = self.link.address() {
                tracing::info!("listening on {address}");
            }
        }
        Ok(())
    }

    pub fn has_remote_console(&self) -> bool {
        self.remote.is_some()
    }

    pub fn has_socket(&self) -> bool {
        self.mode != Mode::None || self.remote.is_some()
    }

    /// Returns when to poll the sockets again. It matters only if that is sooner than the next tick.
    pub fn next_poll(&self) -> f64 {
        if now() < self.last_request + CONVERSATION { now() + 0.001 } else { f64::MAX }
    }

    pub fn send(&mut self, outgoing: Outgoing) {
        match outgoing {
            Outgoing::To(peer, line) => self.link.send(peer, &line),
            Outgoing::ToAll(line) => self.link.broadcast(&line),
            Outgoing::Disconnect(peer) => self.link.disconnect(peer),
            Outgoing::KeepSeat(peer) => {
                if let Err(error) = self.link.keep_seat(peer) {
                    tracing::error!("{peer} gets no seat: {error}");
                }
            }
            Outgoing::FreeSeat(peer) => self.link.free_seat(peer),
            Outgoing::GiveSeat { seat, newcomer } => {
                if let Err(error) = self.link.give_seat(seat, newcomer) {
                    tracing::warn!("{newcomer} gets no seat: {error}");
                }
            }
        }
    }

    /// Reads what has arrived from peers.
    pub fn poll_link(&mut self) {
        self.link.poll(now(), self.timeout);
    }

    /// Tells the game of an event on the link. A message is returned instead, so that the caller can run its lines.
    pub fn report_event(&self, event: LinkEvent, sim: &mut Simulation) -> Option<(PeerId, String)> {
        self.report_state(sim);
        match event {
            LinkEvent::Message(peer, message) => return Some((peer, message)),
            LinkEvent::Connected(peer) => {
                tracing::info!("{peer} is connected");
                sim.apply(Operation::Connect(peer));
            }
            LinkEvent::Disconnected(peer, reason) => {
                tracing::info!("{peer} is disconnected: {reason}");
                sim.apply(Operation::Disconnect(peer, reason));
            }
            LinkEvent::Failed(why) => tracing::error!("{why}"),
        }
        None
    }

    /// Tells the game the link's mode and state, if it does not know them yet.
    pub fn report_state(&self, sim: &mut Simulation) {
        let (state, known) = (self.link.state(), sim.runner.link());
        if self.may_link && (self.mode, state) != (known.mode, known.state) {
            sim.apply(Operation::Link(self.mode, state));
        }
    }

    /// Tells a peer why its message was refused.
    pub fn refuse(&mut self, peer: PeerId, reason: &Error) {
        let reason: String = reason.to_string().chars().take(LONGEST_REASON).collect();
        self.link.send(peer, &format!("error {}", reason.replace(['\0', '\n'], " ")));
    }

    /// Reads what has arrived from the remote console's clients.
    pub fn poll_remote(&mut self) {
        if let Some(remote) = &mut self.remote {
            remote.poll(now());
        }
    }

    pub fn next_request(&mut self) -> Option<(ClientId, String)> {
        self.remote.as_mut()?.next_request()
    }

    pub fn reply(&mut self, client: ClientId, answer: Result<String>) {
        let answer = answer.map_err(|error| error.to_string());
        if let Some(remote) = &mut self.remote {
            remote.reply(client, answer.as_deref().map_err(String::as_str));
        }
        self.last_request = now();
    }

    /// Whether a client of the remote console is still there.
    pub fn is_connected(&self, client: ClientId) -> bool {
        self.remote.as_ref().is_some_and(|remote| remote.is_connected(client))
    }

    pub fn flush(&mut self) {
        self.link.flush();
        if let Some(remote) = &mut self.remote {
            remote.flush();
        }
    }
}

/// Returns where a running game keeps its seat. A headless run has no data folder, but its seat must outlast a restart too.
pub fn seat_store(data_folder: Option<&Path>) -> SeatStore {
    if cfg!(target_family = "wasm") {
        return SeatStore::Memory;
    }
    data_folder.map_or(SeatStore::Temporary, |folder| SeatStore::Folder(folder.join("seats")))
}

fn serve_console(address: &str) -> Result<RemoteServer> {
    let given = std::env::var(TOKEN).ok().filter(|token| !token.trim().is_empty());
    let token = given.clone().map_or_else(generate_token, Ok)?;
    let server = RemoteServer::bind(address, token.clone())?;
    // This bypasses the log, so that the drop-down console, which may be on a live stream, never shows the token.
    let generated = if given.is_none() { format!(", with {TOKEN}={token}") } else { String::new() };
    eprintln!("remote console on {}{generated}", server.address());
    Ok(server)
}

/// Returns the lines of a peer's message. An error report is logged instead, and has none.
pub fn parse_message(peer: PeerId, message: &str) -> Result<Vec<(usize, Line)>> {
    // An error report is never parsed and never answered, or two games could trade errors for ever.
    let (first_word, rest) =
        message.trim_start().split_once(char::is_whitespace).unwrap_or((message.trim(), ""));
    if first_word.eq_ignore_ascii_case("error") {
        tracing::warn!("{peer} refused a line: {}", on_one_line(rest));
        return Ok(Vec::new());
    }
    Ok(parse_lines(message)?)
}

/// Runs a line from a peer, which may use only `echo`, `error` and the commands that the game opened to peers.
pub fn run_for_peer(runner: &mut Runner, peer: PeerId, line: Line) -> Result {
    if runner.command(&line.name).is_some_and(Command::is_open_to_peers) {
        return runner.apply(&Operation::Command(Origin::Peer(peer), line)).map(drop);
    }
    let text = || on_one_line(&line.words.iter().map(|word| word.as_typed()).collect::<Vec<_>>().join(" "));
    match line.name.as_str() {
        "echo" => tracing::info!("{peer}: {}", text()),
        "error" => tracing::warn!("{peer} refused a line: {}", text()),
        name => return Err(format!("{name:?} is not a command that peers may run").into()),
    }
    Ok(())
}

/// Escapes line breaks, so that a peer cannot forge the next line of the log.
fn on_one_line(text: &str) -> String {
    text.replace('\n', "\\n")
}
