//! Each binding slot is a local setting, which is how it reaches files, flags and the console.

use std::{collections::BTreeSet, sync::Mutex};

use fusee_base::Result;
use fusee_console::Setting;
use fusee_input::{BindingSlot, Contexts, Device, InputEvent, Keymap};
use fusee_jobs::lock;

use super::Runner;
use crate::tick::controls::DeclaredControls;

const HELP: &str = "Controls with commas between them, and + in a chord; or none, or default.";

impl Runner {
    /// Lets the bindings catch up with the game's contexts, and adds the events that follow for the next tick.
    ///
    /// An owner of the loop calls it after each step, if the game has contexts or mutes its actions.
    pub fn follow_contexts(&mut self, events: &mut Vec<InputEvent>) {
        let shown = self.prediction.as_ref().and_then(|it| it.world.as_ref()).unwrap_or(&self.world);
        if self.local.as_ref().is_some_and(|local| local.world.state.contexts.muted) {
            let mut muted = Contexts::default();
            muted.muted = true;
            self.bindings.follow(&muted, events);
        } else {
            self.bindings.follow(&shown.state.contexts, events);
        }
    }

    /// The slot whose controls the setting with this key holds.
    pub fn binding_slot(&self, key: &str) -> Option<&BindingSlot> {
        let key = key.to_lowercase();
        self.bindings.keymap().slots().find(|slot| slot.setting() == key)
    }

    pub(super) fn declare_bindings(&mut self) -> Result {
        self.bindings.check()?;
        self.handlers.controls = DeclaredControls::of(&self.bindings);
        let defaults = self.bindings.keymap().clone();
        for slot in defaults.slots() {
            let (key, default) = (intern(slot.setting()), defaults.text(slot));
            // Actions may differ in letter case alone, and settings may not.
            if self.settings.iter().any(|(declared, _)| declared.key == key) {
                continue;
            }
            let check: fn(&str) -> Result = match slot.device {
                Device::Keys => |text| Keymap::parse(text, Device::Keys).map(drop),
                Device::Pad => |text| Keymap::parse(text, Device::Pad).map(drop),
            };
            let setting =
                Setting::new(key, default.clone().into(), HELP).checked_by(check).local().preference();
            let text = self.settings.declare(&setting)?;
            if text != default {
                self.rebind_if_slot(key, &text)?;
            }
        }
        Ok(())
    }

    /// Follows a change of a setting, which then names the controls in the usual way.
    pub(super) fn rebind_if_slot(&mut self, key: &str, text: &str) -> Result {
        let Some(slot) = self.binding_slot(key).cloned() else { return Ok(()) };
        self.bindings.rebind(&slot, text)?;
        self.settings.set(key, &self.bindings.keymap().text(&slot))
    }
}

/// A setting's key lives as long as the program. Each is kept once, however many games start.
fn intern(key: String) -> &'static str {
    static KEPT: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut kept = lock(&KEPT);
    let key = kept.get(key.as_str()).copied().unwrap_or_else(|| key.leak());
    kept.insert(key);
    key
}
