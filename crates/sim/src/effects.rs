use fusee_console::SettingChange;
use fusee_input::{Rebinding, Rumble};
use fusee_sound::Soundscape;

use crate::{Outgoing, ProfileChanges, SlotRequest};

/// The side effects that ticks ask for, which whoever owns the loop carries out. They are dropped when ticks are run
/// again.
#[derive(Debug, Default)]
pub struct Effects {
    /// The game wants to end.
    pub quit: bool,
    /// Changes to write to the player's profile.
    pub profile: ProfileChanges,
    /// Messages and requests for the game link.
    pub outgoing: Vec<Outgoing>,
    /// Rumbles, each with the player whose gamepad gets it.
    pub rumbles: Vec<(u8, Rumble)>,
    /// Changes to the players' bindings.
    pub rebindings: Vec<Rebinding>,
    /// Requests to save, load and delete slots.
    pub slots: Vec<SlotRequest>,
    /// The sounds to play.
    pub sound: Soundscape,
    /// The number of ticks to rewind, which the runner does itself.
    pub(crate) rewind: u64,
    /// What the player did to the controls of settings.
    pub setting_changes: Vec<SettingChange>,
    /// Console lines to run.
    pub lines: Vec<String>,
}

impl Effects {
    /// Empties the effects of a match's confirmed tick into these, as far as they concern the machine of `player`.
    ///
    /// What must happen once, and what acts on one machine's settings, is for the first player's machine.
    pub(crate) fn take_confirmed(&mut self, tick: &mut Self, player: Option<u8>, is_first: bool) {
        self.quit |= tick.quit;
        if player.is_some() {
            self.profile.append(std::mem::take(&mut tick.profile));
        }
        // This machine's gamepad is that of its own player 1.
        let own = tick.rumbles.iter().filter(|&&(whose, _)| Some(whose) == player);
        self.rumbles.extend(own.map(|&(_, rumble)| (1, rumble)));
        if is_first {
            self.outgoing.append(&mut tick.outgoing);
            self.rebindings.append(&mut tick.rebindings);
            self.slots.append(&mut tick.slots);
            self.setting_changes.append(&mut tick.setting_changes);
            self.lines.append(&mut tick.lines);
        }
        tick.keep_only_sound();
        tick.sound.clear();
    }

    /// Drops what a replay must not do again, which is all but the sound.
    pub fn keep_only_sound(&mut self) {
        *self = Self { sound: std::mem::take(&mut self.sound), ..Self::default() };
    }
}
