//! A file that is read from start to end, without holding all of it in memory.

use std::{borrow::Cow, fs::File, io::Read};

use fusee_assets::Builder;
use fusee_base::{BytesHasher, Result, files};

/// The least that is read from the disk at a time. A shorter file is read at once.
const BLOCK: usize = 256 << 10;

pub struct Input<'a> {
    buffer: Cow<'a, [u8]>,
    /// How much of `buffer` has been skipped.
    start: usize,
    file: Option<File>,
    /// How many bytes are still on the disk.
    unread: usize,
    hasher: BytesHasher,
}

impl<'a> Input<'a> {
    pub fn of(bytes: impl Into<Cow<'a, [u8]>>) -> Self {
        Self { buffer: bytes.into(), start: 0, file: None, unread: 0, hasher: BytesHasher::default() }
    }

    /// Passes the builder's own file to `read`, and tracks and hashes it as [`Builder::read`] does.
    pub fn stream<T>(builder: &mut Builder, read: fn(&mut Input, &mut Builder) -> Result<T>) -> Result<T> {
        let path = builder.path_on_disk();
        let is_large = |length| (BLOCK as u64..=Builder::FILE_LIMIT).contains(&length);
        if !path.metadata().is_ok_and(|found| found.is_file() && is_large(found.len())) {
            return read(&mut Input::of(builder.read_from_disk(&path)?), builder);
        }
        builder.track_file(&path);
        let file = File::open(&path)?;
        let mut input = Input { unread: file.metadata()?.len() as usize, file: Some(file), ..Input::of(&[]) };
        let asset = read(&mut input, builder);
        while input.unread > 0 {
            input.start = input.buffer.len();
            input.fill(BLOCK)?;
        }
        builder.track_hash(input.hasher.finish());
        asset
    }

    pub fn remaining(&self) -> usize {
        self.buffer.len() - self.start + self.unread
    }

    /// Returns the next `count` bytes, or all that remain if they are fewer.
    #[inline]
    pub fn peek(&mut self, count: usize) -> Result<&[u8]> {
        if self.buffer.len() - self.start < count {
            self.fill(count)?;
        }
        let rest = &self.buffer[self.start..];
        Ok(&rest[..count.min(rest.len())])
    }

    /// Moves past bytes that [`peek`](Self::peek) has returned.
    pub fn skip(&mut self, count: usize) {
        self.start += count;
    }

    pub fn whole(&mut self) -> Result<&[u8]> {
        self.peek(self.remaining())
    }

    /// Makes a text UTF-8 with no byte-order mark. Call it at the start. UTF-16 is rare, so it is converted at once.
    pub fn decode_text(&mut self) -> Result {
        match self.peek(3)? {
            b"\xef\xbb\xbf" => self.skip(3),
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => {
                let text = files::lossy_text_of(self.whole()?).into_owned();
                (self.buffer, self.start) = (text.into_bytes().into(), 0);
            }
            _ => {}
        }
        Ok(())
    }

    /// Reads until `count` bytes are at hand, or the file ends.
    #[cold]
    fn fill(&mut self, count: usize) -> Result {
        let Some(file) = self.file.as_ref().filter(|_| self.unread > 0) else { return Ok(()) };
        let buffer = self.buffer.to_mut();
        buffer.drain(..std::mem::take(&mut self.start));
        let (held, wanted) = (buffer.len(), (count - buffer.len()).max(BLOCK).min(self.unread));
        buffer.reserve_exact(wanted);
        let read = file.take(wanted as u64).read_to_end(buffer)?;
        self.hasher.add(&buffer[held..]);
        // The file is shorter than it was if it is being written anew.
        self.unread = if read < wanted { 0 } else { self.unread - read };
        Ok(())
    }
}
