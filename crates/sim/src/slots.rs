use serde::{Deserialize, Serialize};

/// What can be done with a slot.
// Recordings store the position in this list, so new kinds go at its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SlotAction {
    /// Write the whole state to it.
    Save,
    /// Replace the whole state with its.
    Load,
    /// Empty it.
    Delete,
}

/// Event: something was done with a slot, or failed. After a load, it reaches the loaded state.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SlotDone {
    /// What was asked for.
    pub action: SlotAction,
    /// The slot's name.
    pub slot: String,
    /// Why it failed, if it did. Nothing has changed then.
    pub error: Option<String>,
}

/// Saved games by name, in the platform's data folder; when headless, in memory.
///
/// A name is up to 64 letters, digits, spaces, `-` and `_`, and ignores letter case. Each request is
/// carried out after this tick, and answered with a [`SlotDone`].
pub struct Slots<'a> {
    pub(crate) names: &'a [String],
    pub(crate) requests: &'a mut Vec<(SlotAction, String)>,
}

impl Slots<'_> {
    /// The slots that hold a save, in lower case and in alphabetical order.
    pub fn names(&self) -> &[String] {
        self.names
    }

    /// Saves the state as it is at the end of this tick.
    pub fn save(&mut self, slot: &str) {
        self.requests.push((SlotAction::Save, slot.to_owned()));
    }

    /// Goes on from a slot's state.
    pub fn load(&mut self, slot: &str) {
        self.requests.push((SlotAction::Load, slot.to_owned()));
    }

    /// Empties a slot.
    pub fn delete(&mut self, slot: &str) {
        self.requests.push((SlotAction::Delete, slot.to_owned()));
    }
}
