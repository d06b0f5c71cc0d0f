pub(crate) mod controls;

use std::path::Path;

use fusee_animation::Ticking;
use fusee_assets::Assets;
use fusee_base::Result;
use fusee_console::{SettingChange, SettingValues};
use fusee_draw::{DebugDrawing, ParticleSystem};
use fusee_input::{Input, Players};
use fusee_math::{Now, Random};
use fusee_sound::TickSound;

use self::controls::TickControls;
use crate::{
    Beats, ClockId, Clocks, Events, Loader, Net, Origin, ProfileChanges, Progress, Slots, TickJobs, Timers,
    Window, commands::CommandFiles,
};

/// The engine as a tick, a command or an event's handler sees it. Its fields borrow separately.
///
/// ```
/// # use fusee::prelude::*;
/// fn steer(position: &mut Vec2, tick: &mut Tick) {
///     *position += tick.input.axes("move") * 300.0 * tick.dt;
///     if tick.input.pressed("warp") {
///         *position = tick.random.direction2() * 100.0;
///     }
/// }
/// ```
#[doc(alias("Context", "Commands", "SceneTree"))]
pub struct Tick<'a> {
    /// The number of this tick, from 1. In a command, it is the number of the last tick.
    pub now: Now,
    /// The delta time: the seconds that this tick stands for, on the main clock.
    #[doc(alias("delta", "delta_time", "deltaTime", "GetFrameTime"))]
    pub dt: f32,
    /// In a command, where its line came from.
    pub origin: Origin,
    /// In a command, the player who gave it. Outside an online match, that is player 1.
    pub sender: u8,
    /// Who is playing.
    pub players: &'a Players,
    /// Actions, keys, the mouse, gamepads and typed text.
    pub input: &'a Input,
    /// Seeded random numbers.
    pub random: &'a mut Random,
    /// The clocks of game time, which can be paused and scaled.
    pub clocks: &'a mut Clocks,
    /// Timers, which fire events later.
    pub timers: &'a mut Timers,
    /// Fires events now.
    pub events: &'a mut Events,
    /// Starts tasks on the thread pool, and runs parallel loops.
    pub jobs: TickJobs<'a>,
    /// Loads, makes and reads assets, such as images, meshes, materials and models.
    pub assets: Loader<'a>,
    /// Plays sound effects and music.
    pub sound: TickSound<'a>,
    /// The settings that affect play.
    pub settings: &'a SettingValues,
    /// The network link between a server and its clients.
    pub net: Net<'a>,
    /// Shows, hides or grabs the mouse pointer.
    pub window: &'a mut Window,
    /// Writes the values that outlast this run, such as high scores.
    pub profile: &'a mut ProfileChanges,
    /// Saved games.
    pub slots: Slots<'a>,
    /// Emits particles, such as sparks, smoke and dust.
    pub particles: &'a mut ParticleSystem,
    /// Draws gizmos: lines and words for the programmer.
    pub debug: &'a mut DebugDrawing,
    pub(crate) controls: TickControls<'a>,
    pub(crate) files: Option<&'a mut CommandFiles>,
    pub(crate) rewind: &'a mut u64,
    pub(crate) work_done: usize,
    pub(crate) setting_changes: &'a mut Vec<SettingChange>,
    pub(crate) quit: &'a mut bool,
    pub(crate) lines: &'a mut Vec<String>,
}

impl Tick<'_> {
    /// Yields a delta time for each beat of another rate that falls in this tick: `for dt in tick.every(10.0) { … }`.
    pub fn every(&self, hertz: f32) -> Beats {
        self.clocks[ClockId::MAIN].every(hertz)
    }

    /// The seconds that the main clock has run.
    #[doc(alias("elapsed", "GetTime"))]
    pub fn seconds(&self) -> f64 {
        self.clocks[ClockId::MAIN].seconds()
    }

    /// How far jobs and assets have come, for a loading screen.
    pub fn progress(&self) -> Progress {
        let unfinished = self.jobs.unfinished().len() + self.assets.state.loading.len();
        Progress { done: self.work_done, total: self.work_done + unfinished }
    }

    /// Ends the game after this tick.
    #[doc(alias("exit", "AppExit", "CloseWindow"))]
    pub fn quit(&mut self) {
        *self.quit = true;
    }

    /// After this tick, rewinds the game to `ticks` ticks before this one began, or as far as its history reaches.
    ///
    /// The input stays as it is now. While a peer is connected, and in an online match, nothing happens.
    #[doc(alias("undo"))]
    pub fn rewind(&mut self, ticks: u64) {
        *self.rewind = self.rewind.saturating_add(ticks);
    }

    /// In a command's handler, reads a file of up to 64 MiB. Recordings keep a copy of it.
    pub fn read_file(&mut self, path: impl AsRef<Path>) -> Result<Vec<u8>> {
        let files = self
            .files
            .as_mut()
            .ok_or("only a command outside a match can read a file; load it as an asset instead")?;
        files.read(path.as_ref())
    }

    /// Runs console lines after this tick, such as `set window.fullscreen borderless`.
    ///
    /// Pass text that a player wrote through `quote` before it goes into a line.
    pub fn run(&mut self, lines: impl Into<String>) {
        self.lines.push(lines.into());
    }
}

impl AsRef<Now> for Tick<'_> {
    fn as_ref(&self) -> &Now {
        &self.now
    }
}

impl Ticking for Tick<'_> {
    fn dt(&self) -> f32 {
        self.dt
    }

    fn assets(&self) -> &Assets {
        self.assets.store
    }
}
