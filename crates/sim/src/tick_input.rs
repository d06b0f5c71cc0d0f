use std::borrow::Cow;

use fusee_assets::SourceId;
use fusee_console::Line;
use fusee_input::InputEvent;
use fusee_net::{DisconnectReason, LinkState, Mode, PeerId};
use serde::{Deserialize, Serialize};

use crate::{AssetChanged, FileContents, JobId, Origin, SlotDone, SlotInfo};

/// A change to the game between two ticks, such as a command. Recordings store it, and replays apply it again.
// Recordings store the position in this list, so new kinds go at its end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Operation {
    /// Runs one of the game's commands.
    Command(Origin, Line),
    /// Changes the setting with this key to what this text stands for.
    Set(String, String),
    /// Tells the game what the link is doing.
    Link(Mode, LinkState),
    /// Tells the game that a peer has connected.
    Connect(PeerId),
    /// Tells the game that a peer has gone.
    Disconnect(PeerId, DisconnectReason),
    /// What the next command gets when it reads the file with this name.
    File(String, FileContents),
    /// Goes back exactly so many ticks.
    Rewind(u64),
    /// Replaces the state with that of this save.
    Load(Vec<u8>),
    /// Tells the game which slots hold a save, by their names alone.
    Slots(Vec<String>),
    /// Tells the game how a request to a slot went.
    SlotDone(SlotDone),
    /// From now on, nothing goes back further than this tick.
    Forget(u64),
    /// Tells the game which slots hold a save, and what a menu shows of each.
    SlotList(Vec<SlotInfo>),
    /// Hands the value in this save to the game.
    LoadValue(Vec<u8>),
    /// Tells the game of an asset that was reloaded, with the number of reloads so far.
    Reloaded(usize, AssetChanged),
    /// Something that an online match has ordered for all of its machines.
    Match(MatchOperation),
}

/// What an online match does to a game between two ticks. The numbers are those of players.
// Recordings store the position in this list, so new kinds go at its end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum MatchOperation {
    /// A player joins, with this name. The first to do so takes the game online.
    Join(u8, String),
    /// A player leaves.
    Leave(u8),
    /// A player is back on a new connection, and holds nothing.
    Return(u8),
    /// A player gives one of the game's commands. It fails if they may not.
    Command(u8, Line),
    /// A player changes the setting with this key to what this text stands for. It fails if they may not.
    Set(u8, String, String),
    /// All players leave, and the game is at one screen again.
    End,
}

/// All that reaches a game from outside for one tick.
///
/// It keeps what the players did, which every machine of a match would share, apart from what only this machine knows.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TickInput {
    /// The commands and other changes that are applied before the tick, in order.
    pub operations: Vec<Operation>,
    /// What the players did since the last tick: actions, keys, buttons, typed text and mouse motion.
    pub events: Vec<InputEvent>,
    /// What only this machine knows.
    pub local: LocalInput,
}

/// The part of a [`TickInput`] that differs between machines.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LocalInput {
    /// What happened to the view, the pointer and the window, each with how many of the players' events came before it.
    pub events: Vec<(usize, InputEvent)>,
    /// The jobs whose handlers this tick calls. The tick waits for any that is still running.
    pub finished_jobs: Vec<JobId>,
    /// The assets that count as ready from this tick on.
    pub ready_assets: Vec<SourceId>,
}

impl TickInput {
    /// Adds events in the order in which they happened, each to the players' part or to this machine's.
    pub fn add_events(&mut self, events: impl IntoIterator<Item = InputEvent>) {
        use InputEvent::{CloseRequested, FileDropped, Focus, Pointer, Resized};
        for event in events {
            if matches!(event, Pointer(_) | Resized(_) | Focus(_) | FileDropped(_) | CloseRequested) {
                self.local.events.push((self.events.len(), event));
            } else {
                self.events.push(event);
            }
        }
    }

    /// The events of both parts in the order in which they happened, so that a click lands where the pointer was.
    pub fn all_events(&self) -> Cow<'_, [InputEvent]> {
        let mut events = Cow::Borrowed(&self.events[..]);
        for (position, event) in self.local.events.iter().rev() {
            events.to_mut().insert((*position).min(self.events.len()), event.clone());
        }
        events
    }

    /// Empties it, keeping its memory.
    pub fn clear(&mut self) {
        self.operations.clear();
        self.events.clear();
        self.local.events.clear();
        self.local.finished_jobs.clear();
        self.local.ready_assets.clear();
    }
}

#[cfg(test)]
mod tests {
    use fusee_math::{Random, Vec2};

    use super::*;

    #[test]
    fn splitting_events_keeps_their_order() {
        let mut random = Random::new(1);
        for count in 0..50 {
            let kinds = [InputEvent::Pointer, InputEvent::Motion];
            let events: Vec<_> =
                (0..count).map(|index| kinds[random.range(0..2)](Vec2::splat(index as f32))).collect();
            let mut input = TickInput::default();
            input.add_events(events.clone());
            assert!(input.events.iter().all(|event| matches!(event, InputEvent::Motion(_))));
            assert_eq!(input.all_events(), events);
        }
    }
}
