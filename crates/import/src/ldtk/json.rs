//! The parts of LDtk's JSON that are read. Fields that later versions added have defaults.

use fusee_assets::flip_y;
use fusee_math::{Color, Vec2, vec2};
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Project {
    pub bg_color: Option<Hex>,
    pub default_grid_size: Side,
    pub defs: Definitions,
    pub world_layout: Option<Layout>,
    #[serde(default)]
    pub levels: Vec<Level>,
    #[serde(default)]
    pub worlds: Vec<World>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct World {
    pub identifier: String,
    pub world_layout: Option<Layout>,
    pub levels: Vec<Level>,
}

#[derive(Clone, Copy, Deserialize)]
pub enum Layout {
    Free,
    GridVania,
    LinearHorizontal,
    LinearVertical,
}

#[derive(Deserialize)]
pub struct Definitions {
    /// From front to back.
    pub layers: Vec<LayerDefinition>,
    #[serde(default)]
    pub entities: Vec<EntityDefinition>,
    #[serde(default)]
    pub tilesets: Vec<TilesetDefinition>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub enum LayerKind {
    IntGrid,
    Entities,
    Tiles,
    AutoLayer,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LayerDefinition {
    pub uid: Uid,
    pub identifier: String,
    #[serde(rename = "__type")]
    pub kind: LayerKind,
    pub grid_size: Side,
    pub display_opacity: Option<Number>,
    #[serde(default)]
    pub px_offset_x: Number,
    #[serde(default)]
    pub px_offset_y: Number,
    #[serde(default)]
    pub parallax_factor_x: Number,
    #[serde(default)]
    pub parallax_factor_y: Number,
    pub parallax_scaling: Option<bool>,
    #[serde(default)]
    pub tile_pivot_x: Number,
    #[serde(default)]
    pub tile_pivot_y: Number,
    #[serde(default)]
    pub int_grid_values: Vec<IntGridValue>,
    #[serde(default)]
    pub int_grid_values_groups: Vec<IntGridGroup>,
    #[serde(default)]
    pub auto_rule_groups: Vec<serde::de::IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct IntGridValue {
    pub value: Count,
    pub identifier: Option<String>,
    pub color: Hex,
    pub group_uid: Option<Uid>,
}

#[derive(Deserialize)]
pub struct IntGridGroup {
    pub uid: Uid,
    pub identifier: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct EntityDefinition {
    pub uid: Uid,
    #[serde(default)]
    pub render_mode: String,
    #[serde(default)]
    pub tile_render_mode: Fit,
    pub tile_opacity: Option<Number>,
    /// Top, right, bottom and left.
    #[serde(default)]
    pub nine_slice_borders: Vec<Count>,
}

/// How a tile fills an entity's rectangle.
#[derive(Clone, Copy, Default, Deserialize)]
pub enum Fit {
    Cover,
    #[default]
    #[serde(rename = "FitInside")]
    Inside,
    Repeat,
    Stretch,
    #[serde(alias = "Crop")]
    FullSizeCropped,
    FullSizeUncropped,
    NineSlice,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TilesetDefinition {
    pub uid: Uid,
    pub identifier: String,
    pub rel_path: Option<String>,
    pub px_wid: Count,
    pub px_hei: Count,
    pub tile_grid_size: Side,
    #[serde(default)]
    pub spacing: Count,
    #[serde(default)]
    pub padding: Count,
    #[serde(default)]
    pub enum_tags: Vec<EnumTag>,
    #[serde(default)]
    pub custom_data: Vec<CustomData>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct EnumTag {
    pub enum_value_id: String,
    pub tile_ids: Vec<Count>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CustomData {
    pub tile_id: Count,
    pub data: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Level {
    pub uid: Uid,
    pub identifier: String,
    #[serde(default)]
    pub iid: String,
    #[serde(default)]
    pub world_x: Number,
    #[serde(default)]
    pub world_y: Number,
    #[serde(default)]
    pub world_depth: Number,
    pub px_wid: Side,
    pub px_hei: Side,
    #[serde(rename = "__bgColor")]
    pub background: Hex,
    pub bg_rel_path: Option<String>,
    #[serde(rename = "bgPos")]
    pub bg_mode: Option<String>,
    #[serde(default)]
    pub bg_pivot_x: Number,
    #[serde(default)]
    pub bg_pivot_y: Number,
    #[serde(rename = "__bgPos")]
    pub bg_place: Option<BackgroundPlace>,
    pub external_rel_path: Option<String>,
    #[serde(default)]
    pub field_instances: Vec<Field>,
    pub layer_instances: Option<Vec<Layer>>,
    #[serde(default, rename = "__neighbours")]
    pub neighbours: Vec<Neighbour>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BackgroundPlace {
    pub top_left_px: Pair,
    pub scale: Pair,
    pub crop_rect: [Number; 4],
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Neighbour {
    pub level_iid: Option<String>,
    pub level_uid: Option<Uid>,
    pub dir: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Layer {
    pub layer_def_uid: Uid,
    #[serde(rename = "__cWid")]
    pub columns: Count,
    #[serde(rename = "__cHei")]
    pub rows: Count,
    #[serde(default, rename = "__pxTotalOffsetX")]
    pub offset_x: Number,
    #[serde(default, rename = "__pxTotalOffsetY")]
    pub offset_y: Number,
    #[serde(rename = "__tilesetDefUid")]
    pub tileset: Option<Uid>,
    pub visible: Option<bool>,
    #[serde(default)]
    pub int_grid_csv: Vec<Count>,
    #[serde(default)]
    pub auto_layer_tiles: Vec<Tile>,
    #[serde(default)]
    pub grid_tiles: Vec<Tile>,
    #[serde(default)]
    pub entity_instances: Vec<Entity>,
}

#[derive(Deserialize)]
pub struct Tile {
    pub px: Pair,
    pub src: Pair,
    #[serde(default, rename = "f")]
    pub flips: Count,
    #[serde(rename = "a")]
    pub alpha: Option<Number>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Entity {
    #[serde(rename = "__identifier")]
    pub identifier: String,
    #[serde(default)]
    pub iid: String,
    pub def_uid: Uid,
    pub px: Pair,
    pub width: Count,
    pub height: Count,
    #[serde(rename = "__pivot")]
    pub pivot: Pair,
    #[serde(default, rename = "__tags")]
    pub tags: Vec<String>,
    #[serde(rename = "__tile")]
    pub tile: Option<TileRect>,
    #[serde(default)]
    pub field_instances: Vec<Field>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TileRect {
    pub tileset_uid: Uid,
    #[serde(default)]
    pub x: Count,
    #[serde(default)]
    pub y: Count,
    #[serde(default)]
    pub w: Count,
    #[serde(default)]
    pub h: Count,
    /// The same four numbers, before LDtk 1.0.
    pub src_rect: Option<[Count; 4]>,
}

#[derive(Deserialize)]
pub struct Field {
    #[serde(rename = "__identifier")]
    pub identifier: String,
    #[serde(rename = "__type")]
    pub kind: String,
    #[serde(default, rename = "__value")]
    pub value: Value,
}

/// Up to here, an `f32` holds every whole number.
pub const FARTHEST: f64 = (1 << 24) as f64;

/// The number by which a definition or a level is referred to. It may be written as `4.0`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(from = "f64")]
pub struct Uid(pub i64);

impl From<f64> for Uid {
    fn from(number: f64) -> Self {
        Self(number as i64)
    }
}

/// A position or a factor.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "f64")]
pub struct Number(pub f32);

impl TryFrom<f64> for Number {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        let fits = number.abs() <= FARTHEST;
        fits.then_some(Self(number as f32))
            .ok_or_else(|| format!("{number:?} is beyond the limit of {FARTHEST}"))
    }
}

/// A whole number from `LEAST` up, which may be written as `4.0`.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "f64")]
pub struct Whole<const LEAST: u32>(pub u32);

pub type Count = Whole<0>;
pub type Side = Whole<1>;

impl<const LEAST: u32> TryFrom<f64> for Whole<LEAST> {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        let fits = number.fract() == 0.0 && (f64::from(LEAST)..=FARTHEST).contains(&number);
        fits.then_some(Self(number as u32))
            .ok_or_else(|| format!("{number:?} is not a whole number from {LEAST} to {FARTHEST}"))
    }
}

#[derive(Clone, Copy, Deserialize)]
pub struct Pair(pub Number, pub Number);

impl Pair {
    /// The numbers as they are written, with +Y down.
    pub fn written(self) -> Vec2 {
        vec2(self.0.0, self.1.0)
    }

    /// The same step in the world, where +Y is up.
    pub fn upright(self) -> Vec2 {
        flip_y(self.written())
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub struct Hex(pub Color);

impl TryFrom<String> for Hex {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let digits = text.strip_prefix('#').filter(|digits| digits.len() == 6);
        let rgb = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
        rgb.map(|rgb| Self(Color::hex(rgb))).ok_or("expected a colour as #RRGGBB")
    }
}
