use fusee_math::{UVec2, uvec2};
use serde::{Deserialize, Serialize};

use crate::{Handle, Image};

/// An image, or a rectangular region of one, to draw in 2D. An image's handle converts into it.
///
/// ```
/// use fusee::prelude::*;
///
/// fn door(tiles: Handle<Image>) -> Sprite {
///     Sprite::region(tiles, uvec2(32, 0), uvec2(16, 32))
/// }
/// ```
#[doc(alias("AtlasTexture", "Sprite2D"))]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sprite {
    /// The image that the sprite shows all or part of.
    pub image: Handle<Image>,
    /// The region's left, top, right and bottom edges in texels, or all zeros for the whole image.
    pub region: [u16; 4],
}

impl Sprite {
    /// Makes a sprite from the region of an image with this top left corner and size, in texels.
    ///
    /// A region that reaches past the image logs an error when it is drawn, and shows in magenta.
    #[doc(alias("region_rect", "DrawTextureRec"))]
    #[inline]
    pub fn region(image: Handle<Image>, corner: UVec2, size: UVec2) -> Self {
        const FURTHEST: UVec2 = UVec2::splat(u16::MAX as u32);
        let size = size.clamp(UVec2::ONE, FURTHEST);
        let corner = corner.min(FURTHEST - size);
        let end = corner + size;
        Self { image, region: [corner.x, corner.y, end.x, end.y].map(|edge| edge as u16) }
    }

    /// Whether the region lies within an image of this size.
    #[inline]
    pub fn fits(&self, size: UVec2) -> bool {
        let [.., right, bottom] = self.region.map(u32::from);
        right <= size.x && bottom <= size.y
    }
}

impl From<Handle<Image>> for Sprite {
    #[inline]
    fn from(image: Handle<Image>) -> Self {
        Self { image, region: [0; 4] }
    }
}

/// A spritesheet: an image cut into cells of one size, which are numbered row by row from the top left.
///
/// Cells never bleed into each other, so a sheet needs no padding.
///
/// ```
/// use fusee::prelude::*;
///
/// fn third_frame(hero: Handle<Image>) -> Sprite {
///     SpriteSheet::new(hero, uvec2(16, 16), 8).cell(2)
/// }
/// ```
#[doc(alias("TextureAtlasLayout", "hframes"))]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SpriteSheet {
    /// The image of the whole sheet.
    pub image: Handle<Image>,
    /// The size of a cell, in texels.
    pub cell_size: UVec2,
    /// The number of cells in a row.
    pub columns: u32,
    /// The texels before the first row and column.
    pub margin: u32,
    /// The texels between cells.
    pub spacing: u32,
}

impl SpriteSheet {
    /// Makes a sheet with no margin and no spacing.
    pub const fn new(image: Handle<Image>, cell_size: UVec2, columns: u32) -> Self {
        Self { image, cell_size, columns, margin: 0, spacing: 0 }
    }

    /// Returns one cell as a sprite. A cell outside the image logs an error when it is drawn, and shows in magenta.
    #[inline]
    pub fn cell(&self, index: u32) -> Sprite {
        let place = uvec2(index % self.columns.max(1), index / self.columns.max(1));
        let offset = place.saturating_mul(self.cell_size + self.spacing);
        Sprite::region(self.image, offset.saturating_add(UVec2::splat(self.margin)), self.cell_size)
    }
}
