//! What stands between a game and the machine: flags, the window, the wall clock and the player's files.

mod arguments;
mod builtins;
mod config;
mod dropdown;
mod engine_settings;
mod folders;
#[cfg(feature = "gamepads")]
mod gamepads;
mod graphics;
mod headless;
mod launch;
mod log;
#[cfg(feature = "overlay")]
mod overlay;
mod pacing;
mod part;
mod player;
mod profiler;
mod run;
mod script;
mod session;
mod watcher;
mod window;

pub use config::{Config, Flag};
pub use run::run;
pub use session::Session;
