use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use fusee_base::{Context, Result, files};
use fusee_input::InputEvent;
use fusee_net::{DisconnectReason, LinkState};
use fusee_sim::{Order, Origin, SAVE_LIMIT, SlotAction, SlotDone};

use super::Session;

/// Starts a slot's file name, so that none is one of the names that Windows keeps for devices.
const PREFIX: &str = "slot-";
const SUFFIX: &str = ".save";

/// Where the saves of `tick.slots` are kept.
pub enum SlotStore {
    Folder(PathBuf),
    Memory(BTreeMap<String, Vec<u8>>),
}

impl SlotStore {
    pub fn new(data_folder: Option<&Path>) -> Self {
        data_folder.map_or(Self::Memory(BTreeMap::new()), |folder| Self::Folder(folder.join("saves")))
    }

    fn names(&self) -> Vec<String> {
        let slot = |file: &str| Some(file.strip_prefix(PREFIX)?.strip_suffix(SUFFIX)?.to_owned());
        let mut names: Vec<_> = match self {
            Self::Folder(folder) => files::names_in(folder).iter().filter_map(|file| slot(file)).collect(),
            Self::Memory(saves) => saves.keys().filter_map(|file| slot(file)).collect(),
        };
        names.sort();
        names
    }

    fn read(&self, file: &str) -> Result<Vec<u8>> {
        match self {
            Self::Folder(folder) => {
                files::read_bytes(&folder.join(file), SAVE_LIMIT).about(folder.join(file).display())
            }
            Self::Memory(saves) => Ok(saves.get(file).ok_or("it is empty")?.clone()),
        }
    }

    /// `None` deletes it.
    fn write(&mut self, file: String, save: Option<Vec<u8>>) -> Result {
        match (self, save) {
            (Self::Folder(folder), Some(save)) => files::write_atomically(&folder.join(file), &save)?,
            (Self::Folder(folder), None) => files::remove(&folder.join(file))?,
            (Self::Memory(saves), Some(save)) => _ = saves.insert(file, save),
            (Self::Memory(saves), None) => _ = saves.remove(&file).ok_or("it is empty")?,
        }
        Ok(())
    }
}

fn file_name(slot: &str) -> Result<String> {
    let is_allowed = |c: char| c.is_alphanumeric() || " -_".contains(c);
    if !(1..=64).contains(&slot.chars().count()) || !slot.chars().all(is_allowed) {
        return Err("a slot's name is 1 to 64 letters, digits, spaces, - and _".into());
    }
    Ok(format!("{PREFIX}{}{SUFFIX}", slot.to_lowercase()))
}

/// A script goes on with the input of the state that it returns to. A person would find keys stuck.
fn is_by_a_person(origin: Origin) -> bool {
    matches!(origin, Origin::Console | Origin::Key | Origin::Game)
}

impl Session {
    pub(crate) fn save(&self) -> Result<Vec<u8>> {
        self.runner.save(&self.pending.events)
    }

    pub(crate) fn load(&mut self, save: &[u8], origin: Origin) -> Result {
        self.refuse_jump()?;
        self.pending.events = self.runner.load(save)?;
        self.after_jump(origin);
        Ok(())
    }

    pub(crate) fn rewind(&mut self, ticks: u64, origin: Origin) -> Result {
        self.refuse_jump()?;
        let undone = self.runner.rewind(ticks)?;
        if !is_by_a_person(origin) {
            self.pending.events.splice(..0, undone);
        }
        self.after_jump(origin);
        Ok(())
    }

    /// Carries out what ticks asked of their slots. What the answers ask for waits for the next call.
    pub(super) fn serve_slots(&mut self) {
        for (action, slot) in std::mem::take(&mut self.runner.effects.slots) {
            let outcome = file_name(&slot).and_then(|file| match action {
                SlotAction::Save => self.save().and_then(|save| self.slots.write(file, Some(save))),
                SlotAction::Load => self.load(&self.slots.read(&file)?, Origin::Game),
                SlotAction::Delete => self.slots.write(file, None),
            });
            let error = outcome.about(format_args!("slot {slot:?}")).err().map(|error| error.to_string());
            error.iter().for_each(|error| tracing::warn!("{error}"));
            self.tell_of_slots();
            self.tell(Order::SlotDone(SlotDone { action, slot, error }));
        }
    }

    pub(super) fn tell_of_slots(&mut self) {
        let names = self.slots.names();
        if self.replay.is_none() && names != self.runner.slots() {
            self.tell(Order::Slots(names));
        }
    }

    fn refuse_jump(&self) -> Result {
        self.refuse_in_replay()?;
        if self.network.link.state() == LinkState::Connected {
            return Err(
                "refused while a peer is connected, whose game would not follow; `set net.mode none` first"
                    .into(),
            );
        }
        Ok(())
    }

    /// The state is from another time; the window, the link and the player's hands are not.
    pub(super) fn after_jump(&mut self, origin: Origin) {
        let (input, events) = (self.runner.input(), &mut self.pending.events);
        if input.view() != self.view {
            events.push(InputEvent::Resized(self.view));
        }
        if is_by_a_person(origin) {
            events.extend(input.releases());
            events.extend((!input.has_focus()).then_some(InputEvent::Focus(true)));
        }
        if is_by_a_person(origin) || self.pads.were_used() {
            self.tell_of_pads();
        }
        for peer in self.runner.link().peers.clone() {
            self.tell(Order::Disconnect(peer, DisconnectReason::Closed));
        }
        self.tell_of_link();
        self.tell_of_slots();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slots_on_disk_outlast_the_store() -> Result {
        let folder = tempfile::tempdir()?;
        let open = || SlotStore::new(Some(folder.path()));
        for slot in ["Zoë 2", "CON", "gone"] {
            open().write(file_name(slot)?, Some(slot.into()))?;
        }
        open().write(file_name("GONE")?, None)?;
        assert_eq!(open().names(), ["con", "zoë 2"]);
        assert_eq!(open().read(&file_name("zoë 2")?)?, "Zoë 2".as_bytes());
        assert!(["", "a/b", "..", "a\0"].iter().all(|slot| file_name(slot).is_err()));
        Ok(())
    }
}
