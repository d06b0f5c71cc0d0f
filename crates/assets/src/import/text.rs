//! Lines, words and numbers of text files, however an editor saved them.

use std::{borrow::Cow, str::FromStr};

use fusee_base::Result;

use super::damaged;

/// The lines of a file, which may end in LF, CRLF or CR.
#[derive(Clone)]
pub struct Lines<'a> {
    /// What has not been read.
    pub rest: &'a [u8],
    /// Of the line last read, from 1.
    pub number: usize,
}

impl<'a> Lines<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes), number: 0 }
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = &'a [u8];

    fn next(&mut self) -> Option<&'a [u8]> {
        if self.rest.is_empty() {
            return None;
        }
        let end = self.rest.iter().position(|byte| b"\r\n".contains(byte)).unwrap_or(self.rest.len());
        let (line, rest) = self.rest.split_at(end);
        self.rest = rest.strip_prefix(b"\r\n").or(rest.get(1..)).unwrap_or_default();
        self.number += 1;
        Some(line)
    }
}

/// As UTF-8, or else as Latin-1.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| bytes.iter().map(|&byte| char::from(byte)).collect(), Cow::from)
}

/// The first word, and the rest with no space around it.
pub fn split_word(text: &str) -> (&str, &str) {
    let text = text.trim_ascii();
    let (word, rest) = text.split_once(|letter: char| letter.is_ascii_whitespace()).unwrap_or((text, ""));
    (word, rest.trim_ascii())
}

/// The words before any comment.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split_ascii_whitespace().take_while(|word| !word.starts_with('#'))
}

/// A word in quotes, short enough for a message.
pub fn quoted(word: &str) -> String {
    format!("{:?}", word.chars().take(60).collect::<String>())
}

pub fn number<T: FromStr>(word: &str) -> Result<T> {
    word.parse().map_err(|_| damaged(format!("{} is not a number that can stand here", quoted(word))))
}

/// The first `N` numbers, with zero for those left out, and how many there were: `least` or more.
pub fn numbers<const N: usize>(text: &str, least: usize) -> Result<([f32; N], usize)> {
    let (mut values, mut count) = ([0.0; N], 0);
    for (value, word) in values.iter_mut().zip(words(text)) {
        *value = number(word)?;
        count += 1;
    }
    if count < least {
        return Err(damaged(format!("it has {count} of the {least} numbers that it needs")));
    }
    Ok((values, count))
}
