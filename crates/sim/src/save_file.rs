//! The frame around a save, and the first bytes of a recording.
//!
//! A save is: `FUSEESAV`, the format's version (u32), the length of the rest (u64), a hash of that
//! length (u32), a hash of the rest (u64), and a [`Tree`]'s bytes, deflated. Numbers are little-endian.

use std::io::{Read, Write};

use flate2::{Compression, read::DeflateDecoder, write::DeflateEncoder};
use fusee_base::{Result, Tree, hash_bytes};

/// The largest save or recording that is read, in bytes, both as a file and inflated.
pub const SAVE_LIMIT: u64 = 1 << 30;

/// One of the two kinds of file.
pub struct Format {
    magic: &'static [u8; 8],
    name: &'static str,
    version: u32,
}

pub const SAVE: Format = Format { magic: b"FUSEESAV", name: "save", version: 1 };
pub const RECORDING: Format = Format { magic: b"FUSEEREC", name: "recording", version: 1 };

impl Format {
    pub fn opening(&self) -> Vec<u8> {
        [&self.magic[..], &self.version.to_le_bytes()].concat()
    }

    /// What follows the opening.
    pub fn check_opening<'a>(&self, mut bytes: &'a [u8]) -> Result<&'a [u8]> {
        if !bytes.starts_with(self.magic) && !self.magic.starts_with(bytes) {
            let other = [SAVE, RECORDING].into_iter().find(|other| bytes.starts_with(other.magic));
            let hint = other.map(|other| {
                format!(", but a {}; saves are for `load`, and recordings for --replay", other.name)
            });
            return Err(format!("this is not a Fusee {}{}", self.name, hint.unwrap_or_default()).into());
        }
        take::<8>(&mut bytes).ok_or_else(|| self.truncated())?;
        match u32::from_le_bytes(take(&mut bytes).ok_or_else(|| self.truncated())?) {
            0 => Err(self.altered().into()),
            version if version > self.version => {
                let (name, known) = (self.name, self.version);
                Err(format!("the {name} is in a newer format ({version}) than this build reads ({known}); update the game").into())
            }
            _ => Ok(bytes),
        }
    }

    pub fn truncated(&self) -> String {
        format!("the {} is truncated: its end is missing; use another copy", self.name)
    }

    pub fn altered(&self) -> String {
        format!("the {} was altered or damaged: its checksum does not match; use another copy", self.name)
    }

    pub fn check_game(&self, found: &str, own: &str) -> Result {
        if found == own {
            Ok(())
        } else {
            Err(format!("the {} is of another game, {found:?}, not of {own:?}", self.name).into())
        }
    }

    /// Stops one byte past the limit.
    pub fn inflate(&self, deflated: &[u8]) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        DeflateDecoder::new(deflated)
            .take(SAVE_LIMIT + 1)
            .read_to_end(&mut bytes)
            .map_err(|_| self.altered())?;
        Ok(bytes)
    }

    fn check_size(&self, bytes: usize) -> Result {
        let too_large = || format!("the {} is over the limit of {} MiB", self.name, SAVE_LIMIT >> 20).into();
        if bytes as u64 > SAVE_LIMIT { Err(too_large()) } else { Ok(()) }
    }
}

pub fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}

/// A length has a hash of its own, so that damage to it is not mistaken for a missing end.
fn hash_of_length(length: [u8; 8]) -> [u8; 4] {
    (hash_bytes(0, &length) as u32).to_le_bytes()
}

pub fn write_save(tree: &Tree) -> Result<Vec<u8>> {
    let (bytes, mut deflater) = (tree.to_bytes()?, DeflateEncoder::new(Vec::new(), Compression::fast()));
    SAVE.check_size(bytes.len())?;
    deflater.write_all(&bytes)?;
    let body = deflater.finish()?;
    let length = (body.len() as u64).to_le_bytes();
    Ok([&SAVE.opening(), &length[..], &hash_of_length(length), &hash_bytes(0, &body).to_le_bytes(), &body]
        .concat())
}

pub fn read_save(bytes: &[u8]) -> Result<Tree> {
    let body = &mut SAVE.check_opening(bytes)?;
    let ((length, length_hash), hash) =
        take(body).zip(take(body)).zip(take(body)).ok_or_else(|| SAVE.truncated())?;
    if length_hash == hash_of_length(length) && (body.len() as u64) < u64::from_le_bytes(length) {
        return Err(SAVE.truncated().into());
    }
    if length_hash != hash_of_length(length) || u64::from_le_bytes(hash) != hash_bytes(0, body) {
        return Err(SAVE.altered().into());
    }
    let bytes = SAVE.inflate(body)?;
    SAVE.check_size(bytes.len()).and_then(|()| Tree::from_bytes(&bytes))
}
