use std::fmt::{self, Display};

use serde::de::{
    self, DeserializeSeed, Deserializer, IntoDeserializer, MapAccess, Visitor,
    value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer},
};

use super::{Name, Tree};

/// Why a tree does not fit a type, and in which field.
#[derive(Debug)]
pub struct Misfit {
    path: String,
    cause: String,
}

impl Display for Misfit {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.path.strip_suffix('.') {
            Some(path) => write!(formatter, "in {path}: {}", self.cause),
            None => formatter.write_str(&self.cause),
        }
    }
}

impl std::error::Error for Misfit {}

impl de::Error for Misfit {
    fn custom<T: Display>(cause: T) -> Self {
        Self { path: String::new(), cause: cause.to_string() }
    }
}

impl<'de> Deserializer<'de> for &Tree {
    type Error = Misfit;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        match self {
            Tree::Unit => visitor.visit_unit(),
            Tree::Bool(value) => visitor.visit_bool(*value),
            &Tree::Integer(value) => match (value.try_into(), value.try_into()) {
                (Ok(unsigned), _) => visitor.visit_u64(unsigned),
                (_, Ok(signed)) => visitor.visit_i64(signed),
                _ => visitor.visit_i128(value),
            },
            Tree::Huge(value) => visitor.visit_u128(*value),
            Tree::F32(value) => visitor.visit_f32(*value),
            Tree::F64(value) => visitor.visit_f64(*value),
            Tree::Text(text) => visitor.visit_str(text),
            Tree::Bytes(bytes) => visitor.visit_bytes(bytes),
            Tree::Option(None) => visitor.visit_none(),
            Tree::Option(Some(inner)) => visitor.visit_some(&**inner),
            Tree::List(items) => SeqDeserializer::new(items.iter()).deserialize_any(visitor),
            Tree::Map(pairs) => {
                MapDeserializer::new(pairs.iter().map(|(key, value)| (key, value))).deserialize_any(visitor)
            }
            Tree::Struct(fields) => visitor.visit_map(Fields(fields)),
            Tree::Variant(name, inner) => {
                visitor.visit_map(MapDeserializer::new([(&**name, &**inner)].into_iter()))
            }
        }
    }

    // A field may have become an `Option` since it was saved.
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        if let Tree::Option(_) = self { self.deserialize_any(visitor) } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Misfit> {
        visitor.visit_newtype_struct(self)
    }

    // A struct that had no fields may have gained some with defaults.
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Misfit> {
        if let Tree::Unit = self { visitor.visit_map(Fields(&[])) } else { self.deserialize_any(visitor) }
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Misfit> {
        let Tree::Variant(name, inner) = self else { return self.deserialize_any(visitor) };
        visitor
            .visit_enum(MapAccessDeserializer::new(MapDeserializer::new([(&**name, &**inner)].into_iter())))
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        visitor.visit_unit()
    }

    fn is_human_readable(&self) -> bool {
        false
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf
        unit unit_struct seq tuple tuple_struct map identifier
    }
}

impl IntoDeserializer<'_, Misfit> for &Tree {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// The fields still to come.
struct Fields<'a>(&'a [(Name, Tree)]);

impl<'de> MapAccess<'de> for Fields<'_> {
    type Error = Misfit;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, Misfit> {
        self.0.first().map(|(name, _)| seed.deserialize(name.as_ref().into_deserializer())).transpose()
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Misfit> {
        let (name, value) =
            self.0.split_off_first().ok_or_else(|| de::Error::custom("a value without a field"))?;
        seed.deserialize(value).map_err(|misfit| Misfit { path: format!("{name}.{}", misfit.path), ..misfit })
    }
}
