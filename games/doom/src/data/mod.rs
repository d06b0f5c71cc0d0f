//! The files in `data`, which are built into the program.

mod attacks;
mod lines;
mod script;
mod things;

use std::{collections::BTreeMap, sync::LazyLock};

use fusee::prelude::*;

pub use self::{attacks::*, lines::*, script::*, things::*};
use crate::wad::Name;

macro_rules! file {
    ($name:literal) => {
        from_toml($name, include_str!(concat!("../../data/", $name)))
    };
}

static LOADED: LazyLock<Result<Data, String>> =
    LazyLock::new(|| Data::load().map_err(|error| error.to_string()));

/// Returns the data. It panics if a file is faulty, so the game first calls [`check`], which returns that as an error.
pub fn data() -> &'static Data {
    LOADED.as_ref().expect("the data files were checked")
}

pub fn check() -> Result {
    LOADED.as_ref().map(drop).map_err(|fault| fault.as_str().into())
}

pub struct Data {
    pub rules: Rules,
    pub things: BTreeMap<String, Thing>,
    pub attacks: BTreeMap<String, Attack>,
    pub weapons: Vec<Weapon>,
    types: Types,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    pub gravity: f32,
    pub drag: f32,
    pub highest_step: f32,
    pub animated: Vec<[Name; 2]>,
    pub skills: [Skill; 5],
    pub last_deaths: Vec<LastDeath>,
    pub player: PlayerRules,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Skill {
    pub name: String,
    pub things: u16,
    pub damage: f32,
    pub ammo: i32,
    pub pace: f32,
    pub rise_after: Option<f32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LastDeath {
    pub map: Option<Name>,
    pub thing: String,
    #[serde(rename = "type")]
    pub kind: u16,
    pub tag: u16,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PlayerRules {
    pub eye: f32,
    pub reach: f32,
    pub speed: [f32; 2],
    pub strafe: [f32; 2],
    pub turn: [f32; 2],
    pub weapons: Vec<String>,
    pub ammo: BTreeMap<Ammo, i32>,
    pub most_ammo: BTreeMap<Ammo, i32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Weapons {
    weapon: Vec<Weapon>,
}

impl Data {
    fn load() -> Result<Self> {
        let groups: [BTreeMap<String, Thing>; 3] =
            [file!("actors.toml")?, file!("pickups.toml")?, file!("scenery.toml")?];
        let named = |(name, thing): (String, Thing)| (name.clone(), Thing { name, ..thing });
        let Weapons { weapon: weapons } = file!("weapons.toml")?;
        let data = Self {
            rules: file!("rules.toml")?,
            things: groups.into_iter().flatten().map(named).collect(),
            attacks: file!("attacks.toml")?,
            weapons,
            types: file!("lines.toml")?,
        };
        data.check_names()?;
        Ok(data)
    }

    fn check_names(&self) -> Result {
        let of_things = self.things.values().flat_map(|thing| Stance::ALL.map(|stance| thing.script(stance)));
        let of_weapons = self.weapons.iter().flat_map(|weapon| [&weapon.ready, &weapon.fire]);
        let steps = of_things.chain(of_weapons).flat_map(|script| &script.0);
        if let Some(name) = steps.flat_map(|step| &step.attack).find(|name| !self.attacks.contains_key(*name))
        {
            return Err(format!("a script names the attack {name:?}; add it to attacks.toml").into());
        }
        let mut things = (self.attacks.values().flat_map(Attack::things))
            .chain(self.things.values().flat_map(|thing| &thing.drops))
            .chain(self.rules.last_deaths.iter().map(|death| &death.thing));
        if let Some(name) = things.find(|name| !self.things.contains_key(*name)) {
            return Err(format!("there is no thing {name:?}; add it to actors.toml").into());
        }
        let given = self.things.values().filter_map(|thing| thing.gives.as_ref()?.weapon.as_ref());
        let mut weapons = given.chain(&self.rules.player.weapons);
        match weapons.find(|name| !self.weapons.iter().any(|it| it.name == **name)) {
            Some(name) => Err(format!("there is no weapon {name:?}; add it to weapons.toml").into()),
            None => Ok(()),
        }
    }
}

/// A `Copy` reference to an entry of the data, which is saved by its name.
macro_rules! entry {
    ($entry:ident, $target:ty, $all:expr) => {
        #[derive(Clone, Copy)]
        pub struct $entry(&'static $target);

        impl $entry {
            pub fn all() -> impl Iterator<Item = Self> + Clone {
                $all.map(Self)
            }

            /// Looks up an entry. It panics if the data has none of that name.
            pub fn named(name: &str) -> Self {
                Self::find(name).unwrap_or_else(|| panic!("the data files lack {name:?}"))
            }

            /// Returns the entry with a `'static` lifetime, which `Deref` cannot give.
            pub fn get(self) -> &'static $target {
                self.0
            }
        }

        impl std::ops::Deref for $entry {
            type Target = $target;

            fn deref(&self) -> &$target {
                self.0
            }
        }

        impl PartialEq for $entry {
            fn eq(&self, other: &Self) -> bool {
                std::ptr::eq(self.0, other.0)
            }
        }

        impl Serialize for $entry {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(&self.name)
            }
        }

        impl<'de> Deserialize<'de> for $entry {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let name = String::deserialize(deserializer)?;
                Self::find(&name)
                    .ok_or_else(|| serde::de::Error::custom(format!("this game has no {name:?}")))
            }
        }
    };
}

entry!(Kind, Thing, data().things.values());
entry!(Gun, Weapon, data().weapons.iter());

impl Kind {
    fn find(name: &str) -> Option<Self> {
        data().things.get(name).map(Self)
    }

    /// Finds the kind that maps refer to by this number.
    pub fn numbered(number: u16) -> Option<Self> {
        Self::all().find(|kind| kind.number == Some(number))
    }
}

impl Gun {
    fn find(name: &str) -> Option<Self> {
        Self::all().find(|gun| gun.name == name)
    }
}
