//! What a game needs of a browser. `desktop.rs` describes each function.

use std::{
    ffi::OsString,
    path::PathBuf,
    process::ExitCode,
    sync::{Arc, atomic::AtomicBool},
};

use fusee_base::{Result, page};
use fusee_render::Renderer;
use winit::{event_loop::EventLoop, platform::web::EventLoopExtWebSys};

use crate::{engine_settings::render_options, run::report, window::Driver};

/// A page gets the system's clipboard only later and with leave, so this one is the game's own.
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

pub fn config_folder() -> Option<PathBuf> {
    Some("config".into())
}

pub fn data_folder() -> Option<PathBuf> {
    Some("data".into())
}

pub fn allows_sound() -> bool {
    page::allows_sound()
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

pub fn run_window(event_loop: EventLoop<()>, mut driver: Driver) -> Option<Result<ExitCode>> {
    wasm_bindgen_futures::spawn_local(async move {
        let Some(launch) = &mut driver.launch else { return };
        match Renderer::request(render_options(launch.settings.values())).await {
            Ok(renderer) => launch.renderer = Some(renderer),
            Err(error) => {
                report(Err(error));
                return;
            }
        }
        event_loop.spawn_app(driver);
    });
    None
}
