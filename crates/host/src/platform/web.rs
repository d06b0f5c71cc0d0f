//! What a game needs of a browser. `desktop.rs` describes each function.

use std::{
    ffi::OsString,
    path::PathBuf,
    sync::{Arc, atomic::AtomicBool},
};

pub use fusee_base::page::allows_sound;
use fusee_base::{Result, page};

/// The game's own clipboard. A page gets the system's only asynchronously, and with the user's permission.
pub struct Clipboard(String);

impl Clipboard {
    pub fn new() -> Result<Self> {
        Ok(Self(String::new()))
    }

    pub fn get_text(&self) -> Result<String> {
        Ok(self.0.clone())
    }

    pub fn set_text(&mut self, text: &str) -> Result {
        text.clone_into(&mut self.0);
        Ok(())
    }
}

/// A page has only the results that were packaged with it.
pub fn cache_folder() -> Option<PathBuf> {
    None
}

pub fn config_folder() -> Option<PathBuf> {
    Some("config".into())
}

pub fn data_folder() -> Option<PathBuf> {
    Some("data".into())
}

pub fn prepare() {
    std::panic::set_hook(Box::new(|panic| {
        page::log(&panic.to_string());
        page::end(&format!("The game crashed: {panic}"));
    }));
}

pub fn flags() -> Vec<OsString> {
    page::flags().into_iter().map(Into::into).collect()
}

pub fn write_log(line: &str) {
    page::log(line.trim_end());
}

pub fn explain_end(failure: Option<&str>) {
    page::end(failure.unwrap_or("The game has ended. Reload the page to play again."));
}

pub fn listen_for_signals(_: &Arc<AtomicBool>) -> Result {
    Ok(())
}
