//! Rollback. In an online match the runner's own world takes only confirmed input, so history, recordings and effects
//! know nothing of guesses. A copy of it runs ahead on guessed input, and is what the player sees and hears.

use std::collections::VecDeque;

use fusee_base::Result;
use fusee_sound::Reconciler;

use super::Runner;
use crate::{Effects, MatchOperation, Operation, TickInput, live_jobs::LiveJobs, looks::Looks, world::World};

/// How often, and how far, a match has had to run ticks again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rollbacks {
    /// How many there were.
    pub count: u64,
    /// The most ticks that one undid.
    pub deepest: u64,
}

#[derive(Default)]
pub(super) struct Prediction {
    pub player: Option<u8>,
    /// `None` while the confirmed world is the one that is shown.
    pub world: Option<World>,
    /// The input that the copy got for each tick after the confirmed one.
    guesses: VecDeque<TickInput>,
    rollbacks: Rollbacks,
    sound: Reconciler,
    /// For confirming ticks whose particles the copy has emitted already.
    unseen: Looks,
    /// What the ticks that are running ask for, before it is sorted.
    effects: Effects,
    /// The tick that the last call of `predict` ended on.
    shown: u64,
}

const NOT_IN_A_MATCH: &str = "the runner is in no match; call `enter_match` first";

impl Runner {
    /// The world that the player sees.
    pub(super) fn shown(&self) -> &World {
        self.prediction.as_ref().and_then(|prediction| prediction.world.as_ref()).unwrap_or(&self.world)
    }

    /// The tick that the player sees. In a match it is ahead of [`tick`](Self::tick), which is the last confirmed one.
    pub fn shown_tick(&self) -> u64 {
        self.shown().state.tick.0
    }

    /// The rollbacks of this match.
    pub fn rollbacks(&self) -> Rollbacks {
        self.prediction.as_ref().map(|prediction| prediction.rollbacks).unwrap_or_default()
    }

    /// Runs the match's next tick on the input that all machines have agreed on. Call [`predict`](Self::predict)
    /// before the next frame.
    ///
    /// It returns the answers to the commands that this machine's player gave.
    pub fn confirm(&mut self, input: &TickInput) -> Result<Vec<Result<String>>> {
        let mut prediction = self.prediction.take().ok_or(NOT_IN_A_MATCH)?;
        let was_guessed = prediction.guesses.pop_front().is_some_and(|guess| guess == *input);
        if was_guessed {
            std::mem::swap(&mut self.looks, &mut prediction.unseen);
        } else {
            self.roll_back(&mut prediction);
        }
        std::mem::swap(&mut self.effects, &mut prediction.effects);
        let mut answers = Vec::new();
        for operation in &input.operations {
            let answer = self.journal_and_carry_out(operation);
            if let Operation::Match(MatchOperation::Command(sender, _) | MatchOperation::Set(sender, ..)) =
                operation
                && prediction.player == Some(*sender)
            {
                answers.push(answer);
            }
        }
        let outcome = self.step_without_operations(input);
        std::mem::swap(&mut self.effects, &mut prediction.effects);
        if was_guessed {
            std::mem::swap(&mut self.looks, &mut prediction.unseen);
        } else {
            hear(&mut prediction, &self.world);
        }
        let is_first = prediction.player.is_some() && prediction.player == self.world.state.players.first();
        self.effects.take_confirmed(&mut prediction.effects, prediction.player, is_first);
        self.prediction = Some(prediction);
        outcome.map(|()| answers)
    }

    /// Shows the match at `tick`, by running the ticks after the confirmed one on what `guess` gives for each.
    /// Call it once for each tick of real time, even if nothing moves, since it also fills in the sound.
    pub fn predict(&mut self, tick: u64, mut guess: impl FnMut(u64, &mut TickInput)) -> Result {
        let mut prediction = self.prediction.take().ok_or(NOT_IN_A_MATCH)?;
        let outcome = self.run_ahead(&mut prediction, tick, &mut guess);
        let shown = prediction.world.as_ref().unwrap_or(&self.world).state.tick.0;
        prediction.sound.finish(self.tick(), shown, &mut self.effects.sound);
        // A match that stands still must not play its last tick's motion over and over.
        self.has_jumped = std::mem::replace(&mut prediction.shown, shown) == shown;
        self.prediction = Some(prediction);
        outcome
    }

    /// Drops the copy, since the confirmed world is about to go another way.
    pub(super) fn roll_back(&mut self, prediction: &mut Prediction) {
        prediction.guesses.clear();
        let present = prediction.world.take().map_or(0, |world| world.state.tick.0);
        if present > self.tick() {
            prediction.rollbacks.count += 1;
            prediction.rollbacks.deepest = prediction.rollbacks.deepest.max(present - self.tick());
            self.looks.go_back_to(&self.world.state);
            prediction.sound.roll_back_to(self.tick(), present);
        }
    }

    fn run_ahead(
        &mut self,
        prediction: &mut Prediction,
        until: u64,
        guess: &mut dyn FnMut(u64, &mut TickInput),
    ) -> Result {
        let _span = tracing::info_span!("prediction").entered();
        let first = self.tick() + prediction.guesses.len() as u64 + 1;
        if first > until {
            return Ok(());
        }
        let copy = match prediction.world.take() {
            Some(world) => world,
            None => self.snapshots.copy(&self.world)?,
        };
        let confirmed = std::mem::replace(&mut self.world, copy);
        let outcome = (first..=until).try_for_each(|tick| {
            let mut input = TickInput::default();
            guess(tick, &mut input);
            std::mem::swap(&mut self.effects, &mut prediction.effects);
            input.operations.iter().for_each(|operation| _ = self.carry_out(operation));
            let outcome = self.running().0.advance(&input, &LiveJobs::default());
            std::mem::swap(&mut self.effects, &mut prediction.effects);
            hear(prediction, &self.world);
            prediction.effects.keep_only_sound();
            prediction.guesses.push_back(input);
            outcome
        });
        prediction.world = Some(std::mem::replace(&mut self.world, confirmed));
        outcome
    }
}

/// Takes the sound of the tick that has just run on `world`.
fn hear(prediction: &mut Prediction, world: &World) {
    let sound = &mut prediction.effects.sound;
    if let Some(viewer) = prediction.player.or(world.state.players.first()) {
        sound.keep_for(viewer);
    }
    prediction.sound.take(world.state.tick.0, sound);
}
