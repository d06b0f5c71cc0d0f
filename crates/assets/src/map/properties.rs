use std::collections::BTreeMap;

use fusee_math::{Color, Vec2};
use serde::{Deserialize, Serialize};

use crate::Sprite;

/// The custom properties of a map, a layer, a tile or an object. Each getter returns `None` if the property is missing
/// or has another type.
///
/// ```
/// use fusee::prelude::*;
///
/// fn damage(spikes: &MapObject) -> f32 {
///     spikes.properties.number("damage").unwrap_or(1.0)
/// }
/// ```
#[doc(alias = "custom_data")]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Properties(pub BTreeMap<String, Property>);

/// One value among [`Properties`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Property {
    /// A boolean.
    Bool(bool),
    /// An integer.
    Int(i64),
    /// A floating-point number.
    Float(f64),
    /// A string.
    Text(String),
    /// A colour, which is transparent if none was chosen.
    Color(Color),
    /// A path that `assets.load` takes, which is empty if none was chosen.
    File(String),
    /// An object's id, which is 0 if none was chosen.
    Object(u32),
    /// The members of a custom class that the map's author set.
    Class(Properties),
    /// A list of values.
    List(Vec<Property>),
    /// A position in the map. An LDtk point is the centre of its cell.
    Point(Vec2),
    /// One or more tiles of an LDtk tile set.
    Sprite(Sprite),
    /// An item of an LDtk array that has no value. A whole field that has none is left out.
    Null,
}

impl Properties {
    /// Gets a property of any type.
    pub fn get(&self, name: &str) -> Option<&Property> {
        self.0.get(name)
    }

    /// Whether a boolean property is present and true.
    pub fn is(&self, name: &str) -> bool {
        self.get(name) == Some(&Property::Bool(true))
    }

    /// Gets an integer property.
    pub fn int(&self, name: &str) -> Option<i64> {
        if let Property::Int(number) = *self.get(name)? { Some(number) } else { None }
    }

    /// Gets an integer or floating-point property.
    pub fn number(&self, name: &str) -> Option<f32> {
        match *self.get(name)? {
            Property::Int(number) => Some(number as f32),
            Property::Float(number) => Some(number as f32),
            _ => None,
        }
    }

    /// Gets a string property, or the path of a file property.
    pub fn text(&self, name: &str) -> Option<&str> {
        if let Property::Text(text) | Property::File(text) = self.get(name)? { Some(text) } else { None }
    }

    /// Gets a colour property.
    pub fn color(&self, name: &str) -> Option<Color> {
        if let Property::Color(color) = *self.get(name)? { Some(color) } else { None }
    }

    /// Gets the id of the object that a property refers to.
    pub fn object(&self, name: &str) -> Option<u32> {
        if let Property::Object(id @ 1..) = *self.get(name)? { Some(id) } else { None }
    }

    /// Gets a point property, as a position in the map.
    pub fn point(&self, name: &str) -> Option<Vec2> {
        if let Property::Point(point) = *self.get(name)? { Some(point) } else { None }
    }

    /// Gets the items of a list property. There are none if it is missing or has another type.
    pub fn list(&self, name: &str) -> &[Property] {
        if let Some(Property::List(items)) = self.get(name) { items } else { &[] }
    }

    /// Copies from `base` the properties that are missing here. Classes are merged member by member.
    pub fn inherit(&mut self, base: &Self) {
        for (name, inherited) in &base.0 {
            match (self.0.get_mut(name), inherited) {
                (Some(Property::Class(own)), Property::Class(members)) => own.inherit(members),
                (Some(_), _) => {}
                (None, _) => _ = self.0.insert(name.clone(), inherited.clone()),
            }
        }
    }

    /// The approximate size in memory.
    #[doc(hidden)]
    pub fn bytes(&self) -> usize {
        self.0.iter().map(|(name, value)| size_of::<String>() + name.len() + value.bytes()).sum()
    }
}

impl Property {
    fn bytes(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Text(text) | Self::File(text) => text.len(),
                Self::Class(members) => members.bytes(),
                Self::List(items) => items.iter().map(Self::bytes).sum(),
                _ => 0,
            }
    }
}
