//! Repairs what editors and taggers write into sound files, where symphonia would fail on it.

use std::{
    io::{Cursor, Read},
    ops::Range,
};

use fusee_base::Result;
use symphonia::core::io::{MediaSource, MediaSourceStream, ReadOnlySource};

use super::{UNUSUAL_OPUS, aiff, chunks::PlainFile, needs_feature, wav};

/// A file as symphonia is to see it, and what was found in the parts that it does not see.
#[derive(Default)]
pub struct Container<'a> {
    header: Vec<u8>,
    pub body: &'a [u8],
    pub is_mp4: bool,
    pub loop_points: Option<Range<u64>>,
    pub id3: Option<&'a [u8]>,
}

impl<'a> Container<'a> {
    pub fn of(bytes: &'a [u8]) -> Result<Self> {
        let (head, chunks) = bytes.split_at_checked(12).unwrap_or((&[0; 12], &[]));
        let PlainFile { header, samples, loop_points, id3 } = match (&head[4..8], &head[8..]) {
            (_, b"WAVE") => wav::plain(chunks)?,
            (_, form @ (b"AIFF" | b"AIFC")) => aiff::plain(form, chunks)?,
            (b"ftyp", _) if !cfg!(feature = "aac") => return Err(needs_feature("M4A", "aac").into()),
            (b"ftyp", _) => return Ok(Self { body: bytes, is_mp4: true, ..Self::default() }),
            _ if is_opus_without_speakers(bytes) => return Err(UNUSUAL_OPUS.into()),
            _ => return Ok(Self { body: without_end_tags(bytes), ..Self::default() }),
        };
        Ok(Self { header, body: samples, is_mp4: false, loop_points, id3 })
    }

    pub fn stream(&self) -> MediaSourceStream<'_> {
        // An MP4 file may have its index at its end. If symphonia could seek in an MP3 file that declares no
        // length, it would guess one and stop there.
        let source: Box<dyn MediaSource + '_> = if self.is_mp4 {
            Box::new(Cursor::new(self.body))
        } else {
            Box::new(ReadOnlySource::new(self.header.as_slice().chain(self.body)))
        };
        MediaSourceStream::new(source, Default::default())
    }
}

/// Whether a file is Opus of a mapping family above 1, such as ambisonics, which symphonia would take for damage.
fn is_opus_without_speakers(bytes: &[u8]) -> bool {
    bytes.get(28..36) == Some(b"OpusHead") && bytes.get(46).is_some_and(|&family| family > 1)
}

/// Strips a trailing ID3v1 or APE tag, which would spoil the last packet of a FLAC file.
fn without_end_tags(bytes: &[u8]) -> &[u8] {
    let id3 = bytes.split_last_chunk::<128>().filter(|(_, tag)| tag.starts_with(b"TAG"));
    let bytes = id3.map_or(bytes, |(before, _)| before);
    let Some(footer) = bytes.last_chunk::<32>().filter(|footer| footer.starts_with(b"APETAGEX")) else {
        return bytes;
    };
    let length = u32::from_le_bytes([footer[12], footer[13], footer[14], footer[15]]) as usize;
    let header = if footer[23] & 0x80 == 0 { 0 } else { footer.len() };
    &bytes[..bytes.len().saturating_sub(length).saturating_sub(header)]
}
