use std::collections::BTreeMap;

use fusee_math::{Color, UVec2, Vec2, uvec2};
use serde::{Deserialize, Serialize};

use super::{MapGrid, MapObject, Orientation, Properties, TilePicture};
use crate::{Handle, Image};

/// A tile set: the cells of one spritesheet, or a collection of images. Its tiles are numbered from 0.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tileset {
    /// The tile set's name.
    pub name: String,
    /// The spritesheet, or `None` for a collection.
    pub sheet: Option<TileSheet>,
    /// The tiles that have a class, properties, an image, an animation or collision shapes, by number.
    pub tiles: BTreeMap<u32, TileInfo>,
    /// The offset by which the tiles are drawn.
    pub offset: Vec2,
    /// The point of a tile object that is at its position, in fractions from the bottom left.
    /// `None` stands for the bottom left, or on an isometric map the middle of the bottom.
    pub anchor: Option<Vec2>,
    /// Whether tiles are drawn at the size of the map's cells, instead of their own.
    pub fits_cells: bool,
    /// Whether a tile that is drawn at another size keeps its aspect ratio, instead of stretching.
    pub keeps_shape: bool,
    /// The tile set's custom properties.
    pub properties: Properties,
}

/// An image cut into tiles, which are numbered row by row.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct TileSheet {
    /// The image of the whole sheet.
    pub image: Handle<Image>,
    /// The size of a tile, in texels.
    pub tile_size: UVec2,
    /// The number of columns and rows of tiles.
    pub size: UVec2,
    /// The texels before the first row and column.
    pub margin: u32,
    /// The texels between tiles.
    pub spacing: u32,
}

/// What a tile set says about one tile.
#[doc(alias = "TileData")]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TileInfo {
    /// The tile's class.
    pub class: String,
    /// The tile's custom properties.
    pub properties: Properties,
    /// The tile's own image, in a collection.
    pub picture: Option<TilePicture>,
    /// The frames of the tile's animation, which loops.
    pub frames: Vec<TileFrame>,
    /// The tile's collision shapes. The origin is its picture's top left corner, and +Y is up.
    pub shapes: Vec<MapObject>,
    /// The colour of a value of an LDtk int grid.
    #[serde(default)]
    pub color: Option<Color>,
}

/// One frame of a tile's animation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TileFrame {
    /// The number of the tile to show, in the same set.
    pub tile: u32,
    /// How long the frame is shown.
    pub milliseconds: u32,
}

impl Tileset {
    /// Makes a tile set from a spritesheet with `size` columns and rows of tiles, and no gaps.
    pub fn from_sheet(image: Handle<Image>, tile_size: UVec2, size: UVec2) -> Self {
        Self { sheet: Some(TileSheet { image, tile_size, size, margin: 0, spacing: 0 }), ..Self::default() }
    }

    /// Returns a tile's own picture, ignoring its animation.
    #[inline]
    pub fn picture(&self, number: u32) -> Option<TilePicture> {
        match self.sheet.filter(|sheet| number < sheet.count()) {
            Some(TileSheet { image, tile_size, size, margin, spacing }) => {
                let step = tile_size.saturating_add(UVec2::splat(spacing));
                let corner = uvec2(number % size.x, number / size.x).saturating_mul(step);
                Some(TilePicture {
                    image,
                    corner: corner.saturating_add(UVec2::splat(margin)),
                    size: tile_size,
                })
            }
            None => self.tiles.get(&number)?.picture,
        }
    }

    /// Returns the picture that a tile's animation shows at this time.
    #[inline]
    pub fn picture_at(&self, number: u32, seconds: f64) -> Option<TilePicture> {
        self.picture(self.tiles.get(&number).and_then(|info| info.frame_at(seconds)).unwrap_or(number))
    }

    #[doc(hidden)]
    pub fn has(&self, number: u32) -> bool {
        self.sheet.is_some_and(|sheet| number < sheet.count()) || self.tiles.contains_key(&number)
    }

    /// How many ids the tile set takes up.
    pub(super) fn span(&self) -> u32 {
        let listed = self.tiles.last_key_value().map_or(0, |(last, _)| last.saturating_add(1));
        listed.max(self.sheet.map_or(0, TileSheet::count))
    }

    pub(super) fn overhang(&self, grid: &MapGrid) -> f32 {
        let own = self.tiles.values().filter_map(|info| Some(info.picture?.size));
        let overhang = |picture: UVec2| {
            let size = if self.fits_cells { grid.extent() } else { picture.as_vec2() };
            // Flips may stand a picture on its side, or on hexagons turn a corner outwards.
            let is_turned = matches!(grid.orientation, Orientation::Hexagonal(..));
            let longest = if is_turned { size.element_sum() } else { size.max_element() };
            let offset = self.offset * size / picture.max(UVec2::ONE).as_vec2();
            (longest - grid.extent().min_element()).max(0.0) + offset.abs().max_element()
        };
        own.chain(self.sheet.map(|sheet| sheet.tile_size)).map(overhang).fold(0.0, f32::max)
    }
}

impl TileSheet {
    #[inline]
    fn count(self) -> u32 {
        self.size.x.saturating_mul(self.size.y)
    }
}

impl TileInfo {
    fn frame_at(&self, seconds: f64) -> Option<u32> {
        let length = |frame: &TileFrame| u64::from(frame.milliseconds);
        let time = ((seconds * 1000.0) as u64).checked_rem(self.frames.iter().map(length).sum()).unwrap_or(0);
        let mut end = 0;
        let shown = self.frames.iter().find(|frame| {
            end += length(frame);
            time < end
        });
        shown.or(self.frames.first()).map(|frame| frame.tile)
    }
}
