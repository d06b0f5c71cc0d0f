//! A [`Session`] wires the engine's parts together. This file starts them, routes input and frames
//! between them, and stops them. `running` has the ticks and the console lines.

mod builtins;
#[cfg(feature = "online")]
mod online;
mod running;

use std::{
    collections::BTreeMap,
    panic::{AssertUnwindSafe, catch_unwind},
    path::Path,
    process::ExitCode,
};

use fusee_assets::Image;
use fusee_base::{Context, Result, UsageError, files::print_line};
use fusee_import::ImageFile;
use fusee_input::{InputEvent, PadEvent, PadId, Rumble};
use fusee_jobs::Workers;
use fusee_math::View;
use fusee_render::{Presented, Renderer};
use fusee_sim::{Blueprint, Conditions, Ending, Origin, Runner, Start, Timing};
use winit::event_loop::ActiveEventLoop;

use self::builtins::Builtins;
use crate::{
    Config,
    arguments::Arguments,
    devices::{Audio, Devices, Graphics},
    handover::Handover,
    launch::Launch,
    network::Network,
    online::Online,
    outputs::{OutputKind, Outputs},
    pacing::TickPacer,
    part::Part,
    player::{PlayContext, Player},
    profiler,
    scripts::Scripts,
    simulation::Simulation,
    tools::Tools,
    window::GameWindow,
};

/// A game with the engine around it: scripts, input, the network, the renderer and the player's files.
///
/// The window, a headless run and a test differ only in when they let it tick. Games use it through `run` and `Harness`.
pub struct Session {
    // The parts are listed in the order in which they stop.
    pub(crate) sim: Simulation,
    pub(crate) devices: Devices,
    network: Part<Network>,
    _workers: Part<Workers>,
    pub(crate) scripts: Scripts,
    builtins: Builtins,
    pub(crate) tools: Tools,
    player: Player,
    outputs: Outputs,
    handover: Option<Handover>,
    /// Keeps time for a `Harness` that is in a match.
    pacer: Option<TickPacer>,
    has_shut_down: bool,
}

impl Session {
    /// Starts a game with no window. Its flags are those given to [`Config::arguments`].
    pub fn headless(blueprint: Blueprint, config: Config) -> Result<Self> {
        crate::log::install();
        let arguments = Arguments::parse(&config, config.arguments.clone().unwrap_or_default());
        let arguments =
            Arguments { headless: true, ..arguments.map_err(|error| UsageError(error.to_string()))? };
        let mut launch = Launch::configure(blueprint, config, arguments)?;
        launch.cache_folder = crate::folders::cache_folder().filter(|_| launch.config.caches_in_harness);
        let mut session = Self::start(launch, None)?;
        session.sim.take_failure()?;
        Ok(session)
    }

    /// Starts the parts, then the game, and runs the lines that are due before the first tick.
    pub(crate) fn start(launch: Launch, event_loop: Option<&ActiveEventLoop>) -> Result<Self> {
        let Launch { config, arguments, replay, mut settings, mut player, handover, .. } = launch;
        let host_state = handover.as_ref().and_then(|handover| handover.host_state.as_ref());
        if arguments.outputs.trace.is_some() {
            profiler::start_trace();
        }
        let workers = Workers::start(arguments.workers.unwrap_or_else(Workers::usual_count));
        let workers =
            Part::started("jobs", workers.about("job threads cannot start; ask for fewer with --workers")?);
        let online = Online::new(launch.seats.clone());
        let network =
            Network::start(arguments.console.as_deref(), replay.is_none(), launch.seats, settings.values())?;
        let network = Part::started("network", network);
        let recorded = replay.as_ref().map(|replay| replay.conditions.clone());
        let size = arguments.size.or(recorded.as_ref().map(|recorded| recorded.view.size));
        let graphics = match event_loop {
            Some(event_loop) => {
                let position = host_state.and_then(|state| state.window_position);
                let window = GameWindow::open(event_loop, &config, size, position, settings.values())?;
                Graphics::for_window(window, &mut settings, launch.renderer)?
            }
            #[cfg(not(target_family = "wasm"))]
            None if arguments.outputs.screenshot.is_some() => Graphics::opening(settings.values())?,
            None => Graphics::default(),
        };
        let size = size.unwrap_or(config.size);
        let view = graphics.window.as_ref().map_or(View::new(size.x, size.y), |window| window.view());
        let conditions = recorded.unwrap_or_else(|| Conditions {
            seed: launch.seed,
            view: host_state.map_or(view, |state| state.first_view),
            flags: arguments.game,
            profile: host_state.map_or_else(|| player.profile(), |state| state.profile.clone()),
            ..Conditions::default()
        });
        let start = Start {
            game: config.title.clone(),
            ids: launch.ids,
            seed: conditions.seed,
            view: conditions.view,
            flags: conditions.flags,
            profile: conditions.profile,
            assets_budget: Some(crate::engine_settings::assets_budget(settings.values())),
            settings,
            assets_folder: launch.assets_folder,
            cache_folder: launch.cache_folder,
            jobs: workers.jobs().clone(),
            rewinding: config.rewinding,
            sync_test: arguments.sync_test,
        };
        let builtins = Builtins::new()?;
        let sim = Simulation::new(
            Runner::from_blueprint(launch.blueprint, start)?,
            replay,
            online,
            view,
            arguments.ticks,
        );
        let mut session = Self {
            devices: Devices::new(graphics, &sim)?,
            sim,
            network,
            _workers: workers,
            scripts: Scripts { running: vec![launch.script], ..Scripts::default() },
            builtins,
            tools: Tools::new(config.console, player.data_folder.as_deref()),
            player: Player::new(player),
            outputs: Outputs::default(),
            handover: None,
            pacer: None,
            has_shut_down: false,
        };
        // From here on, a failure drops the session, which calls the game's `shutdown`.
        let Self { sim, devices, builtins, player, outputs, .. } = &mut session;
        builtins.check_names(&sim.runner)?;
        *outputs = Outputs::open(&arguments.outputs, &mut sim.runner)?;
        devices.audio = Audio::start(arguments.outputs.sound.as_deref())?;
        if devices.has_window() {
            sim.timing = Timing::WhenDone;
        }
        if sim.replay.is_none() {
            outputs.crashes = launch.crashes;
            player.note_preferences(sim.runner.settings());
        }
        if let Some(handover) = handover {
            session.take_over(handover)?;
        }
        session.player.report_slots(&mut session.sim);
        #[cfg(feature = "online")]
        if let Some(entry) = &arguments.online {
            session.enter_match(entry)?;
            session.sim.online.is_from_flags = true;
        }
        // The remote console waits for the run's loop, before which a long script would not yield to other clients.
        session.poll_sources(false);
        Ok(session)
    }

    /// Goes on from where the last build stopped. If that fails or panics, its state stays for the next build.
    fn take_over(&mut self, mut handover: Handover) -> Result {
        // The thumbnails must be there before a state that holds their handles.
        self.player.slots.list(self.sim.runner.assets());
        handover.resume(&mut self.sim)?;
        if handover.host_state.is_some() && self.sim.replay.is_none() {
            let origin = if self.devices.has_window() { Origin::Key } else { Origin::Script };
            let (player, mut context) = self.player_and_context();
            player.after_jump(origin, &mut context);
        }
        self.handover = Some(handover);
        Ok(())
    }

    /// Whether the game has quit, failed, or reached the end of `--ticks` or of its recording.
    pub fn is_over(&self) -> bool {
        self.sim.is_over()
    }

    /// The runner that holds the game.
    pub fn runner(&self) -> &Runner {
        &self.sim.runner
    }

    fn player_and_context(&mut self) -> (&mut Player, PlayContext<'_>) {
        let Self { player, sim, devices, network, .. } = self;
        (player, PlayContext { sim, devices, network })
    }

    /// Hands an event to the next tick, as the window does, unless the console or the overlay takes it.
    pub fn receive(&mut self, event: InputEvent) {
        let Self { sim, devices, scripts, tools, builtins, .. } = self;
        if tools.receive(&event, sim, scripts, devices.graphics.open_renderer(), builtins.own_signatures()) {
            return;
        }
        #[cfg(feature = "online")]
        if self.offer_to_screen(&event) {
            return;
        }
        let Self { sim, devices, scripts, tools, .. } = self;
        if let (InputEvent::Focus(has_focus), None) = (&event, &sim.replay) {
            devices.pads.has_focus = *has_focus;
            devices.pads.configure(sim, tools.console.is_open());
        }
        if let Some(lines) = sim.receive(event) {
            scripts.submit(Origin::Key, &lines);
        }
    }

    /// Takes in what a gamepad reports, as if it came from a real one.
    pub fn receive_from_pad(&mut self, pad: PadId, event: PadEvent) {
        self.devices.pads.receive(pad, event, &mut self.sim, self.tools.console.is_open());
    }

    /// Returns the latest rumble that each gamepad was sent since the last call.
    pub fn take_rumbles(&mut self) -> BTreeMap<PadId, Rumble> {
        std::mem::take(&mut self.devices.pads.rumbles)
    }

    /// Returns the renderer, and opens it first if need be.
    pub fn renderer(&mut self) -> Result<&mut Renderer> {
        self.devices.graphics.renderer(self.sim.settings())
    }

    /// Renders the game as it is after the last tick, once all that it draws has loaded.
    pub fn picture(&mut self) -> Result<Image> {
        self.draw(1.0, 0.0, true);
        self.devices.graphics.renderer(self.sim.settings())?.picture(&self.devices.frame)
    }

    /// Like [`picture`](Self::picture), but with the same choice on every GPU for the settings that are `auto`.
    pub fn reference_picture(&mut self) -> Result<Image> {
        self.draw(1.0, 0.0, true);
        let own = crate::engine_settings::render_options(self.sim.settings());
        let renderer = self.devices.graphics.renderer(self.sim.settings())?;
        let (quality, taa) = (own.quality.or(Some(fusee_render::Quality::High)), own.taa.or(Some(false)));
        renderer.set_options(fusee_render::RenderOptions { quality, taa, ..own.clone() })?;
        let picture = renderer.picture(&self.devices.frame);
        renderer.set_options(own).and(picture)
    }

    /// Renders the game offscreen, without reading the pixels back.
    pub fn draw_offscreen(&mut self, waits_for_assets: bool) -> Result {
        self.draw(1.0, 1.0 / self.runner().tick_rate() as f32, waits_for_assets);
        self.devices.graphics.renderer(self.sim.settings())?.draw_offscreen(&self.devices.frame)
    }

    /// Renders a frame to the window, interpolated `fraction` of the way through the last tick.
    pub(crate) fn present(&mut self, fraction: f32, elapsed: f32) -> Presented {
        self.draw(if self.sim.pace.paused { 1.0 } else { fraction }, elapsed, false);
        self.devices.graphics.present(&self.devices.frame).unwrap_or_else(|error| {
            self.sim.fail_if(Err(error));
            Presented::Skipped
        })
    }

    fn draw(&mut self, fraction: f32, elapsed: f32, waits_for_assets: bool) {
        self.devices.draw_game(&self.sim, fraction, elapsed, waits_for_assets);
        let frame = &mut self.devices.frame;
        #[cfg(feature = "online")]
        self.tools.online.draw(frame, &self.sim.runner, self.sim.online.member.as_ref());
        #[cfg(feature = "overlay")]
        self.tools.overlay.draw(frame, &self.sim, self.devices.graphics.open_renderer());
        self.player.notice.draw(frame);
        self.tools.console.draw(frame);
    }

    fn write_screenshot(&mut self, path: &Path) -> Result {
        let picture = self.picture()?;
        OutputKind::Screenshot.check(path, self.runner())?;
        picture.save(path)
    }

    /// Writes the last screenshot, shuts the game down, and returns the exit status.
    pub(crate) fn finish(&mut self) -> Result<ExitCode> {
        // If a recording ends in a crash and its ticks have not crashed, the crash came in the next frame.
        let ends_in_crash =
            self.sim.replay.as_ref().is_some_and(|replay| replay.is_over() && replay.ending == Ending::Crash);
        if ends_in_crash && !self.sim.has_failed() {
            self.draw(1.0, 0.0, true);
            tracing::info!("the recording ended in a crash, which did not happen again");
        }
        let handed_over = self.hand_over();
        let mut outcome = self.sim.take_failure().and(handed_over);
        if let (Ok(()), Some(path)) = (&outcome, self.outputs.screenshot.take()) {
            outcome = self.write_screenshot(&path);
        }
        if !self.devices.has_window() {
            outcome = outcome.and(self.sim.hash_line().and_then(|line| print_line(&line)));
        }
        outcome.and(self.shut_down())?;
        // An asset that failed was logged at the time, and the game went on. The run still counts as failed.
        Ok(if self.runner().faults().is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    fn hand_over(&mut self) -> Result {
        let Some(handover) = self.handover.take() else { return Ok(()) };
        handover.leave(&self.sim, self.devices.graphics.window.as_ref().and_then(|window| window.position()))
    }

    fn shut_down(&mut self) -> Result {
        if std::mem::replace(&mut self.has_shut_down, true) {
            return Ok(());
        }
        self.sim.online.disconnect();
        let recorded = self.sim.runner.finish_recording();
        self.sim.runner.shutdown();
        self.take_effects();
        self.scripts.abandon(self.sim.quitting, &mut self.network);
        self.player.files.write_profile();
        recorded.and(self.devices.audio.finish()).and(self.outputs.write_trace(&self.sim.runner))
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        // After a panic the game's state cannot be trusted, but what it stored before can.
        if std::thread::panicking() {
            self.player.files.write_profile();
            if let Some(crashes) = &self.outputs.crashes {
                crashes.write_recording(&mut self.sim.runner);
            }
            // This runs the game's code for saving, and a second panic would abort.
            _ = catch_unwind(AssertUnwindSafe(|| self.hand_over()));
        } else if let Err(error) = self.shut_down() {
            tracing::error!("{error}");
        }
    }
}

#[cfg(test)]
mod tests {
    use fusee_console::Setting;
    use fusee_sim::{Application, Setup};
    use serde::{Deserialize, Serialize};

    use super::*;
    use crate::{folders::PlayerFolders, player::PlayerFiles};

    #[derive(Serialize, Deserialize)]
    struct Game;

    impl Application for Game {
        fn new(setup: &mut Setup<Self>) -> Result<Self> {
            setup.setting(&Setting::new("hero.run", 5, ""))?;
            setup.setting(&Setting::new("outlines", false, "").local())?;
            setup.setting(&Setting::new("mouse", 1, "").preference())?;
            setup.setting(&Setting::new("difficulty", 1, ""))?;
            setup.command("menu", "", |_, tick, ()| tick.run("set difficulty 3; set tick_rate 30"));
            Ok(Self)
        }
    }

    #[test]
    fn only_what_a_player_may_choose_goes_into_their_settings() -> Result {
        let (home, config) = (tempfile::tempdir()?, Config::new(""));
        let arguments = Arguments::parse(&config, vec!["--headless".into()])?;
        let mut launch = Launch::configure(Blueprint::of::<Game>(), config, arguments)?;
        let mut folders = PlayerFolders::default();
        folders.config = Some(home.path().into());
        launch.player = PlayerFiles::in_folders(&folders);
        let mut session = Session::start(launch, None)?;
        session.run("set hero.run 9; set outlines on; set mouse 2; set audio.music 0.5; menu; wait 1")?;
        assert_eq!(session.run("get hero.run; get outlines")?, "9\ntrue");
        let stored = std::fs::read_to_string(home.path().join("settings.toml"))?;
        assert_eq!(stored, "\"difficulty\" = 3\n\"audio.music\" = 0.5\n\"mouse\" = 2\n");
        Ok(())
    }
}
