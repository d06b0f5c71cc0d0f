//! The developer's tools in the game's window: the drop-down console and the overlay. The screen for online play
//! lies over the game in the same way.

mod dropdown;
#[cfg(feature = "overlay")]
mod overlay;

use std::path::Path;

use fusee_console::Signature;
use fusee_input::{InputEvent, Key};
use fusee_render::Renderer;
use fusee_sim::{Command, Cursor, Origin};

use self::dropdown::{ConsoleRequest, Dropdown, Vocabulary};
use crate::{engine_settings::shows_overlay, scripts::Scripts, simulation::Simulation};

pub struct Tools {
    /// Whether the tools get input, so that their keys can open them.
    pub are_enabled: bool,
    pub console: Dropdown,
    #[cfg(feature = "overlay")]
    pub overlay: overlay::Overlay,
    #[cfg(feature = "online")]
    pub online: crate::online::Screen,
}

impl Tools {
    pub fn new(are_enabled: bool, data_folder: Option<&Path>) -> Self {
        Self {
            are_enabled,
            console: Dropdown::new(data_folder),
            #[cfg(feature = "overlay")]
            overlay: overlay::Overlay::default(),
            #[cfg(feature = "online")]
            online: crate::online::Screen::default(),
        }
    }

    /// Offers an event to the overlay and then to the console. Returns true if the game must not see it.
    #[cfg_attr(not(feature = "overlay"), expect(unused_variables, reason = "for the overlay"))]
    pub fn receive<'a>(
        &mut self,
        event: &InputEvent,
        sim: &mut Simulation,
        scripts: &mut Scripts,
        renderer: Option<&Renderer>,
        builtins: impl Iterator<Item = &'a Signature>,
    ) -> bool {
        if !self.are_enabled {
            return false;
        }
        #[cfg(feature = "overlay")]
        if self.overlay.receive(event, sim, scripts, renderer) {
            return true;
        }
        let Some(request) = self.console.receive(event) else { return false };
        match request {
            ConsoleRequest::Nothing => {}
            ConsoleRequest::ReleaseKeys => sim.runner.bindings.release_all(&mut sim.pending),
            ConsoleRequest::Run(lines) => scripts.submit(Origin::Console, &lines),
            ConsoleRequest::Complete => {
                let mut signatures: Vec<_> = builtins.collect();
                signatures.extend(sim.runner.commands().map(Command::signature));
                let (settings, bindings) = (sim.runner.settings(), &sim.runner.bindings);
                self.console.complete(&Vocabulary { signatures, settings, bindings });
            }
        }
        true
    }

    /// Whether this key opens and closes the drop-down console.
    pub fn is_console_key(&self, key: Key) -> bool {
        self.are_enabled && key == Key::Backquote
    }

    /// Whether the console wants this key to repeat while it is held.
    pub fn repeats(&self, key: Key) -> bool {
        self.console.is_open() && key != Key::Backquote
    }

    /// Returns what the mouse pointer should do: what the game wants, unless a tool or a replay's timeline is shown.
    pub fn cursor(&self, sim: &Simulation) -> Cursor {
        let needs_pointer = self.console.is_open() || shows_overlay(sim.settings()) || sim.replay.is_some();
        #[cfg(feature = "online")]
        let needs_pointer = needs_pointer || self.online.is_shown(sim.online.member.as_ref());
        if needs_pointer { Cursor::Free } else { sim.runner.window().cursor }
    }
}
