use fusee_base::{Result, StableHasher};
use fusee_console::SettingValues;
use fusee_input::{Contexts, Input, Players};
use fusee_math::{Now, Random};
use serde::{Deserialize, Serialize};

use crate::{
    Clocks, Events, LinkView, Timers, Window, jobs::JobState, loading::LoadingState, packed::Packed,
    slots::SlotState,
};

/// The engine's share of a game's state. Saves hold it by field name.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct EngineState {
    pub tick: Now,
    pub random: Random,
    pub input: Input,
    pub contexts: Contexts,
    pub players: Players,
    pub clocks: Clocks,
    pub timers: Timers,
    pub events: Events,
    pub jobs: JobState,
    pub assets: LoadingState,
    /// Jobs and assets that finished since there were last none unfinished.
    pub work_done: usize,
    pub settings: SettingValues,
    pub window: Window,
    pub link: LinkView,
    #[serde(rename = "slot_state")]
    pub slots: SlotState,
}

impl EngineState {
    /// Leaves out what only mirrors the outside, so that another window, a further action or setting,
    /// or another way to make an asset does not count as a change of the game's rules.
    pub fn hash(&self, hasher: &mut StableHasher) -> Result {
        hasher.add(&(
            self.tick,
            &self.random,
            &self.clocks,
            &self.timers,
            &self.events,
            &self.jobs,
            &self.window,
            &self.contexts,
        ))?;
        if self.players.is_online() {
            hasher.add(&(&self.players, &self.settings))?;
        }
        self.input.active_actions().try_for_each(|action| hasher.add(&action))
    }

    /// The events of the timers and of the queue, and the unfinished jobs.
    pub fn packed(&self) -> impl Iterator<Item = &Packed> {
        self.timers.events().chain(&self.events.queue).chain(self.jobs.unfinished.values())
    }

    pub fn packed_mut(&mut self) -> impl Iterator<Item = &mut Packed> {
        self.timers.events_mut().chain(&mut self.events.queue).chain(self.jobs.unfinished.values_mut())
    }
}
