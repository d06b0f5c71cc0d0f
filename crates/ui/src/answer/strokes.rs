//! Keys and pads, brought to one set of meanings.

use fusee_input::{Input, Key, Pad};
use serde::{Deserialize, Serialize};

use crate::state::State;

/// Seconds until a held stroke repeats, and between its repeats.
const REPEAT_DELAY: f32 = 0.4;
const REPEAT_PERIOD: f32 = 0.07;

/// What a key or a pad's button means in a menu.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stroke {
    /// The arrow, the D-pad or the left stick.
    Up,
    /// The arrow, the D-pad or the left stick.
    Down,
    /// The arrow, the D-pad or the left stick.
    Left,
    /// The arrow, the D-pad or the left stick.
    Right,
    /// Tab: to the next control, or with Shift, to the one before.
    Next,
    /// Page Up, or the left trigger.
    PageUp,
    /// Page Down, or the right trigger.
    PageDown,
    /// Home: to the start of a list or a text.
    Home,
    /// End: to the end of a list or a text.
    End,
    /// Backspace, or the left face button.
    Backspace,
    /// Delete.
    Delete,
    /// The left shoulder button.
    PreviousTab,
    /// The right shoulder button.
    NextTab,
    /// Enter, Space, or the lowest face button.
    Accept,
    /// Escape, or the right face button.
    Back,
}

/// In the order in which those of one tick are answered.
const CONTROLS: &[(Stroke, &[Key], &[Pad])] = &[
    (Stroke::Up, &[Key::Up], &[Pad::Up, Pad::LeftStickUp]),
    (Stroke::Down, &[Key::Down], &[Pad::Down, Pad::LeftStickDown]),
    (Stroke::Left, &[Key::Left], &[Pad::Left, Pad::LeftStickLeft]),
    (Stroke::Right, &[Key::Right], &[Pad::Right, Pad::LeftStickRight]),
    (Stroke::Next, &[Key::Tab], &[]),
    (Stroke::PageUp, &[Key::PageUp], &[Pad::LeftTrigger]),
    (Stroke::PageDown, &[Key::PageDown], &[Pad::RightTrigger]),
    (Stroke::Home, &[Key::Home], &[]),
    (Stroke::End, &[Key::End], &[]),
    (Stroke::Backspace, &[Key::Backspace], &[Pad::West]),
    (Stroke::Delete, &[Key::Delete], &[]),
    (Stroke::PreviousTab, &[], &[Pad::LeftShoulder]),
    (Stroke::NextTab, &[], &[Pad::RightShoulder]),
    (Stroke::Accept, &[Key::Enter, Key::NumpadEnter, Key::Space], &[Pad::South]),
    (Stroke::Back, &[Key::Escape], &[Pad::East]),
];

impl Stroke {
    fn repeats(self) -> bool {
        !matches!(
            self,
            Self::Accept | Self::Back | Self::PreviousTab | Self::NextTab | Self::Home | Self::End
        )
    }
}

/// A stroke as it was given.
#[derive(Clone, Copy)]
pub(super) struct Struck {
    pub stroke: Stroke,
    pub is_repeat: bool,
    pub by_pad: bool,
}

/// The strokes that begin or repeat in this tick.
pub(super) fn of_tick(state: &mut State, input: &Input, dt: f32) -> Vec<Struck> {
    let is_typing = state.is_typing();
    let mut struck = Vec::new();
    for &(stroke, keys, pads) in CONTROLS {
        let keys = keys.iter().copied().filter(|&key| !(is_typing && key == Key::Space));
        let actions = state.actions.iter().filter(|(_, own)| *own == stroke).map(|(name, _)| name.as_str());
        let by_pad = pads.iter().any(|&pad| input.held(pad));
        let is_pressed = keys.clone().any(|key| input.pressed(key))
            || pads.iter().any(|&pad| input.pressed(pad))
            || actions.clone().any(|action| input.pressed(action));
        let is_held = by_pad
            || keys.clone().any(|key| input.held(key))
            || actions.clone().any(|action| input.held(action));
        match &mut state.repeat {
            repeat if is_pressed => {
                *repeat = stroke.repeats().then_some((stroke, REPEAT_DELAY));
                struck.push(Struck { stroke, is_repeat: false, by_pad });
            }
            Some((held, seconds)) if *held == stroke && is_held => {
                *seconds -= dt;
                if *seconds < dt / 2.0 {
                    *seconds = REPEAT_PERIOD;
                    struck.push(Struck { stroke, is_repeat: true, by_pad });
                }
            }
            repeat => _ = repeat.take_if(|(held, _)| *held == stroke),
        }
    }
    struck
}
