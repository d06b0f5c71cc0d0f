//! Tile maps. One unit is one pixel of the map, +Y is up, and Tiled's origin is the world's.

mod cells;
mod edits;
mod grid;
mod layer;
mod layout;
mod level;
mod locating;
mod object;
mod outlines;
mod picture;
mod placing;
mod properties;
mod stamp;
mod tileset;

use std::{collections::BTreeMap, sync::Arc};

use fusee_base::{Result, unknown_name};
use fusee_math::{Color, IVec2, Rect, UVec2, Vec2, uvec2, vec2};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub use self::{
    cells::{Cells, Tile},
    edits::MapEdits,
    grid::{MapGrid, Orientation, RenderOrder, Stagger},
    layer::{LayerContent, MapLayer},
    layout::{BlockTiles, LayerBlock, LayerLayout},
    level::{MapLevel, Neighbour},
    object::{MapObject, MapText, ObjectShape},
    outlines::Outline,
    picture::{PlacedTile, TilePicture},
    placing::exact_rotation,
    properties::{Properties, Property},
    stamp::Stamp,
    tileset::{TileFrame, TileInfo, TileSheet, Tileset},
};
use crate::{Asset, Builder, Handle, Image};

/// A 2D map with layers of tiles, objects and images. It loads from a Tiled file (TMX or JSON) or an LDtk project,
/// or is made in code.
///
/// One unit is one pixel of the map, +Y is up, and Tiled's origin is the world's. The map never changes, so keep a
/// game's changes in [`MapEdits`].
///
/// ```
/// use fusee::prelude::*;
///
/// fn spawn_point(tick: &mut Tick) -> Result<Vec2> {
///     let handle: Handle<TileMap> = tick.assets.load("mine.tmx");
///     Ok(tick.assets.get(handle).object("start")?.position)
/// }
/// ```
#[doc(alias("Tilemap", "TileMapLayer", "TMX", "Tiled", "LDtk", "LdtkProject"))]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TileMap {
    /// The layout of the cells. An LDtk layer may have another, which [`cell_at`](Self::cell_at) takes into account.
    pub grid: MapGrid,
    /// The layers from back to front. A group comes just before the layers in it.
    pub layers: Vec<MapLayer>,
    /// Whether the map reaches as far as its tiles do, whatever the grid's size.
    pub infinite: bool,
    /// The background colour. Drawing the map does not paint it, so pass it to `frame.background`.
    pub background: Option<Color>,
    /// The camera position at which parallax moves no layer.
    pub parallax_origin: Vec2,
    /// The map's custom properties.
    pub properties: Properties,
    /// The levels of an LDtk map, in the project's order. Other maps have none.
    #[serde(default)]
    pub levels: Vec<MapLevel>,
    /// The maps of a project's levels, by iid.
    #[doc(hidden)]
    #[serde(default)]
    pub level_maps: BTreeMap<String, Handle<TileMap>>,
    /// The maps of a project's worlds, by name.
    #[doc(hidden)]
    #[serde(default)]
    pub world_maps: BTreeMap<String, Handle<TileMap>>,
    /// The tile sets, each with the id of its first tile, in ascending order. The maps of one project share them.
    #[serde(serialize_with = "write_shared", deserialize_with = "read_shared")]
    tilesets: Arc<Vec<(u32, Tileset)>>,
    overhang: f32,
}

fn write_shared<T: Serialize, S: Serializer>(shared: &Arc<T>, serializer: S) -> Result<S::Ok, S::Error> {
    T::serialize(shared, serializer)
}

fn read_shared<'de, T: Deserialize<'de>, D: Deserializer<'de>>(deserializer: D) -> Result<Arc<T>, D::Error> {
    T::deserialize(deserializer).map(Arc::new)
}

impl TileMap {
    /// Makes a map with no tile sets and no layers.
    pub fn new(grid: MapGrid) -> Self {
        Self {
            grid,
            layers: Vec::new(),
            infinite: false,
            background: None,
            parallax_origin: Vec2::ZERO,
            properties: Properties::default(),
            levels: Vec::new(),
            level_maps: BTreeMap::new(),
            world_maps: BTreeMap::new(),
            tilesets: Arc::default(),
            overhang: 0.0,
        }
    }

    /// Adds a tile set, and returns the id of its first tile. The first set starts at 1.
    pub fn add_tileset(&mut self, tileset: Tileset) -> u32 {
        let first = self.tilesets.last().map_or(1, |(first, last)| first.saturating_add(last.span().max(1)));
        self.add_tileset_at(first, tileset);
        first
    }

    /// Adds a tile set whose first tile has the id `first`, as a Tiled file lists them.
    pub fn add_tileset_at(&mut self, first: u32, tileset: Tileset) {
        self.overhang = self.overhang.max(tileset.overhang(&self.grid));
        let place = self.tilesets.partition_point(|&(other, _)| other <= first);
        Arc::make_mut(&mut self.tilesets).insert(place, (first, tileset));
    }

    /// Finds the tile that has this number in the tile set of this name.
    pub fn tile_named(&self, tileset: &str, number: u32) -> Result<Tile> {
        let names = self.tilesets.iter().map(|(_, set)| &*set.name);
        match self.tilesets.iter().find(|(_, set)| set.name == tileset) {
            Some((first, set)) if set.has(number) => Ok(Tile::new(first.saturating_add(number))),
            Some(_) => Err(format!("the tile set {tileset:?} has no tile {number}").into()),
            None => Err(unknown_name("tile set", tileset, names).into()),
        }
    }

    /// Finds the tile set that a tile is from, and the tile's number in that set.
    #[inline]
    pub fn tileset_of(&self, tile: Tile) -> Option<(&Tileset, u32)> {
        let after = self.tilesets.partition_point(|&(first, _)| first <= tile.id());
        let (first, tileset) = &self.tilesets[after.checked_sub(1)?];
        Some((tileset, tile.id() - first))
    }

    /// A tile's class, properties, animation and collision shapes, if it has any.
    pub fn info(&self, tile: Tile) -> Option<&TileInfo> {
        self.tileset_of(tile).and_then(|(tileset, number)| tileset.tiles.get(&number))
    }

    /// The value of a tile from an LDtk int grid, or 0 for any other tile. The value's name is the tile's class.
    #[doc(alias("IntGrid", "IntGridCell"))]
    pub fn int_value(&self, tile: Tile) -> u32 {
        let value =
            self.tileset_of(tile).filter(|_| self.info(tile).is_some_and(|info| info.color.is_some()));
        value.map_or(0, |(_, number)| number)
    }

    /// Finds the index of the first layer of this name.
    pub fn layer(&self, name: &str) -> Result<usize> {
        let names = self.layers.iter().map(|layer| &*layer.name);
        names.clone().position(|known| known == name).ok_or_else(|| unknown_name("layer", name, names).into())
    }

    /// The tile in a cell of a layer, as the map has it. [`MapEdits::tile`] includes the game's changes.
    #[doc(alias("get_cell", "GetTile"))]
    pub fn tile(&self, layer: usize, cell: IVec2) -> Tile {
        self.layers.get(layer).and_then(MapLayer::cells).map_or(Tile::NONE, |cells| cells.get(cell))
    }

    /// The objects of all layers, from back to front.
    pub fn objects(&self) -> impl Iterator<Item = &MapObject> + Clone {
        self.layers.iter().flat_map(MapLayer::objects)
    }

    /// Finds the first object of this name, or the LDtk entity with this iid.
    pub fn object(&self, name: &str) -> Result<&MapObject> {
        let names = self.objects().map(|object| &*object.name);
        let found =
            self.objects().find(|object| object.name == name || !name.is_empty() && object.iid == name);
        found.ok_or_else(|| unknown_name("object", name, names).into())
    }

    /// Finds the object with this id, such as the one that a property refers to.
    pub fn object_with_id(&self, id: u32) -> Option<&MapObject> {
        self.objects().find(|object| object.id == id)
    }

    /// The bounding box of the cells, or of an LDtk map's levels. For an infinite map, it is the box around the chunks
    /// that hold tiles.
    pub fn bounds(&self) -> Rect {
        let areas = self.levels.iter().map(|level| level.area);
        if let Some(area) = areas.reduce(|a, b| Rect { min: a.min.min(b.min), max: a.max.max(b.max) }) {
            return area;
        }
        let (first, last) = if self.infinite {
            let extents = self.layers.iter().filter_map(|layer| layer.cells()?.extent());
            extents.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
        } else {
            (IVec2::ZERO, self.grid.size.max(UVec2::ONE).as_ivec2().saturating_sub(IVec2::ONE))
        };
        self.grid.bounds(first, last)
    }

    /// The furthest that any tile's picture reaches beyond the box of its cell.
    pub fn overhang(&self) -> f32 {
        self.overhang
    }
}

/// Converts between Tiled's coordinates, whose +Y is down, and the world's.
#[inline]
pub fn flip_y(point: Vec2) -> Vec2 {
    vec2(point.x, 0.0 - point.y)
}

impl Asset for TileMap {
    fn placeholder(builder: &mut Builder) -> Self {
        let image = Image::placeholder(builder);
        let size = image.size();
        let mut map = Self::new(MapGrid::new(Orientation::Orthogonal, uvec2(4, 4), size));
        let tile = Tile::new(map.add_tileset(Tileset::from_sheet(builder.add(image), size, UVec2::ONE)));
        map.layers.push(MapLayer::new("", LayerContent::Tiles(Cells::from_fn(map.grid.size, |_| tile))));
        map
    }

    fn bytes(&self) -> usize {
        let cells = self.layers.iter().filter_map(MapLayer::cells).map(Cells::bytes);
        let layouts = self.layers.iter().filter_map(|layer| layer.layout.as_ref()).map(LayerLayout::bytes);
        let levels = self.levels.iter().map(MapLevel::bytes);
        cells.chain(layouts).chain(levels).chain(self.objects().map(MapObject::bytes)).sum()
    }
}
