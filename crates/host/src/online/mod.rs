//! Online play, as far as it concerns this machine. `offline.rs` stands in for this in a build without it.

mod screen;
mod settings;

use std::{fmt, rc::Rc, str::FromStr};

use clap::{Arg, ArgGroup, ArgMatches, Command};
use fusee_base::{Context, Result};
use fusee_input::InputEvent;
use fusee_math::View;
use fusee_net::SeatStore;
use fusee_online::{Address, Goal, Internet, Member, Network, Phase};
use fusee_sim::{Runner, Snapshot, Timing};
use serde_json::{Value, json};

pub use self::{
    screen::{Order, Screen},
    settings::{NAME, declare as declare_settings},
};

/// A way into a match, as a flag or a command names it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    Host,
    HostAt,
    Join,
    Watch,
}

const FLAGS: [(Way, &str, &str, &str); 4] = [
    (Way::Host, "host", "HOST:PORT", "Open a match on this UDP port, and play in it"),
    (Way::HostAt, "host-at", "ADDRESS", "Open a match on a relay, and play in it"),
    (Way::Join, "join", "INVITATION", "Play in a match"),
    (Way::Watch, "watch", "INVITATION", "Look on at a match"),
];

/// A way into a match, with its address or invitation.
#[derive(Clone)]
pub struct Entry(pub Way, pub String);

impl fmt::Debug for Entry {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl Entry {
    pub fn add_flags(command: Command) -> Command {
        let flag = |(_, name, value, help)| Arg::new(name).long(name).value_name(value).help(help);
        let group = ArgGroup::new("match").args(FLAGS.map(|(_, name, ..)| name)).conflicts_with("replay");
        command.args(FLAGS.map(flag)).group(group)
    }

    pub fn is_flag(name: &str) -> bool {
        FLAGS.iter().any(|flag| flag.1 == name)
    }

    pub fn from_flags(matches: &ArgMatches) -> Option<Self> {
        FLAGS.iter().find_map(|&(way, name, ..)| Some(Self(way, matches.get_one::<String>(name)?.clone())))
    }
}

pub struct Online {
    /// Leaves before the server stops.
    pub member: Option<Member>,
    #[cfg(not(target_family = "wasm"))]
    server: Option<fusee_online::Server>,
    pub network: Rc<dyn Network>,
    /// On a simulated network, the seed of this machine's losses.
    pub simulated: Option<u64>,
    seats: SeatStore,
    /// The state that leaving goes back to.
    before: Option<Snapshot>,
    /// Whether the match was asked for on the command line.
    pub is_from_flags: bool,
    /// Whether this machine opened it.
    pub is_host: bool,
    /// The phase that the player was last told of.
    pub told: Option<Phase>,
    /// The latest desync.
    pub desync: Option<String>,
}

impl Online {
    pub fn new(seats: SeatStore) -> Self {
        Self {
            member: None,
            #[cfg(not(target_family = "wasm"))]
            server: None,
            network: Rc::new(Internet),
            simulated: None,
            seats,
            before: None,
            is_from_flags: false,
            is_host: false,
            told: None,
            desync: None,
        }
    }

    pub fn enter(&mut self, Entry(way, text): &Entry, runner: &mut Runner) -> Result {
        let parse = |what| Address::from_str(text).about(what);
        let before = runner.snapshot()?;
        let goal = match way {
            Way::Host => Goal::Host(self.listen(text.trim())?),
            Way::HostAt => Goal::Host(parse("the relay's address")?),
            Way::Join => Goal::Join(parse("the invitation")?),
            Way::Watch => Goal::Watch(parse("the invitation")?),
        };
        self.is_host = matches!(goal, Goal::Host(_));
        let seed = self.simulated.unwrap_or_else(|| getrandom::u32().unwrap_or_default().into());
        let options = settings::options(runner, self.seats.clone(), seed);
        self.member = Some(Member::new(runner, self.network.clone(), goal, options)?);
        (self.before, self.told, self.is_from_flags) = (Some(before), None, false);
        Ok(())
    }

    #[cfg(not(target_family = "wasm"))]
    fn listen(&mut self, place: &str) -> Result<Address> {
        let limits = fusee_online::Limits { matches: 1, members: 255, connections: 300 };
        Ok(self.server.insert(fusee_online::Server::start(place, limits)?).address().clone())
    }

    #[cfg(target_family = "wasm")]
    fn listen(&mut self, _: &str) -> Result<Address> {
        Err("a web page cannot open a port; host at a relay instead".into())
    }

    /// Leaves the match, and puts the game back where it was before it.
    pub fn leave(&mut self, runner: &mut Runner) -> Result {
        self.disconnect();
        runner.leave_match();
        self.before.take().map_or(Ok(()), |before| runner.restore(&before))
    }

    pub fn disconnect(&mut self) {
        self.member = None;
        #[cfg(not(target_family = "wasm"))]
        drop(self.server.take());
    }

    pub fn poll(&mut self, runner: &mut Runner) {
        if let Some(member) = &mut self.member {
            member.set_conditions(settings::conditions(runner.settings().values()));
            member.poll(runner);
        }
    }

    pub fn tick(
        &mut self,
        runner: &mut Runner,
        input: (&mut Vec<InputEvent>, View),
        timing: Timing,
        last_tick: Option<u64>,
    ) -> Result {
        self.poll(runner);
        self.member.as_mut().map_or(Ok(()), |member| member.tick(runner, input, timing, last_tick))
    }

    /// Whether a script's `wait` must not count this tick.
    pub fn holds_scripts(&self) -> bool {
        self.member
            .as_ref()
            .is_some_and(|member| matches!(member.phase(), Phase::Connecting | Phase::Waiting))
    }

    /// The factor on the tick rate.
    pub fn pace(&self) -> f64 {
        self.member.as_ref().map_or(1.0, Member::pace)
    }

    /// What the `online` command prints.
    pub fn describe(&self, runner: &Runner) -> Value {
        let member = self.member.as_ref();
        let (statistics, rollbacks) =
            (member.map(Member::statistics).unwrap_or_default(), runner.rollbacks());
        let attendees = member.map_or(&[][..], Member::attendees);
        let players = match member.map(Member::phase) {
            Some(Phase::Playing | Phase::Ended) if runner.players().is_online() => {
                runner.players().iter().len()
            }
            _ => attendees
                .iter()
                .filter(|it| it.player.is_some())
                .count()
                .max(runner.local_player().iter().len()),
        };
        json!({
            "state": member.map_or(json!("off"), |member| json!(member.phase())),
            "invitation": member.and_then(Member::invitation).map(Address::to_string),
            "player": runner.local_player(),
            "players": players,
            "confirmed": runner.tick(),
            "rollbacks": rollbacks.count,
            "deepest": rollbacks.deepest,
            "stalls": statistics.stalls,
            "desyncs": statistics.desyncs,
            "ping_ms": statistics.ping_ms,
            "sent_bytes": statistics.traffic[0],
            "received_bytes": statistics.traffic[1],
            "delay": statistics.delay,
            "members": attendees,
            "reason": member.and_then(Member::ending),
        })
    }
}
