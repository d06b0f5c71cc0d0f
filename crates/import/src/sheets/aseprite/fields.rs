//! The little-endian fields that an Aseprite file is made of.

use std::{fmt::Display, io::Read};

use flate2::bufread::ZlibDecoder;
use fusee_base::{Error, Result};
use fusee_math::{IVec2, UVec2};

pub fn damaged(cause: impl Display) -> Error {
    format!("{cause}; save the file again in Aseprite").into()
}

/// Returns the first `length` bytes of a zlib stream. Memory is taken only as the data arrives.
pub fn inflate(data: &[u8], length: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    // Asking for a byte more reaches the end of the stream, where its checksum is verified.
    match ZlibDecoder::new(data).take(length + 1).read_to_end(&mut bytes) {
        Ok(count) if count as u64 == length => Ok(bytes),
        _ => Err(damaged("the pixels of a cel or a tileset are damaged")),
    }
}

/// The bytes that are still to be read.
pub struct Fields<'a>(pub &'a [u8]);

impl<'a> Fields<'a> {
    pub fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        self.0.split_off(..count).ok_or_else(|| damaged("the file is damaged or cut short"))
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        Ok(self.take(N)?.try_into()?)
    }

    pub fn byte(&mut self) -> Result<u8> {
        self.array().map(u8::from_le_bytes)
    }

    pub fn word(&mut self) -> Result<u16> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn short(&mut self) -> Result<i32> {
        self.array().map(|bytes| i16::from_le_bytes(bytes).into())
    }

    pub fn dword(&mut self) -> Result<u32> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn word_size(&mut self) -> Result<UVec2> {
        Ok(UVec2::new(self.word()?.into(), self.word()?.into()))
    }

    pub fn size(&mut self) -> Result<UVec2> {
        Ok(UVec2::new(self.dword()?, self.dword()?))
    }

    pub fn point(&mut self) -> Result<IVec2> {
        Ok(self.size()?.as_ivec2())
    }

    pub fn string(&mut self) -> Result<String> {
        let length = self.word()?;
        Ok(String::from_utf8_lossy(self.take(length.into())?).into_owned())
    }

    /// Reads a frame or a chunk, which starts with a length that counts itself.
    pub fn block(&mut self) -> Result<Self> {
        let length = self.dword()?.saturating_sub(4);
        self.take(length as usize).map(Self)
    }
}
