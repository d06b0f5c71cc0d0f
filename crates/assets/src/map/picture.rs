use fusee_math::{Affine2, UVec2, Vec2};
use serde::{Deserialize, Serialize};

use crate::{Handle, Image};

/// A rectangular region of an image.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct TilePicture {
    /// The image that the region lies in.
    pub image: Handle<Image>,
    /// The region's top left corner, in texels.
    pub corner: UVec2,
    /// The region's width and height, in texels.
    pub size: UVec2,
}

/// A tile's picture, and where it is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlacedTile {
    /// The region of an image that the tile shows.
    pub picture: TilePicture,
    /// The transform from texels, counted right and down from the picture's top left corner, to the world.
    pub transform: Affine2,
}

impl PlacedTile {
    /// The picture's top left, top right, bottom left and bottom right corners in the world.
    #[inline]
    pub fn corners(&self) -> [Vec2; 4] {
        let size = self.picture.size.as_vec2();
        [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|corner| self.transform.transform_point2(corner * size))
    }
}
