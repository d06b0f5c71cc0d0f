//! What a tick can do about the players' controls, apart from reading them.

use std::panic::Location;

use fusee_base::unknown_name;
use fusee_input::{BindingSlot, Bindings, Chord, Contexts, Rebinding, Rumble};

use super::Tick;

/// The binding slots and contexts that `new` declared. Unlike the bindings themselves, they are the same on every
/// machine.
#[derive(Clone, Default)]
pub(crate) struct DeclaredControls {
    slots: Vec<BindingSlot>,
    contexts: Vec<String>,
}

impl DeclaredControls {
    pub fn of(bindings: &Bindings) -> Self {
        Self {
            slots: bindings.keymap().slots().cloned().collect(),
            contexts: bindings.contexts().map(str::to_owned).collect(),
        }
    }
}

pub(crate) struct TickControls<'a> {
    pub declared: &'a DeclaredControls,
    pub contexts: &'a mut Contexts,
    pub rumbles: &'a mut Vec<(u8, Rumble)>,
    pub rebindings: &'a mut Vec<Rebinding>,
}

impl<'a> Tick<'a> {
    /// Makes these the active contexts, from the next tick on. Until a game does so, all are.
    ///
    /// # Panics
    /// If `new` declared no context of one of these names.
    #[doc(alias("action_map"))]
    #[track_caller]
    pub fn set_contexts(&mut self, names: &[&str]) {
        let known = self.controls.declared.contexts.iter().map(String::as_str);
        if let Some(name) = names.iter().find(|&&name| known.clone().all(|known| known != name)) {
            panic!("{}; declare it with `setup.input.context`", unknown_name("context", name, known));
        }
        self.controls.contexts.set(names);
    }

    /// Keeps all controls from triggering actions in the next tick. Call it in each tick in which a menu or a text
    /// field has the keys. The controls themselves are still seen, and so is a script's `press`.
    pub fn mute_actions(&mut self) {
        self.controls.contexts.muted = true;
    }

    /// Shakes a player's gamepad, if there is one, in place of any rumble that is under way.
    ///
    /// NaN is refused, with an error in the log.
    #[doc(alias("vibration", "start_joy_vibration", "SetGamepadVibration", "haptics"))]
    #[track_caller]
    pub fn rumble(&mut self, player: u8, rumble: Rumble) {
        let caller = Location::caller();
        match rumble.clamped() {
            Some(rumble) => self.controls.rumbles.push((player, rumble)),
            None => tracing::error!("{caller}: {rumble:?} is refused, since it holds NaN"),
        }
    }

    /// Every binding that a player can change. To draw what is bound to one, ask `frame.keymap`.
    pub fn binding_slots(&self) -> &'a [BindingSlot] {
        &self.controls.declared.slots
    }

    /// After this tick, binds a slot to this control alone, and saves that with the player's settings.
    ///
    /// Another slot that had the control, and would clash, loses it. A replay does none of this.
    #[doc(alias("remap"))]
    pub fn rebind(&mut self, slot: &BindingSlot, control: impl Into<Chord>) {
        self.controls.rebindings.push(Rebinding::To(slot.clone(), control.into()));
    }

    /// After this tick, gives every slot the controls that `new` bound to it. A replay leaves the bindings alone.
    pub fn reset_bindings(&mut self) {
        self.controls.rebindings.push(Rebinding::Reset);
    }
}
