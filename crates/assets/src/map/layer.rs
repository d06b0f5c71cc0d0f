use fusee_math::{Color, Vec2};
use serde::{Deserialize, Serialize};

use super::{Cells, LayerLayout, MapObject, Properties, TilePicture};

/// One layer of a map. Its visibility, offset, opacity, tint and parallax already include those of its groups.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MapLayer {
    /// The layer's name.
    pub name: String,
    /// The layer's class.
    pub class: String,
    /// Whether the layer is drawn.
    pub visible: bool,
    /// The offset of the layer's tiles or image. The positions of its objects already include it.
    pub offset: Vec2,
    /// The opacity, from 0 to 1.
    pub opacity: f32,
    /// A colour that multiplies the layer's colours.
    pub tint: Color,
    /// The parallax factor: at 1 the layer scrolls with the world, and at 0 it stays with the camera.
    pub parallax: Vec2,
    /// The layer's custom properties.
    pub properties: Properties,
    /// The layer's tiles, objects or image.
    pub content: LayerContent,
    /// How an LDtk layer lies in the map's levels.
    #[doc(hidden)]
    #[serde(default)]
    pub layout: Option<LayerLayout>,
}

/// What a [`MapLayer`] holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum LayerContent {
    /// Tiles in cells.
    Tiles(Cells),
    /// Objects, from back to front.
    Objects(Vec<MapObject>),
    /// One picture, with its top left corner at the layer's offset.
    Image {
        /// The image, or `None` if none was chosen.
        picture: Option<TilePicture>,
        /// Whether the image repeats without end along x, and along y.
        repeats: [bool; 2],
    },
    /// A group of other layers.
    Group {
        /// How many of the layers after this one are in the group, at any depth.
        layers: usize,
    },
}

impl MapLayer {
    /// Makes a visible layer with no offset, tint or parallax.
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
            layout: None,
        }
    }

    /// The layer's tiles, if it is a tile layer.
    pub fn cells(&self) -> Option<&Cells> {
        if let LayerContent::Tiles(cells) = &self.content { Some(cells) } else { None }
    }

    /// The layer's objects. Only an object layer has any.
    pub fn objects(&self) -> &[MapObject] {
        if let LayerContent::Objects(objects) = &self.content { objects } else { &[] }
    }
}
