use fusee_math::Vec2;
use serde::{Deserialize, Serialize};

use crate::Device;

/// Which way a control pushes an action that has axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    /// +Y, of two axes.
    Up,
    /// −X, of two axes.
    Left,
    /// −Y, of two axes.
    Down,
    /// +X, of two axes.
    Right,
    /// −1, of one axis.
    Minus,
    /// 1, of one axis.
    Plus,
}

impl Direction {
    pub(crate) fn vector(self) -> Vec2 {
        [Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y, Vec2::X, Vec2::NEG_X, Vec2::X][self as usize]
    }

    fn name(self) -> &'static str {
        ["up", "left", "down", "right", "minus", "plus"][self as usize]
    }
}

/// One thing that a player can bind anew: an action, or one direction of it, on one device.
///
/// Slots follow from the game's `new` alone, so ticks may know them. What is bound to them differs between
/// machines, so only `draw` can read that, from the [`Keymap`](crate::Keymap).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BindingSlot {
    /// Counted from 1.
    pub player: u8,
    /// The action's name.
    pub action: String,
    /// `None` for an action that is only held or not.
    pub direction: Option<Direction>,
    /// What its controls are on.
    pub device: Device,
}

impl BindingSlot {
    /// For a menu: "Strafe left", "Move up".
    pub fn title(&self) -> String {
        let name = self.name(' ').replace('_', " ");
        let mut letters = name.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
    }

    /// The key of the setting that holds its controls: `input.keys.jump`, or `input.pad2.move.up` for player 2.
    pub fn setting(&self) -> String {
        let device = if self.device == Device::Keys { "keys" } else { "pad" };
        let player = if self.player == 1 { String::new() } else { self.player.to_string() };
        format!("input.{device}{player}.{}", self.name('.').to_lowercase())
    }

    fn name(&self, separator: char) -> String {
        let action = &self.action;
        self.direction.map_or(action.clone(), |direction| format!("{action}{separator}{}", direction.name()))
    }
}
