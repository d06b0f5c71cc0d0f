//! [`Bindings`] and the methods that a game binds with. The child modules handle held controls and rebinding.

mod held;
mod rebinding;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use fusee_base::{Result, unknown_name};
use fusee_math::Vec2;

use self::held::Held;
pub(crate) use self::held::NOBODY;
use crate::{Axes, BindingSlot, Chord, Chords, Direction, InputEvent, Key, KeyboardLayout, Keymap};

/// The input map: which keys, buttons and sticks trigger which named actions. It also tracks which of them
/// are down.
///
/// A game fills it in `new`, through `setup.input`.
///
/// ```
/// use fusee::prelude::*;
///
/// fn bind(setup: &mut Setup<impl Application>) {
///     setup.input.bind("fire", Key::Space | MouseButton::Left | Pad::South);
///     setup.input.bind_axis("zoom", Key::Q, Key::E);
///     setup.input.player(2).bind_axes("move", Axes::arrows());
/// }
/// ```
#[doc(alias("InputMap", "InputActionMap", "keybindings"))]
#[derive(Clone, Debug, Default)]
pub struct Bindings {
    /// The keymap, which is shared with each frame.
    keymap: Arc<Keymap>,
    layout: KeyboardLayout,
    actions: BTreeSet<String>,
    /// The actions of each context.
    contexts: BTreeMap<String, BTreeSet<String>>,
    /// Console lines that a press runs.
    pub lines: BTreeMap<Key, String>,
    last_player: u8,
    held: Held,
}

/// Binds controls for one player.
pub struct PlayerBindings<'a> {
    all: &'a mut Bindings,
    player: u8,
}

impl PlayerBindings<'_> {
    /// Binds each of these controls or chords to an action.
    pub fn bind<C: Into<Chord>>(&mut self, action: &str, controls: impl IntoIterator<Item = C>) {
        self.all.actions.insert(action.to_owned());
        for control in controls {
            self.add(action, None, control.into());
        }
    }

    /// Binds the controls that push a one-axis action to −1 and to 1.
    pub fn bind_axis(&mut self, action: &str, negative: impl Into<Chords>, positive: impl Into<Chords>) {
        let negative = negative.into().into_iter().map(|chord| (Direction::Minus, chord));
        let positive = positive.into().into_iter().map(|chord| (Direction::Plus, chord));
        self.bind_axes(action, Axes(negative.chain(positive).collect()));
    }

    /// Binds the controls that steer a two-axis action.
    pub fn bind_axes(&mut self, action: &str, axes: Axes) {
        self.all.actions.insert(action.to_owned());
        for (direction, chord) in axes.0 {
            self.add(action, Some(direction), chord);
        }
    }

    fn add(&mut self, action: &str, direction: Option<Direction>, chord: Chord) {
        let slot = BindingSlot {
            player: self.player,
            action: action.to_owned(),
            direction,
            device: chord.last.device(),
        };
        Arc::make_mut(&mut self.all.keymap).add(&slot, chord, &self.all.layout);
    }
}

impl Bindings {
    /// Binds each of these controls to an action of the first player: `[Key::W, Key::Up]`, or `Key::Space |
    /// Pad::South`. A later call adds to the earlier ones.
    #[doc(alias("add_action", "action_add_event", "AddBinding"))]
    pub fn bind<C: Into<Chord>>(&mut self, action: &str, controls: impl IntoIterator<Item = C>) {
        self.player(1).bind(action, controls);
    }

    /// Binds the controls that push a one-axis action of the first player to −1 and to 1.
    pub fn bind_axis(&mut self, action: &str, negative: impl Into<Chords>, positive: impl Into<Chords>) {
        self.player(1).bind_axis(action, negative, positive);
    }

    /// Binds the controls that steer a two-axis action of the first player.
    pub fn bind_axes(&mut self, action: &str, axes: Axes) {
        self.player(1).bind_axes(action, axes);
    }

    /// Makes a key run console lines, such as `screenshot shot.png`.
    #[doc(alias = "hotkey")]
    pub fn bind_line(&mut self, key: Key, lines: &str) {
        self.lines.insert(key, lines.to_owned());
    }

    /// Puts actions into a context. Controls trigger them only while one of their contexts is active.
    #[doc(alias = "action_map")]
    pub fn context(&mut self, name: &str, actions: &[&str]) {
        self.contexts
            .entry(name.to_owned())
            .or_default()
            .extend(actions.iter().map(|&action| action.to_owned()));
    }

    /// The bindings of a player, counted from 1. Every player has every action, bound or not.
    pub fn player(&mut self, player: u8) -> PlayerBindings<'_> {
        self.last_player = self.last_player.max(player);
        PlayerBindings { all: self, player }
    }

    /// How many players there are.
    pub fn players(&self) -> u8 {
        self.last_player.max(1)
    }

    /// The names of the actions.
    pub fn actions(&self) -> impl Iterator<Item = &str> {
        self.actions.iter().map(String::as_str)
    }

    /// Whether `new` bound any control to this action.
    pub fn has_controls(&self, action: &str) -> bool {
        self.keymap.slots().any(|slot| slot.action == action)
    }

    /// The names of the contexts.
    pub fn contexts(&self) -> impl Iterator<Item = &str> {
        self.contexts.keys().map(String::as_str)
    }

    /// Returns what is bound to each slot now.
    pub fn keymap(&self) -> &Arc<Keymap> {
        &self.keymap
    }

    /// Makes the keymap's labels and prompts follow the player's keyboard layout. What is bound stays the same.
    pub fn set_layout(&mut self, layout: &KeyboardLayout) {
        if self.layout != *layout {
            self.layout = layout.clone();
            for entry in &mut Arc::make_mut(&mut self.keymap).0 {
                entry.set(entry.chords.clone(), layout);
            }
        }
    }

    /// Whether exactly this chord triggers an action or runs console lines.
    pub fn is_bound(&self, chord: &Chord) -> bool {
        self.keymap.0.iter().any(|entry| entry.chords.contains(chord))
            || self.lines.keys().any(|&key| *chord == key.into())
    }

    /// Fails if a context names an action that nothing bound.
    pub fn check(&self) -> Result {
        for (context, actions) in &self.contexts {
            if let Some(action) = actions.difference(&self.actions).next() {
                let unknown = unknown_name("action", action, self.actions());
                return Err(format!("context {context:?}: {unknown}; bind it in `new`").into());
            }
        }
        Ok(())
    }

    /// Fails unless the game has this player.
    pub fn check_player(&self, player: u8) -> Result {
        if (1..=self.players()).contains(&player) {
            return Ok(());
        }
        Err(format!("there is no player {player}; this game has players 1 to {}", self.players()).into())
    }

    /// Returns the event that sets an action's value, as a console line does. The name may be in any letter
    /// case.
    pub fn action_event(&self, action: &str, player: u8, value: Vec2) -> Result<InputEvent> {
        let name = self.actions().find(|name| name.eq_ignore_ascii_case(action));
        let name = name.ok_or_else(|| unknown_name("action", action, self.actions()))?;
        self.check_player(player)?;
        Ok(InputEvent::Action { player, name: name.to_owned(), value: value.clamp_length_max(1.0) })
    }

    fn contexts_of(&self, action: &str) -> impl Iterator<Item = &str> {
        self.contexts
            .iter()
            .filter(move |(_, actions)| actions.contains(action))
            .map(|(name, _)| name.as_str())
    }
}
