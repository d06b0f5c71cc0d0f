//! Lines, words and numbers of text files, however an editor saved them.

use std::{borrow::Cow, str::FromStr};

use fusee_base::Result;

use super::damaged;

/// The lines of a text, which may end in LF, CRLF or CR.
#[derive(Clone)]
pub struct Lines<'a> {
    /// The text that has not been read yet.
    pub rest: &'a str,
    /// The number of the line that was read last, counted from 1.
    pub number: usize,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, number: 0 }
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        if self.rest.is_empty() {
            return None;
        }
        let end = self.rest.bytes().position(|byte| matches!(byte, b'\r' | b'\n'));
        let (line, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or_default();
        self.number += 1;
        Some(line)
    }
}

/// Splits off the first word, and trims the rest.
pub fn split_word(text: &str) -> (&str, &str) {
    let text = text.trim_ascii();
    let (word, rest) = text.split_once(|letter: char| letter.is_ascii_whitespace()).unwrap_or((text, ""));
    (word, rest.trim_ascii())
}

/// Puts a keyword in lower case, as most are already.
pub fn lower_case(word: &str) -> Cow<'_, str> {
    if word.bytes().any(|byte| byte.is_ascii_uppercase()) {
        word.to_ascii_lowercase().into()
    } else {
        word.into()
    }
}

/// Lists the words before any comment.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split_ascii_whitespace().take_while(|word| !word.starts_with('#'))
}

/// Quotes a word, and shortens it for an error message.
pub fn quoted(word: &str) -> String {
    format!("{:?}", word.chars().take(60).collect::<String>())
}

pub fn number<T: FromStr>(word: &str) -> Result<T> {
    word.parse().map_err(|_| damaged(format!("{} is not a number that can stand here", quoted(word))))
}

/// Like [`number`], but also takes what C libraries print for NaN and infinity, such as `-nan(ind)` or `1.#QNAN`.
pub fn float<T: FromStr + From<f32>>(word: &str) -> Result<T> {
    number(word).or_else(|error| {
        let unsigned = word.trim_start_matches(['-', '+']).to_ascii_lowercase();
        let is_not_finite = unsigned.starts_with("nan(") || unsigned.starts_with("1.#");
        if is_not_finite { Ok(f32::NAN.into()) } else { Err(error) }
    })
}

/// Parses the first `N` numbers, with zero for those left out, and counts them. It fails if there are fewer than
/// `least`.
pub fn numbers<const N: usize>(text: &str, least: usize) -> Result<([f32; N], usize)> {
    let (mut values, mut count) = ([0.0; N], 0);
    for (value, word) in values.iter_mut().zip(words(text)) {
        *value = float(word)?;
        count += 1;
    }
    if count < least {
        return Err(damaged(format!("it has {count} of the {least} numbers that it needs")));
    }
    Ok((values, count))
}
