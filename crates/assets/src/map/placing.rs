//! Positions the picture of a tile, with its size, its flips and its tile set's offset.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_3};

use fusee_math::{Affine2, IVec2, Mat2, Rect, Vec2, vec2};

use super::{MapGrid, MapObject, Orientation, PlacedTile, Tile, TileMap, TilePicture, Tileset};
use crate::Sprite;

impl TileMap {
    /// Returns the picture and transform of a tile in a cell at this time, without its layer's offset.
    #[inline]
    pub fn place_tile(&self, tile: Tile, cell: IVec2, seconds: f64) -> Option<PlacedTile> {
        let (tileset, number) = self.tileset_of(tile)?;
        Some(self.place_in_cell(
            &self.grid,
            tileset,
            [tileset.picture(number)?, tileset.picture_at(number, seconds)?],
            tile,
            cell,
        ))
    }

    /// Returns the picture and transform of a tile object at this time.
    pub fn place_object(&self, object: &MapObject, seconds: f64) -> Option<PlacedTile> {
        let (tileset, number) = self.tileset_of(object.tile())?;
        Some(self.place_as_object(tileset, tileset.picture_at(number, seconds)?, object))
    }

    /// An animation's frames are stretched to the size of the tile's `own` picture.
    #[inline]
    pub(super) fn place_in_cell(
        &self,
        grid: &MapGrid,
        tileset: &Tileset,
        [own, shown]: [TilePicture; 2],
        tile: Tile,
        cell: IVec2,
    ) -> PlacedTile {
        let size = if tileset.fits_cells { grid.extent() } else { own.size.as_vec2() };
        let min = grid.foot(cell);
        self.place(tileset, shown, tile, Rect { min, max: min + size })
    }

    pub(super) fn place_as_object(
        &self,
        tileset: &Tileset,
        picture: TilePicture,
        object: &MapObject,
    ) -> PlacedTile {
        let is_isometric = self.grid.orientation == Orientation::Isometric;
        let anchor = tileset.anchor.unwrap_or(if is_isometric { vec2(0.5, 0.0) } else { Vec2::ZERO });
        let min = -anchor * object.size;
        let placed = self.place(tileset, picture, object.tile(), Rect { min, max: min + object.size });
        let turned = Affine2::from_mat2_translation(exact_rotation(object.rotation), object.position);
        PlacedTile { transform: turned * placed.transform, ..placed }
    }

    #[inline]
    fn place(&self, tileset: &Tileset, picture: TilePicture, tile: Tile, area: Rect) -> PlacedTile {
        let (texels, size) = (picture.size.as_vec2(), area.size());
        let scale =
            if tileset.keeps_shape { Vec2::splat((size / texels).min_element()) } else { size / texels };
        let has = |flip: u32| tile.flips() & flip != 0;
        let sign = |flip: u32| if has(flip) { -1.0 } else { 1.0 };
        let mirror = Mat2::from_diagonal(vec2(sign(Tile::FLIP_X), sign(Tile::FLIP_Y)));
        let mut center = area.center() + tileset.offset * scale;
        let flips = if matches!(self.grid.orientation, Orientation::Hexagonal(..)) {
            let sixths = u8::from(has(Tile::FLIP_DIAGONAL)) + 2 * u8::from(has(Tile::TURN_120));
            exact_rotation(-FRAC_PI_3 * f32::from(sixths)) * mirror
        } else if has(Tile::FLIP_DIAGONAL) {
            // A tile that lies on its side keeps its bottom left corner.
            center += vec2(size.y - size.x, size.x - size.y) / 2.0;
            mirror * Mat2::from_cols(Vec2::NEG_Y, Vec2::NEG_X)
        } else {
            mirror
        };
        let matrix = flips * Mat2::from_diagonal(vec2(scale.x, -scale.y));
        PlacedTile {
            picture,
            transform: Affine2::from_mat2_translation(matrix, center - matrix * texels / 2.0),
        }
    }
}

impl Sprite {
    /// Returns the sprite that one of a map's tiles shows at this time, without the tile's flips.
    pub fn of_tile(map: &TileMap, tile: Tile, seconds: f64) -> Option<Self> {
        let (tileset, number) = map.tileset_of(tile)?;
        tileset
            .picture_at(number, seconds)
            .map(|picture| Self::region(picture.image, picture.corner, picture.size))
    }
}

/// Makes a rotation that is exact for quarter turns, so that axis-aligned shapes stay aligned.
pub fn exact_rotation(angle: f32) -> Mat2 {
    if angle == 0.0 {
        return Mat2::IDENTITY;
    }
    let (along, quarters) = (Vec2::from_angle(angle), angle / FRAC_PI_2);
    let along = if (quarters - quarters.round()).abs() < 1e-6 { along.round() } else { along };
    Mat2::from_cols(along, along.perp())
}
