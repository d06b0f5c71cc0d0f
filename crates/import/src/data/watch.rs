//! Watches the names of fields and variants on their way from a parser to a type, to find those that are misspelt.
//!
//! serde ignores a field that it does not know, so a misspelt one would look missing, or silently take its default.

use std::{
    cell::{Cell, RefCell},
    fmt,
};

use fusee_base::{nearest_name, unknown_name};
use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, Error, MapAccess, SeqAccess, VariantAccess, Visitor,
};

type Names = &'static [&'static str];

#[derive(Default)]
pub struct Watch {
    /// How many names of fields and variants have been read.
    count: Cell<usize>,
    /// The fields of the structs that are being read: each known one, or else its number and the nearest known one.
    open: RefCell<Vec<(Option<usize>, &'static str)>>,
    /// The number of an unknown field that is near to one that its struct lacks.
    misspelt: Cell<Option<usize>>,
    stop_at: Option<usize>,
}

impl Watch {
    /// Wraps a seed, so that all that it reads is watched.
    pub fn over<T>(&self, inner: T) -> Watched<'_, T> {
        Watched { inner, watch: self, role: Role::Value }
    }

    /// If a field was misspelt, makes a watch that fails at that field.
    pub fn stopping_at_misspelling(&self) -> Option<Self> {
        self.misspelt.get().map(|number| Self { stop_at: Some(number), ..Self::default() })
    }

    /// Notes a name, and returns whether the reading is to stop at it.
    fn note(&self, name: &str, known: Names, is_field: bool) -> bool {
        let number = self.count.replace(self.count.get() + 1);
        if is_field {
            let exact = known.iter().find(|known| **known == name).map(|known| (None, *known));
            let near = || nearest_name(name, known.iter().copied()).map(|near| (Some(number), near));
            self.open.borrow_mut().extend(exact.or_else(near));
        }
        self.stop_at == Some(number)
    }

    /// Looks through the fields of a struct that has ended, which are those from `start` on.
    fn close(&self, start: usize) {
        let mut open = self.open.borrow_mut();
        let is_lacking = |name| !open[start..].contains(&(None, name));
        let found = open[start..].iter().find_map(|&(number, near)| number.filter(|_| is_lacking(near)));
        self.misspelt.set(self.misspelt.get().or(found));
        open.truncate(start);
    }
}

/// What the wrapped visitor, seed or deserializer is reading.
#[derive(Clone, Copy)]
enum Role {
    Value,
    Struct(Names),
    Enum(Names),
    Field(Names),
    Variant(Names),
}

/// Any of serde's actors, which passes everything on and wraps the actors that it meets.
pub struct Watched<'a, T> {
    inner: T,
    watch: &'a Watch,
    role: Role,
}

impl<'a, T> Watched<'a, T> {
    fn wrap<U>(&self, inner: U, role: Role) -> Watched<'a, U> {
        Watched { inner, watch: self.watch, role }
    }

    /// Passes a text to the visitor. If the text is a name that is refused, the error suggests a near one.
    fn visit_name<V, E: Error>(self, text: &str, visit: impl FnOnce(T) -> Result<V, E>) -> Result<V, E> {
        let (kind, known) = match self.role {
            Role::Field(known) => ("field", known),
            Role::Variant(known) => ("variant", known),
            _ => return visit(self.inner),
        };
        let refusal = || {
            let names = known.iter().copied();
            let listed = if nearest_name(text, names.clone()).is_some() {
                ""
            } else {
                &format!("; use one of {known:?}")
            };
            E::custom(format_args!("{}{listed}", unknown_name(kind, text, names)))
        };
        if self.watch.note(text, known, matches!(self.role, Role::Field(_))) {
            return Err(refusal());
        }
        visit(self.inner).map_err(|error| if known.contains(&text) { error } else { refusal() })
    }
}

impl<'de, T: DeserializeSeed<'de>> DeserializeSeed<'de> for Watched<'_, T> {
    type Value = T::Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<T::Value, D::Error> {
        let deserializer = self.wrap(deserializer, self.role);
        self.inner.deserialize(deserializer)
    }
}

macro_rules! pass_requests {
    ($($method:ident($($argument:ident: $type:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(self, $($argument: $type,)* visitor: V) -> Result<V::Value, T::Error> {
            let visitor = self.wrap(visitor, self.role);
            self.inner.$method($($argument,)* visitor)
        }
    )*};
}

impl<'de, T: Deserializer<'de>> Deserializer<'de> for Watched<'_, T> {
    type Error = T::Error;

    pass_requests! {
        deserialize_any() deserialize_bool() deserialize_char() deserialize_f32() deserialize_f64()
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_i128()
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_u128()
        deserialize_str() deserialize_string() deserialize_bytes() deserialize_byte_buf() deserialize_identifier()
        deserialize_option() deserialize_unit() deserialize_seq() deserialize_map() deserialize_ignored_any()
        deserialize_unit_struct(name: &'static str) deserialize_newtype_struct(name: &'static str)
        deserialize_tuple(length: usize) deserialize_tuple_struct(name: &'static str, length: usize)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: Names,
        visitor: V,
    ) -> Result<V::Value, T::Error> {
        let visitor = self.wrap(visitor, Role::Struct(fields));
        self.inner.deserialize_struct(name, fields, visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: Names,
        visitor: V,
    ) -> Result<V::Value, T::Error> {
        let visitor = self.wrap(visitor, Role::Enum(variants));
        self.inner.deserialize_enum(name, variants, visitor)
    }
}

macro_rules! pass_values {
    ($($method:ident($($value:ident: $type:ty)?))*) => {$(
        fn $method<E: Error>(self $(, $value: $type)?) -> Result<T::Value, E> {
            self.inner.$method($($value)?)
        }
    )*};
}

impl<'de, T: Visitor<'de>> Visitor<'de> for Watched<'_, T> {
    type Value = T::Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.inner.expecting(formatter)
    }

    pass_values! {
        visit_none() visit_unit() visit_bool(value: bool) visit_char(value: char) visit_f32(value: f32)
        visit_f64(value: f64) visit_i64(value: i64) visit_i128(value: i128) visit_u64(value: u64)
        visit_u128(value: u128) visit_bytes(value: &[u8])
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<T::Value, E> {
        self.visit_name(text, |inner| inner.visit_str(text))
    }

    fn visit_borrowed_str<E: Error>(self, text: &'de str) -> Result<T::Value, E> {
        self.visit_name(text, |inner| inner.visit_borrowed_str(text))
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<T::Value, D::Error> {
        self.inner.visit_some(self.watch.over(deserializer))
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, deserializer: D) -> Result<T::Value, D::Error> {
        self.inner.visit_newtype_struct(self.watch.over(deserializer))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<T::Value, A::Error> {
        self.inner.visit_seq(self.watch.over(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<T::Value, A::Error> {
        let keys = if let Role::Struct(fields) = self.role { Role::Field(fields) } else { Role::Value };
        let (entries, start) = (self.wrap(entries, keys), self.watch.open.borrow().len());
        let value = self.inner.visit_map(entries);
        self.watch.close(start);
        value
    }

    fn visit_enum<A: EnumAccess<'de>>(self, choice: A) -> Result<T::Value, A::Error> {
        let role = if let Role::Enum(variants) = self.role { Role::Variant(variants) } else { Role::Value };
        let choice = self.wrap(choice, role);
        self.inner.visit_enum(choice)
    }
}

impl<'de, T: SeqAccess<'de>> SeqAccess<'de> for Watched<'_, T> {
    type Error = T::Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, T::Error> {
        self.inner.next_element_seed(self.watch.over(seed))
    }
}

impl<'de, T: MapAccess<'de>> MapAccess<'de> for Watched<'_, T> {
    type Error = T::Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, T::Error> {
        let seed = self.wrap(seed, self.role);
        self.inner.next_key_seed(seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, T::Error> {
        self.inner.next_value_seed(self.watch.over(seed))
    }
}

impl<'a, 'de, T: EnumAccess<'de>> EnumAccess<'de> for Watched<'a, T> {
    type Error = T::Error;
    type Variant = Watched<'a, T::Variant>;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self::Variant), T::Error> {
        let seed = self.wrap(seed, self.role);
        let (name, contents) = self.inner.variant_seed(seed)?;
        Ok((name, self.watch.over(contents)))
    }
}

impl<'de, T: VariantAccess<'de>> VariantAccess<'de> for Watched<'_, T> {
    type Error = T::Error;

    fn unit_variant(self) -> Result<(), T::Error> {
        self.inner.unit_variant()
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, T::Error> {
        self.inner.newtype_variant_seed(self.watch.over(seed))
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, T::Error> {
        self.inner.tuple_variant(length, self.watch.over(visitor))
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: Names, visitor: V) -> Result<V::Value, T::Error> {
        let visitor = self.wrap(visitor, Role::Struct(fields));
        self.inner.struct_variant(fields, visitor)
    }
}
