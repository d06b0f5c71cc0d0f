use std::any::{Any, type_name};

use fusee_assets::Assets;
use fusee_base::{Result, StableHasher, Tree, short_type_name};
use fusee_draw::Frame;
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    Setup, Tick,
    setup::SetupParts,
    snapshot::compact::{self, Shapes},
};

/// A game: a struct of plain data, which `tick` updates at a fixed timestep and `draw` shows.
///
/// Whatever serde saves of the struct is the game's state, which the engine can save, rewind and replay. Fields
/// marked `#[serde(skip)]` must be caches that [`restored`](Self::restored) can rebuild.
///
/// ```
/// use fusee::prelude::*;
///
/// #[derive(Serialize, Deserialize)]
/// struct Game {
///     x: f32,
/// }
///
/// impl Application for Game {
///     fn new(_: &mut Setup<Self>) -> Result<Self> {
///         Ok(Self { x: 0.0 })
///     }
///
///     fn tick(&mut self, tick: &mut Tick) {
///         self.x += 50.0 * tick.dt;
///     }
///
///     fn draw(&self, frame: &mut Frame) {
///         frame.canvas().circle(vec2(self.x, 0.0), 20.0);
///     }
/// }
/// ```
#[doc(alias("App", "Game", "MonoBehaviour", "MainLoop"))]
pub trait Application: Serialize + DeserializeOwned + 'static {
    /// The version of the game's saves. Raise it when old saves need [`migrate`](Self::migrate); a new field with
    /// `#[serde(default)]` does not need that.
    const VERSION: u32 = 1;

    /// Binds input, registers handlers, starts loading, and gives the first state.
    ///
    /// Loading a save may call it again, to learn which assets and themes it makes today.
    #[doc(alias("_ready", "Start", "Awake", "Startup", "init"))]
    fn new(setup: &mut Setup<Self>) -> Result<Self>;

    /// Advances the game by one fixed timestep.
    #[doc(alias("update", "FixedUpdate", "_physics_process"))]
    fn tick(&mut self, _tick: &mut Tick) {}

    /// Draws the game. It runs once a frame, which may be more or less often than `tick`. A headless game draws only
    /// for a picture.
    #[doc(alias("render", "_draw", "BeginDrawing"))]
    fn draw(&self, _frame: &mut Frame) {}

    /// Adds the game's own fields to the `status` command's answer.
    fn status(&self, _status: &mut Status) {}

    /// Rebuilds the caches of a state that was just restored, or that has read an asset which was just reloaded.
    fn restored(&mut self, _assets: &Assets) {}

    /// Changes the state in a save from version `from` to the next. The engine calls it for each version in turn.
    fn migrate(_from: u32, _state: &mut Tree) -> Result {
        Ok(())
    }

    /// Changes the value in a slot from version `from` to the next. See
    /// [`Slots::save_value`](crate::Slots::save_value).
    fn migrate_value(_from: u32, _value: &mut Tree) -> Result {
        Ok(())
    }

    /// Runs after `tick.rewind`, to copy from the abandoned state whatever should not be undone, such as the fuel
    /// that the rewind cost.
    fn rewound(&mut self, _abandoned: &Self) {}

    /// Runs once, after the last tick and before the engine's parts stop.
    #[doc(alias("OnApplicationQuit", "_exit_tree"))]
    fn shutdown(&mut self, _tick: &mut Tick) {}
}

/// The fields that the `status` command prints, as one line of JSON. Tests and scripts read them.
///
/// ```
/// # use fusee::prelude::*;
/// let mut status = Status::default();
/// status.add("lives", 3);
/// assert_eq!(status.to_string(), r#"{"lives":3}"#);
/// ```
#[derive(Debug, Default)]
pub struct Status(serde_json::Map<String, serde_json::Value>);

impl Status {
    /// Adds a field.
    pub fn add(&mut self, name: &str, value: impl Serialize) {
        // By way of text, so that `0.1_f32` stays 0.1 instead of growing digits.
        let value = serde_json::to_string(&value).and_then(|text| serde_json::from_str(&text));
        self.0.insert(name.to_owned(), value.unwrap_or_else(|error| error.to_string().into()));
    }
}

impl std::fmt::Display for Status {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&serde_json::to_string(&self.0).map_err(|_| std::fmt::Error)?)
    }
}

/// An [`Application`] without its type, so that the engine is compiled once and not once a game.
pub(crate) trait Game: Any {
    fn tick(&mut self, tick: &mut Tick);
    fn draw(&self, frame: &mut Frame);
    fn status(&self, status: &mut Status);
    fn shutdown(&mut self, tick: &mut Tick);
    fn rewound(&mut self, abandoned: &dyn Any);
    fn restored(&mut self, assets: &Assets);
    fn tree(&self) -> Result<Tree>;
    fn encode<'a>(&self, shapes: &mut Shapes, buffer: &'a mut Vec<u8>) -> Option<&'a [u8]>;
    fn hash(&self, hasher: &mut StableHasher) -> Result;
}

impl<G: Application> Game for G {
    fn tick(&mut self, tick: &mut Tick) {
        Application::tick(self, tick);
    }

    fn draw(&self, frame: &mut Frame) {
        Application::draw(self, frame);
    }

    fn status(&self, status: &mut Status) {
        Application::status(self, status);
    }

    fn shutdown(&mut self, tick: &mut Tick) {
        Application::shutdown(self, tick);
    }

    fn rewound(&mut self, abandoned: &dyn Any) {
        if let Some(abandoned) = abandoned.downcast_ref() {
            Application::rewound(self, abandoned);
        }
    }

    fn restored(&mut self, assets: &Assets) {
        Application::restored(self, assets);
    }

    fn tree(&self) -> Result<Tree> {
        Tree::of(self)
    }

    fn encode<'a>(&self, shapes: &mut Shapes, buffer: &'a mut Vec<u8>) -> Option<&'a [u8]> {
        compact::encode(self, shapes, buffer)
    }

    fn hash(&self, hasher: &mut StableHasher) -> Result {
        hasher.add(self)
    }
}

type Made = Result<Box<dyn Game>>;

/// The functions that make and restore one type of game, with that type erased.
#[derive(Clone, Copy)]
pub struct Blueprint {
    pub(crate) new: fn(SetupParts) -> Made,
    pub(crate) decode: fn(&[u8]) -> Made,
    pub(crate) from_tree: fn(&Tree) -> Made,
    pub(crate) version: u32,
    pub(crate) migrate: Migration,
    pub(crate) migrate_value: Migration,
    /// The game's type with its path, and without.
    names: [&'static str; 2],
}

pub(crate) type Migration = fn(u32, &mut Tree) -> Result;

impl Blueprint {
    /// Collects the functions of the game `G`.
    pub fn of<G: Application>() -> Self {
        Self {
            new: |parts| Ok(Box::new(G::new(&mut Setup::new(parts))?)),
            decode: |bytes| match postcard::take_from_bytes::<G>(bytes)? {
                (game, []) => Ok(Box::new(game)),
                _ => Err("serde wrote more than it reads".into()),
            },
            from_tree: |tree| Ok(Box::new(tree.to::<G>()?)),
            version: G::VERSION,
            migrate: G::migrate,
            migrate_value: G::migrate_value,
            names: [type_name::<G>(), short_type_name::<G>()],
        }
    }

    /// The game's crate and type, such as `coins::Game`, which identify a game that gives no id of its own.
    pub fn name(&self) -> String {
        let [full, short] = self.names;
        format!("{}::{short}", full.split("::").next().unwrap_or_default())
    }
}
