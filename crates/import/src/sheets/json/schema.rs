//! The JSON that Aseprite and TexturePacker write, with the latter's additions for Phaser and PixiJS.

use std::{fmt, marker::PhantomData};

use fusee_math::{IVec2, UVec2, Vec2, vec2};
use serde::{
    Deserialize, Deserializer,
    de::{Error, MapAccess, SeqAccess, Visitor},
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct File {
    pub frames: Option<Entries<Frame>>,
    /// Phaser's multipack has all its pages in one file.
    pub textures: Vec<Page>,
    pub animations: Option<Entries<Vec<String>>>,
    pub meta: Meta,
}

#[derive(Deserialize)]
pub struct Page {
    pub image: Option<String>,
    pub frames: Entries<Frame>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Meta {
    pub image: Option<String>,
    #[serde(rename = "frameTags")]
    pub tags: Vec<Tag>,
    pub slices: Vec<Slice>,
    /// PixiJS's multipack has a file for each page.
    pub related_multi_packs: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Frame {
    pub filename: Option<String>,
    /// Its corner on the page, and its size when upright.
    pub frame: Area,
    /// Whether the page holds it rotated clockwise by a quarter turn.
    #[serde(default)]
    pub rotated: bool,
    pub sprite_source_size: Option<Area>,
    pub source_size: Option<Area>,
    /// In milliseconds.
    pub duration: Option<f64>,
    /// Fractions of the untrimmed size, from the top left.
    pub pivot: Option<Point>,
    pub anchor: Option<Point>,
    pub scale9_borders: Option<Area>,
    pub borders: Option<Borders>,
}

impl Frame {
    /// Where the stored part lies in the untrimmed frame.
    pub fn trimmed_corner(&self) -> IVec2 {
        let Some(kept) = self.sprite_source_size else { return IVec2::ZERO };
        // Aseprite's inner padding counts in `frame` alone. PixiJS lets the size be left out here.
        let padding = self.frame.size().saturating_sub(kept.size()).min_element() / 2;
        kept.corner() - if kept.size() == UVec2::ZERO { 0 } else { padding as i32 }
    }
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub struct Area {
    x: Texels,
    y: Texels,
    w: Texels,
    h: Texels,
}

impl Area {
    pub fn corner(self) -> IVec2 {
        IVec2::new(self.x.0, self.y.0)
    }

    pub fn size(self) -> UVec2 {
        IVec2::new(self.w.0, self.h.0).max(IVec2::ZERO).as_uvec2()
    }
}

/// A coordinate that is small enough for sums of a few not to overflow. Some exporters write `16.0`.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "f64")]
struct Texels(i32);

impl TryFrom<f64> for Texels {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        let fits = number.abs() <= 1e6;
        fits.then(|| Self(number.round() as i32))
            .ok_or_else(|| format!("{number:e} is over a million pixels"))
    }
}

#[derive(Clone, Copy, Deserialize)]
pub struct Point {
    x: f32,
    y: f32,
}

impl From<Point> for Vec2 {
    fn from(point: Point) -> Self {
        vec2(point.x, point.y)
    }
}

#[derive(Clone, Copy, Deserialize)]
pub struct Borders {
    pub left: u16,
    pub top: u16,
    pub right: u16,
    pub bottom: u16,
}

#[derive(Deserialize)]
pub struct Tag {
    pub name: String,
    /// Aseprite writes −1 for a tag whose frames it has all left out.
    pub from: i32,
    pub to: i32,
    #[serde(default)]
    pub direction: Direction,
    #[serde(default, deserialize_with = "count")]
    pub repeat: u16,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    #[default]
    Forward,
    Reverse,
    Pingpong,
    PingpongReverse,
}

/// Aseprite writes the repeat count as a string.
fn count<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u16, D::Error> {
    let text = serde_json::Value::deserialize(deserializer)?.to_string();
    text.trim_matches('"').parse().map_err(|_| D::Error::custom("`repeat` must be a count from 0 to 65535"))
}

#[derive(Deserialize)]
pub struct Slice {
    pub name: String,
    pub keys: Vec<Key>,
}

#[derive(Deserialize)]
pub struct Key {
    pub frame: u16,
    pub bounds: Area,
    pub center: Option<Area>,
    pub pivot: Option<Area>,
}

/// An array, or an object with its keys. The order is kept, and so are equal keys, since tags count frames.
pub struct Entries<T>(pub Vec<(Option<String>, T)>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Entries<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(EntriesVisitor(PhantomData))
    }
}

struct EntriesVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for EntriesVisitor<T> {
    type Value = Entries<T>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an array or an object")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Entries<T>, A::Error> {
        let items = std::iter::from_fn(|| items.next_element().transpose());
        items.map(|item| Ok((None, item?))).collect::<Result<_, _>>().map(Entries)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Entries<T>, A::Error> {
        let fields = std::iter::from_fn(|| fields.next_entry::<String, T>().transpose());
        fields.map(|field| field.map(|(key, item)| (Some(key), item))).collect::<Result<_, _>>().map(Entries)
    }
}
