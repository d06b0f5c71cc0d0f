use fusee_math::{Color, Vec2};
use serde::{Deserialize, Serialize};

use super::{Cells, MapObject, Properties, TilePicture};

/// One layer of a map. Its looks already include those of the groups that it is in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MapLayer {
    /// What its author called it.
    pub name: String,
    /// What kind of thing its author says it is.
    pub class: String,
    /// Whether it is drawn.
    pub visible: bool,
    /// How far its tiles or its image are moved. The positions of its objects include it.
    pub offset: Vec2,
    /// From 0 to 1.
    pub opacity: f32,
    /// Multiplies its colours.
    pub tint: Color,
    /// How fast it passes the camera: 1 as the world does, 0 not at all.
    pub parallax: Vec2,
    /// What its author noted on it.
    pub properties: Properties,
    /// What it holds.
    pub content: LayerContent,
}

/// What a [`MapLayer`] holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum LayerContent {
    /// Tiles in cells.
    Tiles(Cells),
    /// Things placed freely, from back to front.
    Objects(Vec<MapObject>),
    /// One picture, with its top left corner at the layer's offset.
    Image {
        /// `None` if none was chosen.
        picture: Option<TilePicture>,
        /// Whether it repeats without end along x, and along y.
        repeats: [bool; 2],
    },
    /// Other layers.
    Group {
        /// How many of the layers after this one are in it, at any depth.
        layers: usize,
    },
}

impl MapLayer {
    /// A layer that is drawn as it is.
    pub fn new(name: &str, content: LayerContent) -> Self {
        Self {
            name: name.into(),
            class: String::new(),
            visible: true,
            offset: Vec2::ZERO,
            opacity: 1.0,
            tint: Color::WHITE,
            parallax: Vec2::ONE,
            properties: Properties::default(),
            content,
        }
    }

    /// Its tiles, if it is a tile layer.
    pub fn cells(&self) -> Option<&Cells> {
        if let LayerContent::Tiles(cells) = &self.content { Some(cells) } else { None }
    }

    /// Its objects; none unless it is an object layer.
    pub fn objects(&self) -> &[MapObject] {
        if let LayerContent::Objects(objects) = &self.content { objects } else { &[] }
    }
}
