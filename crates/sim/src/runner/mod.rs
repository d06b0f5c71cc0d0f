//! The [`Runner`]. This file starts and steps a game; the others rewind, save, load and record it, and play it online.

mod assets;
mod bindings;
mod loading;
mod local;
mod matches;
mod operations;
mod prediction;
mod recording;
mod saving;
mod snapshots;
mod trail;

use std::{any::Any, cell::OnceCell, path::PathBuf, sync::Arc};

use fusee_assets::{Assets, Retained, SourceId};
use fusee_base::{Faults, Result, short_type_name};
use fusee_console::Settings;
use fusee_draw::Frame;
use fusee_input::{Bindings, Input, Players};
use fusee_jobs::Jobs;
use fusee_math::{Moment, Random, View};
use fusee_text::Font;
pub use matches::MatchRequest;
pub use prediction::Rollbacks;
pub use snapshots::Checkpoint;
pub use trail::Trail;

use self::{local::LocalPart, prediction::Prediction, trail::InputLog};
use crate::{
    Application, Blueprint, ClockId, Command, Conditions, Effects, Flags, JobId, LinkView, Profile,
    Rewinding, SlotInfo, SlotThumbnail, Snapshot, Status, TICK_RATE, TickInput, Window,
    baseline::Baseline,
    commands::CommandFiles,
    handlers::Handlers,
    history::{Cause, History},
    live_jobs::LiveJobs,
    looks::Looks,
    recording::{ENGINE, Entry, Recorder},
    setup::SetupParts,
    snapshot::Snapshots,
    state::EngineState,
    world::{Running, World},
};

/// What a run starts from. The same start and the same input give the same game.
#[derive(Default)]
pub struct Start {
    /// The game's title, which its saves and recordings carry.
    pub game: String,
    /// What identifies the game, whatever its title. Its files carry the first, and may carry any.
    pub ids: Vec<String>,
    /// The seed of the random numbers.
    pub seed: u64,
    /// The size and density of the view.
    pub view: View,
    /// The game's own command-line flags.
    pub flags: Flags,
    /// What earlier runs stored for the player.
    pub profile: Profile,
    /// The values for the settings, which the runner and the game go on to declare.
    pub settings: Settings,
    /// The folder at which the paths of assets start.
    pub assets_folder: PathBuf,
    /// The folder in which slow work on assets is kept from one run to the next, if there is one.
    pub cache_folder: Option<PathBuf>,
    /// The bytes that assets may take until [`Runner::trim_assets`] is first called, if there is a limit.
    pub assets_budget: Option<usize>,
    /// The thread pool, which builds assets and runs the game's jobs.
    pub jobs: Jobs,
    /// How far back the game can go.
    pub rewinding: Rewinding,
    /// Runs each tick on a freshly restored copy too, and fails if the two end differently.
    pub sync_test: bool,
}

/// When a tick learns that a job or an asset has finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timing {
    /// In the tick after the work started, which waits for it. Runs then repeat exactly without a recording.
    NextTick,
    /// In the first tick after the work has really finished, so that no tick waits.
    WhenDone,
}

/// A running game, without a window, a GPU or a clock. Whoever owns it decides when it steps, so it suits a custom
/// game loop.
///
/// ```
/// use fusee::{prelude::*, sim::{Runner, Start, TickInput}};
/// # #[derive(Serialize, Deserialize)]
/// # struct Game;
/// # impl Application for Game { fn new(_: &mut Setup<Self>) -> Result<Self> { Ok(Self) } }
///
/// let mut runner = Runner::new::<Game>(Start::default())?;
/// for _ in 0..60 {
///     runner.step(&TickInput::default())?;
/// }
/// runner.rewind(20)?;
/// assert_eq!(runner.tick(), 40);
/// # Ok::<(), fusee::Error>(())
/// ```
#[doc(alias("game_loop", "simulation"))]
pub struct Runner {
    /// Turns keys and buttons into the events of a [`TickInput`].
    pub bindings: Bindings,
    /// What ticks have asked of the outside. The owner takes these and acts on them.
    pub effects: Effects,
    world: World,
    looks: Looks,
    blueprint: Blueprint,
    snapshots: Snapshots,
    handlers: Handlers,
    settings: Settings,
    live_jobs: LiveJobs,
    jobs: Jobs,
    faults: Faults,
    assets: Assets,
    /// What `new` loaded or made, since a handler may have captured its handle.
    _first_assets: Retained,
    reloads_followed: usize,
    sync_test: bool,
    conditions: Conditions,
    ids: Vec<String>,
    /// The state that `new` made.
    start: Arc<Snapshot>,
    baseline: OnceCell<Baseline>,
    history: History,
    recorder: Option<Recorder>,
    /// Kept once a [`Trail`] has been followed.
    input_log: Option<InputLog>,
    files: CommandFiles,
    /// Whether the state was replaced since the last tick began, so that there is no motion to show.
    has_jumped: bool,
    local: Option<LocalPart>,
    /// Only in an online match.
    prediction: Option<Prediction>,
    requests: Vec<MatchRequest>,
}

impl Runner {
    /// Starts a game: calls its `new`.
    pub fn new<G: Application>(start: Start) -> Result<Self> {
        Self::from_blueprint(Blueprint::of::<G>(), start)
    }

    /// Starts a game whose type is erased.
    pub fn from_blueprint(blueprint: Blueprint, start: Start) -> Result<Self> {
        let Start { seed, view, flags, profile, mut settings, jobs, .. } = start;
        let assets = Assets::with_cache(start.assets_folder, jobs.clone(), start.cache_folder);
        assets.set_budget(start.assets_budget.unwrap_or(usize::MAX));
        settings.declare(&TICK_RATE)?;
        Font::register(&assets);
        assets.register::<SlotThumbnail>();
        #[cfg(feature = "retargeting")]
        assets.register::<fusee_animation::WithClips>();
        let mut state =
            EngineState { random: Random::new(seed), input: Input::new(view), ..Default::default() };
        let (mut bindings, mut handlers) = (Bindings::default(), Handlers::default());
        let game = (blueprint.new)(SetupParts {
            state: &mut state,
            assets: &assets,
            jobs: &jobs,
            bindings: &mut bindings,
            settings: &mut settings,
            handlers: &mut handlers,
            flags: &flags,
            profile: &profile,
        })?;
        fusee_import::register_engine_types(&assets);
        assets.finish_registering();
        state.input.declare(&bindings);
        state.players = Players::at_one_screen(bindings.players());
        state.settings = settings.affecting_play();
        let conditions = Conditions {
            game: start.game,
            id: start.ids.first().cloned().unwrap_or_default(),
            engine: ENGINE.into(),
            build: String::new(),
            seed,
            view,
            flags,
            profile,
            settings: state.settings.clone(),
        };
        let world = World { game, state };
        let snapshots = Snapshots::new(blueprint, &assets);
        let history = History::new(start.rewinding, 0, snapshots.take(&world)?, Cause::Start);
        let mut runner = Self {
            start: history.segments[0].snapshot.clone(),
            baseline: OnceCell::new(),
            history,
            snapshots,
            ids: start.ids,
            _first_assets: assets.retain_all(),
            reloads_followed: 0,
            bindings,
            effects: Effects::default(),
            world,
            looks: Looks::default(),
            blueprint,
            handlers,
            settings,
            live_jobs: LiveJobs::default(),
            jobs,
            faults: Faults::default(),
            assets,
            sync_test: start.sync_test,
            conditions,
            recorder: None,
            input_log: None,
            files: CommandFiles::default(),
            has_jumped: false,
            local: None,
            prediction: None,
            requests: Vec::new(),
        };
        if let Err(error) = runner.finish_setup() {
            runner.shutdown();
            return Err(error);
        }
        Ok(runner)
    }

    /// Runs one tick. This is the only way in which time passes for a game.
    pub fn step(&mut self, input: &TickInput) -> Result {
        input.operations.iter().for_each(|operation| self.apply_again(operation));
        self.step_without_operations(input)?;
        // The recording of a match is heard as its first player heard it.
        if let Some(first) = self.players().first().filter(|_| self.players().is_online()) {
            self.effects.sound.keep_for(first);
        }
        Ok(())
    }

    fn step_without_operations(&mut self, input: &TickInput) -> Result {
        let _span = tracing::info_span!("tick").entered();
        // First, so that a tick which panics is in the crash's recording.
        self.note(&Entry::tick(input))?;
        let (before, tick_rate) = (self.tick(), self.tick_rate());
        let copy = self.sync_test.then(|| self.snapshots.restore(&self.snapshot()?)).transpose()?;
        self.has_jumped = false;
        let (mut running, live_jobs) = self.running();
        running.advance(input, live_jobs)?;
        if let Some(copy) = copy {
            self.check_copy(copy, input)?;
        }
        self.rewind_as_asked(before)?;
        self.follow_jobs()?;

        let _span = tracing::info_span!("history").entered();
        let Self { world, history, recorder, assets, snapshots, .. } = self;
        history.after_tick(world.state.tick.0, tick_rate, || snapshots.take(world))?;
        if let Some(recorder) = recorder {
            recorder.after_tick(tick_rate, assets, || world.hash())?;
        }
        self.record_shortened_window()
    }

    /// Adds the jobs and assets that the next tick is to see finished.
    pub fn collect_finished(&self, input: &mut TickInput, timing: Timing) {
        self.jobs.run_if_no_workers();
        let (state, all) = (&self.world.state, timing == Timing::NextTick);
        let (jobs, assets) = (state.jobs.unfinished.keys(), state.assets.loading.iter());
        input.local.finished_jobs.extend(jobs.filter(|&&id| all || self.live_jobs.is_completed(id)));
        input.local.ready_assets.extend(assets.filter(|&&id| all || self.assets.is_ready(id)));
    }

    /// Whether this machine has finished all the work that a tick with this input would wait for.
    pub fn has_finished(&self, input: &TickInput) -> bool {
        let (state, local) = (&self.world.state, &input.local);
        let is_running =
            |id: &JobId| state.jobs.unfinished.contains_key(id) && !self.live_jobs.is_completed(*id);
        let is_loading = |id: &SourceId| state.assets.loading.contains(id) && !self.assets.is_ready(*id);
        !local.finished_jobs.iter().any(is_running) && !local.ready_assets.iter().any(is_loading)
    }

    /// Clears a frame and lets the game fill it, `fraction` of the way through the last tick.
    pub fn draw(&self, frame: &mut Frame, fraction: f32) {
        let _span = tracing::info_span!("draw").entered();
        let World { game, state } = self.shown();
        let clock = &state.clocks[ClockId::MAIN];
        let (local_fraction, fraction) = (fraction, if self.has_jumped { 1.0 } else { fraction });
        frame.clear();
        frame.moment = Moment { tick: state.tick, fraction };
        frame.seconds = clock.seconds() - f64::from(clock.dt() * (1.0 - fraction));
        if frame.settings != *self.settings.values() {
            frame.settings = self.settings.values().clone();
        }
        if *frame.players != state.players {
            frame.players = Arc::new(state.players.clone());
        }
        (frame.local_player, frame.rollbacks) = (self.local_player(), self.rollbacks().count);
        frame.keymap.clone_from(self.bindings.keymap());
        frame.jobs = self.jobs.clone();
        frame.faults = self.faults.clone();
        frame.particles = Some(self.looks.particles.clone());
        match &self.local {
            Some(local) => {
                local.draw(game.as_ref() as &dyn Any, frame, local_fraction, |frame| game.draw(frame))
            }
            None => game.draw(frame),
        }
        frame.particles = None;
        frame.show_debug(&self.looks.debug);
    }

    /// Calls the game's `shutdown`. Do so once, after the last step.
    pub fn shutdown(&mut self) {
        self.running().0.call(|game, tick| game.shutdown(tick));
    }

    /// A hash of the state that is the same on every system.
    pub fn hash(&self) -> Result<u64> {
        self.world.hash()
    }

    /// The game's struct. In a match, it is the predicted one that the player sees.
    ///
    /// # Panics
    /// If `G` is not the game that runs.
    #[track_caller]
    pub fn state<G: Application>(&self) -> &G {
        (self.shown().game.as_ref() as &dyn Any)
            .downcast_ref()
            .expect("the runner holds another type of game")
    }

    /// Adds the game's own fields to a status.
    pub fn status(&self, status: &mut Status) {
        self.shown().game.status(status);
    }

    /// The thread pool.
    pub fn jobs(&self) -> &Jobs {
        &self.jobs
    }

    /// Lists the errors that did not stop the run: those about assets, and then the mistakes in drawing and sound.
    pub fn faults(&self) -> Vec<String> {
        [self.assets.faults(), self.faults.list()].concat()
    }

    /// What the run started from.
    pub fn conditions(&self) -> &Conditions {
        &self.conditions
    }

    /// How many ticks have run.
    pub fn tick(&self) -> u64 {
        self.world.state.tick.0
    }

    /// How many ticks make a second.
    pub fn tick_rate(&self) -> u32 {
        self.settings.values().get(&TICK_RATE)
    }

    /// All settings, the local ones too.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The commands that the game declared, by name.
    pub fn commands(&self) -> impl Iterator<Item = &Command> {
        self.handlers.commands.values()
    }

    /// The command with this name, in lower case.
    pub fn command(&self, name: &str) -> Option<&Command> {
        self.handlers.commands.get(name)
    }

    /// What the game has been told of the link.
    pub fn link(&self) -> &LinkView {
        &self.world.state.link
    }

    /// What the game has been told of the slots: their names, and the rest.
    pub fn slots(&self) -> (&[String], &[SlotInfo]) {
        (&self.world.state.slots.names, &self.world.state.slots.list)
    }

    /// Whether the game has a handler for events of this type.
    pub fn subscribes_to<E>(&self) -> bool {
        self.handlers.event_named(short_type_name::<E>()).is_some()
    }

    /// The input that the last tick saw.
    pub fn input(&self) -> &Input {
        &self.world.state.input
    }

    /// What the game wants of its window.
    pub fn window(&self) -> &Window {
        self.local.as_ref().and_then(LocalPart::window).unwrap_or(&self.shown().state.window)
    }

    fn finish_setup(&mut self) -> Result {
        if let Some(fault) = self.handlers.fault.take() {
            return Err(fault);
        }
        self.declare_bindings()?;
        self.settings.finish()?;
        self.start_local();
        self.follow_jobs()
    }

    fn running(&mut self) -> (Running<'_>, &LiveJobs) {
        let Self { world, handlers, assets, jobs, faults, effects, looks, files, live_jobs, .. } = self;
        (Running { world, handlers, assets, jobs, faults, effects, looks, files, sender: None }, live_jobs)
    }

    fn follow_jobs(&mut self) -> Result {
        self.live_jobs.follow(&self.world.state.jobs, &self.handlers, &self.assets, &self.jobs)
    }

    fn note(&mut self, entry: &Entry) -> Result {
        self.history.journal().push(entry)?;
        self.record_entry(entry)
    }

    fn record_entry(&mut self, entry: &Entry) -> Result {
        if let Some(input_log) = &mut self.input_log {
            input_log.journal.push(entry)?;
        }
        if let Some(recorder) = &mut self.recorder {
            recorder.note(entry)?;
        }
        Ok(())
    }
}
