//! The running game, with the input that waits for it, its replay and its pace.

use fusee_base::{Error, Result};
use fusee_console::SettingValues;
use fusee_input::{Control, InputEvent, Key};
use fusee_math::View;
use fusee_net::Mode;
use fusee_sim::{Operation, Replay, Runner, TickInput, Timing};

use crate::{
    engine_settings::{RELOAD, assets_budget},
    online::Online,
    part::Part,
    watcher::Watcher,
};

/// How ticks relate to real time. This is not part of the game's state.
pub struct Pace {
    pub paused: bool,
    /// The number of ticks to run although the game is paused.
    pub steps: u64,
    pub timescale: f64,
    /// Whether the game waits for its minimised window to be restored.
    pub is_minimised: bool,
}

impl Pace {
    pub fn is_paused(&self) -> bool {
        self.paused || self.is_minimised
    }

    pub fn stands_still(&self) -> bool {
        self.is_paused() && self.steps == 0
    }
}

/// A [`Runner`], with what decides whether it ticks and what input it gets.
pub struct Simulation {
    pub runner: Part<Runner>,
    /// The events that the next tick will see, in order.
    pub pending: Vec<InputEvent>,
    /// Reused by every tick, so that none allocates.
    tick_input: TickInput,
    /// In a replay, ticks get their input from this instead of `pending`.
    pub replay: Option<Replay>,
    pub online: Online,
    pub pace: Pace,
    pub timing: Timing,
    /// The real size of the view. In a replay, ticks see the recorded one.
    pub view: View,
    /// The memory that assets took when they were last trimmed.
    pub asset_bytes: usize,
    watcher: Watcher,
    /// The tick at which `--ticks` ends the run.
    last_tick: Option<u64>,
    pub quitting: bool,
    failure: Option<Error>,
}

impl Simulation {
    pub fn new(
        runner: Runner,
        replay: Option<Replay>,
        online: Online,
        view: View,
        last_tick: Option<u64>,
    ) -> Self {
        Self {
            runner: Part::started("game", runner),
            pending: Vec::new(),
            tick_input: TickInput::default(),
            replay,
            online,
            pace: Pace { paused: false, steps: 0, timescale: 1.0, is_minimised: false },
            timing: Timing::NextTick,
            view,
            asset_bytes: 0,
            watcher: Watcher::default(),
            last_tick,
            quitting: false,
            failure: None,
        }
    }

    pub fn settings(&self) -> &SettingValues {
        self.runner.settings().values()
    }

    /// Runs one tick, on the pending input, on that of the replay, or as the match says.
    pub fn step(&mut self) -> Result {
        self.pace.steps = self.pace.steps.saturating_sub(1);
        if let Some(replay) = &mut self.replay {
            self.runner.tick_local(&mut Vec::new())?;
            return replay.step(&mut self.runner);
        }
        self.runner.tick_local(&mut self.pending)?;
        if self.runner.is_in_match() {
            // The ticks of a match hear nothing of one machine's window.
            self.quitting |= self.pending.contains(&InputEvent::CloseRequested);
            let input = (&mut self.pending, self.view);
            return self.online.tick(&mut self.runner, input, self.timing, self.last_tick);
        }
        self.tick_input.clear();
        self.tick_input.add_events(self.pending.drain(..));
        self.runner.collect_finished(&mut self.tick_input, self.timing);
        self.runner.step(&self.tick_input)
    }

    /// Applies an operation between ticks. If that fails, the run ends.
    pub fn apply(&mut self, operation: Operation) {
        let outcome = self.runner.apply(&operation);
        self.fail_if(outcome.map(drop));
    }

    /// Queues an event for the next tick. Returns the console lines that it triggers, such as those of a bound key.
    pub fn receive(&mut self, event: InputEvent) -> Option<String> {
        if let InputEvent::Resized(view) = event {
            if view.size.min_element() == 0 || view == self.view {
                return None;
            }
            self.view = view;
        }
        if let Some(replay) = &self.replay {
            return self.replay_shortcut(replay, &event);
        }
        // The game decides whether to close, so it needs a tick even while it is paused.
        if event == InputEvent::CloseRequested && self.pace.is_paused() {
            self.pace.steps += 1;
        }
        let bindings = &mut self.runner.bindings;
        match event {
            InputEvent::Pressed(control) => {
                bindings.change(control, true, &mut self.pending);
                if let Control::Key(key) = control {
                    return bindings.lines.get(&key).cloned();
                }
            }
            InputEvent::Released(control) => bindings.change(control, false, &mut self.pending),
            InputEvent::Focus(false) => {
                // This event goes first, so that a menu can tell the releases from clicks.
                self.pending.push(event);
                bindings.release_all(&mut self.pending);
            }
            _ => self.queue_coalesced(event),
        }
        None
    }

    /// Merges runs of pointer and motion events, since a mouse may report thousands of times between two ticks.
    fn queue_coalesced(&mut self, event: InputEvent) {
        for earlier in self.pending.iter_mut().rev() {
            match (earlier, &event) {
                (InputEvent::Pointer(earlier), InputEvent::Pointer(later)) => return *earlier = *later,
                (InputEvent::Motion(earlier), InputEvent::Motion(later)) => return *earlier += *later,
                (InputEvent::Pointer(_) | InputEvent::Motion(_), _) => {}
                _ => break,
            }
        }
        self.pending.push(event);
    }

    /// Returns the console line that an event stands for while a replay plays.
    fn replay_shortcut(&self, replay: &Replay, event: &InputEvent) -> Option<String> {
        let key = match *event {
            InputEvent::CloseRequested => Key::Escape,
            InputEvent::Pressed(Control::Key(key)) => key,
            _ => return None,
        };
        let (place, leap) = (replay.place(), 5 * u64::from(self.runner.tick_rate()));
        Some(match key {
            Key::Escape => "quit".to_owned(),
            Key::Space => if self.pace.paused { "resume" } else { "pause" }.to_owned(),
            Key::Period => "step".to_owned(),
            Key::Comma => format!("pause; seek {}", place.saturating_sub(1)),
            Key::Left => format!("seek {}", place.saturating_sub(leap)),
            Key::Right => format!("seek {}", (place + leap).min(replay.length.saturating_sub(1))),
            Key::Up => format!("timescale {}", (self.pace.timescale * 2.0).min(64.0)),
            Key::Down => format!("timescale {}", (self.pace.timescale / 2.0).max(0.0625)),
            _ => return None,
        })
    }

    /// Pauses the game while its window is minimised, unless peers may depend on its ticks.
    pub fn set_minimised(&mut self, is_minimised: bool) {
        let has_link = self.replay.is_none() && self.runner.link().mode != Mode::None;
        self.pace.is_minimised = is_minimised && !has_link && !self.runner.is_in_match();
    }

    pub fn ticks_per_second(&self) -> f64 {
        let speed = if self.runner.is_in_match() { self.online.pace() } else { self.pace.timescale };
        f64::from(self.runner.tick_rate()) * if self.pace.is_paused() { 1.0 } else { speed }
    }

    /// Hot-reloads the assets whose files have changed, where that is possible and allowed.
    pub fn watch_assets(&mut self, time: f64) {
        let is_free = self.replay.is_none() && !self.runner.is_in_match();
        if !cfg!(target_family = "wasm") && is_free && self.settings().get(&RELOAD) {
            self.watcher.poll(self.runner.assets(), self.runner.jobs(), time);
        }
    }

    /// Evicts unused assets until they fit their budget.
    pub fn trim_assets(&mut self) -> Result {
        self.asset_bytes = self.runner.trim_assets(assets_budget(self.settings()))?;
        Ok(())
    }

    pub fn hash_line(&self) -> Result<String> {
        Ok(format!("tick={} hash={:016x}", self.runner.tick(), self.runner.hash()?))
    }

    /// Fails in a replay. Call it before anything that would change the game.
    pub fn refuse_in_replay(&self) -> Result {
        match self.replay {
            Some(_) => Err("a replay cannot be changed; `seek` moves in it".into()),
            None => Ok(()),
        }
    }

    /// Whether `--ticks` or the end of a recording will end the run.
    pub fn has_fixed_end(&self) -> bool {
        self.last_tick.is_some() || self.replay.is_some()
    }

    pub fn is_over(&self) -> bool {
        self.quitting
            || self.has_failed()
            || self.replay.as_ref().is_some_and(Replay::is_over)
            || self.last_tick.is_some_and(|last| self.runner.tick() >= last)
    }

    pub fn has_failed(&self) -> bool {
        self.failure.is_some()
    }

    /// Ends the run if `outcome` is an error. Only the first error is kept.
    pub fn fail_if(&mut self, outcome: Result) {
        if self.failure.is_none() {
            self.failure = outcome.err();
        }
    }

    /// Hands over the error that ended the run, if one did. The run stays over.
    pub fn take_failure(&mut self) -> Result {
        let Some(error) = self.failure.take() else { return Ok(()) };
        self.quitting = true;
        Err(error)
    }
}
