use serde::{Serialize, ser};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64_with_seed};

use crate::Result;

/// Hashes any serialisable value, with the same result on every system. All NaNs hash alike.
pub fn stable_hash(value: &(impl Serialize + ?Sized)) -> Result<u64> {
    let mut hasher = StableHasher::default();
    hasher.add(value)?;
    Ok(hasher.finish())
}

/// Hashes bytes, continuing from an earlier hash or from 0.
pub fn hash_bytes(earlier: u64, bytes: &[u8]) -> u64 {
    xxh3_64_with_seed(bytes, earlier)
}

/// Computes `hash_bytes(0, bytes)` for bytes that come in pieces.
#[derive(Default)]
pub struct BytesHasher(Xxh3Default);

impl BytesHasher {
    /// Adds the next piece.
    pub fn add(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    /// The hash of all that was added.
    pub fn finish(&self) -> u64 {
        self.0.digest()
    }
}

/// For `#[serde(serialize_with = "unhashed")]`, on a field that is saved but adds nothing to a hash.
pub fn unhashed<T: Serialize, S: ser::Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_newtype_struct(LEFT_OUT, value)
}

const LEFT_OUT: &str = "$left out";
const BLOCK: usize = 1024;

/// Computes a [`stable_hash`] over several values.
pub struct StableHasher {
    chained: u64,
    block: [u8; BLOCK],
    filled: usize,
}

impl Default for StableHasher {
    fn default() -> Self {
        Self { chained: 0, block: [0; BLOCK], filled: 0 }
    }
}

impl StableHasher {
    /// Adds a value. Fails only if the value refuses to be serialised.
    pub fn add(&mut self, value: &(impl Serialize + ?Sized)) -> Result {
        Ok(value.serialize(self)?)
    }

    /// The hash of all that was added.
    pub fn finish(&self) -> u64 {
        xxh3_64_with_seed(&self.block[..self.filled], self.chained)
    }

    #[inline]
    fn put<const N: usize>(&mut self, bytes: [u8; N]) -> Done {
        if self.filled + N > BLOCK {
            self.flush();
        }
        self.block[self.filled..self.filled + N].copy_from_slice(&bytes);
        self.filled += N;
        Ok(())
    }

    fn flush(&mut self) {
        self.chained = self.finish();
        self.filled = 0;
    }

    fn variant(&mut self, index: u32) -> Result<&mut Self, Refused> {
        self.put(index.to_le_bytes())?;
        Ok(self)
    }
}

type Refused = serde::de::value::Error;
type Done = Result<(), Refused>;

macro_rules! integers {
    ($($method:ident: $type:ty),*) => {$(
        #[inline]
        fn $method(self, value: $type) -> Done {
            self.put(value.to_le_bytes())
        }
    )*};
}

impl ser::Serializer for &mut StableHasher {
    type Ok = ();
    type Error = Refused;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    integers!(serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64, serialize_i128: i128);
    integers!(serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64, serialize_u128: u128);

    #[inline]
    fn serialize_bool(self, value: bool) -> Done {
        self.put([u8::from(value)])
    }

    #[inline]
    fn serialize_f32(self, value: f32) -> Done {
        self.serialize_u32(if value.is_nan() { u32::MAX } else { value.to_bits() })
    }

    #[inline]
    fn serialize_f64(self, value: f64) -> Done {
        self.serialize_u64(if value.is_nan() { u64::MAX } else { value.to_bits() })
    }

    fn serialize_char(self, value: char) -> Done {
        self.serialize_u32(value.into())
    }

    fn serialize_str(self, value: &str) -> Done {
        self.serialize_bytes(value.as_bytes())
    }

    fn serialize_bytes(self, value: &[u8]) -> Done {
        self.serialize_u64(xxh3_64_with_seed(value, 0))
    }

    #[inline]
    fn serialize_none(self) -> Done {
        self.put([0])
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Done {
        self.put([1])?;
        value.serialize(self)
    }

    fn serialize_unit(self) -> Done {
        Ok(())
    }

    fn serialize_unit_struct(self, _: &str) -> Done {
        Ok(())
    }

    fn serialize_unit_variant(self, _: &str, index: u32, _: &str) -> Done {
        self.serialize_u32(index)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &str, value: &T) -> Done {
        if name == LEFT_OUT { Ok(()) } else { value.serialize(self) }
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        index: u32,
        _: &str,
        value: &T,
    ) -> Done {
        value.serialize(self.variant(index)?)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Self, Refused> {
        Ok(self)
    }

    fn serialize_tuple(self, _: usize) -> Result<Self, Refused> {
        Ok(self)
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Self, Refused> {
        Ok(self)
    }

    fn serialize_tuple_variant(self, _: &str, index: u32, _: &str, _: usize) -> Result<Self, Refused> {
        self.variant(index)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Self, Refused> {
        Ok(self)
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<Self, Refused> {
        Ok(self)
    }

    fn serialize_struct_variant(self, _: &str, index: u32, _: &str, _: usize) -> Result<Self, Refused> {
        self.variant(index)
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

macro_rules! fixed_length {
    ($($part:ident::$method:ident($($name:ident)?)),*) => {$(
        impl ser::$part for &mut StableHasher {
            type Ok = ();
            type Error = Refused;

            fn $method<T: Serialize + ?Sized>(&mut self, $($name: &'static str,)? value: &T) -> Done {
                value.serialize(&mut **self)
            }

            // Without hashing its name, a skipped field could be taken for its neighbour.
            $(fn skip_field(&mut self, $name: &'static str) -> Done {
                $name.serialize(&mut **self)
            })?

            fn end(self) -> Done {
                Ok(())
            }
        }
    )*};
}

fixed_length!(
    SerializeTuple::serialize_element(),
    SerializeTupleStruct::serialize_field(),
    SerializeTupleVariant::serialize_field(),
    SerializeStruct::serialize_field(_name),
    SerializeStructVariant::serialize_field(_name)
);

// Lists and maps mark each item and their end, so that `[[1], []]` and `[[], [1]]` differ.
macro_rules! any_length {
    ($($part:ident: $($method:ident)*),*) => {$(
        impl ser::$part for &mut StableHasher {
            type Ok = ();
            type Error = Refused;

            $(fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Done {
                ser::Serializer::serialize_some(&mut **self, value)
            })*

            fn end(self) -> Done {
                self.put([0])
            }
        }
    )*};
}

any_length!(SerializeSeq: serialize_element, SerializeMap: serialize_key serialize_value);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_skipped_field_is_not_taken_for_its_neighbour() {
        #[derive(Serialize)]
        struct Pair {
            #[serde(skip_serializing_if = "Option::is_none")]
            first: Option<u8>,
            #[serde(skip_serializing_if = "Option::is_none")]
            second: Option<u8>,
        }
        assert_ne!(hash(Pair { first: Some(1), second: None }), hash(Pair { first: None, second: Some(1) }));
    }

    fn hash(value: impl Serialize) -> u64 {
        stable_hash(&value).unwrap()
    }

    #[test]
    fn nans_are_alike_and_usize_has_64_bits() {
        assert_eq!(hash(f32::NAN), hash(f32::from_bits(0xffc0_1234)));
        assert_eq!(hash(f64::NAN), hash(-f64::NAN));
        assert_eq!(hash(7_usize), hash(7_u64));
        assert_ne!(hash(0.0_f32), hash(-0.0_f32));
    }

    #[test]
    fn shape_counts() {
        assert_ne!(hash(vec![vec![1], vec![]]), hash(vec![vec![], vec![1]]));
        assert_ne!(hash(("ab", "c")), hash(("a", "bc")));
    }

    #[test]
    fn every_item_of_a_long_list_counts() {
        let list = vec![0_u16; 2000];
        for changed in 0..list.len() {
            let mut other = list.clone();
            other[changed] = 1;
            assert_ne!(hash(&list), hash(&other), "item {changed}");
        }
    }
}
