use fusee_base::{Context, Result};
use fusee_math::{Color, Rect, Vec2};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{Properties, Stamp, Tile};

/// An object that is placed freely on a map, such as a spawn point or a trigger area, or one of a tile's collision
/// shapes.
///
/// ```
/// use fusee::prelude::*;
///
/// fn coins(map: &TileMap) -> Vec<Vec2> {
///     map.objects().filter(|object| object.class == "coin").map(|object| object.bounds().center()).collect()
/// }
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MapObject {
    /// The object's id in the map, by which properties refer to it.
    pub id: u32,
    /// The object's name.
    pub name: String,
    /// The object's class, or else its template's, or else its tile's.
    pub class: String,
    /// The object's pivot, which is usually the bottom left of a tile and the top left of a box.
    pub position: Vec2,
    /// The width and height.
    pub size: Vec2,
    /// The rotation, counter-clockwise in radians.
    pub rotation: f32,
    /// The transparency, from 0 for opaque to 1.
    pub transparency: f32,
    /// Whether the object is hidden in the file.
    pub hidden: bool,
    /// The object's shape.
    pub shape: ObjectShape,
    /// The corners, in world coordinates. An ellipse or a capsule has 32.
    pub points: Vec<Vec2>,
    /// The custom properties. The object's own override its template's, which override its tile's.
    pub properties: Properties,
    /// An LDtk entity's unique id. The object's `id` is derived from it, so both survive changes to the project.
    #[serde(default)]
    pub iid: String,
    /// An LDtk entity's tags.
    #[serde(default)]
    pub tags: Vec<String>,
    /// The index of an LDtk entity's level among the map's `levels`.
    #[serde(default)]
    pub level: usize,
    /// The pieces of an LDtk entity's picture. There are several if its tile is repeated or nine-sliced.
    #[serde(default)]
    pub pictures: Vec<Stamp>,
}

/// The shape of a [`MapObject`]. Only tiles and text are drawn, beside an object's `pictures`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum ObjectShape {
    /// A single point.
    #[default]
    Point,
    /// A rectangle of the object's size.
    Rectangle,
    /// The ellipse that fills the object's rectangle.
    Ellipse,
    /// The object's rectangle with round ends.
    Capsule,
    /// A closed shape.
    Polygon,
    /// An open path.
    Polyline,
    /// A tile, stretched to the object's size.
    Tile(Tile),
    /// Text in the object's rectangle.
    Text(MapText),
}

/// The text and style of a text object.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MapText {
    /// The text to show.
    pub text: String,
    /// The font family that the map's author chose.
    pub family: String,
    /// The font's size.
    pub size: f32,
    /// The text's colour.
    pub color: Color,
    /// Whether the text is bold.
    pub bold: bool,
    /// Whether lines break at the edge of the box.
    pub wraps: bool,
    /// The text's alignment in the box, in fractions from the bottom left.
    pub anchor: Vec2,
}

impl MapObject {
    /// The axis-aligned bounding box.
    pub fn bounds(&self) -> Rect {
        let corner =
            |pick: fn(Vec2, Vec2) -> Vec2| self.points.iter().copied().reduce(pick).unwrap_or(self.position);
        Rect { min: corner(Vec2::min), max: corner(Vec2::max) }
    }

    /// Reads the object's properties as a type of the game's own, as [`Properties::parse`] does. An error also names
    /// the object.
    #[doc(alias("fields", "deserialize"))]
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        let (name, Vec2 { x, y }) =
            (if self.name.is_empty() { &self.class } else { &self.name }, self.position);
        self.properties.parse().about(format_args!("the object {name:?} at ({x}, {y})"))
    }

    /// The tile of a tile object, or [`Tile::NONE`] for any other shape.
    pub fn tile(&self) -> Tile {
        if let ObjectShape::Tile(tile) = self.shape { tile } else { Tile::NONE }
    }

    #[doc(hidden)]
    pub fn bytes(&self) -> usize {
        let words =
            if let ObjectShape::Text(text) = &self.shape { text.text.len() + text.family.len() } else { 0 };
        let names = self.name.len() + self.class.len() + self.iid.len() + size_of_val(&self.tags[..]);
        let lists = size_of_val(&self.points[..]) + size_of_val(&self.pictures[..]);
        size_of::<Self>() + lists + names + words + self.properties.bytes()
    }
}
