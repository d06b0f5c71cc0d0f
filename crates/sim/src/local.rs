//! The part of a game that belongs to one machine.

use std::{
    any::Any,
    collections::BTreeMap,
    marker::PhantomData,
    ops::{Deref, DerefMut},
};

use fusee_draw::Frame;
use fusee_math::Vec2;

use crate::Tick;

/// What belongs to one machine and not to the game's state: its menus, its camera, the line of chat being typed.
///
/// It sees this machine's keys, pointer, view and settings, and can read the game. It changes the game only as a
/// player could: by actions, and by commands through `tick.run`. It is never saved, rewound or sent anywhere.
///
/// ```
/// use fusee::prelude::*;
/// # #[derive(Serialize, Deserialize)]
/// # struct Game;
///
/// #[derive(Default)]
/// struct PauseMenu {
///     ui: Ui,
///     is_open: bool,
/// }
///
/// impl Local<Game> for PauseMenu {
///     fn tick(&mut self, _: &Game, tick: &mut LocalTick) {
///         self.is_open ^= tick.input.pressed(Key::Escape);
///         if self.is_open {
///             tick.mute_actions();
///             self.is_open = !self.ui.show(tick, |ui, tick| ui.settings(tick));
///         }
///     }
///
///     fn draw(&self, _: &Game, frame: &mut Frame) {
///         self.ui.draw(frame);
///     }
/// }
///
/// impl Application for Game {
///     fn new(setup: &mut Setup<Self>) -> Result<Self> {
///         setup.local(PauseMenu::default());
///         Ok(Self)
///     }
/// }
/// ```
#[doc(alias("client", "view", "presentation"))]
pub trait Local<G>: 'static {
    /// Runs before each of the game's ticks, and also while a match waits. It never runs again in a rollback.
    fn tick(&mut self, game: &G, tick: &mut LocalTick);

    /// Runs before the game's `draw`, to leave it something in `frame.local`, such as a camera.
    fn before_draw(&self, _game: &G, _frame: &mut Frame) {}

    /// Runs after the game's `draw`, to draw over it.
    fn draw(&self, _game: &G, _frame: &mut Frame) {}
}

/// The [`Tick`] of a [`Local`] part. Its input, clocks and random numbers are this machine's own, and its settings
/// include the local ones. Events, timers and jobs reach no handler from here.
pub struct LocalTick<'a, 't> {
    /// In an online match, the player at this machine. A spectator has none.
    pub player: Option<u8>,
    pub(crate) tick: &'a mut Tick<'t>,
    pub(crate) actions: &'a mut BTreeMap<String, SetAction>,
}

#[derive(Default)]
pub(crate) struct SetAction {
    pub value: Vec2,
    /// What the game was last told. It is NaN if that is not known.
    pub reported: Vec2,
}

impl LocalTick<'_, '_> {
    /// Holds an action of this machine's player at a value for one tick, as a control would. This is how a mouse aims
    /// online. A value counts as zero unless it is finite. In a match, it may be longer than 1 only if the action has
    /// no controls.
    ///
    /// # Panics
    /// If `new` did not declare the action. `setup.input.bind_axes("aim", Axes::default())` does so with no controls.
    #[track_caller]
    pub fn set_action(&mut self, action: &str, value: Vec2) {
        self.tick.input.held(action);
        let value = if value.is_finite() { value } else { Vec2::ZERO };
        match self.actions.get_mut(action) {
            Some(known) => known.value = value,
            None => _ = self.actions.insert(action.to_owned(), SetAction { value, reported: Vec2::ZERO }),
        }
    }
}

impl<'t> Deref for LocalTick<'_, 't> {
    type Target = Tick<'t>;

    fn deref(&self) -> &Tick<'t> {
        self.tick
    }
}

impl DerefMut for LocalTick<'_, '_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.tick
    }
}

impl AsRef<fusee_math::Now> for LocalTick<'_, '_> {
    fn as_ref(&self) -> &fusee_math::Now {
        &self.tick.now
    }
}

/// A [`Local`] without its type or its game's.
pub(crate) trait AnyLocal: Any {
    fn tick(&mut self, game: &dyn Any, tick: &mut LocalTick);
    fn before_draw(&self, game: &dyn Any, frame: &mut Frame);
    fn draw(&self, game: &dyn Any, frame: &mut Frame);
    fn part(&self) -> &dyn Any;
}

pub(crate) struct Erased<L, G>(pub L, pub PhantomData<G>);

fn typed<G: 'static>(game: &dyn Any) -> &G {
    game.downcast_ref().expect("the part was registered by this game")
}

impl<L: Local<G>, G: 'static> AnyLocal for Erased<L, G> {
    fn tick(&mut self, game: &dyn Any, tick: &mut LocalTick) {
        self.0.tick(typed(game), tick);
    }

    fn before_draw(&self, game: &dyn Any, frame: &mut Frame) {
        self.0.before_draw(typed(game), frame);
    }

    fn draw(&self, game: &dyn Any, frame: &mut Frame) {
        self.0.draw(typed(game), frame);
    }

    fn part(&self) -> &dyn Any {
        &self.0
    }
}
