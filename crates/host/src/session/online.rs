//! How a [`Session`] enters a match, follows it and leaves it.

use std::{rc::Rc, time::Duration};

use fusee_base::{Result, files::print_line};
use fusee_input::InputEvent;
use fusee_online::{Member, Phase, Report, Simulated};
use fusee_sim::{MatchOperation, Operation, Origin};

use super::Session;
use crate::{
    online::{Entry, NAME, Order},
    scripts::ReplyTo,
};

/// The most desyncs of one match that leave saves.
const DESYNCS_SAVED: u64 = 3;

impl Session {
    pub(crate) fn enter_match(&mut self, entry: &Entry) -> Result {
        self.sim.refuse_in_replay()?;
        match self.sim.online.member.as_ref().map(Member::phase) {
            Some(Phase::Ended) => self.leave_match()?,
            Some(_) => return Err("this game is in a match already; `online leave` first".into()),
            None => {}
        }
        let sim = &mut self.sim;
        // Under `fusee dev`, the state may have come from the last build's match.
        if sim.runner.players().is_online() {
            sim.runner.apply(&Operation::Match(MatchOperation::End))?;
        }
        sim.runner.bindings.release_all(&mut sim.pending);
        sim.online.enter(entry, &mut sim.runner)?;
        // So that a script's next line finds the invitation and the player's number.
        let waits =
            !self.devices.has_window() && sim.online.simulated.is_none() && !cfg!(target_family = "wasm");
        while waits && sim.online.member.as_ref().is_some_and(|member| !member.is_answered()) {
            std::thread::sleep(Duration::from_millis(1));
            sim.online.poll(&mut sim.runner);
        }
        Ok(())
    }

    pub(crate) fn leave_match(&mut self) -> Result {
        if !self.runner().is_in_match() {
            return Err("this game is in no match".into());
        }
        self.sim.online.leave(&mut self.sim.runner)?;
        let (player, mut context) = self.player_and_context();
        player.after_jump(Origin::Key, &mut context);
        Ok(())
    }

    /// Takes in what the match has sent, and passes on what came of it.
    pub(super) fn follow_match(&mut self) {
        self.sim.online.poll(&mut self.sim.runner);
        self.obey_screen();
        let Some(member) = &mut self.sim.online.member else { return };
        let (phase, reports) = (member.phase(), std::mem::take(&mut member.reports));
        reports.into_iter().for_each(|report| self.pass_on(report));
        if self.sim.online.told != Some(phase) && !self.is_over() {
            self.announce(phase);
        }
    }

    /// Offers an event to the stock screen. Returns true if the game must not see it.
    pub(super) fn offer_to_screen(&mut self, event: &InputEvent) -> bool {
        let (sim, screen) = (&self.sim, &mut self.tools.online);
        let is_taken =
            sim.replay.is_none() && screen.receive(event, &sim.runner, sim.online.member.as_ref(), sim.view);
        self.obey_screen();
        is_taken
    }

    fn obey_screen(&mut self) {
        for order in std::mem::take(&mut self.tools.online.orders) {
            let outcome = match order {
                Order::Enter(entry) => self.enter_match(&entry),
                Order::Leave => self.leave_match().map(|()| self.tools.online.is_open = false),
                Order::Rename(name) => {
                    let (player, mut context) = self.player_and_context();
                    player.set(NAME.key(), &name, true, &mut context)
                }
                Order::Quit => {
                    self.sim.quitting = true;
                    Ok(())
                }
            };
            self.tools.online.show_failure(outcome.err().map(|error| error.to_string()));
        }
    }

    fn announce(&mut self, phase: Phase) {
        let online = &mut self.sim.online;
        let (before, Some(member)) = (online.told.replace(phase), &online.member) else { return };
        match (phase, member.invitation(), member.ending()) {
            (.., Some(reason)) => {
                let what =
                    if member.has_played() { "the match has ended" } else { "the match cannot be joined" };
                let failure = format!("{what}: {reason}");
                // With no window, nobody could leave, and the run would never reach its end.
                if online.is_from_flags
                    && !self.devices.has_window()
                    && (!member.has_played() || self.sim.has_fixed_end())
                {
                    self.sim.fail_if(Err(failure.into()));
                } else {
                    tracing::warn!("{failure}");
                }
            }
            (Phase::Connecting, ..) if member.has_played() => {
                tracing::warn!("the connection was lost; trying again")
            }
            // This bypasses the log, so that the drop-down console, which may be on a live stream, never shows it.
            (Phase::Waiting | Phase::Playing, Some(invitation), _)
                if online.is_host
                    && online.simulated.is_none()
                    && before.is_none_or(|it| it == Phase::Connecting) =>
            {
                crate::platform::write_log(&format!(
                    "the match is open; others join with --join {invitation}\n"
                ));
            }
            // A host stays on the screen, to copy the invitation.
            (Phase::Playing, ..) if !online.is_host => self.tools.online.is_open = false,
            _ => {}
        }
    }

    fn pass_on(&mut self, report: Report) {
        match report {
            Report::Answer(Ok(text)) if text.is_empty() => {}
            Report::Answer(Ok(text)) => {
                _ = print_line(&text);
                self.tools.console.show_output(&text);
            }
            Report::Answer(Err(error)) => tracing::error!("{error}"),
            Report::Desync { tick, difference, saves } => {
                let count = self.sim.online.member.as_ref().map_or(0, |member| member.statistics().desyncs);
                let folder = self.outputs.crashes.as_ref().filter(|_| count <= DESYNCS_SAVED);
                let saved = match folder.map(|folder| folder.write_desync(tick, &saves)) {
                    Some(Ok([own, other])) => {
                        format!("; the two states are in {} and {}", own.display(), other.display())
                    }
                    Some(Err(error)) => format!("; the two states cannot be saved: {error}"),
                    None => String::new(),
                };
                let text = format!("desync at tick {tick}, now put right: {difference}{saved}");
                tracing::error!("{text}");
                self.sim.online.desync = Some(text);
            }
        }
    }

    /// Makes matches go over this network. Its owner moves time on, and calls [`step_simulated`](Self::step_simulated).
    pub fn simulate_network(&mut self, network: Simulated, seed: u64) {
        (self.sim.online.network, self.sim.online.simulated) = (Rc::new(network), Some(seed));
    }

    /// Takes in what has arrived, and runs the ticks that are due by the simulated network's clock.
    ///
    /// It fails if the game does, and after a desync.
    pub fn step_simulated(&mut self) -> Result {
        let time = self.sim.online.network.now();
        let mut pacer = self.pacer.take().unwrap_or(crate::pacing::TickPacer::new(time));
        self.poll();
        pacer.advance(
            time,
            self.sim.ticks_per_second(),
            || 0.0,
            || {
                self.tick();
                !self.is_over()
            },
        );
        self.pacer = Some(pacer);
        self.sim.take_failure()?;
        self.sim.online.desync.take().map_or(Ok(()), |desync| Err(desync.into()))
    }

    /// Starts console lines as [`run`](Self::run) does, but runs no tick.
    pub fn start_lines(&mut self, lines: &str) -> Result {
        self.scripts.start(Origin::Script, ReplyTo::Caller, lines)?;
        self.poll();
        Ok(())
    }

    /// What the lines of [`start_lines`](Self::start_lines) printed, once they have ended.
    pub fn take_answer(&mut self) -> Option<Result<String>> {
        self.scripts.answer.take()
    }

    /// This machine's part in its match.
    pub fn member(&self) -> Option<&Member> {
        self.sim.online.member.as_ref()
    }
}
