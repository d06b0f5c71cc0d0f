//! Parses a long text in pieces of whole lines, several at a time.

use std::vec;

use fusee_assets::{Builder, limits::Budget};
use fusee_base::{Context, Result};

use super::{input::Input, text::Lines};

/// The least size of a piece but the last, in bytes.
const PIECE: usize = 32 << 10;
/// How much text is in memory at a time, unless a line is longer.
const BATCH: usize = 64 * PIECE;

pub struct Pieces<T> {
    /// Parses a piece, whose lines are counted from its own start.
    parse: fn(&mut Lines) -> T,
    /// Whether a piece may end after this line.
    may_end: fn(&[u8]) -> bool,
    /// The pieces that are parsed and not yet taken, each with its number of lines.
    parsed: vec::IntoIter<(T, usize)>,
    /// How many lines come before the next piece.
    pub lines: usize,
}

impl<T: Send> Pieces<T> {
    pub fn new(parse: fn(&mut Lines) -> T, may_end: fn(&[u8]) -> bool) -> Self {
        Self { parse, may_end, parsed: vec::IntoIter::default(), lines: 0 }
    }

    /// Returns the next piece, after the number of lines that come before it.
    pub fn next(&mut self, input: &mut Input, builder: &Builder) -> Result<Option<(usize, T)>> {
        let mut wanted = BATCH;
        while self.parsed.len() == 0 && input.remaining() > 0 {
            let line = self.lines + 1;
            Budget::new(128 << 20, "bytes in a line")
                .check(wanted)
                .about(format_args!("from line {line}"))?;
            self.parse_batch(input, wanted, builder)?;
            wanted *= 2;
        }
        Ok(self.parsed.next().map(|(piece, lines)| {
            self.lines += lines;
            (self.lines - lines, piece)
        }))
    }

    fn parse_batch(&mut self, input: &mut Input, length: usize, builder: &Builder) -> Result {
        let is_last = input.remaining() <= length;
        let (mut rest, mut pieces) = (input.peek(length)?, Vec::new());
        while let Some(end) = self.first_end(rest) {
            pieces.extend(rest.split_off(..end));
        }
        pieces.extend(is_last.then_some(rest));
        let parse = self.parse;
        let parsed = builder.jobs().map(&pieces, |piece| {
            let text = String::from_utf8_lossy(piece);
            let mut lines = Lines::new(&text);
            (parse(&mut lines), lines.number)
        });
        let taken = pieces.iter().map(|piece| piece.len()).sum();
        input.skip(taken);
        self.parsed = parsed.into_iter();
        Ok(())
    }

    /// Finds where the first piece ends, if that is within these bytes.
    fn first_end(&self, bytes: &[u8]) -> Option<usize> {
        let is_break = |byte: &u8| matches!(byte, b'\r' | b'\n');
        let mut start = bytes.get(..PIECE)?.iter().rposition(is_break).map_or(0, |last| last + 1);
        loop {
            let end = start + bytes[start..].iter().position(is_break)?;
            let next = end + if bytes.get(end..end + 2)? == b"\r\n" { 2 } else { 1 };
            if (self.may_end)(&bytes[start..end]) {
                return Some(next);
            }
            start = next;
        }
    }
}
