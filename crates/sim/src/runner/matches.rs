//! A runner in an online match: its players, their commands, and the state that is handed to one who joins.

use fusee_base::Result;
use fusee_input::{Input, Players};
use fusee_net::PeerId;
use serde::{Deserialize, Serialize};

use super::{Runner, prediction::Prediction};
use crate::{
    MatchOperation, Operation, Origin, PlayerJoined, PlayerLeft, SettingChanged, SlotDone, TICK_RATE,
    world::Running,
};

/// What this machine asks the match to order for all.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum MatchRequest {
    /// One of the game's commands, as text.
    Command(String),
    /// A change of the setting with this key to what this text stands for.
    Set(String, String),
    /// How a request to a slot went on the first player's machine.
    SlotDone(SlotDone),
}

impl Runner {
    /// Hands the game over to an online match. From now on it moves only by [`confirm`](Self::confirm), and
    /// [`apply`](Self::apply) leaves [requests](Self::take_requests).
    pub fn enter_match(&mut self) {
        self.prediction = Some(Prediction::default());
        self.repeat_local_actions();
    }

    /// Says which player of the match is at this machine.
    pub fn set_local_player(&mut self, player: Option<u8>) {
        if let Some(prediction) = &mut self.prediction {
            prediction.player = player;
        }
    }

    /// Takes the game back from its match, at the last confirmed tick.
    pub fn leave_match(&mut self) {
        if let Some(mut prediction) = self.prediction.take() {
            self.roll_back(&mut prediction);
        }
        self.requests.clear();
    }

    /// Whether the game is in an online match, or is about to be.
    pub fn is_in_match(&self) -> bool {
        self.prediction.is_some()
    }

    /// The player of the match who is at this machine.
    pub fn local_player(&self) -> Option<u8> {
        self.prediction.as_ref()?.player
    }

    /// Who is playing, as of the last confirmed tick.
    pub fn players(&self) -> &Players {
        &self.world.state.players
    }

    /// The version of the game's saves.
    pub fn version(&self) -> u32 {
        self.blueprint.version
    }

    /// Takes what this machine has asked of the match since the last call.
    pub fn take_requests(&mut self) -> Vec<MatchRequest> {
        std::mem::take(&mut self.requests)
    }

    /// Goes on from another machine's [`save_for_match`](Self::save_for_match). It fails, and changes nothing, if a
    /// file that the game depends on differs here.
    pub fn load_for_match(&mut self, save: &[u8]) -> Result {
        let loaded = self.open_state(save)?;
        if let Some(name) = loaded.changed.first() {
            return Err(format!("{name} differs from the match's; all players need the same files").into());
        }
        if let Some(mut prediction) = self.prediction.take() {
            self.roll_back(&mut prediction);
            self.prediction = Some(prediction);
        }
        self.go_on_from(loaded, save).map(drop)
    }

    /// What `apply` does in a match, in which nothing may change the state on one machine alone.
    pub(super) fn request(&mut self, operation: &Operation) -> Result {
        let request = match operation {
            Operation::Set(key, text) => {
                let declared = self.settings.find(key)?.0;
                if !declared.affects_play || declared.is_preference {
                    self.settings.set(key, text)?;
                    return self.rebind_if_slot(key, text);
                }
                self.check_setting(self.sender()?, key, text)?;
                MatchRequest::Set(key.clone(), text.clone())
            }
            Operation::Command(_, line) => {
                self.check_command(self.sender()?, &line.name)?;
                MatchRequest::Command(line.to_string())
            }
            Operation::SlotDone(done) => {
                // The cause would name this machine's folders.
                let error = done.error.as_ref().map(|_| "it failed on the first player's machine".to_owned());
                MatchRequest::SlotDone(SlotDone { error, ..done.clone() })
            }
            Operation::Rewind(_) | Operation::Load(_) | Operation::LoadValue(_) => {
                return Err("refused in an online match, whose other machines would not follow".into());
            }
            _ => return Ok(()),
        };
        self.requests.push(request);
        Ok(())
    }

    pub(super) fn carry_out_for_match(&mut self, operation: &MatchOperation) -> Result<String> {
        let state = &mut self.world.state;
        // Keys come from the first player's machine, and nobody else would release them.
        if let MatchOperation::Join(player, _)
        | MatchOperation::Leave(player)
        | MatchOperation::Return(player) = *operation
            && state.players.first().is_none_or(|first| player <= first)
        {
            state.input.release_controls();
        }
        match *operation {
            MatchOperation::Join(player, ref name) => {
                if !state.players.is_online() {
                    state.players = Players::online();
                    state.input = Input::new(state.input.view());
                    state.input.declare(&self.bindings);
                    state.link = Default::default();
                    state.slots.names.clear();
                    state.slots.list.clear();
                }
                state.players.insert(player, name);
                state.input.declare_up_to(player, &self.bindings);
                self.fire(&PlayerJoined(player))?;
            }
            MatchOperation::Leave(player) => self.remove_player(player)?,
            MatchOperation::Return(player) => state.input.release_actions(player),
            MatchOperation::Command(player, ref line) => {
                self.check_command(player, &line.name)?;
                let sender = Some(Origin::Peer(PeerId(player.into())));
                return Running { sender, ..self.running().0 }.command(line);
            }
            MatchOperation::Set(player, ref key, ref text) => {
                self.check_setting(player, key, text)?;
                self.settings.set(key, text)?;
                let (declared, value) = self.settings.find(key)?;
                if self.world.state.settings.replace(declared.key, value) {
                    self.fire(&SettingChanged(key.to_lowercase()))?;
                }
            }
            MatchOperation::End => {
                let players: Vec<_> = state.players.iter().collect();
                players.into_iter().rev().try_for_each(|player| self.remove_player(player))?;
                self.world.state.players = Players::at_one_screen(self.bindings.players());
            }
        }
        Ok(String::new())
    }

    fn remove_player(&mut self, player: u8) -> Result {
        if self.world.state.players.contains(player) {
            self.world.state.input.release_actions(player);
            self.fire(&PlayerLeft(player))?;
            self.world.state.players.remove(player);
        }
        Ok(())
    }

    fn sender(&self) -> Result<u8> {
        Ok(self.local_player().ok_or("only a player of the match can do that, once they have joined")?)
    }

    /// Before the match's first tick nobody has joined, and player 1 is going to be the first.
    fn is_first(&self, player: u8) -> bool {
        let players = self.players();
        player == players.first().filter(|_| players.is_online()).unwrap_or(1)
    }

    fn check_command(&self, player: u8, name: &str) -> Result {
        if self.is_first(player) || self.command(name).is_some_and(|command| command.open_to_players) {
            return Ok(());
        }
        Err(format!("only the match's first player may give the command {name:?}").into())
    }

    fn check_setting(&self, player: u8, key: &str, text: &str) -> Result {
        let declared = self.settings.find(key)?.0;
        declared.parse(text)?;
        if !declared.affects_play || declared.is_preference || declared.key == TICK_RATE.key() {
            Err(format!("{key} cannot be changed for a match that is under way").into())
        } else if self.is_first(player) {
            Ok(())
        } else {
            Err(format!("{key} affects play, so only the match's first player may change it").into())
        }
    }
}
