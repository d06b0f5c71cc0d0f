//! Reduces a WAV file to its format and its samples, since other chunks and the lengths are often wrong.

use std::ops::Range;

use fusee_base::Result;

use super::chunks::{Chunk, DAMAGED_HEADER, NO_SAMPLES, PlainFile, bytes_at, check_channels, chunks};

/// The value for an unknown length.
const UNKNOWN: [u8; 4] = [0xff; 4];

/// Reads the chunks that follow the file's first 12 bytes.
pub fn plain(bytes: &[u8]) -> Result<PlainFile<'_>> {
    let find = |name: &[u8; 4]| {
        chunks(bytes, u32::from_le_bytes).find(|chunk| chunk.name.eq_ignore_ascii_case(name))
    };
    let data = find(b"data").ok_or(NO_SAMPLES)?;
    let format = format_chunk(find(b"fmt ").map_or(&[], Chunk::body))?;
    // A recorder that was stopped early leaves the length at 0.
    let length = if data.length == 0 { UNKNOWN } else { data.length.to_le_bytes() };
    Ok(PlainFile {
        header: [b"RIFF", &UNKNOWN[..], b"WAVE", &format, b"data", &length].concat(),
        samples: data.rest,
        loop_points: find(b"smpl").and_then(|sampler| first_loop(sampler.body())),
        id3: find(b"id3 ").map(Chunk::body),
    })
}

/// Rewrites the format chunk with the length that its encoding calls for.
fn format_chunk(format: &[u8]) -> Result<Vec<u8>> {
    let basics = format.first_chunk::<16>().ok_or(DAMAGED_HEADER)?;
    let [encoding, channels] = [0, 2].map(|at| u16::from_le_bytes([basics[at], basics[at + 1]]));
    check_channels(channels)?;
    const INTEGER: u16 = 1;
    const FLOAT: u16 = 3;
    const A_LAW: u16 = 6;
    const MU_LAW: u16 = 7;
    let body = match encoding {
        INTEGER | FLOAT => basics.to_vec(),
        A_LAW | MU_LAW => [&basics[..], &[0; 2]].concat(),
        _ => format.to_vec(),
    };
    Ok([b"fmt ", &(body.len() as u32).to_le_bytes()[..], &body].concat())
}

/// Reads a `smpl` chunk, which names a loop's last frame. Some editors write a loop from 0 to 0 for none.
fn first_loop(sampler: &[u8]) -> Option<Range<u64>> {
    let number = |offset| bytes_at(sampler, offset).map(u32::from_le_bytes).map(u64::from);
    let (loops, first, last) = (number(28)?, number(44)?, number(48)?);
    (loops > 0 && last > 0).then_some(first..last + 1)
}
