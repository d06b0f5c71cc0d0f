//! The entries of `attacks.toml`.

use std::collections::BTreeMap;

use fusee::prelude::*;

use crate::wad::Name;

/// The first number, times a roll from 1 to the second.
#[derive(Clone, Copy, Default, Deserialize)]
pub struct Dice(pub i32, pub i32);

impl Dice {
    pub fn roll(self, random: &mut Random) -> i32 {
        self.0 * random.range(1..=self.1.max(1))
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Attack {
    pub sound: Option<Name>,
    pub blow: Option<Blow>,
    pub shots: Option<Shots>,
    pub missiles: Option<Missiles>,
    /// The damage in the middle, which is also how far it reaches.
    pub blast: Option<f32>,
    pub rays: Option<Rays>,
    /// The speed at which it throws itself.
    pub lunge: Option<f32>,
    pub brood: Option<Brood>,
    pub curse: Option<Curse>,
    pub send: Option<Sending>,
    pub scatter: Option<Scatter>,
    /// One of these things appears, by its weight.
    pub conjure: BTreeMap<String, f32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Blow {
    pub damage: Dice,
    pub sound: Option<Name>,
    /// A factor, for a player with that power.
    pub with_strength: Option<i32>,
    /// Does not push its victim away.
    #[serde(default)]
    pub holds: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shots {
    pub count: u32,
    pub damage: Dice,
    /// Sideways, and up or down.
    pub spread: Vec2,
    #[serde(default)]
    pub first_is_true: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Missiles {
    pub thing: String,
    pub angles: Vec<f32>,
}

/// A fan from whoever fired the missile, along its way.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rays {
    pub count: u32,
    pub arc: f32,
    pub damage: Dice,
    pub thing: String,
}

/// Monsters that are born lunging, unless `most` of their kind are alive.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Brood {
    pub thing: String,
    pub angles: Vec<f32>,
    pub most: usize,
}

/// Strikes a target in sight, at any distance.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Curse {
    pub thing: String,
    pub damage: i32,
    pub lift: f32,
}

/// A missile that flies through everything, to one thing of a kind.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sending {
    pub thing: String,
    pub to: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scatter {
    pub thing: String,
    pub count: u32,
    pub radius: f32,
}

impl Attack {
    /// The names of the things that it needs.
    pub(super) fn things(&self) -> impl Iterator<Item = &String> {
        let named = [
            self.missiles.as_ref().map(|it| &it.thing),
            self.rays.as_ref().map(|it| &it.thing),
            self.brood.as_ref().map(|it| &it.thing),
            self.curse.as_ref().map(|it| &it.thing),
            self.send.as_ref().map(|it| &it.thing),
            self.send.as_ref().map(|it| &it.to),
            self.scatter.as_ref().map(|it| &it.thing),
        ];
        named.into_iter().flatten().chain(self.conjure.keys())
    }
}
