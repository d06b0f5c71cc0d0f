//! Where the cells of a layer lie. A Tiled layer has the map's grid, and an LDtk layer has a block of cells per level.

use std::ops::Range;

use fusee_math::{IVec2, UVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::{MapGrid, Orientation, Stamp};

/// How an LDtk layer lies in the levels of a map.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LayerLayout {
    pub cell_size: u32,
    /// The factor by which the layer is scaled about a block's parallax origin.
    pub parallax_scale: f32,
    pub blocks: Vec<LayerBlock>,
}

/// The part of an LDtk layer that lies in one level.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LayerBlock {
    /// The index among the map's levels.
    pub level: usize,
    /// The first and the last column and row. The blocks of a layer share no cell.
    pub first: IVec2,
    pub last: IVec2,
    /// Where the top left corner of cell (0, 0) would be if it were in this block.
    pub offset: Vec2,
    pub parallax_origin: Vec2,
    pub visible: bool,
    /// The level's range of the layer's objects.
    pub objects: Range<usize>,
    /// What is drawn in place of the cells' own tiles, if anything.
    pub tiles: Option<BlockTiles>,
}

/// Tiles that may be stacked, shifted and faded one by one.
#[doc(hidden)]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BlockTiles {
    /// Each tile with its cell and its place in the drawing order, sorted by row and column.
    tiles: Vec<(IVec2, u32, Stamp)>,
    /// The furthest that a tile reaches beyond its cell.
    pub overhang: f32,
}

impl BlockTiles {
    /// Takes the tiles from back to front, each with its cell.
    pub fn new(tiles: Vec<(IVec2, Stamp)>, overhang: f32) -> Self {
        let mut tiles: Vec<_> =
            tiles.into_iter().zip(0..).map(|((cell, stamp), order)| (cell, order, stamp)).collect();
        tiles.sort_unstable_by_key(|&(cell, order, _)| (cell.y, cell.x, order));
        Self { tiles, overhang }
    }

    /// Lists the tiles from the `first` column and row up to the `last`, with their cells and their order.
    pub fn within(&self, first: IVec2, last: IVec2) -> impl Iterator<Item = &(IVec2, u32, Stamp)> {
        (first.y..=last.y).flat_map(move |y| {
            let start = self.tiles.partition_point(|(cell, ..)| (cell.y, cell.x) < (y, first.x));
            self.tiles[start..].iter().take_while(move |(cell, ..)| cell.y == y && cell.x <= last.x)
        })
    }
}

impl LayerLayout {
    pub fn grid(&self) -> MapGrid {
        MapGrid::new(Orientation::Orthogonal, UVec2::ZERO, UVec2::splat(self.cell_size))
    }

    pub(super) fn bytes(&self) -> usize {
        let tiles = self.blocks.iter().filter_map(|block| block.tiles.as_ref());
        size_of_val(&self.blocks[..]) + tiles.map(|tiles| size_of_val(&tiles.tiles[..])).sum::<usize>()
    }
}
