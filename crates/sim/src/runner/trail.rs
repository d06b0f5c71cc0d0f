//! Takes a run over to another build of the game. Unlike a save, a trail is for one version of the engine.

use std::sync::Arc;

use fusee_base::Result;
use fusee_input::InputEvent;
use serde::{Deserialize, Serialize};

use super::Runner;
use crate::{Snapshot, history::Cause, recording::Entry};

/// Older states are no likelier to fit than these.
const SAVES_KEPT: usize = 2;

/// The ways to one moment of a run: a save of it, and the input that led there.
#[derive(Default, Serialize, Deserialize)]
pub struct Trail {
    /// Whether the first leg starts with the state that `new` made.
    is_from_start: bool,
    legs: Vec<Leg>,
    /// The state after those legs, while a run goes on from it.
    #[serde(skip)]
    joint: Option<Arc<Snapshot>>,
}

#[derive(Default, Serialize, Deserialize)]
struct Leg {
    /// The state at its start.
    save: Option<Vec<u8>>,
    /// Encoded [`Entry`]s.
    journal: Vec<u8>,
}

impl Trail {
    /// For [`from_bytes`](Self::from_bytes).
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        Ok(postcard::to_allocvec(self)?)
    }

    /// Fails for other bytes.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Ok(postcard::from_bytes(bytes)?)
    }

    /// Adds the run so far. `pending` is the input on its way to the next tick, or `None` if a failure spoilt the state.
    pub fn extend(&mut self, runner: &Runner, pending: Option<&[InputEvent]>) -> Result {
        let segments = &runner.history.segments;
        let first = segments.iter().rposition(|segment| segment.cause != Cause::Routine).unwrap_or(0);
        let start = &segments[first];
        if !self.joint.take().is_some_and(|joint| Arc::ptr_eq(&joint, &start.snapshot)) {
            (self.is_from_start, self.legs) = (start.cause == Cause::Start, Vec::new());
        }
        let save =
            (start.cause != Cause::Start).then(|| runner.save_of(&runner.decode(&start.snapshot)?, &[]));
        let journal = segments.range(first..).flat_map(|segment| &segment.journal).copied().collect();
        self.legs.push(Leg { save: save.transpose()?, journal });
        if let Some(pending) = pending {
            self.legs.push(Leg { save: Some(runner.save(pending)?), journal: Vec::new() });
        }
        self.legs.iter_mut().skip(1).rev().skip(SAVES_KEPT).for_each(|leg| leg.save = None);
        Ok(())
    }

    /// Brings a game that has just started to the end of the trail, and says how in the log. Gives the pending input.
    pub fn follow(&mut self, runner: &mut Runner) -> Result<Vec<InputEvent>> {
        let mut misfit = None;
        let loaded = self.legs.iter().enumerate().rev().find_map(|(index, leg)| {
            let pending = runner.load(leg.save.as_ref()?).map_err(|error| _ = misfit.get_or_insert(error));
            Some((index, pending.ok()?))
        });
        let why = misfit.map(|error| format!("the state no longer fits: {error}\n")).unwrap_or_default();
        let Some((index, pending)) = loaded.or(self.is_from_start.then(Default::default)) else {
            tracing::warn!("{why}the input since the start is not at hand, so the game starts afresh");
            return Ok(Vec::new());
        };
        self.joint = runner.history.segments.front().map(|segment| segment.snapshot.clone());
        let from = runner.tick();
        self.legs.split_off(index).iter().try_for_each(|leg| play(runner, &leg.journal))?;
        match runner.tick() {
            to if to == from && why.is_empty() => tracing::info!("carrying on from tick {to}"),
            to => tracing::info!("{why}replayed the input from tick {from}, and carrying on from tick {to}"),
        }
        Ok(pending)
    }
}

/// The effects were had the first time.
fn play(runner: &mut Runner, mut journal: &[u8]) -> Result {
    while !journal.is_empty() {
        let entry: Entry;
        (entry, journal) = postcard::take_from_bytes(journal)?;
        match entry.split() {
            Ok((input, ticks)) => (0..ticks).try_for_each(|_| runner.step(&input))?,
            Err(order) => runner.obey_again(&order),
        }
        runner.effects = Default::default();
    }
    Ok(())
}
