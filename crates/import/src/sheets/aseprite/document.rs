//! What an Aseprite file holds. Pixels stay compressed until they are drawn.

use std::{collections::BTreeMap, rc::Rc};

use fusee_assets::SheetSlice;
use fusee_math::{IVec2, UVec2};

use super::blend::Mode;
use crate::sheets::draft::RangeTag;

pub type Palette = [[u8; 4]; 256];

pub struct Document<'a> {
    pub size: UVec2,
    /// 4 for RGBA, 2 for grey with alpha, and 1 for an index into the palette.
    pub bytes_per_pixel: usize,
    pub transparent_index: u8,
    pub has_layer_opacity: bool,
    /// Whether a group is drawn by itself first, and then blended as a whole.
    pub composes_groups: bool,
    /// From the bottom up, each group before its children.
    pub layers: Vec<Layer>,
    /// There is at least one.
    pub frames: Vec<Frame<'a>>,
    pub tilesets: BTreeMap<u32, Tileset<'a>>,
    pub tags: Vec<RangeTag>,
    pub slices: Vec<SheetSlice>,
}

pub struct Layer {
    pub name: String,
    pub level: u16,
    pub parent: Option<usize>,
    /// Whether it and the groups around it are visible, and it is no reference layer.
    pub is_shown: bool,
    pub is_background: bool,
    pub is_group: bool,
    pub mode: Mode,
    pub opacity: u8,
    pub tileset: Option<u32>,
}

pub struct Frame<'a> {
    pub seconds: f64,
    pub palette: Rc<Palette>,
    /// By the index of the layer.
    pub cels: BTreeMap<usize, Cel<'a>>,
}

pub struct Cel<'a> {
    pub corner: IVec2,
    pub opacity: u8,
    pub z_index: i32,
    pub content: Content<'a>,
}

#[derive(Clone, Copy)]
pub struct Content<'a> {
    /// In pixels, or in tiles.
    pub size: UVec2,
    pub encoding: Encoding,
    pub data: &'a [u8],
}

#[derive(Clone, Copy)]
pub enum Encoding {
    Raw,
    Compressed,
    Tiles(TileFormat),
}

/// The length of a tile's number in bytes, and the masks of its parts.
#[derive(Clone, Copy)]
pub struct TileFormat {
    pub bytes: usize,
    pub id: u32,
    pub flip_x: u32,
    pub flip_y: u32,
    pub flip_diagonal: u32,
}

pub struct Tileset<'a> {
    pub tile_size: UVec2,
    pub count: u32,
    pub is_first_empty: bool,
    /// All tiles in a column, or `None` if another file holds them.
    pub data: Option<&'a [u8]>,
}
