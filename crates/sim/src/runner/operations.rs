//! What changes a game between ticks.

use std::{any::Any, borrow::Cow};

use fusee_base::Result;

use super::Runner;
use crate::{
    AssetChanged, Connected, Disconnected, Operation, SettingChanged, SlotInfo, SlotThumbnail,
    recording::Entry, world::Running,
};

impl Runner {
    /// Applies an operation now, between ticks, and returns what it prints.
    ///
    /// In an online match, what would change the state becomes a [request](Self::take_requests) or is left out.
    pub fn apply(&mut self, operation: &Operation) -> Result<String> {
        if self.is_in_match() {
            return self.request(operation).map(|()| String::new());
        }
        self.files.may_use_disk = true;
        let answer = self.journal_and_carry_out(operation);
        self.follow_jobs().and(answer)
    }

    /// Applies an operation from a journal. It reads no file, and its answer was given when it first ran.
    pub(crate) fn apply_again(&mut self, operation: &Operation) {
        self.files.may_use_disk = false;
        _ = self.journal_and_carry_out(operation);
    }

    pub(super) fn journal_and_carry_out(&mut self, operation: &Operation) -> Result<String> {
        match operation {
            Operation::Rewind(ticks) => return self.rewind(*ticks).map(|_| String::new()),
            Operation::Forget(tick) => {
                self.history.floor = self.history.floor.max(*tick).min(self.tick());
                return Ok(String::new());
            }
            Operation::Load(save) => return self.load(save).map(|_| String::new()),
            Operation::Set(key, _) if !self.settings.find(key)?.0.affects_play => {
                return self.carry_out(operation);
            }
            _ => {}
        }
        // First, so that an operation which panics is in the crash's recording.
        self.note(&Entry::Operation(Cow::Borrowed(operation)))?;
        let answer = self.carry_out(operation);
        if let Operation::Command(..) = operation {
            self.journal_files()?;
        }
        self.rewind_as_asked(self.tick())?;
        if self.files.read.is_empty() {
            self.history.after_operation(self.world.state.tick.0, || self.snapshots.take(&self.world))?;
        }
        self.record_shortened_window().and(answer)
    }

    /// Journals the files that a command read from disk, before that command, since running it again needs them.
    pub(super) fn journal_files(&mut self) -> Result {
        let files = std::mem::take(&mut self.files.read);
        if !self.files.may_use_disk {
            return Ok(());
        }
        for (name, contents) in files {
            let entry = Entry::Operation(Cow::Owned(Operation::File(name, contents)));
            self.history.journal().insert_before_latest(&entry)?;
            if let Some(input_log) = &mut self.input_log {
                input_log.journal.insert_before_latest(&entry)?;
            }
            if let Some(recorder) = &mut self.recorder {
                recorder.journal.insert_before_latest(&entry)?;
            }
        }
        Ok(())
    }

    pub(super) fn carry_out(&mut self, operation: &Operation) -> Result<String> {
        let state = &mut self.world.state;
        match *operation {
            Operation::Command(origin, ref line) => {
                return Running { sender: Some(origin), ..self.running().0 }.command(line);
            }
            Operation::Set(ref key, ref text) => self.set(key, text)?,
            Operation::Link(mode, link_state) => (state.link.mode, state.link.state) = (mode, link_state),
            Operation::Connect(peer) => {
                state.link.peers.insert(peer);
                self.fire(&Connected(peer))?;
            }
            Operation::Disconnect(peer, reason) => {
                state.link.peers.remove(&peer);
                self.fire(&Disconnected(peer, reason))?;
            }
            Operation::File(ref name, ref contents) => self.files.read.push((name.clone(), contents.clone())),
            Operation::Slots(ref names) => state.slots.names.clone_from(names),
            Operation::SlotList(ref slots) => self.list_slots(slots),
            Operation::LoadValue(ref save) => self.load_value(save)?,
            Operation::Reloaded(count, ref change) => self.follow_reload(count, change)?,
            Operation::SlotDone(ref done) => self.fire(done)?,
            Operation::Match(ref operation) => return self.carry_out_for_match(operation),
            // These change the history itself, and so are never in it.
            Operation::Rewind(_) | Operation::Load(_) | Operation::Forget(_) => {}
        }
        Ok(String::new())
    }

    fn list_slots(&mut self, slots: &[SlotInfo]) {
        for SlotInfo { name, date, .. } in slots {
            let thumbnail = SlotThumbnail { slot: name.clone(), unix_milliseconds: date.unix_milliseconds };
            // Only in a replay is it not there yet.
            self.assets.generate_with(thumbnail, || Ok(SlotThumbnail::blank()));
        }
        let state = &mut self.world.state.slots;
        state.names = slots.iter().map(|slot| slot.name.clone()).collect();
        state.list = slots.to_vec();
    }

    /// Restoring the state in place lets its colliders and the game's caches follow the asset.
    fn follow_reload(&mut self, count: usize, change: &AssetChanged) -> Result {
        self.world.state.assets.reloads = count;
        if self.assets.is_read(change.source) {
            self.world.game = self.snapshots.restore(&self.snapshot()?)?.game;
        }
        self.fire(change)
    }

    pub(super) fn fire(&mut self, event: &dyn Any) -> Result {
        self.running().0.fire(event).map(drop)
    }

    fn set(&mut self, key: &str, text: &str) -> Result {
        self.settings.set(key, text)?;
        self.rebind_if_slot(key, text)?;
        let affecting_play = self.settings.affecting_play();
        if self.world.state.settings == affecting_play {
            return Ok(());
        }
        self.world.state.settings = affecting_play;
        self.fire(&SettingChanged(key.to_lowercase()))
    }
}
