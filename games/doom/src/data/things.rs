//! The entries of `actors.toml`, `pickups.toml`, `scenery.toml` and `weapons.toml`.

use std::collections::BTreeMap;

use fusee::prelude::*;

use super::{Dice, Script};
use crate::wad::Name;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Thing {
    #[serde(skip)]
    pub name: String,
    /// What maps call it.
    pub number: Option<u16>,
    pub sprite: Name,
    #[serde(default = "usual_radius")]
    pub radius: f32,
    #[serde(default = "usual_height")]
    pub height: f32,
    /// What has any is solid, and can be hurt.
    pub health: i32,
    #[serde(default = "usual_mass")]
    pub mass: f32,
    pub speed: f32,
    /// Of a missile, or of a lunge.
    pub damage: Dice,
    /// Degrees a second by which a missile follows its target.
    pub turns: f32,
    pub rises: f32,
    pub pain_chance: f32,
    /// Divides the distance, by which attacks grow rare.
    #[serde(default = "usual_eagerness")]
    pub eagerness: f32,
    pub attack_range: Option<[f32; 2]>,
    pub solid: bool,
    pub hangs: bool,
    pub floats: bool,
    pub shadowy: bool,
    pub bloodless: bool,
    /// Leaves no corpse.
    pub vanishes: bool,
    pub stays_dead: bool,
    /// Counts as a monster, though it does not walk.
    pub is_quarry: bool,
    /// Is heard everywhere, and blasts do not hurt it.
    pub boss: bool,
    /// What it throws on its surroundings while it shines.
    pub light: Option<Vec3>,
    pub drops: Option<String>,
    pub gives: Option<Gift>,
    pub sounds: Voice,
    pub stand: Script,
    pub walk: Script,
    pub melee: Script,
    pub attack: Script,
    /// Raises corpses with this.
    pub heal: Script,
    pub pain: Script,
    pub death: Script,
    /// The death of one that had far more than enough.
    pub gib: Script,
}

fn usual_radius() -> f32 {
    20.0
}

fn usual_height() -> f32 {
    16.0
}

fn usual_mass() -> f32 {
    100.0
}

fn usual_eagerness() -> f32 {
    1.0
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stance {
    Stand,
    Walk,
    Melee,
    Attack,
    Heal,
    Pain,
    Death,
    Gib,
    /// Its death, backwards.
    Rise,
}

impl Stance {
    pub const ALL: [Self; 8] =
        [Self::Stand, Self::Walk, Self::Melee, Self::Attack, Self::Heal, Self::Pain, Self::Death, Self::Gib];
}

impl Thing {
    pub fn script(&self, stance: Stance) -> &Script {
        match stance {
            Stance::Stand => &self.stand,
            Stance::Walk => &self.walk,
            Stance::Melee => &self.melee,
            Stance::Attack => &self.attack,
            Stance::Heal => &self.heal,
            Stance::Pain => &self.pain,
            Stance::Death | Stance::Rise => &self.death,
            Stance::Gib => &self.gib,
        }
    }

    pub fn is_monster(&self) -> bool {
        self.is_quarry || (self.health > 0 && self.speed > 0.0)
    }

    pub fn is_missile(&self) -> bool {
        self.health == 0 && self.speed > 0.0
    }
}

/// One of each list is played, by chance.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Voice {
    pub sight: Vec<Name>,
    pub idle: Vec<Name>,
    pub pain: Vec<Name>,
    pub death: Vec<Name>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Gift {
    pub says: String,
    pub sound: Option<Name>,
    pub item: bool,
    pub health: Option<[i32; 2]>,
    pub armor: Option<[i32; 2]>,
    /// The share of damage that the armour takes.
    pub absorbs: Option<f32>,
    pub ammo: BTreeMap<Ammo, i32>,
    pub backpack: bool,
    pub weapon: Option<String>,
    pub key: Option<KeyColor>,
    pub power: Option<(Power, f32)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ammo {
    Bullets,
    Shells,
    Rockets,
    Cells,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum KeyColor {
    Blue,
    Yellow,
    Red,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Power {
    Invulnerability,
    Strength,
    Invisibility,
    Suit,
    Map,
    Goggles,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Weapon {
    pub name: String,
    pub slot: u8,
    pub sprite: Name,
    /// What one attack costs.
    pub ammo: Option<(Ammo, i32)>,
    pub ready: Script,
    pub fire: Script,
    #[serde(default)]
    pub flash: Script,
}
