use fusee_base::{Context, Result};
use fusee_host::Config;
use fusee_online::{Member, Phase, Simulated};
use fusee_sim::Application;

use crate::harness::Harness;

/// The simulated seconds within which a machine must get into the match.
const JOIN_LIMIT: f64 = 30.0;
/// The network moves so many times in a tick.
const STEPS: u64 = 3;

struct Machine<G> {
    /// `None` once it has been removed.
    game: Option<Harness<G>>,
    network: Simulated,
    stalled_steps: u64,
}

/// An online match of headless games in one process, for tests. It runs as fast as it can on a simulated network, and
/// the same test always gives the same match.
///
/// Machines count from 1 in the order in which they were added, so at first each has its player's number. The settings
/// `online.lag`, `online.jitter` and `online.loss` spoil a machine's connection. A desync fails the call that finds it,
/// and names the field.
///
/// ```
/// # use fusee::prelude::*;
/// #[derive(Serialize, Deserialize)]
/// struct Game {
///     jumps: [u32; 2],
/// }
///
/// impl Application for Game {
///     fn new(setup: &mut Setup<Self>) -> Result<Self> {
///         setup.input.bind("jump", [Key::Space]);
///         Ok(Self { jumps: [0; 2] })
///     }
///
///     fn tick(&mut self, tick: &mut Tick) {
///         for (player, jumps) in (1..).zip(&mut self.jumps) {
///             *jumps += u32::from(tick.players.contains(player) && tick.input.player(player).pressed("jump"));
///         }
///     }
/// }
///
/// let config = Config::new("Jumper").set("online.seats", 2).set("online.lag", 75).set("online.loss", 0.05);
/// let mut game = Match::<Game>::new(config, 2)?;
/// game.run(2, "press jump; wait 60")?;
/// assert_eq!(game.machine(1).state().jumps, [0, 1]);
/// # Ok::<(), fusee::Error>(())
/// ```
#[doc(alias("multiplayer", "netcode", "SyncTestSession"))]
pub struct Match<G> {
    machines: Vec<Machine<G>>,
    network: Simulated,
    invitation: String,
    step_seconds: f64,
}

impl<G: Application> Match<G> {
    /// Starts so many machines alike, and runs until all of them play.
    pub fn new(config: Config, players: u8) -> Result<Self> {
        Self::of(std::iter::repeat_n(config, players.into()))
    }

    /// Starts a machine for each configuration, and runs until all of them play. The first one hosts.
    pub fn of(configs: impl IntoIterator<Item = Config>) -> Result<Self> {
        let mut configs = configs.into_iter().collect::<Vec<_>>().into_iter();
        let players = configs.len();
        let first = configs.next().ok_or("a match needs a machine")?.set("online.players", players);
        let network = Simulated::new()?;
        let address = network.address();
        let mut this = Self { machines: Vec::new(), network, invitation: String::new(), step_seconds: 0.0 };
        this.start(first, &format!("online host-at {address}"))?;
        this.invitation =
            this.member(1).and_then(Member::invitation).ok_or("there is no invitation")?.to_string();
        for config in configs {
            this.start(config, &format!("online join {}", this.invitation))?;
        }
        (1..=players).try_for_each(|machine| this.until_playing(machine))?;
        Ok(this)
    }

    /// Adds a machine that joins late, runs until it plays, and returns its number.
    pub fn join(&mut self, config: Config) -> Result<usize> {
        let machine = self.start(config, &format!("online join {}", self.invitation))?;
        self.until_playing(machine).map(|()| machine)
    }

    /// Adds a spectator's machine, runs until it sees the match, and returns its number.
    pub fn watch(&mut self, config: Config) -> Result<usize> {
        let machine = self.start(config, &format!("online watch {}", self.invitation))?;
        self.until_playing(machine).map(|()| machine)
    }

    /// One machine's game, to look at or to send input to. Lines that wait must go through [`run`](Self::run).
    ///
    /// # Panics
    /// If there is no such machine.
    #[track_caller]
    pub fn machine(&mut self, machine: usize) -> &mut Harness<G> {
        self.slot(machine).game.as_mut().expect("that machine has been removed")
    }

    /// Runs console lines on one machine, and the whole match while they wait. Returns what they print.
    pub fn run(&mut self, machine: usize, lines: &str) -> Result<String> {
        self.machine(machine).session.start_lines(lines)?;
        loop {
            if let Some(answer) = self.machine(machine).session.take_answer() {
                return answer;
            }
            if self.machine(machine).has_quit() {
                return Err("the game ended before the lines did".into());
            }
            self.step()?;
        }
    }

    /// Runs a machine's lines as [`run`](Self::run) does, and gives what it heard meanwhile.
    #[cfg(feature = "sound")]
    pub fn listen(&mut self, machine: usize, lines: &str) -> Result<fusee_audio::Mix> {
        self.machine(machine).session.start_listening();
        let outcome = self.run(machine, lines);
        let heard = self.machine(machine).session.stop_listening();
        outcome.map(|_| heard)
    }

    /// Runs the match for so many ticks of time.
    pub fn wait(&mut self, ticks: u64) -> Result {
        (0..ticks * STEPS).try_for_each(|_| self.step())
    }

    /// What the `online` command prints on one machine.
    pub fn figures(&mut self, machine: usize) -> Result<serde_json::Value> {
        Ok(serde_json::from_str(&self.run(machine, "online")?)?)
    }

    /// Freezes a machine for the next so many ticks.
    pub fn stall(&mut self, machine: usize, ticks: u64) {
        self.slot(machine).stalled_steps = ticks * STEPS;
    }

    /// Breaks a machine's connection. It comes back by itself once this is called with false.
    pub fn cut_off(&mut self, machine: usize, is_cut_off: bool) {
        self.slot(machine).network.cut_off(is_cut_off);
    }

    /// Makes a machine's clock run so many times as fast as it should.
    pub fn set_clock_speed(&mut self, machine: usize, speed: f64) {
        self.slot(machine).network.set_clock_speed(speed);
    }

    /// Ends a machine's game, which leaves the match.
    pub fn remove(&mut self, machine: usize) {
        self.slot(machine).game = None;
    }

    #[track_caller]
    fn slot(&mut self, machine: usize) -> &mut Machine<G> {
        self.machines.get_mut(machine.wrapping_sub(1)).expect("there is no such machine; they count from 1")
    }

    fn member(&self, machine: usize) -> Option<&Member> {
        self.machines[machine - 1].game.as_ref()?.session.member()
    }

    /// Runs until the relay has answered the new machine, so that players are numbered in order.
    fn start(&mut self, config: Config, line: &str) -> Result<usize> {
        let (mut game, network) = (Harness::<G>::new(config)?, self.network.add_machine());
        let machine = self.machines.len() + 1;
        game.session.simulate_network(
            network.clone(),
            game.runner().conditions().seed.wrapping_add(1000 * machine as u64),
        );
        if machine == 1 {
            self.step_seconds = 1.0 / (STEPS * u64::from(game.runner().tick_rate())) as f64;
        }
        game.run(line)?;
        self.machines.push(Machine { game: Some(game), network, stalled_steps: 0 });
        self.until(machine, |game| game.session.member().is_some_and(Member::is_answered)).map(|()| machine)
    }

    fn until_playing(&mut self, machine: usize) -> Result {
        self.until(machine, |game| {
            let (runner, member) = (game.runner(), game.session.member());
            member.is_some_and(|member| member.phase() == Phase::Playing && member.has_played())
                && runner.local_player().is_none_or(|player| runner.players().contains(player))
        })
    }

    fn until(&mut self, machine: usize, is_done: impl Fn(&Harness<G>) -> bool) -> Result {
        for _ in 0..(JOIN_LIMIT / self.step_seconds) as u64 {
            if let Some(reason) = self.member(machine).and_then(Member::ending) {
                let failure = format!("machine {machine} cannot join: {reason}");
                self.remove(machine);
                return Err(failure.into());
            }
            if is_done(self.machine(machine)) {
                return Ok(());
            }
            self.step()?;
        }
        Err(format!("machine {machine} has not joined within {JOIN_LIMIT} seconds").into())
    }

    fn step(&mut self) -> Result {
        self.network.advance(self.step_seconds);
        for (number, Machine { game, stalled_steps, .. }) in (1..).zip(&mut self.machines) {
            match game {
                _ if *stalled_steps > 0 => *stalled_steps -= 1,
                Some(game) => game.session.step_simulated().about(format_args!("machine {number}"))?,
                None => {}
            }
        }
        Ok(())
    }
}
