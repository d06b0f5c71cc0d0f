//! Runs a game's [`Local`](crate::Local) part, on an engine state of its own.

use std::{any::Any, collections::BTreeMap};

use fusee_base::Result;
use fusee_draw::Frame;
use fusee_input::{Input, InputEvent};
use fusee_math::{Moment, Random, Vec2};
use serde::{Deserialize, Serialize};

use super::Runner;
use crate::{
    Application, LocalTick, Setup, TickInput, Window,
    handlers::Handlers,
    live_jobs::LiveJobs,
    local::{AnyLocal, SetAction},
    looks::Looks,
    state::EngineState,
    world::{Running, World},
};

/// Stands for the game in the part's own world, in which only the engine's state moves.
#[derive(Serialize, Deserialize)]
struct NoGame;

impl Application for NoGame {
    fn new(_: &mut Setup<Self>) -> Result<Self> {
        Ok(Self)
    }
}

pub(super) struct LocalPart {
    part: Box<dyn AnyLocal>,
    pub world: World,
    /// The game's controls, and none of its code.
    handlers: Handlers,
    unseen: Looks,
    input: TickInput,
    actions: BTreeMap<String, SetAction>,
    /// Whether its last tick asked for another cursor than the game's.
    overrides_window: bool,
}

impl LocalPart {
    pub fn window(&self) -> Option<&Window> {
        self.overrides_window.then_some(&self.world.state.window)
    }

    /// Calls `draw_game` between the part's two turns to draw, which go by the part's own count of ticks.
    pub fn draw(&self, game: &dyn Any, frame: &mut Frame, fraction: f32, draw_game: impl FnOnce(&mut Frame)) {
        let (shared, own) = (frame.moment, Moment { tick: self.world.state.tick, fraction });
        frame.moment = own;
        self.part.before_draw(game, frame);
        frame.moment = shared;
        draw_game(frame);
        frame.moment = own;
        self.part.draw(game, frame);
        frame.moment = shared;
    }
}

impl Runner {
    pub(super) fn start_local(&mut self) {
        let Some(part) = self.handlers.local.take() else { return };
        let mut state = EngineState {
            input: Input::new(self.conditions.view),
            random: Random::new(!self.conditions.seed),
            ..EngineState::default()
        };
        state.input.declare(&self.bindings);
        self.local = Some(LocalPart {
            part,
            world: World { game: Box::new(NoGame), state },
            handlers: self.handlers.with_controls_alone(),
            unseen: Looks::default(),
            input: TickInput::default(),
            actions: BTreeMap::new(),
            overrides_window: false,
        });
    }

    /// Makes the local part report its actions anew, to a state that may not hold them.
    pub(super) fn repeat_local_actions(&mut self) {
        let actions = self.local.iter_mut().flat_map(|local| local.actions.values_mut());
        actions.for_each(|action| action.reported = Vec2::NAN);
    }

    /// Whether the game has a [`Local`](crate::Local) part.
    pub fn has_local(&self) -> bool {
        self.local.is_some()
    }

    /// The game's [`Local`](crate::Local) part, if it has one of this type.
    pub fn local<L: 'static>(&self) -> Option<&L> {
        self.local.as_ref()?.part.part().downcast_ref()
    }

    /// Ticks the game's [`Local`](crate::Local) part on the events of the next tick, and adds those of the actions
    /// that it sets. An owner of the loop calls it before each step.
    pub fn tick_local(&mut self, events: &mut Vec<InputEvent>) -> Result {
        let Some(mut local) = self.local.take() else { return Ok(()) };
        let outcome = self.run_local(&mut local, events);
        for (name, SetAction { value, reported }) in &mut local.actions {
            let value = std::mem::take(value);
            if std::mem::replace(reported, value) != value {
                events.push(InputEvent::Action { player: 1, name: name.clone(), value });
            }
        }
        self.local = Some(local);
        outcome
    }

    fn run_local(&mut self, local: &mut LocalPart, events: &[InputEvent]) -> Result {
        let LocalPart { part, world, handlers, unseen, input, actions, overrides_window } = local;
        let player = self.local_player();
        let Self { assets, jobs, faults, effects, looks, files, settings, prediction, .. } = self;
        let shown = prediction.as_ref().and_then(|it| it.world.as_ref()).unwrap_or(&self.world);
        let state = &mut world.state;
        if state.settings != *settings.values() {
            state.settings = settings.values().clone();
        }
        if state.players != shown.state.players {
            state.players = shown.state.players.clone();
        }
        if state.slots.list != shown.state.slots.list {
            state.slots = shown.state.slots.clone();
        }
        state.window.clone_from(&shown.state.window);

        input.clear();
        // The game decides whether its window closes.
        input.add_events(events.iter().filter(|event| **event != InputEvent::CloseRequested).cloned());
        input.local.ready_assets.extend(state.assets.loading.iter().filter(|&&id| assets.is_ready(id)));
        let mut running =
            Running { world, handlers, assets, jobs, faults, effects, looks: unseen, files, sender: None };
        running.advance(input, &LiveJobs::default())?;
        running.looks = looks;
        let game = shown.game.as_ref() as &dyn Any;
        running.call(|_, tick| part.tick(game, &mut LocalTick { player, tick, actions }));
        *overrides_window = world.state.window.cursor != shown.state.window.cursor;
        // No recording would hold a rewind that this part asked for.
        effects.rewind = 0;
        Ok(())
    }
}
