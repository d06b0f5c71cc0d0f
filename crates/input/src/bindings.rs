use std::collections::{BTreeMap, BTreeSet};

use fusee_base::{Result, unknown_name};
use fusee_math::Vec2;

use crate::{Control, InputEvent, Key};

/// Controls for the four directions of a two-axis action.
#[derive(Clone, Debug)]
pub struct Axes(Vec<(Control, Vec2)>);

impl Axes {
    /// Four keys.
    pub fn keys(up: Key, left: Key, down: Key, right: Key) -> Self {
        let directions = [(up, Vec2::Y), (left, Vec2::NEG_X), (down, Vec2::NEG_Y), (right, Vec2::X)];
        Self(directions.map(|(key, direction)| (key.into(), direction)).into())
    }

    /// W, A, S and D.
    pub fn wasd() -> Self {
        Self::keys(Key::W, Key::A, Key::S, Key::D)
    }

    /// The arrow keys.
    pub fn arrows() -> Self {
        Self::keys(Key::Up, Key::Left, Key::Down, Key::Right)
    }

    /// Either of the two.
    pub fn wasd_or_arrows() -> Self {
        Self([Self::wasd().0, Self::arrows().0].concat())
    }
}

#[derive(Clone, Debug)]
struct Binding {
    player: u8,
    action: String,
    control: Control,
    direction: Vec2,
}

/// Which keys and buttons work which actions, and which of them are down.
#[derive(Clone, Debug, Default)]
pub struct Bindings {
    bindings: Vec<Binding>,
    actions: BTreeSet<String>,
    /// Console lines that a press runs.
    pub lines: BTreeMap<Key, String>,
    last_player: u8,
    down: BTreeSet<Control>,
}

/// Binds controls for one player.
pub struct PlayerBindings<'a> {
    all: &'a mut Bindings,
    player: u8,
}

impl PlayerBindings<'_> {
    /// Makes each of these keys or buttons hold an action.
    pub fn bind<C: Into<Control>>(&mut self, action: &str, controls: impl IntoIterator<Item = C>) {
        self.bind_axes(action, Axes(controls.into_iter().map(|control| (control.into(), Vec2::X)).collect()));
    }

    /// Makes two controls push a one-axis action to −1 and to 1.
    pub fn bind_axis(&mut self, action: &str, negative: impl Into<Control>, positive: impl Into<Control>) {
        self.bind_axes(action, Axes(vec![(negative.into(), Vec2::NEG_X), (positive.into(), Vec2::X)]));
    }

    /// Makes controls steer a two-axis action.
    pub fn bind_axes(&mut self, action: &str, axes: Axes) {
        self.all.actions.insert(action.to_owned());
        for (control, direction) in axes.0 {
            self.all.bindings.push(Binding {
                player: self.player,
                action: action.to_owned(),
                control,
                direction,
            });
        }
    }
}

impl Bindings {
    /// Makes each of these keys or buttons hold an action of the first player. Calls add up.
    pub fn bind<C: Into<Control>>(&mut self, action: &str, controls: impl IntoIterator<Item = C>) {
        self.player(1).bind(action, controls);
    }

    /// Makes two controls push a one-axis action of the first player to −1 and to 1.
    pub fn bind_axis(&mut self, action: &str, negative: impl Into<Control>, positive: impl Into<Control>) {
        self.player(1).bind_axis(action, negative, positive);
    }

    /// Makes controls steer a two-axis action of the first player.
    pub fn bind_axes(&mut self, action: &str, axes: Axes) {
        self.player(1).bind_axes(action, axes);
    }

    /// Makes a key run console lines, such as `screenshot shot.png`.
    pub fn bind_line(&mut self, key: Key, lines: &str) {
        self.lines.insert(key, lines.to_owned());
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

    /// The event that sets an action, named in any letter case, as a console line does.
    pub fn action_event(&self, action: &str, player: u8, value: Vec2) -> Result<InputEvent> {
        let name = self.actions().find(|name| name.eq_ignore_ascii_case(action));
        let name = name.ok_or_else(|| unknown_name("action", action, self.actions()))?;
        if !(1..=self.players()).contains(&player) {
            return Err(format!(
                "there is no player {player}; this game has players 1 to {}",
                self.players()
            )
            .into());
        }
        Ok(InputEvent::Action { player, name: name.to_owned(), value: value.clamp_length_max(1.0) })
    }

    /// Notes that a control went down or up, and adds the events that follow from it.
    pub fn change(&mut self, control: Control, down: bool, events: &mut Vec<InputEvent>) {
        if !(if down { self.down.insert(control) } else { self.down.remove(&control) }) {
            return;
        }
        events.push(if down { InputEvent::Pressed(control) } else { InputEvent::Released(control) });
        for binding in self.bindings.iter().filter(|binding| binding.control == control) {
            let value = self.value(binding.player, &binding.action);
            events.push(InputEvent::Action { player: binding.player, name: binding.action.clone(), value });
        }
    }

    /// Lets go of all that is down, as when the window loses focus.
    pub fn release_all(&mut self, events: &mut Vec<InputEvent>) {
        while let Some(&control) = self.down.first() {
            self.change(control, false, events);
        }
    }

    fn value(&self, player: u8, action: &str) -> Vec2 {
        let held = self.bindings.iter().filter(|binding| {
            binding.player == player && binding.action == action && self.down.contains(&binding.control)
        });
        // Two keys for one direction push no harder than one.
        let (least, most) = held.fold((Vec2::ZERO, Vec2::ZERO), |(least, most), binding| {
            (least.min(binding.direction), most.max(binding.direction))
        });
        (least + most).clamp_length_max(1.0)
    }
}
