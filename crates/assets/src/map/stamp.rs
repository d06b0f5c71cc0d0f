use fusee_math::{Affine2, Mat2, Rect, Vec2, vec2};
use serde::{Deserialize, Serialize};

use super::{PlacedTile, TilePicture};

/// A picture that fills a rectangle of a map, such as a tile of an LDtk layer or a piece of an entity's picture.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    /// The region of an image that is shown.
    pub picture: TilePicture,
    /// The rectangle that the picture is stretched over.
    pub area: Rect,
    /// Whether the picture is flipped horizontally, and vertically.
    pub flips: [bool; 2],
    /// The tint in sRGB, and the opacity.
    pub color: [u8; 4],
}

impl Stamp {
    /// Makes a stamp with no flips and no tint.
    pub fn new(picture: TilePicture, area: Rect) -> Self {
        Self { picture, area, flips: [false; 2], color: [255; 4] }
    }

    /// Returns the part of the stamp that lies inside `bounds`, with the texels that it touches.
    pub fn cropped(self, bounds: Rect) -> Option<Self> {
        let area = Rect { min: self.area.min.max(bounds.min), max: self.area.max.min(bounds.max) };
        if !area.min.cmplt(area.max).all() {
            return None;
        }
        let size = self.picture.size.as_vec2();
        // The small margin keeps a rounding error from adding a texel.
        let texels = |gap: Vec2| (gap * size / self.area.size() + 1e-3).floor().as_uvec2();
        let (low, high) = (area.min - self.area.min, self.area.max - area.max);
        let starts_low = [!self.flips[0], self.flips[1]].into();
        let (before, after) =
            (texels(Vec2::select(starts_low, low, high)), texels(Vec2::select(starts_low, high, low)));
        let picture = TilePicture {
            image: self.picture.image,
            corner: self.picture.corner.saturating_add(before),
            size: self.picture.size.saturating_sub(before).saturating_sub(after),
        };
        (picture.size.min_element() > 0).then_some(Self { picture, area, ..self })
    }

    /// The stamp's picture, and the transform from its texels to the map.
    #[inline]
    pub fn placed(&self) -> PlacedTile {
        let [x, y] = self.flips.map(|is_flipped| if is_flipped { -1.0 } else { 1.0 });
        let reach = self.area.size() * vec2(x, -y);
        let matrix = Mat2::from_diagonal(reach / self.picture.size.as_vec2());
        let transform = Affine2::from_mat2_translation(matrix, self.area.center() - reach / 2.0);
        PlacedTile { picture: self.picture, transform }
    }
}
