//! The kinds of unit, as `units.toml` lists them.

use std::num::NonZeroU8;

use fusee::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Class {
    #[serde(alias = "Tank", alias = "TANK")]
    Tank,
    /// Artillery cannot fire after moving.
    #[serde(alias = "Artillery", alias = "ARTILLERY")]
    Artillery,
}

/// The 3D model of a kind of unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Look {
    #[serde(alias = "Light", alias = "LIGHT")]
    Light,
    #[serde(alias = "Heavy", alias = "HEAVY")]
    Heavy,
    #[serde(alias = "Plated", alias = "PLATED")]
    Plated,
    #[serde(alias = "Howitzer", alias = "HOWITZER")]
    Howitzer,
    #[serde(alias = "Rockets", alias = "ROCKETS")]
    Rockets,
}

/// A kind of unit. Its field types reject values that the rules cannot use, so that the error names the file's line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Kind {
    pub name: String,
    pub class: Class,
    pub attack: u8,
    pub range: Range,
    pub moves: u8,
    pub defence: NonZeroU8,
    pub health: NonZeroU8,
    pub look: Look,
}

/// The least and the greatest distance of an attack, in hexes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "(u8, u8)")]
pub struct Range(pub u8, pub u8);

impl TryFrom<(u8, u8)> for Range {
    type Error = &'static str;

    fn try_from((least, most): (u8, u8)) -> Result<Self, Self::Error> {
        (1..=most).contains(&least).then_some(Self(least, most)).ok_or("a range is [least, most], from 1 up")
    }
}

impl Kind {
    pub fn reaches(&self, distance: u32) -> bool {
        (self.range.0.into()..=self.range.1.into()).contains(&distance)
    }

    pub fn damage_to(&self, other: &Self) -> u32 {
        2 * u32::from(self.attack) / u32::from(other.defence.get())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Roster {
    #[serde(rename = "unit")]
    pub kinds: Vec<Kind>,
}

impl Roster {
    pub fn usual() -> Result<Self> {
        from_toml("units.toml", include_str!("../../units.toml"))
    }
}
