//! How a [`Session`] runs: its ticks, the console lines between them, and the effects of both.

use std::time::Duration;

use fusee_base::{Result, files::print_line};
use fusee_net::{LinkState, Mode, PeerId};
use fusee_sim::{MatchOperation, Operation, Origin, Runner};

use super::{
    Session,
    builtins::{Builtins, Call},
};
use crate::{
    network,
    pacing::{TickPacer, now},
    scripts::{ENDED, ReplyTo, Script},
};

/// The seconds for which `step` may run ticks before a frame gets its turn.
const LONGEST_STEPPING: f64 = 0.03;
/// Lines that start lines run between the same two ticks, but only for this many rounds, or they could hang the game.
const MOST_ROUNDS: usize = 8;
/// The share of a tick's period that peers, or the remote console, may take up in one go. What is
/// left waits in the sockets, so a flood slows its sender and not the game.
const SHARE_OF_TICK: f64 = 0.4;
/// The seconds between two looks at a match. The times at which its packets arrive set the clock.
const MATCH_POLL: f64 = 0.004;

impl Session {
    /// Runs one tick, even while the game is paused, and returns how it went.
    pub fn step(&mut self) -> Result {
        if self.is_over() {
            return Err("the game has ended".into());
        }
        self.poll();
        if self.sim.pace.stands_still() {
            self.sim.pace.steps = 1;
        }
        self.tick();
        self.sim.take_failure()
    }

    /// Runs console lines, and ticks while they wait. Returns what they print.
    pub fn run(&mut self, lines: &str) -> Result<String> {
        if let Err(error) = self.scripts.start(Origin::Script, ReplyTo::Caller, lines) {
            self.scripts.answer = Some(Err(error));
        }
        self.poll();
        while self.scripts.answer.is_none() && !self.is_over() {
            self.poll();
            self.check_pause(true);
            if self.runner().is_in_match() {
                self.tick_in_real_time()?;
            } else {
                self.tick();
            }
        }
        let answer = self.scripts.answer.take().unwrap_or_else(|| Err(ENDED.into()));
        self.sim.take_failure().and(answer)
    }

    /// Waits for the next tick that is due, and runs it.
    fn tick_in_real_time(&mut self) -> Result {
        #[cfg(feature = "online")]
        if self.sim.online.simulated.is_some() {
            self.scripts.running.retain(|script| script.reply_to != ReplyTo::Caller);
            return Err(
                "one machine of a `Match` cannot wait by itself; give the lines to `Match::run`".into()
            );
        }
        let mut pacer = self.pacer.take().unwrap_or(TickPacer::new(now()));
        std::thread::sleep(Duration::from_secs_f64((self.next_wake(&pacer) - now()).max(0.0)));
        self.keep_pace(&mut pacer, now());
        self.pacer = Some(pacer);
        Ok(())
    }

    /// Runs console lines, and returns the audio mix of the ticks that ran meanwhile.
    #[cfg(feature = "sound")]
    pub fn listen(&mut self, lines: &str) -> Result<fusee_audio::Mix> {
        self.start_listening();
        let outcome = self.run(lines);
        let heard = self.stop_listening();
        outcome.map(|_| heard)
    }

    /// Keeps the audio mix of the ticks from now on.
    #[cfg(feature = "sound")]
    pub fn start_listening(&mut self) {
        self.devices.audio.heard = Some(fusee_audio::Mix::default());
    }

    /// Returns the mix that was kept.
    #[cfg(feature = "sound")]
    pub fn stop_listening(&mut self) -> fusee_audio::Mix {
        self.devices.audio.heard.take().unwrap_or_default()
    }

    /// Makes this game a server on a free loopback port, if it is not one yet, and connects `client` to it.
    pub fn link(&mut self, client: &mut Self) -> Result {
        if self.network.mode != Mode::Server {
            self.run("set net.address 127.0.0.1:0; set net.mode server")?;
        }
        let address = self.network.link.address().ok_or("the server is not listening")?;
        let clients = self.runner().link().peers.len();
        client.run(&format!("set net.address {address}; set net.mode client"))?;
        for _ in 0..10_000 {
            self.poll();
            client.poll();
            let has_arrived = self.runner().link().peers.len() > clients;
            if has_arrived && client.network.link.state() == LinkState::Connected {
                return Ok(());
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        Err(format!("the client did not reach the server at {address}").into())
    }

    /// Runs one tick unless the game is paused, and then the lines that are due. Does nothing once the run is over.
    pub(crate) fn tick(&mut self) {
        if self.is_over() {
            return;
        }
        if !self.sim.pace.stands_still() {
            let outcome = self.advance();
            self.sim.fail_if(outcome);
            if !self.sim.online.holds_scripts() {
                self.scripts.running.iter_mut().for_each(Script::count_tick);
            }
        }
        self.run_due_lines();
        self.network.flush();
    }

    fn advance(&mut self) -> Result {
        let second = |runner: &Runner| runner.tick() / u64::from(runner.tick_rate());
        let before = second(self.runner());
        self.sim.step()?;
        self.player.notice.tick();
        self.devices.audio.mix_tick(&self.sim)?;
        self.sim.runner.effects.sound.clear();
        if second(self.runner()) != before {
            self.player.files.write_profile();
            self.sim.trim_assets()?;
        }
        Ok(())
    }

    /// Takes in what has arrived, and runs the ticks that are due at `time`.
    pub(crate) fn keep_pace(&mut self, pacer: &mut TickPacer, time: f64) {
        self.scripts.seconds_spent = 0.0;
        #[cfg(feature = "gamepads")]
        self.devices.pads.poll_driver(&mut self.sim, self.tools.console.is_open());
        self.poll();
        self.sim.watch_assets(time);
        let deadline = now() + LONGEST_STEPPING;
        while self.sim.pace.is_paused() && self.sim.pace.steps > 0 && !self.is_over() && now() < deadline {
            self.tick();
        }
        pacer.advance(time, self.sim.ticks_per_second(), now, || {
            self.tick();
            !self.is_over()
        });
        self.devices.audio.adjust_mixer(&self.sim);
    }

    /// Returns when [`keep_pace`](Self::keep_pace) should be called next.
    pub(crate) fn next_wake(&self, pacer: &TickPacer) -> f64 {
        let has_work = self.sim.pace.steps > 0 || self.scripts.must_yield(&self.sim);
        let next_tick = if has_work { now() } else { pacer.next_tick(self.sim.ticks_per_second()) };
        let next_poll = if self.runner().is_in_match() { now() + MATCH_POLL } else { f64::MAX };
        next_tick.min(self.network.next_poll()).min(next_poll)
    }

    /// Whether ticks may run as fast as they can: nobody outside keeps time with the run, and it or its script will end.
    pub(crate) fn may_run_flat_out(&self) -> bool {
        let has_script = self.scripts.running.iter().any(|script| script.reply_to == ReplyTo::CommandLine);
        (self.sim.has_fixed_end() || has_script) && !self.network.has_socket() && !self.runner().is_in_match()
    }

    /// Fails the run if the game is paused and nothing is left that could end the pause. With `for_caller`,
    /// the caller of [`run`](Self::run) gets the error instead, and can go on.
    pub(crate) fn check_pause(&mut self, for_caller: bool) {
        const STUCK: &str =
            "the game is paused and nothing can end the pause; use `step` or `resume`, or serve --console";
        let Self { sim, scripts, .. } = self;
        let has_keys =
            self.tools.are_enabled || sim.replay.is_some() || !sim.runner.bindings.lines.is_empty();
        let can_end = self.devices.has_window() && has_keys
            || sim.pace.is_minimised
            || self.network.has_remote_console() && !for_caller
            || scripts.running.iter().any(|script| script.waiting == 0);
        if can_end || !sim.pace.stands_still() || sim.is_over() {
            return;
        }
        if for_caller {
            scripts.running.retain(|script| script.reply_to != ReplyTo::Caller);
            scripts.answer.get_or_insert(Err(STUCK.into()));
        } else {
            sim.fail_if(Err(STUCK.into()));
        }
    }

    /// Takes in what peers and the remote console have sent, and runs the lines that are due.
    pub(super) fn poll(&mut self) {
        self.poll_sources(true);
    }

    pub(super) fn poll_sources(&mut self, with_remote_console: bool) {
        let _span = tracing::info_span!("lines").entered();
        let allowance = SHARE_OF_TICK / f64::from(self.runner().tick_rate().max(30));
        #[cfg(feature = "online")]
        self.follow_match();
        self.serve_peers(now() + allowance);
        self.run_due_lines();
        if with_remote_console {
            self.serve_remote_console(now() + allowance);
        }
        let recorded = self.sim.runner.keep_recording_up();
        self.sim.fail_if(recorded);
        self.network.flush();
    }

    fn serve_peers(&mut self, deadline: f64) {
        self.network.poll_link();
        while !self.is_over()
            && let Some(event) = self.network.link.next_event()
        {
            if let Some((peer, message)) = self.network.report_event(event, &mut self.sim)
                && let Err(reason) = self.run_message(peer, &message)
            {
                self.network.refuse(peer, &reason);
            }
            self.take_effects();
            if now() > deadline {
                break;
            }
        }
        self.network.report_state(&mut self.sim);
    }

    fn run_message(&mut self, peer: PeerId, message: &str) -> Result {
        for (_, line) in network::parse_message(peer, message)? {
            let outcome = network::run_for_peer(&mut self.sim.runner, peer, line);
            self.take_effects();
            outcome?;
        }
        Ok(())
    }

    fn serve_remote_console(&mut self, deadline: f64) {
        self.network.poll_remote();
        while !self.is_over() && now() < deadline {
            let Some((client, lines)) = self.network.next_request() else { break };
            if let Err(error) = self.scripts.start(Origin::Remote, ReplyTo::Remote(client), &lines) {
                self.network.reply(client, Err(error));
            }
            self.run_due_lines();
        }
    }

    fn run_due_lines(&mut self) {
        self.take_effects();
        for _ in 0..MOST_ROUNDS {
            let mut scripts = std::mem::take(&mut self.scripts.running);
            let (mut kept, mut interrupted) = (0, None);
            scripts.retain_mut(|script| {
                let had_time = !self.scripts.must_yield(&self.sim);
                let goes_on = self.resume_script(script);
                if goes_on && had_time && self.scripts.must_yield(&self.sim) {
                    interrupted = Some(kept);
                }
                kept += usize::from(goes_on);
                goes_on
            });
            // The script that used up this turn goes last in the next one, so that it holds up no other.
            if let Some(index) = interrupted {
                scripts[index..].rotate_left(1);
            }
            let has_new_scripts = !self.scripts.running.is_empty();
            scripts.append(&mut self.scripts.running);
            self.scripts.running = scripts;
            if !has_new_scripts {
                break;
            }
        }
    }

    /// Runs a script until it waits, yields or ends. Returns whether it goes on later.
    fn resume_script(&mut self, script: &mut Script) -> bool {
        let outcome = self.run_lines_of(script);
        if outcome.is_err() || script.is_over() {
            self.scripts.end(script, outcome, &mut self.sim, &mut self.network);
            return false;
        }
        match script.reply_to {
            ReplyTo::Remote(client) if script.waiting > 0 => self.network.is_connected(client),
            _ => true,
        }
    }

    fn run_lines_of(&mut self, script: &mut Script) -> Result {
        // Another script's `pause` may have called this one's steps off.
        if script.is_stepping && (script.waiting == 0 || self.sim.pace.stands_still()) {
            script.is_stepping = false;
            script.waiting = 0;
        }
        while !(self.sim.quitting
            || self.sim.has_failed()
            || script.yields && self.scripts.must_yield(&self.sim))
        {
            let Some(step) = script.next_step() else { break };
            let (start, known_scripts) = (now(), self.scripts.running.len());
            let output = Builtins::call(Call { session: self, script, step: &step });
            script.is_stepping &= script.waiting > 0;
            self.take_effects();
            if script.yields {
                self.scripts.seconds_spent += now() - start;
            }
            for child in self.scripts.running.iter_mut().skip(known_scripts) {
                script.adopt(child, &step.line).map_err(|error| step.blame(error))?;
            }
            let Some(output) = output.map_err(|error| step.blame(error))? else { continue };
            match script.reply_to {
                ReplyTo::Caller | ReplyTo::Remote(_) => script.output.push(output),
                ReplyTo::CommandLine | ReplyTo::Log => {
                    print_line(&output)?;
                    self.tools.console.show_output(&output);
                }
            }
        }
        Ok(())
    }

    /// Carries out what ticks and commands have asked of the world outside. A replay keeps only their sound.
    pub(super) fn take_effects(&mut self) {
        if self.sim.replay.is_some() {
            return self.sim.runner.effects.keep_only_sound();
        }
        if !self.runner().is_in_match() {
            // The state has come from a save that was made in a match.
            if self.runner().players().is_online() {
                self.sim.apply(Operation::Match(MatchOperation::End));
            }
            let reloaded = self.sim.runner.follow_reloads();
            self.sim.fail_if(reloaded);
            self.player.restore_preferences(&mut self.sim);
        }
        let (player, mut context) = self.player_and_context();
        player.serve_slots(&mut context);
        player.apply_menu_changes(&mut context);

        let Self { sim, devices, network, player, scripts, tools, .. } = self;
        devices.pads.configure(sim, tools.console.is_open());
        sim.runner.follow_contexts(&mut sim.pending);
        devices.pads.queue_rumbles(sim);
        let effects = &mut sim.runner.effects;
        sim.quitting |= effects.quit;
        player.files.change_profile(std::mem::take(&mut effects.profile));
        for outgoing in effects.outgoing.drain(..) {
            network.send(outgoing);
        }
        for lines in effects.lines.drain(..) {
            scripts.submit(Origin::Game, &lines);
        }
    }
}
