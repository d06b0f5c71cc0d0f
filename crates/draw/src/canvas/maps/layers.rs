//! Finds the visible part of each kind of map layer.

use fusee_assets::{
    LayerContent, MapEdits, MapObject, MapText, ObjectShape, Orientation, PlacedTile, Tile, TileMap,
    TilePicture,
};
use fusee_math::{Affine2, IVec2, Rect, Vec2, vec2};
use fusee_text::{TextStyle, font};

use super::LayerPainter;

/// Scratch memory that is kept from frame to frame.
#[derive(Default)]
struct CellsInView(Vec<(IVec2, Tile)>);

impl LayerPainter<'_> {
    pub fn layer(&mut self, map: &TileMap, index: usize, edits: &MapEdits, seconds: f64) {
        match &map.layers[index].content {
            LayerContent::Tiles(_) => self.tiles(map, index, edits, seconds),
            LayerContent::Objects(objects) => self.objects(map, objects, edits, seconds),
            &LayerContent::Image { picture: Some(picture), repeats } => self.image(picture, repeats),
            LayerContent::Image { .. } | LayerContent::Group { .. } => {}
        }
    }

    fn tiles(&mut self, map: &TileMap, layer: usize, edits: &MapEdits, seconds: f64) {
        let CellsInView(mut cells) = std::mem::take(self.canvas.frame.local());
        let (first, last) = map.grid.cells_over(self.in_view.grown(map.overhang()));
        cells.clear();
        cells.extend(edits.within(map, layer, first, last));
        if map.grid.orientation != Orientation::Orthogonal || map.overhang() > 0.0 {
            cells.sort_unstable_by_key(|&(cell, _)| map.grid.depth(cell));
        } else if has_several_images(map, &cells) {
            // No tile covers another, so those of one image can share a draw call.
            cells.sort_unstable_by_key(|&(_, tile)| tile.id());
        }
        for placed in cells.iter().filter_map(|&(cell, tile)| map.place_tile(tile, cell, seconds)) {
            self.paint(&placed);
        }
        *self.canvas.frame.local() = CellsInView(cells);
    }

    pub fn objects(&mut self, map: &TileMap, objects: &[MapObject], edits: &MapEdits, seconds: f64) {
        for object in objects.iter().filter(|object| !object.hidden && !edits.is_hidden(object.id)) {
            self.object(map, object, seconds);
        }
    }

    fn object(&mut self, map: &TileMap, object: &MapObject, seconds: f64) {
        let layer_opacity = self.color[3];
        self.color[3] = (f32::from(layer_opacity) * (1.0 - object.transparency)).round() as u8;
        if let ObjectShape::Text(text) = &object.shape {
            self.text(object, text);
        } else if let Some(placed) = map.place_object(object, seconds) {
            self.paint(&placed);
        }
        object.pictures.iter().for_each(|stamp| self.stamp(stamp));
        self.color[3] = layer_opacity;
    }

    fn text(&mut self, object: &MapObject, text: &MapText) {
        if !object.bounds().grown(object.size.max_element()).overlaps(self.in_view) {
            return;
        }
        // Tiled aligns whole lines in the box, while the canvas aligns their capitals.
        let leading = (font::LINE_HEIGHT - font::CAP_HEIGHT) * text.size * (0.5 - text.anchor.y);
        let inside =
            Rect::new(0.0, -object.size.y, object.size.x, object.size.y).at(text.anchor) + Vec2::Y * leading;
        let position = object.position + Vec2::from_angle(object.rotation).rotate(inside);
        let (position, scale) =
            (self.world_from_map.transform_point2(position), self.world_from_map.x_axis.x);
        let color = text.color.alpha(text.color.a * f32::from(self.color[3]) / 255.0);
        let wrap = text.wraps.then_some(object.size.x * scale);
        let drawn = self
            .canvas
            .text(&text.text, position)
            .style(TextStyle { wrap, ..TextStyle::new(text.size * scale) });
        let drawn = drawn.color(color).anchor(text.anchor).rotation(object.rotation);
        if text.bold {
            drawn.bold();
        }
    }

    fn image(&mut self, picture: TilePicture, repeats: [bool; 2]) {
        let size = picture.size.as_vec2() * vec2(1.0, -1.0);
        // Draw as many whole copies as it takes to cover the view.
        let [a, b] = [self.in_view.min, self.in_view.max].map(|corner| corner / size);
        let first = Vec2::select(repeats.into(), a.min(b).floor(), Vec2::ZERO);
        let copies = Vec2::select(repeats.into(), a.max(b).ceil() - first, Vec2::ONE);
        let transform = Affine2::from_translation(first * size) * Affine2::from_scale(vec2(1.0, -1.0));
        self.paint_copies(&PlacedTile { picture, transform }, copies, repeats);
    }
}

fn has_several_images(map: &TileMap, cells: &[(IVec2, Tile)]) -> bool {
    let ids = cells.iter().map(|(_, tile)| tile.id());
    let image = |id: Option<u32>| {
        let (tileset, number) = map.tileset_of(Tile::new(id?))?;
        Some(tileset.picture(number)?.image)
    };
    image(ids.clone().min()) != image(ids.max())
}
