use serde::{Deserialize, Serialize};

/// Which actions the game lets controls work. It is part of the game's state, and [`Bindings`](crate::Bindings) follow it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Contexts {
    /// `None` until the game has said, and all are active.
    active: Option<Vec<String>>,
    /// No action is worked at all, whatever its context.
    pub muted: bool,
}

impl Contexts {
    /// Makes these the active ones.
    pub fn set(&mut self, names: &[&str]) {
        if self.active.as_ref().is_none_or(|active| active != names) {
            self.active = Some(names.iter().map(|&name| name.to_owned()).collect());
        }
    }

    /// Whether the one with this name is active.
    pub fn is_active(&self, name: &str) -> bool {
        self.active.as_ref().is_none_or(|active| active.iter().any(|known| known == name))
    }
}
