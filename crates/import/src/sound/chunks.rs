//! The chunks that WAV and AIFF files are made of.

use std::{iter, ops::Range};

use fusee_base::Result;

const MOST_CHANNELS: u16 = 32;
pub const DAMAGED_HEADER: &str = "its header is damaged; export it again";
pub const NO_SAMPLES: &str = "the file is cut short or damaged before its samples; export it again";

/// A WAV or AIFF file with only its format and its samples, and what its other chunks say.
pub struct PlainFile<'a> {
    pub header: Vec<u8>,
    pub samples: &'a [u8],
    pub loop_points: Option<Range<u64>>,
    pub id3: Option<&'a [u8]>,
}

#[derive(Clone, Copy)]
pub struct Chunk<'a> {
    pub name: [u8; 4],
    /// The length that the chunk declares, which may be wrong.
    pub length: u32,
    /// All of the file from the start of the chunk's body.
    pub rest: &'a [u8],
}

impl<'a> Chunk<'a> {
    pub fn body(self) -> &'a [u8] {
        self.rest.get(..self.length as usize).unwrap_or(self.rest)
    }
}

/// Iterates over chunks whose lengths `read_length` reads in the format's byte order.
pub fn chunks(mut bytes: &[u8], read_length: fn([u8; 4]) -> u32) -> impl Iterator<Item = Chunk<'_>> {
    iter::from_fn(move || {
        let (&[name @ .., a, b, c, d], rest) = bytes.split_first_chunk::<8>()?;
        let length = read_length([a, b, c, d]);
        let after = rest.get(length as usize..).unwrap_or_default();
        // Not all writers pad a chunk to an even length.
        bytes = after.strip_prefix(&[0]).filter(|_| length % 2 == 1).unwrap_or(after);
        Some(Chunk { name, length, rest })
    })
}

/// Returns the `N` bytes at an offset.
pub fn bytes_at<const N: usize>(bytes: &[u8], offset: usize) -> Option<[u8; N]> {
    bytes.get(offset..)?.first_chunk().copied()
}

pub fn check_channels(channels: u16) -> Result {
    if channels > MOST_CHANNELS {
        return Err(format!("it has {channels} channels, which is over the limit of {MOST_CHANNELS}").into());
    }
    Ok(())
}
