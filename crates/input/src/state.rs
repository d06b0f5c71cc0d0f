use std::collections::{BTreeMap, BTreeSet, VecDeque};

use fusee_base::unknown_name;
use fusee_math::{Vec2, View};
use serde::{Deserialize, Serialize};

use crate::{Bindings, Control, InputEvent, switch::Switch};

/// With more events than this in the queue, input comes faster than ticks can take it, and all are let through.
const LONGEST_QUEUE: usize = 256;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Action {
    switch: Switch,
    /// The last value that was not zero, so that even the shortest tap has a direction.
    value: Vec2,
}

/// The state of one player's actions, which [`Input::player`] returns.
///
/// Asking for an action that the game did not bind panics, and names the nearest one that it did.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Actions(BTreeMap<String, Action>);

impl Actions {
    /// Whether the action is held in this tick.
    #[track_caller]
    pub fn held(&self, action: &str) -> bool {
        self.action(action).switch.held
    }

    /// Whether the action went down in this tick. Exactly one tick sees each press.
    #[track_caller]
    pub fn pressed(&self, action: &str) -> bool {
        self.action(action).switch.changed && self.held(action)
    }

    /// Whether the action went up in this tick. Exactly one tick sees each release.
    #[track_caller]
    pub fn released(&self, action: &str) -> bool {
        self.action(action).switch.changed && !self.held(action)
    }

    /// Returns the action's value along one axis, from −1 to 1.
    #[track_caller]
    pub fn axis(&self, action: &str) -> f32 {
        self.axes(action).x
    }

    /// Returns the action's value along two axes, with +Y up and a length of at most 1.
    #[track_caller]
    pub fn axes(&self, action: &str) -> Vec2 {
        if self.held(action) { self.action(action).value } else { Vec2::ZERO }
    }

    #[track_caller]
    fn action(&self, name: &str) -> &Action {
        let Some(action) = self.0.get(name) else {
            panic!("{}; bind it in `new`", unknown_name("action", name, self.0.keys().map(String::as_str)))
        };
        action
    }
}

/// What [`Input::held`] can be asked about: an action's name, or anything that converts into a [`Control`].
pub enum Subject<'a> {
    /// An action of the first player.
    Action(&'a str),
    /// A key or button, whatever it is bound to.
    Control(Control),
}

impl<'a> From<&'a str> for Subject<'a> {
    fn from(action: &'a str) -> Self {
        Self::Action(action)
    }
}

impl<C: Into<Control>> From<C> for Subject<'_> {
    fn from(control: C) -> Self {
        Self::Control(control.into())
    }
}

/// The input that a tick sees as `tick.input`: actions, keys, the mouse, gamepads and typed text.
///
/// ```
/// use fusee::prelude::*;
///
/// fn tick(position: &mut Vec2, shots: &mut u32, tick: &mut Tick) {
///     *position += tick.input.axes("move") * 300.0 * tick.dt;
///     if tick.input.pressed("fire") {
///         *shots += 1;
///     }
/// }
/// ```
#[doc(alias("ButtonInput", "keyboard", "mouse"))]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Input {
    players: Vec<Actions>,
    controls: Vec<(Control, Switch)>,
    text: String,
    pointer: Vec2,
    pointer_before: Vec2,
    motion: Vec2,
    scroll: Vec2,
    view: View,
    unfocused: bool,
    /// The players who have a gamepad.
    #[serde(default)]
    pads: BTreeSet<u8>,
    /// The events that this tick took, and those that wait for a later one.
    #[serde(default)]
    taken: Vec<InputEvent>,
    #[serde(default)]
    queue: VecDeque<InputEvent>,
}

impl Input {
    /// Makes an input state with nothing held, in this view.
    pub fn new(view: View) -> Self {
        Self { view, ..Self::default() }
    }

    /// Whether an action, key or button is held in this tick.
    #[doc(alias("is_action_pressed", "IsKeyDown", "GetKey", "GetButton"))]
    #[track_caller]
    pub fn held<'a>(&self, subject: impl Into<Subject<'a>>) -> bool {
        self.switch(subject.into()).held
    }

    /// Whether an action, key or button went down in this tick. Exactly one tick sees each press.
    #[doc(alias("just_pressed", "is_action_just_pressed", "IsKeyPressed", "GetKeyDown"))]
    #[track_caller]
    pub fn pressed<'a>(&self, subject: impl Into<Subject<'a>>) -> bool {
        let switch = self.switch(subject.into());
        switch.changed && switch.held
    }

    /// Whether an action, key or button went up in this tick. Exactly one tick sees each release.
    #[doc(alias("just_released", "is_action_just_released", "IsKeyReleased", "GetKeyUp"))]
    #[track_caller]
    pub fn released<'a>(&self, subject: impl Into<Subject<'a>>) -> bool {
        let switch = self.switch(subject.into());
        switch.changed && !switch.held
    }

    /// An action's value along one axis, from −1 to 1.
    #[doc(alias("get_axis", "GetAxis"))]
    #[track_caller]
    pub fn axis(&self, action: &str) -> f32 {
        self.player(1).axis(action)
    }

    /// An action's value along two axes, with +Y up and a length of at most 1.
    #[doc(alias = "get_vector")]
    #[track_caller]
    pub fn axes(&self, action: &str) -> Vec2 {
        self.player(1).axes(action)
    }

    /// One player's actions. Players count from 1.
    ///
    /// # Panics
    /// If nothing is bound for this player or a later one, and none of them has joined the match.
    #[track_caller]
    pub fn player(&self, player: u8) -> &Actions {
        let Some(actions) = self.players.get(usize::from(player).wrapping_sub(1)) else {
            panic!("there is no player {player}; they count from 1, and get their actions bound in `new`")
        };
        actions
    }

    /// The keys and buttons that went down in this tick, whatever they are bound to.
    pub fn pressed_controls(&self) -> impl Iterator<Item = Control> {
        self.controls.iter().filter(|(_, switch)| switch.changed && switch.held).map(|&(control, _)| control)
    }

    /// Returns the events of keys, buttons, the pointer and the focus for this tick, in order. This is for
    /// code such as a text editor, to which the order within a tick matters. Actions are listed when they
    /// start and end.
    pub fn events(&self) -> &[InputEvent] {
        &self.taken
    }

    /// Whether this player has a gamepad.
    #[doc(alias = "IsGamepadAvailable")]
    pub fn has_pad(&self, player: u8) -> bool {
        self.pads.contains(&player)
    }

    /// Returns the text that was typed since the last tick.
    #[doc(alias("GetCharPressed", "inputString"))]
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Returns the mouse pointer's position, in pixels from the top left.
    #[doc(alias("cursor_position", "mouse_position", "GetMousePosition"))]
    pub fn pointer(&self) -> Vec2 {
        self.pointer
    }

    /// How far the pointer moved since the last tick, in pixels.
    pub fn pointer_change(&self) -> Vec2 {
        self.pointer - self.pointer_before
    }

    /// How far the mouse itself moved since the last tick, with +Y down. Use this for mouse look.
    #[doc(alias("GetMouseDelta", "mouse_delta", "AccumulatedMouseMotion"))]
    pub fn mouse_motion(&self) -> Vec2 {
        self.motion
    }

    /// How many notches the wheel turned since the last tick; +Y is away from the player.
    #[doc(alias("mouse_wheel", "GetMouseWheelMove"))]
    pub fn scroll(&self) -> Vec2 {
        self.scroll
    }

    /// Returns the size and the DPI scale of the view.
    #[doc(alias("GetScreenWidth", "window_size"))]
    pub fn view(&self) -> View {
        self.view
    }

    /// Whether the window has the keyboard focus.
    pub fn has_focus(&self) -> bool {
        !self.unfocused
    }

    /// Makes room for every action of every player in `bindings`.
    pub fn declare(&mut self, bindings: &Bindings) {
        self.declare_up_to(bindings.players(), bindings);
    }

    /// Makes room for every action in `bindings`, for the players up to this one.
    pub fn declare_up_to(&mut self, player: u8, bindings: &Bindings) {
        self.players.resize(self.players.len().max(player.into()), Actions::default());
        for actions in &mut self.players {
            for name in bindings.actions() {
                actions.0.entry(name.to_owned()).or_default();
            }
        }
    }

    /// Advances to the next tick, and applies these events.
    ///
    /// A tick sees one change of each control at most. So a second press waits for a later tick, and all that
    /// came after it waits too, to keep the order.
    pub fn begin_tick(&mut self, events: &[InputEvent]) {
        self.text.clear();
        self.pointer_before = self.pointer;
        self.motion = Vec2::ZERO;
        self.scroll = Vec2::ZERO;
        self.taken.clear();
        for event in events {
            if must_keep_order(event) {
                self.queue.push_back(event.clone());
            } else {
                self.receive(event);
            }
        }
        let is_flood = self.queue.len() > LONGEST_QUEUE;
        while (is_flood || !self.must_wait())
            && let Some(event) = self.queue.pop_front()
        {
            if self.receive(&event) {
                self.taken.push(event);
            }
        }
        for action in self.players.iter_mut().flat_map(|actions| actions.0.values_mut()) {
            action.switch.begin_tick();
        }
        self.controls.retain_mut(|(_, switch)| {
            switch.begin_tick();
            !switch.is_at_rest()
        });
    }

    /// Returns the events that would release all that is held.
    pub fn releases(&self) -> impl Iterator<Item = InputEvent> {
        let actions = self.players.iter().zip(1..).flat_map(|(actions, player)| {
            let held = actions.0.iter().filter(|(_, action)| action.switch.will_be_held());
            held.map(move |(name, _)| InputEvent::Action { player, name: name.clone(), value: Vec2::ZERO })
        });
        let controls = self.controls.iter().filter(|(_, switch)| switch.will_be_held());
        let queued = self.queue.iter().filter_map(|event| match *event {
            InputEvent::Pressed(control) => Some(InputEvent::Released(control)),
            InputEvent::Action { player, ref name, .. } => {
                Some(InputEvent::Action { player, name: name.clone(), value: Vec2::ZERO })
            }
            _ => None,
        });
        actions.chain(controls.map(|&(control, _)| InputEvent::Released(control))).chain(queued)
    }

    /// Makes the next tick see all of a player's actions released.
    pub fn release_actions(&mut self, player: u8) {
        self.queue.retain(|event| !matches!(event, InputEvent::Action { player: own, .. } if *own == player));
        if let Some(actions) = self.players.get_mut(usize::from(player).wrapping_sub(1)) {
            actions.0.values_mut().for_each(|action| _ = action.switch.set(false));
        }
    }

    /// Makes the next tick see all keys and buttons released, whatever their actions do.
    pub fn release_controls(&mut self) {
        self.queue.retain(|event| !matches!(event, InputEvent::Pressed(_)));
        self.controls.iter_mut().for_each(|(_, switch)| _ = switch.set(false));
    }

    /// Returns the part of the input that belongs in a state's hash: each action that is held or changing,
    /// with its player and name.
    pub fn active_actions(&self) -> impl Iterator<Item = impl Serialize> {
        let players = self.players.iter().enumerate();
        let all = players.flat_map(|(player, actions)| actions.0.iter().map(move |action| (player, action)));
        all.filter(|(_, (_, action))| !action.switch.is_at_rest())
    }

    /// Whether the first event in the queue is for a later tick.
    fn must_wait(&self) -> bool {
        match self.queue.front() {
            // A pad's button stands for that of any pad, and one player's press must not hold up another's.
            Some(InputEvent::Pressed(Control::Pad(_))) if self.players.len() > 1 => false,
            Some(&InputEvent::Pressed(control)) => {
                // The actions that a control starts come straight after it.
                let mut actions = self.queue.iter().skip(1).map_while(|event| match event {
                    InputEvent::Action { player, name, .. } => {
                        self.players.get(usize::from(*player).wrapping_sub(1))?.0.get(name)
                    }
                    _ => None,
                });
                self.switch(control.into()).would_delay_press()
                    || actions.any(|action| action.switch.would_delay_press())
            }
            // A tick must see a click where it was made.
            Some(InputEvent::Pointer(_)) => {
                let mut controls = self.controls.iter();
                controls.any(|(control, switch)| matches!(control, Control::Mouse(_)) && switch.is_changing())
            }
            _ => false,
        }
    }

    /// Applies an event. Returns false if it leaves a control or an action held or released as before.
    fn receive(&mut self, event: &InputEvent) -> bool {
        match *event {
            InputEvent::Action { player, ref name, value } => {
                let actions = self.players.get_mut(usize::from(player).wrapping_sub(1));
                let Some(action) = actions.and_then(|actions| actions.0.get_mut(name)) else { return false };
                action.value = if value == Vec2::ZERO { action.value } else { value };
                return action.switch.set(value != Vec2::ZERO);
            }
            InputEvent::Pressed(control) | InputEvent::Released(control) => {
                let index =
                    self.controls.iter().position(|&(known, _)| known == control).unwrap_or_else(|| {
                        self.controls.push((control, Switch::default()));
                        self.controls.len() - 1
                    });
                return self.controls[index].1.set(matches!(event, InputEvent::Pressed(_)));
            }
            InputEvent::Text(ref text) => self.text.push_str(text),
            InputEvent::Pointer(pointer) => self.pointer = pointer,
            InputEvent::Motion(motion) => self.motion += motion,
            InputEvent::Scroll(scroll) => self.scroll += scroll,
            InputEvent::Resized(view) => self.view = view,
            InputEvent::Focus(focused) => self.unfocused = !focused,
            InputEvent::PadConnected(player) => _ = self.pads.insert(player),
            InputEvent::PadDisconnected(player) => _ = self.pads.remove(&player),
            InputEvent::FileDropped(_) | InputEvent::CloseRequested => {}
        }
        true
    }

    #[track_caller]
    fn switch(&self, subject: Subject) -> Switch {
        match subject {
            Subject::Action(name) => self.player(1).action(name).switch,
            Subject::Control(control) => {
                let found = self.controls.iter().find(|(known, _)| *known == control);
                found.map_or(Switch::default(), |(_, switch)| *switch)
            }
        }
    }
}

/// Whether an event must not overtake those before it. Mouse look and window events other than focus never
/// wait.
fn must_keep_order(event: &InputEvent) -> bool {
    matches!(
        event,
        InputEvent::Action { .. }
            | InputEvent::Pressed(_)
            | InputEvent::Released(_)
            | InputEvent::Text(_)
            | InputEvent::Pointer(_)
            | InputEvent::Scroll(_)
            | InputEvent::Focus(_)
    )
}
