//! Reduces an AIFF or AIFC file to its format and its samples, in the order that symphonia needs.

use std::ops::Range;

use fusee_base::Result;

use super::chunks::{Chunk, DAMAGED_HEADER, NO_SAMPLES, PlainFile, bytes_at, check_channels, chunks};

/// Reads the chunks that follow the file's first 12 bytes, the last four of which are `form`.
pub fn plain<'a>(form: &[u8], bytes: &'a [u8]) -> Result<PlainFile<'a>> {
    let find = |name: &[u8; 4]| {
        chunks(bytes, u32::from_be_bytes).find(|chunk| chunk.name.eq_ignore_ascii_case(name))
    };
    let sound = find(b"SSND").ok_or(NO_SAMPLES)?;
    let common = common_chunk(find(b"COMM").map_or(&[], Chunk::body), form == b"AIFC")?;
    let offset = bytes_at(sound.rest, 0).map(u32::from_be_bytes).ok_or(NO_SAMPLES)?;
    let samples = sound.rest.get(offset.saturating_add(8) as usize..).ok_or(NO_SAMPLES)?;
    // An encoder that writes to a pipe declares a length of 0, or a huge one.
    let length = match sound.length {
        9..0x4000_0000 => sound.length.saturating_sub(offset).max(8),
        _ => samples.len() as u32 + 8,
    };
    let form_length = 4 + common.len() as u32 + 8 + length.next_multiple_of(2);
    let header: [&[u8]; 7] =
        [b"FORM", &form_length.to_be_bytes(), form, &common, b"SSND", &length.to_be_bytes(), &[0; 8]];
    let instrument = find(b"INST").zip(find(b"MARK"));
    Ok(PlainFile {
        header: header.concat(),
        samples,
        loop_points: instrument
            .and_then(|(instrument, markers)| sustain_loop(instrument.body(), markers.body())),
        id3: find(b"ID3 ").map(Chunk::body),
    })
}

/// Rewrites the common chunk with whole bytes for each sample, and with no name for its compression.
fn common_chunk(common: &[u8], has_compression: bool) -> Result<Vec<u8>> {
    let mut body = common.get(..if has_compression { 22 } else { 18 }).ok_or(DAMAGED_HEADER)?.to_vec();
    check_channels(u16::from_be_bytes([body[0], body[1]]))?;
    // Samples fill their bytes from the top, so 12 bits read as 16 do.
    body[7] = body[7].min(64).next_multiple_of(8);
    if has_compression {
        body.extend([0; 2]);
    }
    Ok([b"COMM", &(body.len() as u32).to_be_bytes()[..], &body].concat())
}

fn sustain_loop(instrument: &[u8], markers: &[u8]) -> Option<Range<u64>> {
    const NO_LOOPING: [u8; 2] = [0; 2];
    bytes_at::<2>(instrument, 8).filter(|&mode| mode != NO_LOOPING)?;
    Some(marker(markers, bytes_at(instrument, 10)?)?..marker(markers, bytes_at(instrument, 12)?)?)
}

/// Finds the position of a marker. Each has an id, a position and a name that is padded to an even length.
fn marker(markers: &[u8], id: [u8; 2]) -> Option<u64> {
    let mut offset = 2;
    while bytes_at::<2>(markers, offset)? != id {
        offset += 6 + (1 + usize::from(*markers.get(offset + 6)?)).next_multiple_of(2);
    }
    bytes_at(markers, offset + 2).map(|position| u32::from_be_bytes(position).into())
}
