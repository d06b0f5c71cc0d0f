use std::fmt::{self, Display};

use serde::de::{
    self, DeserializeSeed, Deserializer, Expected, IntoDeserializer, MapAccess, Unexpected, Visitor,
    value::{MapAccessDeserializer, SeqDeserializer},
};

use super::{Name, Tree};

/// Why a tree does not fit a type, and in which field.
#[derive(Debug)]
pub struct TypeMismatch {
    path: String,
    cause: String,
}

impl Display for TypeMismatch {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.path.strip_suffix('.') {
            Some(path) => write!(formatter, "in {path}: {}", self.cause),
            None => formatter.write_str(&self.cause),
        }
    }
}

impl std::error::Error for TypeMismatch {}

impl de::Error for TypeMismatch {
    fn custom<T: Display>(cause: T) -> Self {
        Self { path: String::new(), cause: cause.to_string() }
    }
}

impl TypeMismatch {
    fn within(self, field: Option<&str>) -> Self {
        let Some(field) = field else { return self };
        Self { path: format!("{field}.{}", self.path), ..self }
    }

    fn of_shape(tree: &Tree, expected: &dyn Expected) -> Self {
        let found = match tree {
            Tree::Unit => Unexpected::Unit,
            Tree::Bool(value) => Unexpected::Bool(*value),
            &Tree::Integer(value) => {
                value.try_into().map_or(Unexpected::Other("integer"), Unexpected::Signed)
            }
            Tree::Huge(_) => Unexpected::Other("integer"),
            &Tree::F32(value) => Unexpected::Float(value.into()),
            Tree::F64(value) => Unexpected::Float(*value),
            Tree::Text(text) => Unexpected::Str(text),
            Tree::Bytes(bytes) => Unexpected::Bytes(bytes),
            Tree::Option(_) => Unexpected::Option,
            Tree::List(_) => Unexpected::Seq,
            Tree::Map(_) | Tree::Struct(_) => Unexpected::Map,
            Tree::Variant(..) => Unexpected::Enum,
        };
        de::Error::invalid_type(found, expected)
    }
}

/// These methods are compiled for each of a game's types, so each offers only the shapes that such a type can
/// take.
impl<'de> Deserializer<'de> for &Tree {
    type Error = TypeMismatch;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, TypeMismatch> {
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
            Tree::List(_) => self.deserialize_seq(visitor),
            Tree::Map(_) | Tree::Struct(_) | Tree::Variant(..) => self.deserialize_map(visitor),
        }
    }

    // A field may have become an `Option` since it was saved.
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, TypeMismatch> {
        match self {
            Tree::Option(None) => visitor.visit_none(),
            Tree::Option(Some(inner)) => visitor.visit_some(&**inner),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, TypeMismatch> {
        let Tree::List(items) = self else { return Err(TypeMismatch::of_shape(self, &visitor)) };
        SeqDeserializer::new(items.iter()).deserialize_any(visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, TypeMismatch> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: usize,
        visitor: V,
    ) -> Result<V::Value, TypeMismatch> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, TypeMismatch> {
        let entries = Entries::of(self, &visitor)?;
        visitor.visit_map(entries)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, TypeMismatch> {
        visitor.visit_newtype_struct(self)
    }

    // A struct that had no fields may have gained some with defaults, and a number may have become a struct.
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, TypeMismatch> {
        match self {
            Tree::Unit => visitor.visit_map(Entries::Fields(&[])),
            Tree::Integer(number) if let Ok(number) = (*number).try_into() => visitor.visit_u64(number),
            Tree::List(_) => self.deserialize_seq(visitor),
            _ => self.deserialize_map(visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, TypeMismatch> {
        let Tree::Variant(name, inner) = self else { return Err(TypeMismatch::of_shape(self, &visitor)) };
        visitor.visit_enum(MapAccessDeserializer::new(Entries::Variant(Some((name, inner)))))
    }

    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, TypeMismatch> {
        match *self {
            Tree::Text(ref name) => visitor.visit_str(name),
            Tree::Integer(index) if let Ok(index) = index.try_into() => visitor.visit_u64(index),
            _ => Err(TypeMismatch::of_shape(self, &visitor)),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, TypeMismatch> {
        visitor.visit_unit()
    }

    fn is_human_readable(&self) -> bool {
        false
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf
        unit unit_struct
    }
}

impl IntoDeserializer<'_, TypeMismatch> for &Tree {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// The keys and values still to come. One type serves all kinds, so that a struct's reader is compiled only
/// once.
enum Entries<'a> {
    Fields(&'a [(Name, Tree)]),
    Pairs(&'a [(Tree, Tree)]),
    Variant(Option<(&'a str, &'a Tree)>),
}

enum Key<'a> {
    Name(&'a str),
    Value(&'a Tree),
}

impl<'a> Entries<'a> {
    fn of(tree: &'a Tree, expected: &dyn Expected) -> Result<Self, TypeMismatch> {
        match tree {
            Tree::Struct(fields) => Ok(Self::Fields(fields)),
            Tree::Map(pairs) => Ok(Self::Pairs(pairs)),
            Tree::Variant(name, inner) => Ok(Self::Variant(Some((name, inner)))),
            _ => Err(TypeMismatch::of_shape(tree, expected)),
        }
    }

    fn key(&self) -> Option<Key<'a>> {
        match *self {
            Self::Fields(fields) => fields.first().map(|(name, _)| Key::Name(name)),
            Self::Pairs(pairs) => pairs.first().map(|(key, _)| Key::Value(key)),
            Self::Variant(variant) => variant.map(|(name, _)| Key::Name(name)),
        }
    }

    /// Takes the next value, with its name if it is a field.
    fn take_value(&mut self) -> Result<(Option<&'a str>, &'a Tree), TypeMismatch> {
        let value = match self {
            Self::Fields(fields) => fields.split_off_first().map(|(name, value)| (Some(&**name), value)),
            Self::Pairs(pairs) => pairs.split_off_first().map(|(_, value)| (None, value)),
            Self::Variant(variant) => variant.take().map(|(_, inner)| (None, inner)),
        };
        value.ok_or_else(|| de::Error::custom("a value without a key"))
    }
}

impl<'de> MapAccess<'de> for Entries<'_> {
    type Error = TypeMismatch;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, TypeMismatch> {
        match self.key() {
            Some(Key::Name(name)) => seed.deserialize(name.into_deserializer()).map(Some),
            Some(Key::Value(key)) => seed.deserialize(key).map(Some),
            None => Ok(None),
        }
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, TypeMismatch> {
        let (field, value) = self.take_value()?;
        seed.deserialize(value).map_err(|mismatch| mismatch.within(field))
    }
}
