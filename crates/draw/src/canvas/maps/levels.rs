//! Draws the levels of an LDtk map.

use std::ops::Range;

use fusee_assets::{LayerBlock, LayerContent, MapEdits, MapGrid, MapLayer, Stamp, TileMap};
use fusee_math::{Rect, Vec2};

use super::{DrawMap, LayerPainter};

/// Scratch memory that is kept from frame to frame: the tiles in view, each with its place in the drawing order.
#[derive(Default)]
struct StampsInView(Vec<(u32, Stamp)>);

impl DrawMap<'_> {
    /// Draws one depth after the other, and within a depth one layer after the other.
    pub(super) fn draw_levels(&mut self, map: &TileMap, chosen: Range<usize>) {
        let bounds = self.canvas.bounds();
        let [a, b] = [bounds.min, bounds.max].map(|corner| (corner - self.origin) / self.scale);
        let view = Rect { min: a.min(b), max: a.max(b) };
        for depth in map.depths() {
            if self.only.is_none() && self.above.is_none() {
                self.draw_backgrounds(map, depth, view);
            }
            for index in chosen.clone() {
                self.draw_blocks(map, index, depth, view);
            }
        }
        // A game may have added plain layers to a copy of the map.
        for index in chosen.filter(|&index| map.layers[index].layout.is_none()) {
            self.draw_layer(map, index);
        }
    }

    fn draw_backgrounds(&mut self, map: &TileMap, depth: i32, view: Rect) {
        let plain = MapLayer::new("", LayerContent::Group { layers: 0 });
        let world_from_map = self.world_from_layer(&plain, Vec2::ZERO, 1.0);
        let Some(mut painter) = LayerPainter::new(self.canvas.reborrow(), &plain, world_from_map) else {
            return;
        };
        for level in map.levels.iter().filter(|level| level.depth == depth && level.area.overlaps(view)) {
            let fill = self.has_colors.then_some(&level.fill);
            fill.into_iter().chain(&level.pictures).for_each(|stamp| painter.stamp(stamp));
        }
    }

    fn draw_blocks(&mut self, map: &TileMap, index: usize, depth: i32, view: Rect) {
        let layer = &map.layers[index];
        let Some(layout) = &layer.layout else { return };
        for block in layout.blocks.iter().filter(|block| block.visible) {
            let Some(level) = map.levels.get(block.level).filter(|level| level.depth == depth) else {
                continue;
            };
            // Entities may reach out of their level.
            if block.objects.is_empty() && !level.area.overlaps(view) {
                continue;
            }
            let placing = self.world_from_layer(layer, block.parallax_origin, layout.parallax_scale);
            let Some(mut painter) = LayerPainter::new(self.canvas.reborrow(), layer, placing) else {
                continue;
            };
            match layer.objects().get(block.objects.clone()) {
                Some(objects @ [_, ..]) => painter.objects(map, objects, self.edits, self.seconds),
                _ => painter.block(map, (index, layout.grid()), block, self.edits, self.seconds),
            }
        }
    }
}

impl LayerPainter<'_> {
    fn block(
        &mut self,
        map: &TileMap,
        (layer, grid): (usize, MapGrid),
        block: &LayerBlock,
        edits: &MapEdits,
        seconds: f64,
    ) {
        let moved = |area: Rect, by: Vec2| Rect { min: area.min + by, max: area.max + by };
        let overhang = block.tiles.as_ref().map_or(0.0, |tiles| tiles.overhang).max(map.overhang());
        let (first, last) = grid.cells_over(moved(self.in_view.grown(overhang), -block.offset));
        let (first, last) = (first.max(block.first), last.min(block.last));
        let in_cell = |(cell, tile)| {
            let stamp = map.stamp_in(moved(grid.cell_box(cell), block.offset), tile, seconds)?;
            stamp.cropped(map.levels[block.level].area)
        };
        let Some(tiles) = &block.tiles else {
            return edits
                .within(map, layer, first, last)
                .filter_map(in_cell)
                .for_each(|stamp| self.stamp(&stamp));
        };
        let StampsInView(mut stamps) = std::mem::take(self.canvas.frame.local());
        stamps.clear();
        let kept = tiles.within(first, last).filter(|&&(cell, ..)| !edits.is_changed(layer, cell));
        stamps.extend(kept.map(|&(_, order, stamp)| (order, stamp)));
        stamps.sort_unstable_by_key(|&(order, _)| order);
        stamps.iter().for_each(|(_, stamp)| self.stamp(stamp));
        *self.canvas.frame.local() = StampsInView(stamps);
        edits.added(layer, first, last).filter_map(in_cell).for_each(|stamp| self.stamp(&stamp));
    }
}
