use std::collections::{BTreeMap, BTreeSet};

use fusee_math::{IVec2, ivec2};
use serde::{Deserialize, Serialize};

use super::{Tile, TileMap};

/// The changes that a game has made to a [`TileMap`], which itself never changes. Keep them in the game's struct, where
/// they are saved and replayed.
///
/// ```
/// use fusee::prelude::*;
///
/// fn dig(map: &TileMap, edits: &mut MapEdits, point: Vec2) -> Result {
///     edits.set(map.layer("ground")?, map.grid.cell_at(point), Tile::NONE);
///     Ok(())
/// }
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MapEdits {
    /// The changed tiles, by layer, row and column.
    tiles: BTreeMap<(usize, i32, i32), Tile>,
    hidden: BTreeSet<u32>,
}

impl MapEdits {
    /// An empty set of changes.
    pub const NONE: &Self = &Self { tiles: BTreeMap::new(), hidden: BTreeSet::new() };

    /// Puts a tile, or [`Tile::NONE`], in a cell of a tile layer.
    #[doc(alias("set_cell", "SetTile"))]
    pub fn set(&mut self, layer: usize, cell: IVec2, tile: Tile) {
        self.tiles.insert((layer, cell.y, cell.x), tile);
    }

    /// Restores a cell to the tile that the map has there.
    pub fn reset(&mut self, layer: usize, cell: IVec2) {
        self.tiles.remove(&(layer, cell.y, cell.x));
    }

    /// The tile that is in a cell now.
    pub fn tile(&self, map: &TileMap, layer: usize, cell: IVec2) -> Tile {
        self.tiles.get(&(layer, cell.y, cell.x)).copied().unwrap_or_else(|| map.tile(layer, cell))
    }

    /// Lists the cells of a layer that hold a tile now, from the `first` column and row up to the `last`.
    pub fn within(
        &self,
        map: &TileMap,
        layer: usize,
        first: IVec2,
        last: IVec2,
    ) -> impl Iterator<Item = (IVec2, Tile)> {
        let cells = map.layers.get(layer).and_then(|layer| layer.cells());
        let kept = cells.into_iter().flat_map(move |cells| cells.within(first, last));
        kept.filter(move |&(cell, _)| !self.is_changed(layer, cell)).chain(self.added(layer, first, last))
    }

    /// Whether a cell was set, and not reset since.
    pub fn is_changed(&self, layer: usize, cell: IVec2) -> bool {
        self.tiles.contains_key(&(layer, cell.y, cell.x))
    }

    /// Lists the tiles that were put in a layer, from the `first` column and row up to the `last`.
    #[doc(hidden)]
    pub fn added(&self, layer: usize, first: IVec2, last: IVec2) -> impl Iterator<Item = (IVec2, Tile)> {
        let rows = self.tiles.range((layer, first.y, i32::MIN)..=(layer, last.y.max(first.y), i32::MAX));
        rows.map(|(&(_, y, x), &tile)| (ivec2(x, y), tile))
            .filter(move |&(cell, tile)| !tile.is_none() && cell.cmpge(first).all() && cell.cmple(last).all())
    }

    /// Hides the object with this id from drawing and from the outlines, or shows it again.
    pub fn set_hidden(&mut self, object: u32, hidden: bool) {
        if hidden {
            self.hidden.insert(object);
        } else {
            self.hidden.remove(&object);
        }
    }

    /// Whether the object with this id was hidden.
    pub fn is_hidden(&self, object: u32) -> bool {
        self.hidden.contains(&object)
    }
}
