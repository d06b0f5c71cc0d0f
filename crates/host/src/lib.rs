//! The layer between a game and the machine: flags, the window, the wall clock, the consoles and the player's
//! files.

#![warn(missing_docs)]

mod arguments;
mod build_id;
mod config;
mod devices;
mod engine_settings;
mod event_loop;
mod exit;
mod folders;
mod handover;
mod headless;
mod launch;
mod log;
mod network;
#[cfg_attr(not(feature = "online"), path = "offline.rs")]
mod online;
mod outputs;
mod pacing;
mod part;
#[cfg_attr(target_family = "wasm", path = "platform/web.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "platform/desktop.rs")]
mod platform;
mod player;
mod profiler;
mod run;
mod scripts;
mod session;
mod simulation;
mod tools;
mod watcher;
mod window;

pub use config::{Config, Flag};
#[doc(hidden)]
pub use folders::{cache_folder, files_built_into};
pub use run::run;
pub use session::Session;
