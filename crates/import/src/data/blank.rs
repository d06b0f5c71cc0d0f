//! Makes a blank value of a type that has no `Default`, to stand in for a file that fails to load.
//!
//! The type is offered the emptiest input there is. Each error says what to change for the next try: a missing field
//! is added, and a value that is refused is replaced by the next of a few.

use std::fmt;

use serde::{
    de::{
        self, DeserializeOwned, DeserializeSeed, Deserializer, EnumAccess, IntoDeserializer, MapAccess,
        SeqAccess, VariantAccess, Visitor, value::SeqDeserializer,
    },
    forward_to_deserialize_any,
};

const MOST_TRIES: usize = 5000;
const DEEPEST: usize = 32;

pub fn blank<T: DeserializeOwned>() -> Option<T> {
    let mut input = Input::default();
    for _ in 0..MOST_TRIES {
        (input.read, input.depth) = (0, 0);
        match T::deserialize(&mut input) {
            Ok(value) => return Some(value),
            Err(refusal) => input.change(refusal)?,
        }
    }
    None
}

#[derive(Debug)]
enum Refusal {
    MissingField(&'static str),
    /// A text had to be the name of a variant, such as this one.
    Variant(&'static str),
    Other,
}

/// One decision about the input.
#[derive(Clone, Copy)]
enum Choice {
    /// One of several values, or of an enum's variants. `text` is the value if a text is chosen.
    Value { index: usize, count: usize, text: &'static str },
    /// The next field of a struct, or its end.
    Field(Option<&'static str>),
}

/// The input as a list of decisions, in the order in which the type asks for them.
#[derive(Default)]
struct Input {
    choices: Vec<Choice>,
    read: usize,
    depth: usize,
}

impl Input {
    fn next(&mut self, first: Choice) -> Choice {
        if self.read == self.choices.len() {
            self.choices.push(first);
        }
        self.read += 1;
        self.choices[self.read - 1]
    }

    fn pick(&mut self, count: usize) -> (usize, &'static str) {
        match self.next(Choice::Value { index: 0, count, text: "" }) {
            Choice::Value { index, text, .. } => (index, text),
            Choice::Field(_) => (0, ""),
        }
    }

    /// Changes the latest decision that could mend this refusal, and forgets those after it.
    fn change(&mut self, refusal: Refusal) -> Option<()> {
        self.choices.truncate(self.read);
        // serde reads flattened and tagged types late, so a field may be missing from a struct that ended earlier.
        // It is so if the field is still missing after it was added to the last struct.
        if let [.., Choice::Field(Some(added)), Choice::Value { .. }, Choice::Field(None)] = self.choices[..]
            && matches!(refusal, Refusal::MissingField(name) if name == added)
        {
            self.choices.truncate(self.choices.len() - 3);
        }
        loop {
            let changed = match (self.choices.pop()?, &refusal) {
                (Choice::Field(None), &Refusal::MissingField(name)) => Choice::Field(Some(name)),
                (Choice::Value { index, count, text: "" }, &Refusal::Variant(text)) => {
                    Choice::Value { index, count, text }
                }
                (Choice::Value { index, count, text }, _) if index + 1 < count => {
                    Choice::Value { index: index + 1, count, text }
                }
                _ => continue,
            };
            self.choices.push(changed);
            return Some(());
        }
    }

    /// Reads a value inside another. A type that contains itself would otherwise never end.
    fn inner<'de, S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Refusal> {
        if self.depth == DEEPEST {
            return Err(Refusal::Other);
        }
        self.depth += 1;
        let value = seed.deserialize(&mut *self);
        self.depth -= 1;
        value
    }
}

macro_rules! numbers {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
            visitor.visit_u64(self.pick(2).0 as u64)
        }
    )*};
}

impl<'de> Deserializer<'de> for &mut Input {
    type Error = Refusal;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        match self.pick(11) {
            (0, text) => visitor.visit_str(text),
            (number @ (1 | 2), _) => visitor.visit_u64(number as u64 - 1),
            (3, _) => visitor.visit_bool(false),
            (4, _) => visitor.visit_map(self),
            (5, _) => visitor.visit_unit(),
            (index, _) => visitor.visit_seq(SeqDeserializer::new(std::iter::repeat_n(0_u64, index - 6))),
        }
    }

    numbers! {
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128 deserialize_f32
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128 deserialize_f64
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        visitor.visit_bool(false)
    }

    fn deserialize_char<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        visitor.visit_char(' ')
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        visitor.visit_none()
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        let length = self.pick(2).0;
        visitor.visit_seq(Items(self, length))
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Refusal> {
        visitor.visit_seq(Items(self, length))
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        visitor.visit_seq(Items(self, length))
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Refusal> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        visitor.visit_map(self)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        visitor.visit_map(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        let name = variants.get(self.pick(variants.len()).0).ok_or(Refusal::Other)?;
        visitor.visit_enum(Variant(self, name))
    }

    forward_to_deserialize_any!(str string bytes byte_buf unit unit_struct identifier ignored_any);
}

impl<'de> MapAccess<'de> for Input {
    type Error = Refusal;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Refusal> {
        let Choice::Field(Some(name)) = self.next(Choice::Field(None)) else { return Ok(None) };
        seed.deserialize(name.into_deserializer()).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Refusal> {
        self.inner(seed)
    }
}

/// A list with this many items left.
struct Items<'a>(&'a mut Input, usize);

impl<'de> SeqAccess<'de> for Items<'_> {
    type Error = Refusal;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Refusal> {
        let Some(left) = self.1.checked_sub(1) else { return Ok(None) };
        self.1 = left;
        self.0.inner(seed).map(Some)
    }
}

struct Variant<'a>(&'a mut Input, &'static str);

impl<'de> EnumAccess<'de> for Variant<'_> {
    type Error = Refusal;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Refusal> {
        seed.deserialize(self.1.into_deserializer()).map(|name| (name, self))
    }
}

impl<'de> VariantAccess<'de> for Variant<'_> {
    type Error = Refusal;

    fn unit_variant(self) -> Result<(), Refusal> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Refusal> {
        self.0.inner(seed)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Refusal> {
        visitor.visit_seq(Items(self.0, length))
    }

    fn struct_variant<V: Visitor<'de>>(self, _: &[&str], visitor: V) -> Result<V::Value, Refusal> {
        visitor.visit_map(self.0)
    }
}

impl de::Error for Refusal {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self::Other
    }

    fn missing_field(name: &'static str) -> Self {
        Self::MissingField(name)
    }

    fn unknown_variant(_: &str, variants: &'static [&'static str]) -> Self {
        variants.first().map_or(Self::Other, |first| Self::Variant(first))
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(self, formatter)
    }
}

impl std::error::Error for Refusal {}
