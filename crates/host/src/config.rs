use std::{ffi::OsString, panic::Location, path::PathBuf};

use fusee_base::slug;
use fusee_math::{UVec2, uvec2};
use fusee_sim::{Rewinding, TICK_RATE};

/// What the engine needs to know before a game starts: its title, window size, tick rate, flags and defaults.
///
/// ```
/// use fusee::prelude::*;
///
/// fn config() -> Config {
///     Config::new("Star Quest").id("star-quest").size(1920, 1080).set("window.vsync", false)
/// }
/// ```
#[doc(alias = "ProjectSettings", alias = "PlayerSettings", alias = "WindowPlugin", alias = "InitWindow")]
#[derive(Clone, Debug)]
pub struct Config {
    pub(crate) title: String,
    pub(crate) id: Option<String>,
    pub(crate) about: String,
    pub(crate) size: UVec2,
    pub(crate) defaults: Vec<(String, String)>,
    pub(crate) flags: Vec<Flag>,
    pub(crate) assets: Option<PathBuf>,
    pub(crate) console: bool,
    pub(crate) caches_in_harness: bool,
    pub(crate) rewinding: Rewinding,
    pub(crate) arguments: Option<Vec<OsString>>,
    /// The source file that created this value, which leads to the game's package.
    pub(crate) source_file: &'static str,
}

impl Config {
    /// Configures a game with this title. The title can change in a later version, and players keep their files.
    #[track_caller]
    pub fn new(title: &str) -> Self {
        Self {
            title: title.to_owned(),
            id: None,
            about: String::new(),
            size: uvec2(1280, 720),
            defaults: vec![("window.title".into(), title.into())],
            flags: Vec::new(),
            assets: None,
            console: true,
            caches_in_harness: false,
            rewinding: Rewinding::default(),
            arguments: None,
            source_file: Location::caller().file(),
        }
    }

    /// Sets the id that names the player's folders, and marks saves and recordings as this game's. It must never
    /// change.
    ///
    /// Without one, the game is known by its title or by the names of its crate and its struct, whichever has not changed.
    #[doc(alias = "app_id", alias = "bundle_identifier")]
    pub fn id(self, id: &str) -> Self {
        Self { id: Some(slug(id)), ..self }
    }

    /// Returns the game's id, or else its title, as a name for a folder.
    pub(crate) fn identity(&self) -> String {
        self.id.clone().unwrap_or_else(|| slug(&self.title))
    }

    /// Sets the sentence at the top of `--help`.
    pub fn about(self, about: &str) -> Self {
        Self { about: about.to_owned(), ..self }
    }

    /// Sets the window's first size in logical pixels, and the size of a headless screenshot. The default is
    /// 1280x720.
    #[doc(alias = "resolution", alias = "window_size")]
    pub fn size(self, width: u32, height: u32) -> Self {
        Self { size: uvec2(width, height), ..self }
    }

    /// Sets the number of ticks in a second. The default is 60.
    #[doc(alias = "fixed_timestep", alias = "physics_ticks_per_second", alias = "fixedDeltaTime")]
    pub fn tick_rate(self, hertz: u32) -> Self {
        self.set(TICK_RATE.key(), hertz)
    }

    /// Sets how many seconds the game can be rewound, and the MiB that snapshots may take. The defaults are 60 and
    /// 32.
    pub fn rewinding(self, seconds: f32, mebibytes: usize) -> Self {
        Self { rewinding: Rewinding { seconds, budget: mebibytes.saturating_mul(1 << 20) }, ..self }
    }

    /// Gives a setting another default. Files and flags still override it.
    pub fn set(mut self, key: &str, value: impl ToString) -> Self {
        self.defaults.push((key.to_owned(), value.to_string()));
        self
    }

    /// Adds a command-line flag of the game's own, which `new` reads from `setup.flags`.
    pub fn flag(mut self, flag: Flag) -> Self {
        self.flags.push(flag);
        self
    }

    /// Loads assets from this folder, instead of `assets` beside the program or in its package.
    pub fn assets(self, folder: impl Into<PathBuf>) -> Self {
        Self { assets: Some(folder.into()), ..self }
    }

    /// Sets whether players get the drop-down console and the developer overlay, as they do by default. Pass
    /// `cfg!(debug_assertions)` to keep both out of a release build's reach.
    pub fn console(self, console: bool) -> Self {
        Self { console, ..self }
    }

    /// Lets a `Harness` use the disk cache, as a game that is run does. A benchmark of loading needs that.
    pub fn cache_in_harness(self) -> Self {
        Self { caches_in_harness: true, ..self }
    }

    /// Parses these flags instead of the process's own command line, as a test wants.
    pub fn arguments<A: Into<OsString>>(self, arguments: impl IntoIterator<Item = A>) -> Self {
        Self { arguments: Some(arguments.into_iter().map(Into::into).collect()), ..self }
    }
}

/// A command-line flag of a game's own. Add it with [`Config::flag`], and read it from `setup.flags`.
///
/// ```
/// use fusee::prelude::*;
///
/// let config = Config::new("Star Quest")
///     .flag(Flag::switch("god", "The ship takes no damage"))
///     .flag(Flag::value("level", "N", "The level to start in"));
/// ```
#[doc(alias = "argument", alias = "argv", alias = "get_cmdline_args")]
#[derive(Clone, Copy, Debug)]
pub struct Flag {
    pub(crate) name: &'static str,
    pub(crate) form: FlagForm,
    pub(crate) help: &'static str,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum FlagForm {
    Switch,
    Value(&'static str),
    Positional,
}

impl Flag {
    /// Declares a flag without a value: `--name`.
    pub const fn switch(name: &'static str, help: &'static str) -> Self {
        Self { name, form: FlagForm::Switch, help }
    }

    /// Declares a flag with a value: `--name VALUE`, where `value` is what `--help` calls it.
    pub const fn value(name: &'static str, value: &'static str, help: &'static str) -> Self {
        Self { name, form: FlagForm::Value(value), help }
    }

    /// Declares a positional argument, which has no dash and must be given.
    pub const fn positional(name: &'static str, help: &'static str) -> Self {
        Self { name, form: FlagForm::Positional, help }
    }
}
