//! Turns a tick's input into requests to the widgets that the player saw.

mod focus;
mod keys;
mod pointer;
mod strokes;

use fusee_input::Input;
use fusee_scene::AssetReader;

pub(crate) use self::pointer::Grip;
pub use self::strokes::Stroke;
use crate::{
    editing::Edit,
    item::{Item, WidgetId},
    setting::Move,
    state::State,
};

/// What is asked of a widget.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Request {
    Click,
    Move(Move),
    Edit(Edit),
    /// A pad wants to type.
    Keyboard,
}

#[derive(Default)]
pub(crate) struct Requests {
    pub list: Vec<(WidgetId, Request)>,
    pub back: bool,
}

pub(crate) fn input(state: &mut State, input: &Input, assets: &impl AssetReader, dt: f32) -> Requests {
    let mut requests = Requests::default();
    state.feedback = None;
    state.editing.age += dt;
    if let Some((_, seconds)) = &mut state.capture {
        *seconds -= dt;
        state.repeat = None;
    } else {
        pointer::answer(state, input, assets, &mut requests);
        keys::answer(state, input, dt, &mut requests);
    }
    state.scrolls.values_mut().for_each(|scroll| scroll.glide(dt));
    requests
}

/// Brings the state in line with a new layout, which replaced `before`.
pub(crate) fn settle(state: &mut State, before: &[Item], dt: f32) {
    focus::settle(state, before);
    let is_there = |id: WidgetId| state.items.iter().any(|item| item.id == id);
    state.scrolls.retain(|id, _| is_there(*id));
    state.keyboard = state.keyboard.filter(|(field, _)| is_there(*field));
    state.capture = state.capture.filter(|(binding, _)| is_there(*binding));
    let resting_on = if state.pointer.is_some() { state.hovered().map(|item| item.id) } else { state.focus };
    let goes_on = resting_on == state.rest.0 && state.feedback.is_none();
    state.rest = (resting_on, if goes_on { state.rest.1 + dt } else { 0.0 });
}
