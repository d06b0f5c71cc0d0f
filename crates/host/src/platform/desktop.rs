//! What a game needs of Linux, Windows or macOS. `web.rs` has the same functions for a browser.

#[cfg(windows)]
#[path = "windows.rs"]
mod windows;

use std::{
    ffi::OsString,
    io::Write,
    sync::{Arc, atomic::AtomicBool},
};

pub use arboard::Clipboard;
pub use dirs::{cache_dir as cache_folder, config_dir as config_folder, data_dir as data_folder};
use fusee_base::Result;
use signal_hook::{
    consts::{SIGINT, SIGTERM},
    flag,
};

/// Whether the speakers may be opened now.
pub fn allows_sound() -> bool {
    true
}

pub fn prepare() {
    #[cfg(windows)]
    windows::join_terminal();
}

pub fn flags() -> Vec<OsString> {
    std::env::args_os().skip(1).collect()
}

pub fn write_log(line: &str) {
    _ = std::io::stderr().write_all(line.as_bytes());
}

/// Tells a player who cannot see the log why the game has ended.
pub fn explain_end(_failure: Option<&str>) {
    #[cfg(windows)]
    if let Some(failure) = _failure {
        windows::show_if_no_terminal(failure);
    }
}

/// The first Ctrl-C or request to terminate sets the flag, and a second ends the process at once.
pub fn listen_for_signals(has_come: &Arc<AtomicBool>) -> Result {
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_default(signal, has_come.clone())?;
        flag::register(signal, has_come.clone())?;
    }
    Ok(())
}
