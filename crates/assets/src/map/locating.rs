//! Converts between points and the cells of one layer.

use fusee_math::{Color, IVec2, Rect, Vec2};

use super::{LayerLayout, MapGrid, MapLayer, Stamp, Tile, TileMap};

impl MapLayer {
    /// Lists the first cell, the last cell and the offset of each block of cells.
    pub(super) fn blocks(&self) -> impl Iterator<Item = (IVec2, IVec2, Vec2)> {
        let whole = self.layout.is_none().then_some((IVec2::MIN, IVec2::MAX, self.offset));
        let blocks = self.layout.iter().flat_map(|layout| &layout.blocks);
        blocks.map(|block| (block.first, block.last, block.offset)).chain(whole)
    }
}

impl TileMap {
    /// The cell of a layer that holds a point, with the layer's offset and its own cell size taken into account.
    ///
    /// It is `None` if there is no such layer or, in an LDtk map, if the point is in no level.
    #[doc(alias("local_to_map", "WorldToCell"))]
    pub fn cell_at(&self, layer: usize, point: Vec2) -> Option<IVec2> {
        let layer = self.layers.get(layer)?;
        let Some(layout) = &layer.layout else { return Some(self.grid.cell_at(point - layer.offset)) };
        let cells = layout.blocks.iter().filter_map(|block| {
            let level = self.levels.get(block.level).filter(|level| level.holds(point))?;
            let cell = layout.grid().cell_at(point - block.offset);
            is_between(cell, block.first, block.last).then_some((level.depth.unsigned_abs(), cell))
        });
        cells.min_by_key(|&(depth, _)| depth).map(|(_, cell)| cell)
    }

    /// The bounding box of a layer's cell in the world. It is the inverse of [`cell_at`](Self::cell_at).
    #[doc(alias("map_to_local", "CellToWorld"))]
    pub fn cell_box(&self, layer: usize, cell: IVec2) -> Option<Rect> {
        let layer = self.layers.get(layer)?;
        let (.., offset) = layer.blocks().find(|&(first, last, _)| is_between(cell, first, last))?;
        let area = self.grid_of(layer).cell_box(cell);
        Some(Rect { min: area.min + offset, max: area.max + offset })
    }

    /// The picture of a tile in a cell of an LDtk layer: the colour of an int grid's value, or a tile at its own size.
    #[doc(hidden)]
    pub fn stamp_in(&self, cell: Rect, tile: Tile, seconds: f64) -> Option<Stamp> {
        let (tileset, number) = self.tileset_of(tile)?;
        let picture = tileset.picture_at(number, seconds)?;
        let size = if tileset.fits_cells { cell.size() } else { picture.size.as_vec2() };
        let color = tileset.tiles.get(&number).and_then(|info| info.color);
        Some(Stamp {
            picture,
            area: Rect::new(cell.min.x, cell.max.y - size.y, size.x, size.y),
            flips: [Tile::FLIP_X, Tile::FLIP_Y].map(|flip| tile.flips() & flip != 0),
            color: color.map_or([255; 4], Color::to_srgb8),
        })
    }

    pub(super) fn grid_of(&self, layer: &MapLayer) -> MapGrid {
        layer.layout.as_ref().map_or(self.grid, LayerLayout::grid)
    }
}

fn is_between(cell: IVec2, first: IVec2, last: IVec2) -> bool {
    cell.cmpge(first).all() && cell.cmple(last).all()
}
