//! Places tiles and images on the screen's pixels by the same rules as Tiled.

use fusee_assets::{MapLayer, PlacedTile, Stamp, TilePicture};
use fusee_math::{Affine2, Color, Mat2, Rect, Vec2, vec2};

use crate::{
    canvas::{Canvas, around, box_around},
    lists::{Primitive, TileQuad},
};

const CORNERS: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE];

/// Draws one layer of a map.
pub struct LayerPainter<'a> {
    pub canvas: Canvas<'a>,
    pub world_from_map: Affine2,
    /// The visible area, in the layer's own coordinates.
    pub in_view: Rect,
    /// The tint in sRGB, with the opacity.
    pub color: [u8; 4],
    screen_from_layer: Affine2,
    style: u32,
}

impl<'a> LayerPainter<'a> {
    /// Returns `None` if nothing of the layer can be seen.
    pub fn new(canvas: Canvas<'a>, layer: &MapLayer, world_from_map: Affine2) -> Option<Self> {
        let view = *canvas.placed();
        let mut screen_from_map = view.screen_from_world * world_from_map;
        if view.pixel_art || screen_from_map.matrix2 == Mat2::from_diagonal(vec2(1.0, -1.0)) {
            screen_from_map.translation = nearest_pixel(screen_from_map.translation);
        }
        // Objects, and the tiles of a layer with a layout, are placed with the offset already.
        let offset =
            if layer.objects().is_empty() && layer.layout.is_none() { layer.offset } else { Vec2::ZERO };
        let screen_from_layer = screen_from_map * Affine2::from_translation(offset);
        let in_view = box_around(view.area, screen_from_layer.inverse());

        let [r, g, b, a] = layer.tint.to_srgb8();
        // Tiled rounds an opacity down twice.
        let opacity = 255 * (layer.opacity.clamp(0.0, 1.0) * 256.0) as u32 / 256;
        let color = [r, g, b, ((u32::from(a) * opacity + 127) / 255) as u8];
        let style = (TileQuad::TINTED * u32::from(layer.tint != Color::WHITE))
            | (TileQuad::SQUARE_TEXELS * u32::from(view.pixel_art));
        let shows = layer.visible && color[3] > 0 && in_view.size().is_finite();
        shows.then_some(Self { canvas, world_from_map, in_view, color, screen_from_layer, style })
    }

    #[inline]
    pub fn paint(&mut self, placed: &PlacedTile) {
        self.paint_copies(placed, Vec2::ONE, [false; 2]);
    }

    #[inline]
    pub fn stamp(&mut self, stamp: &Stamp) {
        let own = self.color;
        self.color =
            std::array::from_fn(|at| ((u16::from(own[at]) * u16::from(stamp.color[at]) + 127) / 255) as u8);
        self.paint(&stamp.placed());
        self.color = own;
    }

    #[inline]
    pub fn paint_copies(&mut self, placed: &PlacedTile, copies: Vec2, repeats: [bool; 2]) {
        let TilePicture { image, corner, size } = placed.picture;
        // Transforming in two steps makes the corners that neighbouring tiles share equal to the last bit.
        let exact = CORNERS.map(|corner| placed.transform.transform_point2(corner * copies * size.as_vec2()));
        let exact = exact.map(|corner| self.screen_from_layer.transform_point2(corner));
        let texel = self.screen_from_layer.matrix2 * placed.transform.matrix2;
        let (corners, span) = self.on_pixels(exact, texel);
        let covered = around(corners);
        if !covered.overlaps(self.canvas.placed().area) || covered.size().min_element() <= 0.0 {
            return;
        }
        let (end, to_clip) = (corner.saturating_add(size), 2.0 / self.canvas.frame.view.size.as_vec2());
        let repeats =
            (TileQuad::REPEATS_X * u32::from(repeats[0])) | (TileQuad::REPEATS_Y * u32::from(repeats[1]));
        let quads = &mut self.canvas.frame.canvas.tiles;
        let (index, level) = (quads.len() as u32, mip_level(self.screen_from_layer.matrix2, texel));
        quads.push(TileQuad {
            corners: corners.map(|pixel| (pixel * to_clip - 1.0) * vec2(1.0, -1.0)),
            span: span.map(|end| end * copies),
            region: [corner.x, corner.y, end.x, end.y].map(|edge| edge.min(u16::MAX.into()) as u16),
            color: self.color,
            style: self.style | repeats | (level << 8),
        });
        self.canvas.extend_run(Primitive::Tiles, Some(image), index..index + 1);
    }

    /// Snaps an axis-aligned picture to whole pixels. Returns its corners, and the texture coordinates at the first
    /// and last.
    #[inline]
    fn on_pixels(&self, exact: [Vec2; 4], texel: Mat2) -> ([Vec2; 4], [Vec2; 2]) {
        let whole = [Vec2::ZERO, Vec2::ONE];
        if texel.x_axis.element_product() != 0.0 || texel.y_axis.element_product() != 0.0 {
            return (exact, whole);
        }
        let corners = exact.map(nearest_pixel);
        if texel == Mat2::IDENTITY || self.style & TileQuad::SQUARE_TEXELS != 0 {
            return (corners, whole);
        }
        let fractions = Mat2::from_cols(exact[1] - exact[0], exact[2] - exact[0]).inverse();
        (corners, [corners[0], corners[3]].map(|corner| fractions * (corner - exact[0])))
    }
}

/// Picks a mip level. Only zooming out picks a coarser one, since Tiled uses none for an object that is scaled
/// down.
#[inline]
fn mip_level(unit: Mat2, texel: Mat2) -> u32 {
    let area_in_pixels = unit.determinant().abs().max(texel.determinant().abs());
    ((1.4 / area_in_pixels) as u32).max(1).ilog2() / 2
}

/// Rounds to a pixel. Halves round up, even after a small floating-point error.
#[inline]
fn nearest_pixel(point: Vec2) -> Vec2 {
    (point + 0.501).floor()
}
