//! The files in use, and the map that is chosen from them.

use fusee::prelude::*;

use crate::{
    campaign,
    draw::{Art, ArtOf, LevelShader, Surfaces, SurfacesOf},
    level::{Level, LevelOf},
    wad::{Name, Phase, Wad, WadFiles},
};

pub const FLAGS: [Flag; 5] = [
    Flag::value(
        "wad",
        "FILE",
        "A WAD to play. Repeatable: later files patch earlier ones. Default: Freedoom",
    ),
    Flag::value("map", "NAME", "Start at once in this map, such as E1M1 or MAP01"),
    Flag::value("skill", "1..5", "How hard it is. Default: 3"),
    Flag::value("players", "1|2", "Two share the screen. Default: 1"),
    Flag::switch("deathmatch", "Players fight each other, with no monsters"),
];

/// Reads a flag's number, from 1 to `most`. It is `usual` if the flag was not given.
pub fn number_flag<G>(setup: &Setup<G>, name: &str, usual: usize, most: usize) -> Result<usize> {
    Ok(setup.flags.within(name, 1..=most as i64)?.map_or(usual, |number| number as usize))
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Content {
    pub files: WadFiles,
    pub wad: Handle<Wad>,
    pub art: Handle<Art>,
}

/// A map that is loaded or loading.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Place {
    pub name: Name,
    pub level: Handle<Level>,
    pub surfaces: Handle<Surfaces>,
}

impl Content {
    /// Opens the WAD files, and blocks until they are read.
    pub fn open(files: WadFiles, assets: &mut Loader) -> Result<Self> {
        let wad = assets.generate(files.clone());
        assets.try_get(wad)?;
        Ok(Self { files, wad, art: assets.generate(ArtOf(wad)) })
    }

    /// Starts loading a map. If the player's files have no maps, it switches to the phase of Freedoom that has this
    /// one.
    pub fn choose(&mut self, name: Name, assets: &mut Loader) -> Result<Place> {
        let phase = Phase::with_map(name);
        let is_elsewhere =
            assets.get(self.wad).fits_both_phases && phase != self.files.phase && campaign::is_numbered(name);
        let content = if is_elsewhere {
            Self::open(WadFiles { phase, ..self.files.clone() }, assets)?
        } else {
            self.clone()
        };
        // Parse the map here too, so that a bad one gives a plain error and leaves no broken asset.
        assets.get(content.wad).map(name)?;
        *self = content;
        let (level, shader) = (assets.generate(LevelOf(self.wad, name)), assets.generate(LevelShader));
        Ok(Place { name, level, surfaces: assets.generate(SurfacesOf(self.wad, level, shader)) })
    }

    /// The maps that a new game can start with.
    pub fn beginnings(&self, assets: &Loader) -> Vec<Name> {
        let wad = assets.get(self.wad);
        if wad.fits_both_phases {
            return ["E1M1", "E2M1", "E3M1", "E4M1", "MAP01"].map(Name::new).into();
        }
        wad.maps().filter(|&map| campaign::is_first(map) || Some(map) == wad.first_map()).collect()
    }
}
