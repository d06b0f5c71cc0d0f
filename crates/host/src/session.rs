use std::{io::Write, path::PathBuf};

use fusee_assets::{Assets, Image};
use fusee_base::{Context, Error, Result, UsageError};
use fusee_input::{Control, InputEvent, View};
use fusee_jobs::Workers;
use fusee_math::Vec2;
use fusee_render::{Presented, Renderer};
use fusee_scene::Frame;
use fusee_sim::{Blueprint, Order, Origin, Runner, Start, TickInput, Timing};
use winit::event_loop::ActiveEventLoop;

use crate::{
    Config,
    arguments::Arguments,
    builtins::{Builtins, Call},
    engine_settings::ASSET_BUDGET,
    graphics::Graphics,
    launch::Launch,
    part::Part,
    player::Player,
    script::{Listener, Script},
    window::GameWindow,
};

/// A game with the engine around it: scripts, input, the renderer and the player's files.
///
/// The window, a headless run and a test differ only in when they let it tick.
pub struct Session {
    // The parts stand in the order in which they stop.
    pub(crate) runner: Part<Runner>,
    frame: Frame,
    pub(crate) graphics: Graphics,
    _workers: Part<Workers>,

    /// What the next tick will see.
    pub(crate) pending: TickInput,
    pub(crate) view: View,
    pub(crate) timing: Timing,
    pub(crate) builtins: Builtins,
    pub(crate) quitting: bool,
    /// Frames that reached the window, and times that its loop woke.
    pub(crate) frames: u64,
    pub(crate) wakes: u64,
    scripts: Vec<Script>,
    answer: Option<Result<String>>,
    player: Player,
    last_tick: Option<u64>,
    screenshot: Option<PathBuf>,
    failure: Option<Error>,
    shut_down: bool,
}

impl Session {
    /// Starts a game with no window. Its flags are those given to [`Config::arguments`].
    pub fn headless(blueprint: Blueprint, config: Config) -> Result<Self> {
        crate::log::install();
        let arguments = Arguments::parse(&config, config.arguments.clone().unwrap_or_default());
        let arguments =
            Arguments { headless: true, ..arguments.map_err(|error| UsageError(error.to_string()))? };
        let mut session = Self::start(Launch::configure(blueprint, config, arguments)?, None)?;
        session.take_failure().map(|()| session)
    }

    /// Starts the parts, then the game, and runs the lines that are due before the first tick.
    pub(crate) fn start(launch: Launch, event_loop: Option<&ActiveEventLoop>) -> Result<Self> {
        let Launch { blueprint, config, arguments, seed, assets_folder, mut settings, script, mut player } =
            launch;
        let workers = Workers::start(arguments.workers.unwrap_or_else(Workers::usual_count));
        let workers =
            Part::started("jobs", workers.about("job threads cannot start; ask for fewer with --workers")?);
        let assets = Assets::new(assets_folder, workers.jobs().clone());
        let window = event_loop
            .map(|event_loop| GameWindow::open(event_loop, &config, arguments.size, settings.values()));
        let graphics =
            window.map_or(Ok(Graphics::default()), |window| Graphics::for_window(window?, &mut settings))?;
        let size = arguments.size.unwrap_or(config.size);
        let view = graphics.window.as_ref().map_or(View::new(size.x, size.y), |window| window.view());
        let (flags, profile, sync_test) = (arguments.game, player.profile(), arguments.sync_test);
        let start = Start { seed, view, flags, profile, settings, assets: assets.clone(), sync_test };
        let mut session = Self {
            builtins: Builtins::new()?,
            runner: Part::started("game", Runner::from_blueprint(blueprint, start)?),
            frame: Frame::new(assets, view),
            timing: if graphics.window.is_some() { Timing::WhenDone } else { Timing::NextTick },
            graphics,
            _workers: workers,
            pending: TickInput::default(),
            view,
            quitting: false,
            frames: 0,
            wakes: 0,
            scripts: vec![script],
            answer: None,
            player,
            last_tick: arguments.ticks,
            screenshot: arguments.screenshot,
            failure: None,
            shut_down: false,
        };
        session.builtins.check_names(&session.runner)?;
        session.run_due_lines();
        Ok(session)
    }

    /// Runs one tick, and tells how it went.
    pub fn step(&mut self) -> Result {
        if self.is_over() {
            return Err("the game has ended".into());
        }
        self.tick();
        self.take_failure()
    }

    /// Runs one tick, and then the lines that are due. Does nothing once the run is over.
    pub(crate) fn tick(&mut self) {
        if self.is_over() {
            return;
        }
        self.runner.collect_finished(&mut self.pending, self.timing);
        self.failure = self.runner.step(&self.pending).err();
        self.pending.clear();
        self.scripts.iter_mut().for_each(|script| script.waiting = script.waiting.saturating_sub(1));
        if self.runner.tick().is_multiple_of(self.runner.tick_rate().into()) {
            self.player.write_profile();
            let budget = u64::from(self.runner.settings().values().get(&ASSET_BUDGET)) << 20;
            self.runner.assets().trim(budget.try_into().unwrap_or(usize::MAX));
        }
        self.run_due_lines();
    }

    /// Runs console lines, and ticks while they wait. Gives what they print.
    pub fn run(&mut self, lines: &str) -> Result<String> {
        let mut script = Script::new(Origin::Script, Listener::Caller);
        script.push_lines(lines)?;
        self.scripts.push(script);
        self.run_due_lines();
        while self.answer.is_none() && !self.is_over() {
            self.tick();
        }
        let answer = self.answer.take().unwrap_or_else(|| Err("the game ended before the lines did".into()));
        self.take_failure().and(answer)
    }

    /// Whether the game has quit, failed, or reached the tick of `--ticks`.
    pub fn is_over(&self) -> bool {
        self.quitting
            || self.failure.is_some()
            || self.last_tick.is_some_and(|last| self.runner.tick() >= last)
    }

    /// The game.
    pub fn runner(&self) -> &Runner {
        &self.runner
    }

    /// The renderer, which this opens if need be.
    pub fn renderer(&mut self) -> Result<&mut Renderer> {
        self.graphics.renderer(self.runner.settings().values())
    }

    /// Hands an event to the next tick, as the window does.
    pub fn receive(&mut self, event: InputEvent) {
        match event {
            InputEvent::Pressed(control) => return self.change_control(control, true),
            InputEvent::Released(control) => return self.change_control(control, false),
            InputEvent::Resized(view) if view.size.min_element() == 0 || view == self.view => return,
            InputEvent::Resized(view) => self.view = view,
            InputEvent::Focus(false) => self.runner.bindings.release_all(&mut self.pending.events),
            _ => {}
        }
        // A mouse may report thousands of times between two ticks.
        let is_movement =
            |event: &&mut InputEvent| matches!(event, InputEvent::Pointer(_) | InputEvent::Motion(_));
        for earlier in self.pending.events.iter_mut().rev().take_while(is_movement) {
            match (earlier, &event) {
                (InputEvent::Pointer(earlier), InputEvent::Pointer(later)) => return *earlier = *later,
                (InputEvent::Motion(earlier), InputEvent::Motion(later)) => return *earlier += *later,
                _ => {}
            }
        }
        self.pending.events.push(event);
    }

    /// The game as it is after the last tick, once all that it draws has loaded.
    pub fn picture(&mut self) -> Result<Image> {
        self.draw(1.0, 0.0, true);
        self.graphics.renderer(self.runner.settings().values())?.picture(&self.frame)
    }

    /// Draws the same frame offscreen, without waiting for its pixels.
    pub fn draw_offscreen(&mut self) -> Result {
        self.draw(1.0, 1.0 / self.runner.tick_rate() as f32, true);
        self.graphics.renderer(self.runner.settings().values())?.draw_offscreen(&self.frame)
    }

    pub(crate) fn present(&mut self, fraction: f32, elapsed: f32) -> Presented {
        self.draw(fraction, elapsed, false);
        let renderer = self.graphics.renderer(self.runner.settings().values());
        let presented = renderer.and_then(|renderer| renderer.present(&self.frame));
        self.frames += u64::from(matches!(presented, Ok(Presented::Shown)));
        presented.unwrap_or_else(|error| {
            self.failure.get_or_insert(error);
            Presented::Skipped
        })
    }

    /// Whether the run will end, or its script will, if ticks go on.
    pub(crate) fn has_an_end(&self) -> bool {
        self.last_tick.is_some() || self.scripts.iter().any(|script| script.listener == Listener::CommandLine)
    }

    /// Changes a setting, or nothing if the window or the GPU refuses it.
    pub(crate) fn set(&mut self, key: &str, text: &str) -> Result {
        let before = self.runner.settings().find(key)?.1.to_string();
        self.runner.obey(&Order::Set(key.to_owned(), text.to_owned()))?;
        if let Err(error) = self.graphics.apply(self.runner.settings().values()) {
            self.runner.obey(&Order::Set(key.to_owned(), before))?;
            return self.graphics.apply(self.runner.settings().values()).and(Err(error));
        }
        let (declared, value) = self.runner.settings().find(key)?;
        if declared.saved {
            self.player.save_setting(declared.key, value);
        }
        Ok(())
    }

    /// Writes the last picture, shuts the game down, and tells how the run went.
    pub(crate) fn finish(&mut self) -> Result {
        let mut outcome = self.take_failure();
        if let (Ok(()), Some(path)) = (&outcome, self.screenshot.take()) {
            outcome = self.picture().and_then(|picture| picture.save(path));
        }
        if self.graphics.window.is_none() {
            outcome = outcome.and(self.hash_line().map(|line| print(&line)));
        }
        self.shut_down();
        outcome
    }

    pub(crate) fn hash_line(&self) -> Result<String> {
        Ok(format!("tick={} hash={:016x}", self.runner.tick(), self.runner.hash()?))
    }

    fn take_failure(&mut self) -> Result {
        self.quitting |= self.failure.is_some();
        self.failure.take().map_or(Ok(()), Err)
    }

    fn shut_down(&mut self) {
        if !std::mem::replace(&mut self.shut_down, true) {
            self.runner.shutdown();
            self.take_effects();
            self.player.write_profile();
        }
    }

    fn change_control(&mut self, control: Control, down: bool) {
        self.runner.bindings.change(control, down, &mut self.pending.events);
    }

    fn draw(&mut self, fraction: f32, elapsed: f32, waits_for_assets: bool) {
        let motion =
            |event: &InputEvent| if let InputEvent::Motion(motion) = *event { motion } else { Vec2::ZERO };
        self.frame.mouse_motion = self.pending.events.iter().map(motion).sum();
        (self.frame.view, self.frame.elapsed, self.frame.waits_for_assets) =
            (self.view, elapsed, waits_for_assets);
        self.runner.draw(&mut self.frame, fraction);
    }

    fn take_effects(&mut self) {
        let effects = std::mem::take(&mut self.runner.effects);
        self.quitting |= effects.quit;
        self.player.change_profile(effects.profile);
        for lines in effects.lines {
            let mut script = Script::new(Origin::Game, Listener::Log);
            match script.push_lines(&lines) {
                Ok(()) => self.scripts.push(script),
                Err(error) => tracing::error!("{lines:?}: {error}"),
            }
        }
    }

    fn run_due_lines(&mut self) {
        self.take_effects();
        // Scripts that these start wait for the next round, so that lines which start lines cannot hang.
        let mut scripts = std::mem::take(&mut self.scripts);
        scripts.retain_mut(|script| match self.run_script(script) {
            Ok(()) if !script.is_over() => true,
            outcome => {
                self.end_script(script, outcome);
                false
            }
        });
        scripts.append(&mut self.scripts);
        self.scripts = scripts;
    }

    fn run_script(&mut self, script: &mut Script) -> Result {
        while !self.quitting && self.failure.is_none() {
            let Some(step) = script.next_step() else { break };
            let output = Builtins::call(Call { session: self, script, step: &step });
            self.take_effects();
            match output.map_err(|error| step.blame(error))? {
                None => {}
                Some(output) if script.listener == Listener::Caller => script.output.push(output),
                Some(output) => print(&output),
            }
        }
        Ok(())
    }

    fn end_script(&mut self, script: &Script, outcome: Result) {
        match (script.listener, outcome) {
            (Listener::Caller, outcome) => self.answer = Some(outcome.map(|()| script.output.join("\n"))),
            (Listener::CommandLine, Err(error)) => self.failure = Some(error),
            (Listener::Log, Err(error)) => tracing::error!("{error}"),
            (_, Ok(())) => {}
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        // After a panic the game's state cannot be trusted, but what it stored before can.
        if std::thread::panicking() { self.player.write_profile() } else { self.shut_down() }
    }
}

/// A reader that has gone away is no reason to end the game.
fn print(line: &str) {
    _ = writeln!(std::io::stdout(), "{line}");
}
