//! The levels and worlds of an LDtk project.

use fusee_base::{Result, unknown_name};
use fusee_math::{Color, IVec2, Rect, Vec2};
use serde::{Deserialize, Serialize};

use super::{Properties, Stamp, TileMap};
use crate::Handle;

/// One level of an LDtk project: a rectangle of a [`TileMap`], with fields and neighbours of its own.
///
/// ```
/// use fusee::prelude::*;
///
/// fn room_to_the_east(world: &TileMap, room: &str) -> Result<Option<Handle<TileMap>>> {
///     let neighbours = &world.level(room)?.neighbours;
///     let east = neighbours.iter().find(|neighbour| neighbour.direction == ivec2(1, 0));
///     east.map(|neighbour| world.level_map(&neighbour.iid)).transpose()
/// }
/// ```
#[doc(alias("room", "LdtkLevel"))]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MapLevel {
    /// The level's identifier.
    pub name: String,
    /// The level's unique id in LDtk, which stays the same when the level is renamed.
    pub iid: String,
    /// The name of the level's world. It is empty unless the project has the option of multiple worlds.
    pub world: String,
    /// The rectangle that the level covers in this map.
    pub area: Rect,
    /// The level's top left corner in the map of the whole project.
    pub origin: Vec2,
    /// The floor that the level is on. Levels of a greater depth are drawn over the others.
    pub depth: i32,
    /// The level's custom fields.
    pub properties: Properties,
    /// The levels that touch or overlap this one.
    pub neighbours: Vec<Neighbour>,
    /// The background colour, which drawing the map paints.
    pub background: Color,
    /// The rectangle of the background colour.
    #[doc(hidden)]
    pub fill: Stamp,
    /// The pieces of the background picture.
    pub pictures: Vec<Stamp>,
}

/// A level that touches or overlaps another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Neighbour {
    /// The neighbour's identifier.
    pub name: String,
    /// The neighbour's unique id in LDtk.
    pub iid: String,
    /// The side or the corner at which it lies, with +Y up. It is zero for a level that overlaps.
    pub direction: IVec2,
    /// It is 1 for a level of a greater depth, −1 for one of a lesser depth, and otherwise 0.
    pub rise: i32,
}

impl TileMap {
    /// Finds a level by its name or its iid. `World/Level` picks among levels of one name in several worlds.
    pub fn level(&self, name: &str) -> Result<&MapLevel> {
        let is_meant = |level: &&MapLevel| {
            level.name == name
                || level.iid == name
                || name.split_once('/') == Some((&level.world, &level.name))
        };
        let names = self.levels.iter().map(|level| &*level.name);
        self.levels.iter().find(is_meant).ok_or_else(|| unknown_name("level", name, names).into())
    }

    /// Finds the level that holds a point. Where levels overlap, it is the one whose depth is nearest to 0.
    pub fn level_at(&self, point: Vec2) -> Option<&MapLevel> {
        let around = self.levels.iter().filter(|level| level.holds(point));
        around.min_by_key(|level| level.depth.unsigned_abs())
    }

    /// Returns one of a project's levels as a map of its own, with the level's top left corner at the origin.
    pub fn level_map(&self, name: &str) -> Result<Handle<TileMap>> {
        let found = self.level_maps.get(&self.level(name)?.iid).copied();
        found.ok_or_else(|| {
            format!("this map is a part of a project; ask the project's map for {name:?}").into()
        })
    }

    /// Returns one world of a project with multiple worlds as a map of its own, in that world's coordinates.
    pub fn world_map(&self, name: &str) -> Result<Handle<TileMap>> {
        let names = self.world_maps.keys().map(|name| &**name);
        self.world_maps.get(name).copied().ok_or_else(|| unknown_name("world", name, names).into())
    }

    /// Lists the depths of the levels in ascending order, each once.
    #[doc(hidden)]
    pub fn depths(&self) -> impl Iterator<Item = i32> {
        let depths = self.levels.iter().map(|level| level.depth);
        std::iter::successors(depths.clone().min(), move |last| {
            depths.clone().filter(|depth| depth > last).min()
        })
    }
}

impl MapLevel {
    /// A point on an edge between two levels belongs to one of them, as it does between two cells.
    pub(super) fn holds(&self, point: Vec2) -> bool {
        self.area.contains(point) && point.x < self.area.max.x && point.y > self.area.min.y
    }

    pub(super) fn bytes(&self) -> usize {
        let lists = size_of_val(&self.pictures[..]) + size_of_val(&self.neighbours[..]);
        size_of::<Self>() + lists + self.properties.bytes()
    }
}
