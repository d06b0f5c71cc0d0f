use std::collections::BTreeMap;

use fusee_math::Color;
use serde::{Deserialize, Serialize};

/// Named values on a map, a layer, a tile or an object. Each reader gives `None` for another type.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Properties(pub BTreeMap<String, Property>);

/// One value among [`Properties`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Property {
    /// Yes or no.
    Bool(bool),
    /// A whole number.
    Int(i64),
    /// Any number.
    Float(f64),
    /// Words.
    Text(String),
    /// A colour; transparent if none was chosen.
    Color(Color),
    /// A path as `assets.load` takes it; empty if none was chosen.
    File(String),
    /// An object's id; 0 if none was chosen.
    Object(u32),
    /// The members of a class that its author set.
    Class(Properties),
    /// Several values.
    List(Vec<Property>),
}

impl Properties {
    /// A value of any type.
    pub fn get(&self, name: &str) -> Option<&Property> {
        self.0.get(name)
    }

    /// Whether it is there and true.
    pub fn is(&self, name: &str) -> bool {
        self.get(name) == Some(&Property::Bool(true))
    }

    /// A whole number.
    pub fn int(&self, name: &str) -> Option<i64> {
        if let Property::Int(number) = *self.get(name)? { Some(number) } else { None }
    }

    /// A number, whole or not.
    pub fn number(&self, name: &str) -> Option<f32> {
        match *self.get(name)? {
            Property::Int(number) => Some(number as f32),
            Property::Float(number) => Some(number as f32),
            _ => None,
        }
    }

    /// Words, or a file's path.
    pub fn text(&self, name: &str) -> Option<&str> {
        if let Property::Text(text) | Property::File(text) = self.get(name)? { Some(text) } else { None }
    }

    /// A colour.
    pub fn color(&self, name: &str) -> Option<Color> {
        if let Property::Color(color) = *self.get(name)? { Some(color) } else { None }
    }

    /// The id of the object that it refers to.
    pub fn object(&self, name: &str) -> Option<u32> {
        if let Property::Object(id @ 1..) = *self.get(name)? { Some(id) } else { None }
    }

    /// Takes from `base` what it lacks, member by member within classes.
    pub fn inherit(&mut self, base: &Self) {
        for (name, inherited) in &base.0 {
            match (self.0.get_mut(name), inherited) {
                (Some(Property::Class(own)), Property::Class(members)) => own.inherit(members),
                (Some(_), _) => {}
                (None, _) => _ = self.0.insert(name.clone(), inherited.clone()),
            }
        }
    }

    pub(super) fn bytes(&self) -> usize {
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
