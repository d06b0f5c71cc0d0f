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
    /// The number by which maps refer to this thing.
    pub number: Option<u16>,
    pub sprite: Name,
    #[serde(default = "usually::<20>")]
    pub radius: f32,
    #[serde(default = "usually::<16>")]
    pub height: f32,
    /// A thing with health is solid, and can be hurt.
    pub health: i32,
    #[serde(default = "usually::<100>")]
    pub mass: f32,
    pub speed: f32,
    /// The damage of a missile, or of a lunge.
    pub damage: Dice,
    /// Degrees a second by which a missile follows its target.
    pub turns: f32,
    pub rises: f32,
    pub pain_chance: f32,
    /// Attacks grow rarer with distance, and this divides that distance.
    #[serde(default = "usually::<1>")]
    pub eagerness: f32,
    pub attack_range: Option<[f32; 2]>,
    pub solid: bool,
    pub hangs: bool,
    pub floats: bool,
    pub shadowy: bool,
    pub bloodless: bool,
    /// Whether it leaves no corpse.
    pub vanishes: bool,
    pub stays_dead: bool,
    /// Whether it counts as a monster, though it does not walk.
    pub is_quarry: bool,
    /// A boss is heard everywhere, and takes no splash damage.
    pub boss: bool,
    /// The colour of the light that it casts during its full-bright frames.
    pub light: Option<Vec3>,
    pub drops: Option<String>,
    pub gives: Option<Pickup>,
    pub sounds: Voice,
    pub stand: Script,
    pub walk: Script,
    pub melee: Script,
    pub attack: Script,
    /// The script that plays while it resurrects a corpse.
    pub heal: Script,
    pub pain: Script,
    pub death: Script,
    /// The script for a death by far more damage than was needed.
    pub gib: Script,
}

/// The value of a field that an entry leaves out. Serde takes a default only from a function.
fn usually<const VALUE: u8>() -> f32 {
    VALUE.into()
}

/// The state of an actor, which selects the script that it plays.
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
    /// Being resurrected, which plays the death script backwards.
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

/// A thing's sounds. Each is picked at random from its list.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Voice {
    pub sight: Vec<Name>,
    pub idle: Vec<Name>,
    pub pain: Vec<Name>,
    pub death: Vec<Name>,
}

/// What a pickup gives.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Pickup {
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
    /// The ammunition that one attack uses.
    pub ammo: Option<(Ammo, i32)>,
    pub ready: Script,
    pub fire: Script,
    #[serde(default)]
    pub flash: Script,
}
