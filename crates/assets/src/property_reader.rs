//! Reads custom properties into a game's own serde types.

use fusee_base::{Result, Tree, nearest_name};
use fusee_math::Color;
use serde::{
    de::{
        DeserializeOwned, DeserializeSeed, Deserializer, Error as _, IntoDeserializer, MapAccess, Visitor,
        value::{Error, MapDeserializer, SeqDeserializer},
    },
    forward_to_deserialize_any,
};

use crate::{Properties, Property};

impl Properties {
    /// Reads the properties as any type that implements `Deserialize`. An error names the field.
    ///
    /// Editors are loose with types, so these are converted: 0 and 1 to `bool`, whole numbers to and from floats, a list
    /// of linear channels or a text such as `#ff8000` to `Color`, and a name or an index to an enum. Properties that
    /// the type lacks are ignored.
    ///
    /// ```
    /// use fusee::{assets::{Properties, Property}, prelude::*};
    ///
    /// #[derive(Deserialize)]
    /// struct Door {
    ///     locked: bool,
    /// }
    ///
    /// let properties = Properties([("locked".into(), Property::Int(1))].into());
    /// assert!(properties.parse::<Door>().unwrap().locked);
    /// ```
    #[doc(alias = "deserialize")]
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        Ok(T::deserialize(Reader::Members(self))?)
    }
}

#[derive(Clone, Copy)]
enum Reader<'a> {
    Members(&'a Properties),
    Value(&'a Property),
}

impl<'a> Reader<'a> {
    fn of(property: &'a Property) -> Self {
        if let Property::Class(members) = property { Self::Members(members) } else { Self::Value(property) }
    }

    fn integer(self) -> Option<i64> {
        /// Above this, a float no longer holds every integer.
        const EXACT: f64 = (1_u64 << 53) as f64;
        match self {
            Self::Value(&Property::Int(number)) => Some(number),
            Self::Value(&Property::Float(number)) if number.fract() == 0.0 && number.abs() <= EXACT => {
                Some(number as i64)
            }
            _ => None,
        }
    }

    fn text(self) -> Option<&'a str> {
        match self {
            Self::Value(Property::Text(text) | Property::File(text)) => Some(text),
            // Blender writes a property that points to an object as that object's name and type.
            Self::Members(members) if members.0.len() == 2 && members.get("type").is_some() => {
                members.text("name")
            }
            _ => None,
        }
    }

    fn color(self) -> Option<Result<Color, Error>> {
        let color = match self {
            Self::Members(_) => return None,
            Self::Value(Property::Color(color)) => Some(*color),
            Self::Value(Property::Text(text)) => hex_color(text),
            Self::Value(_) => match <Vec<f32> as serde::Deserialize>::deserialize(self).as_deref() {
                Ok(&[r, g, b]) => Some(Color::linear(r, g, b)),
                Ok(&[r, g, b, a]) => Some(Color::linear(r, g, b).alpha(a)),
                _ => None,
            },
        };
        Some(color.ok_or_else(|| Error::custom("expected a colour, as 3 or 4 numbers or as \"#rrggbb\"")))
    }
}

fn hex_color(text: &str) -> Option<Color> {
    let digits =
        text.strip_prefix('#').filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()))?;
    let number = u32::from_str_radix(digits, 16).ok()?;
    match digits.len() {
        6 => Some(Color::hex(number)),
        8 => Some(Color::from_srgb8(number.to_be_bytes())),
        _ => None,
    }
}

fn visit_color<'de, V: Visitor<'de>>(color: Color, visitor: V) -> Result<V::Value, Error> {
    MapDeserializer::new(["r", "g", "b", "a"].into_iter().zip(color.to_array())).deserialize_any(visitor)
}

/// Presents one of the engine's types in the form that its own `Deserialize` reads.
fn visit_serialized<'de, V: Visitor<'de>>(
    value: &impl serde::Serialize,
    visitor: V,
) -> Result<V::Value, Error> {
    let tree = Tree::of(value).map_err(Error::custom)?;
    (&tree).deserialize_any(visitor).map_err(Error::custom)
}

impl<'de> IntoDeserializer<'de, Error> for Reader<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> Deserializer<'de> for Reader<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        // Every type of number accepts an integer.
        if let Some(integer) = self.integer() {
            return visitor.visit_i64(integer);
        }
        match self {
            Self::Members(members) | Self::Value(Property::Class(members)) => {
                visitor.visit_map(Members { rest: members.0.iter(), current: None })
            }
            Self::Value(&Property::Bool(value)) => visitor.visit_bool(value),
            Self::Value(&Property::Int(number)) => visitor.visit_i64(number),
            Self::Value(&Property::Float(number)) => visitor.visit_f64(number),
            Self::Value(&Property::Object(id)) => visitor.visit_u32(id),
            Self::Value(&Property::Color(color)) => visit_color(color, visitor),
            Self::Value(Property::Text(text) | Property::File(text)) => visitor.visit_str(text),
            Self::Value(Property::Point(point)) => visit_serialized(point, visitor),
            Self::Value(Property::Sprite(sprite)) => visit_serialized(sprite, visitor),
            Self::Value(Property::Null) => visitor.visit_unit(),
            Self::Value(Property::List(items)) => {
                SeqDeserializer::new(items.iter().map(Reader::of)).deserialize_any(visitor)
            }
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match (self.integer(), self.text()) {
            (Some(0), _) | (_, Some("false" | "False")) => visitor.visit_bool(false),
            (Some(1), _) | (_, Some("true" | "True")) => visitor.visit_bool(true),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.text() {
            Some(text) => visitor.visit_str(text),
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if matches!(self, Self::Value(Property::Null | Property::Object(0))) {
            visitor.visit_none()
        } else {
            visitor.visit_some(self)
        }
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        if fields == ["r", "g", "b", "a"]
            && let Some(color) = self.color()
        {
            return visit_color(color?, visitor);
        }
        let Self::Members(members) = self else { return self.deserialize_any(visitor) };
        self.deserialize_any(visitor).map_err(|error| advised(error, fields, members))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let by_index = || variants.get(usize::try_from(self.integer()?).ok()?).copied();
        let Some(name) = self.text().or_else(by_index) else {
            return Err(Error::custom(format_args!("expected one of {}", variants.join(", "))));
        };
        let alike =
            variants.iter().find(|known| !variants.contains(&name) && known.eq_ignore_ascii_case(name));
        visitor.visit_enum(alike.copied().unwrap_or(name).into_deserializer())
    }

    forward_to_deserialize_any! {
        i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str bytes byte_buf seq tuple tuple_struct map identifier
    }
}

/// Adds the way out to the error for a missing field.
fn advised(error: Error, fields: &[&'static str], members: &Properties) -> Error {
    let Some(field) = fields.iter().find(|field| Error::missing_field(field) == error) else { return error };
    let unused = members.0.keys().map(String::as_str).filter(|key| !fields.contains(key));
    Error::custom(match nearest_name(field, unused) {
        Some(near) => format!("the property {field:?} is missing (is {near:?} meant to be it?)"),
        None => format!("the property {field:?} is missing; add and export it, or give its field a default"),
    })
}

/// Hands out members, and adds each one's name to its error.
struct Members<'a> {
    rest: std::collections::btree_map::Iter<'a, String, Property>,
    current: Option<(&'a String, &'a Property)>,
}

impl<'de> MapAccess<'de> for Members<'_> {
    type Error = Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, Error> {
        self.current = self.rest.next();
        self.current.map(|(key, _)| seed.deserialize(key.as_str().into_deserializer())).transpose()
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Error> {
        let (key, value) = self.current.ok_or_else(|| Error::custom("a value was read before its key"))?;
        seed.deserialize(Reader::of(value))
            .map_err(|cause| Error::custom(format_args!("property {key:?}: {cause}")))
    }
}
