//! Writes postcard's compact encoding, and notices values that it may not be able to read back.
//!
//! The encoding has no field names, which serde's `tag`, `untagged`, `flatten` and `skip_serializing_if` need. The
//! first two give no sign of themselves while writing, so the encoder tells when it has met a type for the first time.

use std::{any::type_name, collections::BTreeSet};

use postcard::{
    Error,
    ser_flavors::{Flavor, Slice},
};
use serde::{
    Serialize,
    ser::{self, Serializer},
};

/// The address of a type's or a variant's name, and a number that tells those at one address apart.
type Shape = (usize, usize);

const RECENT: usize = 128;

/// The types and variants that were met in places whose contents depend on the value.
pub struct Shapes {
    /// A cache, since the set is too slow to ask for each value.
    recent: [Shape; RECENT],
    known: BTreeSet<Shape>,
}

impl Default for Shapes {
    fn default() -> Self {
        Self { recent: [(0, 0); RECENT], known: BTreeSet::new() }
    }
}

impl Shapes {
    pub fn count(&self) -> usize {
        self.known.len()
    }

    #[inline]
    fn note(&mut self, name: &'static str, number: usize) {
        let shape = (name.as_ptr().addr(), number);
        let recent = &mut self.recent[shape.0.wrapping_add(number) % RECENT];
        if *recent != shape {
            *recent = shape;
            self.known.insert(shape);
        }
    }
}

pub struct Encoder<'a> {
    output: postcard::Serializer<Slice<'a>>,
    shapes: &'a mut Shapes,
}

/// The bytes of a value, at the start of `buffer`, or none if it is plain that they would need field names.
///
/// A buffer that is too short is doubled, and the work starts again. That keeps calls out of the encoder's loops.
pub fn encode<'a, T: Serialize>(value: &T, shapes: &mut Shapes, buffer: &'a mut Vec<u8>) -> Option<&'a [u8]> {
    loop {
        let mut encoder = Encoder { output: postcard::Serializer { output: Slice::new(buffer) }, shapes };
        match encoder.noted(value).and_then(|()| encoder.output.output.finalize()).map(|bytes| bytes.len()) {
            Ok(length) => return Some(&buffer[..length]),
            Err(Error::SerializeBufferFull) => *buffer = vec![0; (2 * buffer.len()).max(4096)],
            Err(_) => return None,
        }
    }
}

type Done = Result<(), Error>;

impl Encoder<'_> {
    #[inline]
    fn noted<T: Serialize + ?Sized>(&mut self, value: &T) -> Done {
        self.shapes.note(type_name::<T>(), type_name::<T>().len());
        value.serialize(self)
    }

    #[inline]
    fn plain<T: Serialize + ?Sized>(&mut self, value: &T) -> Done {
        value.serialize(self)
    }

    #[inline]
    fn variant(&mut self, index: u32) -> Result<&mut Self, Error> {
        self.output.serialize_unit_variant("", index, "")?;
        Ok(self)
    }
}

macro_rules! leaves {
    ($($method:ident: $type:ty),*) => {$(
        #[inline]
        fn $method(self, value: $type) -> Done {
            self.output.$method(value)
        }
    )*};
}

impl<'a, 'b> Serializer for &'b mut Encoder<'a> {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Items<'a, 'b>;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    leaves!(serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64, serialize_i128: i128);
    leaves!(serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64, serialize_u128: u128);
    leaves!(serialize_f32: f32, serialize_f64: f64, serialize_bool: bool, serialize_char: char);
    leaves!(serialize_str: &str, serialize_bytes: &[u8], serialize_unit_struct: &'static str);

    #[inline]
    fn serialize_none(self) -> Done {
        self.output.serialize_none()
    }

    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Done {
        self.output.serialize_some(&())?;
        self.noted(value)
    }

    #[inline]
    fn serialize_unit(self) -> Done {
        Ok(())
    }

    // The variant may be the tag of an enum whose contents follow.
    #[inline]
    fn serialize_unit_variant(self, name: &'static str, index: u32, _: &str) -> Done {
        self.shapes.note(name, !(index as usize));
        self.variant(index).map(drop)
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Done {
        self.plain(value)
    }

    #[inline]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        index: u32,
        _: &str,
        value: &T,
    ) -> Done {
        self.variant(index)?.noted(value)
    }

    #[inline]
    fn serialize_seq(self, length: Option<usize>) -> Result<Items<'a, 'b>, Error> {
        self.output.serialize_seq(length)?;
        Ok(Items { encoder: self, is_first: true })
    }

    #[inline]
    fn serialize_tuple(self, _: usize) -> Result<Self, Error> {
        Ok(self)
    }

    #[inline]
    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Self, Error> {
        Ok(self)
    }

    #[inline]
    fn serialize_tuple_variant(self, _: &str, index: u32, _: &str, _: usize) -> Result<Self, Error> {
        self.variant(index)
    }

    #[inline]
    fn serialize_map(self, length: Option<usize>) -> Result<Self, Error> {
        self.output.serialize_map(length)?;
        Ok(self)
    }

    #[inline]
    fn serialize_struct(self, _: &str, _: usize) -> Result<Self, Error> {
        Ok(self)
    }

    #[inline]
    fn serialize_struct_variant(self, _: &str, index: u32, _: &str, _: usize) -> Result<Self, Error> {
        self.variant(index)
    }

    #[inline]
    fn is_human_readable(&self) -> bool {
        false
    }
}

/// A list, whose items are all of one type.
pub struct Items<'a, 'b> {
    encoder: &'b mut Encoder<'a>,
    is_first: bool,
}

impl ser::SerializeSeq for Items<'_, '_> {
    type Ok = ();
    type Error = Error;

    #[inline]
    fn serialize_element<T: Serialize + ?Sized>(&mut self, item: &T) -> Done {
        if std::mem::take(&mut self.is_first) {
            self.encoder.shapes.note(type_name::<T>(), type_name::<T>().len());
        }
        self.encoder.plain(item)
    }

    #[inline]
    fn end(self) -> Done {
        Ok(())
    }
}

macro_rules! parts {
    ($($part:ident: $write:ident in $($method:ident($($name:ident)?))+;)*) => {$(
        impl ser::$part for &mut Encoder<'_> {
            type Ok = ();
            type Error = Error;

            $(
                #[inline]
                fn $method<T: Serialize + ?Sized>(&mut self, $($name: &'static str,)? value: &T) -> Done {
                    self.$write(value)
                }

                $(fn skip_field(&mut self, $name: &'static str) -> Done {
                    Err(Error::WontImplement)
                })?
            )+

            #[inline]
            fn end(self) -> Done {
                Ok(())
            }
        }
    )*};
}

parts! {
    SerializeTuple: plain in serialize_element();
    SerializeTupleStruct: plain in serialize_field();
    SerializeStruct: plain in serialize_field(_name);
    SerializeTupleVariant: noted in serialize_field();
    SerializeStructVariant: noted in serialize_field(_name);
    SerializeMap: noted in serialize_key() serialize_value();
}
