//! Snapshots in memory, and going back in time with them.

use std::{any::Any, borrow::Cow};

use fusee_base::Result;
use fusee_input::{InputEvent, Players};
use fusee_net::DisconnectReason;

use super::{InputLog, Runner};
use crate::{
    Effects, Operation, Snapshot, TickInput,
    history::{Cause, History},
    live_jobs::LiveJobs,
    recording::Entry,
    world::{Running, World},
};

/// What is left over from going back in time.
struct Rewound {
    abandoned: World,
    /// The events of the first tick that was undone.
    events: Vec<InputEvent>,
    /// How much of the nearest segment's journal still holds.
    journal_bytes: usize,
}

/// A state together with its past.
pub struct Checkpoint(Snapshot, History);

impl Checkpoint {
    pub fn bytes(&self) -> usize {
        self.0.bytes() + self.1.bytes()
    }
}

impl Runner {
    /// The whole state: the game's struct and the engine's share.
    pub fn snapshot(&self) -> Result<Snapshot> {
        self.snapshots.take(&self.world)
    }

    /// Goes on from a snapshot, as from a save. The jobs that were unfinished then start again.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result {
        let world = self.snapshots.restore(snapshot)?;
        if self.recorder.is_some() {
            self.record_operation(&Operation::Load(self.save_unchecked(&world, &[])?))?;
        }
        self.jump_to(world)
    }

    /// How many ticks [`rewind`](Self::rewind) can go back now.
    pub fn rewindable_ticks(&self) -> u64 {
        self.tick().saturating_sub(self.history.floor)
    }

    /// How much memory the snapshots and the journal for rewinding take.
    pub fn history_bytes(&self) -> usize {
        self.history.bytes()
    }

    /// Undoes exactly so many ticks, and gives the input events that the first of them got.
    ///
    /// The operations that came before that tick stay done, so that waiting and rewinding cancel out.
    pub fn rewind(&mut self, ticks: u64) -> Result<Vec<InputEvent>> {
        let most = self.rewindable_ticks();
        if ticks > most {
            let reason = "the rest is outside the game's window, or before its start or a `load`";
            return Err(format!("cannot rewind {ticks} ticks, only {most}: {reason}").into());
        }
        self.record_operation(&Operation::Rewind(ticks))?;
        let Rewound { events, journal_bytes, .. } = self.go_back_to(self.tick() - ticks)?;
        self.history.cut_back_to(self.tick(), journal_bytes);
        self.effects.sound.jump();
        self.follow_jobs().map(|()| events)
    }

    /// Carries out a `tick.rewind`, counted from the tick `before`. Nothing is recorded, since the game asks again in
    /// a replay.
    pub(super) fn rewind_as_asked(&mut self, before: u64) -> Result {
        let ticks = std::mem::take(&mut self.effects.rewind);
        if ticks == 0 || !self.world.state.link.peers.is_empty() || self.players().is_online() {
            return Ok(());
        }
        let Rewound { abandoned, journal_bytes, .. } =
            self.go_back_to(before.saturating_sub(ticks).max(self.history.floor))?;
        let World { game, state } = &mut self.world;
        (state.input, state.slots) = (abandoned.state.input, abandoned.state.slots);
        let link_then = std::mem::replace(&mut state.link, abandoned.state.link);
        game.rewound(abandoned.game.as_ref() as &dyn Any);
        for peer in link_then.peers {
            self.carry_out(&Operation::Disconnect(peer, DisconnectReason::Closed))?;
        }
        // Only now, so that a panic in the game's code above leaves the history that leads to it.
        self.history.cut_back_to(self.tick(), journal_bytes);
        self.history.push(self.tick(), self.snapshot()?, Cause::Jump);
        Ok(())
    }

    pub(crate) fn checkpoint(&self) -> Result<Checkpoint> {
        Ok(Checkpoint(self.snapshot()?, self.history.clone()))
    }

    pub(crate) fn return_to(&mut self, Checkpoint(snapshot, history): &Checkpoint) -> Result {
        self.replace_world(self.snapshots.restore(snapshot)?);
        self.history = history.clone();
        self.follow_jobs()
    }

    /// Goes on from a state that nothing in the history leads to.
    pub(super) fn jump_to(&mut self, world: World) -> Result {
        self.looks = Default::default();
        self.replace_world(world);
        self.effects.sound.jump();
        self.history.restart(self.tick(), self.snapshot()?);
        if let Some(input_log) = &mut self.input_log {
            let start = Some(self.history.segments[0].snapshot.clone());
            *input_log = InputLog { start, ..InputLog::default() };
        }
        self.follow_jobs()
    }

    /// Runs the tick that just ran on a copy from before it, and compares the two.
    pub(super) fn check_copy(&mut self, mut copy: World, input: &TickInput) -> Result {
        let effects = &mut Effects::default();
        let looks = &mut Default::default();
        let mut running = Running { world: &mut copy, effects, looks, ..self.running().0 };
        running.advance(input, &LiveJobs::default())?;
        if copy.hash()? == self.hash()? {
            return Ok(());
        }
        let (path, own, restored) = self.world.first_difference(&copy)?.unwrap_or_default();
        Err(format!(
            "sync test failed at tick {}: `{path}` is {own}, but {restored} in a restored copy; \
             look for state that serde skips, an unordered map, or a use of the wall clock",
            self.tick()
        )
        .into())
    }

    /// Returns the world that was replaced.
    fn replace_world(&mut self, mut world: World) -> World {
        // A save may be older than some of the game's actions and settings.
        world.state.input.declare(&self.bindings);
        if !world.state.players.is_online() {
            world.state.players = Players::at_one_screen(self.bindings.players());
        }
        for (key, value) in world.state.settings.iter() {
            let stays_own =
                self.is_in_match() && self.settings.find(key).is_ok_and(|(it, _)| it.is_preference);
            if !stays_own {
                // A setting that this build lacks, or whose value it refuses, is left out.
                _ = self.settings.set(key, &value.to_string());
            }
        }
        let mut shared = self.settings.affecting_play();
        if self.is_in_match() {
            world.state.settings.iter().for_each(|(key, value)| _ = shared.replace(key, value));
        }
        world.state.settings = shared;
        self.live_jobs.drop_mismatched(&world.state.jobs);
        self.looks.go_back_to(&world.state);
        self.repeat_local_actions();
        self.has_jumped = true;
        std::mem::replace(&mut self.world, world)
    }

    /// Restores the nearest snapshot and runs the journal on from there. The history is left as it is.
    fn go_back_to(&mut self, tick: u64) -> Result<Rewound> {
        let _span = tracing::info_span!("rewind").entered();
        let nearest = self
            .history
            .segments
            .iter()
            .rfind(|segment| segment.tick <= tick)
            .ok_or("no snapshot is that old")?;
        let (world, journal) = (self.snapshots.restore(&nearest.snapshot)?, nearest.journal.bytes.clone());
        let abandoned = self.replace_world(world);
        let effects = std::mem::take(&mut self.effects);
        let rest = self.run_again(&journal, tick);
        self.effects = effects;
        self.live_jobs.drop_mismatched(&self.world.state.jobs);
        rest.map(|(events, unused)| Rewound { abandoned, events, journal_bytes: journal.len() - unused })
    }

    /// Runs the journal until `tick` has run. Returns the next tick's events, and the number of bytes that were left.
    fn run_again(&mut self, mut journal: &[u8], tick: u64) -> Result<(Vec<InputEvent>, usize)> {
        self.files.may_use_disk = false;
        while !journal.is_empty() {
            let (entry, rest): (Entry, _) = postcard::take_from_bytes(journal)?;
            match entry.split() {
                Ok((input, _)) if self.tick() == tick => {
                    return Ok((input.all_events().into_owned(), journal.len()));
                }
                Ok((input, _)) => self.running().0.advance(&input, &LiveJobs::default())?,
                Err(operation) => {
                    _ = self.carry_out(&operation);
                    self.files.read.retain(|_| matches!(operation, Operation::File(..)));
                }
            }
            journal = rest;
        }
        Ok((Vec::new(), 0))
    }

    /// Records that the history gave up its oldest part, since a replay's rewinds must stop at the same tick.
    pub(super) fn record_shortened_window(&mut self) -> Result {
        let was_shortened = std::mem::take(&mut self.history.was_shortened);
        if was_shortened { self.record_operation(&Operation::Forget(self.history.floor)) } else { Ok(()) }
    }

    /// From now on only a recording's operations shorten the window.
    pub(crate) fn follow_a_recording(&mut self) {
        self.history.may_shorten = false;
    }

    pub(super) fn record_operation(&mut self, operation: &Operation) -> Result {
        self.record_entry(&Entry::Operation(Cow::Borrowed(operation)))
    }
}
