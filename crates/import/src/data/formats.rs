//! Calls the parser of each format, and puts their errors in one form.

use std::{fmt::Display, marker::PhantomData, path::Path};

use fusee_base::{Error, Result};
use serde::de::{DeserializeOwned, DeserializeSeed};

use super::Watch;

#[derive(Clone, Copy)]
pub enum Format {
    Toml,
    Json,
    #[cfg(feature = "ron")]
    Ron,
}

impl Format {
    pub fn of(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("toml") => Ok(Self::Toml),
            Some("json") => Ok(Self::Json),
            #[cfg(feature = "ron")]
            Some("ron") => Ok(Self::Ron),
            #[cfg(not(feature = "ron"))]
            Some("ron") => Err("this build reads no RON; turn on the cargo feature \"ron\" of fusee".into()),
            _ => Err("the name of a data file must end in .toml, .json or .ron".into()),
        }
    }

    /// Each parser has a limit on nesting of its own.
    pub fn read<T: DeserializeOwned>(self, text: &str, watch: &Watch) -> Result<T> {
        let seed = watch.over(PhantomData::<T>);
        match self {
            Self::Toml => toml::Deserializer::parse(text)
                .and_then(|parser| seed.deserialize(parser))
                .map_err(|error| at_offset(text, error.span().unwrap_or_default().start, error.message())),
            Self::Json => {
                let mut parser = serde_json::Deserializer::from_str(text);
                let value = seed.deserialize(&mut parser).and_then(|value| parser.end().map(|()| value));
                value.map_err(|error| json_error(&error, text))
            }
            #[cfg(feature = "ron")]
            Self::Ron => {
                let options = ron::Options::default()
                    .with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME);
                options.from_str_seed(text, seed).map_err(|error| {
                    let start = error.span.start;
                    match error.code {
                        ron::Error::ExceededRecursionLimit => {
                            at(start.line, start.col, "recursion limit exceeded")
                        }
                        cause => at(start.line, start.col, cause),
                    }
                })
            }
        }
    }
}

/// serde_json counts columns in bytes, and puts them at the end of its message.
pub fn json_error(error: &serde_json::Error, text: &str) -> Error {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    let line_start: usize =
        text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    at_offset(text, line_start + error.column().saturating_sub(1), cause)
}

fn at_offset(text: &str, offset: usize, cause: &str) -> Error {
    let before = text.char_indices().take_while(|&(start, _)| start < offset);
    let (line, column) = before.fold(
        (1, 1),
        |(line, column), (_, letter)| if letter == '\n' { (line + 1, 1) } else { (line, column + 1) },
    );
    at(line, column, cause)
}

fn at(line: usize, column: usize, cause: impl Display) -> Error {
    const LONGEST_SHOWN: usize = 400;
    let cause: String = cause.to_string().chars().take(LONGEST_SHOWN).collect();
    format!("line {line}, column {column}: {cause}").into()
}
