use serde::{Serialize, de::value::Error, ser};

use super::{Name, Tree};

type Grown = Result<Tree, Error>;

pub struct Grower;

/// A list, map or struct in the making, and the variant that it belongs to.
#[derive(Default)]
pub struct Branch {
    variant: Option<&'static str>,
    items: Vec<Tree>,
    fields: Vec<(Name, Tree)>,
}

impl Branch {
    fn of_variant(name: &'static str) -> Result<Self, Error> {
        Ok(Self { variant: Some(name), ..Self::default() })
    }

    fn finish(self, make: fn(Self) -> Tree) -> Grown {
        Ok(match self.variant {
            Some(name) => Tree::Variant(name.into(), Box::new(make(self))),
            None => make(self),
        })
    }
}

macro_rules! leaves {
    ($($($method:ident: $type:ty),* => $make:expr;)*) => {$($(
        fn $method(self, value: $type) -> Grown {
            Ok($make(value.into()))
        }
    )*)*};
}

impl ser::Serializer for Grower {
    type Ok = Tree;
    type Error = Error;
    type SerializeSeq = Branch;
    type SerializeTuple = Branch;
    type SerializeTupleStruct = Branch;
    type SerializeTupleVariant = Branch;
    type SerializeMap = Branch;
    type SerializeStruct = Branch;
    type SerializeStructVariant = Branch;

    leaves! {
        serialize_bool: bool => Tree::Bool;
        serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64, serialize_i128: i128 => Tree::Integer;
        serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64 => Tree::Integer;
        serialize_f32: f32 => Tree::F32;
        serialize_f64: f64 => Tree::F64;
        serialize_char: char, serialize_str: &str => Tree::Text;
        serialize_bytes: &[u8] => Tree::Bytes;
    }

    fn serialize_u128(self, value: u128) -> Grown {
        Ok(value.try_into().map_or(Tree::Huge(value), Tree::Integer))
    }

    fn serialize_none(self) -> Grown {
        Ok(Tree::Option(None))
    }

    fn serialize_some<T: Serialize + ?Sized>(self, inner: &T) -> Grown {
        Ok(Tree::Option(Some(Box::new(inner.serialize(self)?))))
    }

    fn serialize_unit(self) -> Grown {
        Ok(Tree::Unit)
    }

    fn serialize_unit_struct(self, _: &str) -> Grown {
        Ok(Tree::Unit)
    }

    fn serialize_unit_variant(self, _: &str, _: u32, name: &'static str) -> Grown {
        Ok(Tree::Variant(name.into(), Box::new(Tree::Unit)))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, inner: &T) -> Grown {
        inner.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        name: &'static str,
        inner: &T,
    ) -> Grown {
        Ok(Tree::Variant(name.into(), Box::new(inner.serialize(self)?)))
    }

    fn serialize_seq(self, length: Option<usize>) -> Result<Branch, Error> {
        Ok(Branch { items: Vec::with_capacity(length.unwrap_or(0)), ..Branch::default() })
    }

    fn serialize_tuple(self, length: usize) -> Result<Branch, Error> {
        self.serialize_seq(Some(length))
    }

    fn serialize_tuple_struct(self, _: &str, length: usize) -> Result<Branch, Error> {
        self.serialize_tuple(length)
    }

    fn serialize_tuple_variant(self, _: &str, _: u32, name: &'static str, _: usize) -> Result<Branch, Error> {
        Branch::of_variant(name)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Branch, Error> {
        Ok(Branch::default())
    }

    fn serialize_struct(self, _: &str, length: usize) -> Result<Branch, Error> {
        Ok(Branch { fields: Vec::with_capacity(length), ..Branch::default() })
    }

    fn serialize_struct_variant(
        self,
        _: &str,
        _: u32,
        name: &'static str,
        _: usize,
    ) -> Result<Branch, Error> {
        Branch::of_variant(name)
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

fn list(branch: Branch) -> Tree {
    Tree::List(branch.items)
}

fn map(branch: Branch) -> Tree {
    let mut items = branch.items.into_iter();
    Tree::Map(std::iter::from_fn(|| items.next().zip(items.next())).collect())
}

macro_rules! unnamed_parts {
    ($($part:ident: $($method:ident)* => $make:ident,)*) => {$(
        impl ser::$part for Branch {
            type Ok = Tree;
            type Error = Error;

            $(fn $method<T: Serialize + ?Sized>(&mut self, item: &T) -> Result<(), Error> {
                item.serialize(Grower).map(|item| self.items.push(item))
            })*

            fn end(self) -> Grown {
                self.finish($make)
            }
        }
    )*};
}

unnamed_parts! {
    SerializeSeq: serialize_element => list,
    SerializeTuple: serialize_element => list,
    SerializeTupleStruct: serialize_field => list,
    SerializeTupleVariant: serialize_field => list,
    SerializeMap: serialize_key serialize_value => map,
}

macro_rules! named_parts {
    ($($part:ident)*) => {$(
        impl ser::$part for Branch {
            type Ok = Tree;
            type Error = Error;

            fn serialize_field<T: Serialize + ?Sized>(&mut self, name: &'static str, value: &T) -> Result<(), Error> {
                value.serialize(Grower).map(|value| self.fields.push((name.into(), value)))
            }

            fn end(self) -> Grown {
                self.finish(|branch| Tree::Struct(branch.fields))
            }
        }
    )*};
}

named_parts!(SerializeStruct SerializeStructVariant);
