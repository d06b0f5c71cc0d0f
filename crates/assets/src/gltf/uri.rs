//! Where a buffer's or an image's URI leads.

use std::{
    borrow::Cow,
    io::ErrorKind,
    path::{Component, PathBuf},
};

use base64::{Engine, engine::general_purpose::STANDARD_PAD_INDIFFERENT};
use fusee_base::{Result, files};
use percent_encoding::percent_decode_str;

use super::damaged;
use crate::Builder;

pub enum Target {
    /// What a data URI holds.
    Data(Vec<u8>),
    /// A regular file, named from the model's folder.
    File { path: PathBuf, bytes: usize },
}

/// `kind` and `index` say whose URI it is, for the error.
pub fn follow(uri: &str, kind: &str, index: usize, builder: &Builder) -> Result<Target> {
    let scheme = uri.split_once(':').filter(|(scheme, _)| is_scheme(scheme));
    if let Some((_, rest)) = scheme.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("data")) {
        let data =
            decode_data(rest).ok_or_else(|| damaged(format!("{kind} {index} has a broken data URI")))?;
        return Ok(Target::Data(data));
    }
    // Exporters on Windows write its separator.
    let name = percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
    let path = PathBuf::from(&name);
    let is_absolute = matches!(path.components().next(), Some(Component::Prefix(_) | Component::RootDir));
    let cause = if scheme.is_some() || is_absolute {
        "is not a relative path, and only those are read; put the file beside the model and name it so".into()
    } else {
        let place = builder.locate(&path);
        match place.metadata() {
            Ok(found) if found.is_file() => {
                return Ok(Target::File { path, bytes: found.len().try_into().unwrap_or(usize::MAX) });
            }
            Ok(_) => "is not a regular file; name one that is".into(),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                format!("not found beside it{}", files::letter_case_hint(&place))
            }
            Err(error) => format!("cannot be read: {error}"),
        }
    };
    Err(format!("{kind} {name:?} {cause}").into())
}

/// As RFC 3986 defines one.
fn is_scheme(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.chars().all(|letter| letter.is_ascii_alphanumeric() || "+-.".contains(letter))
}

fn decode_data(after_scheme: &str) -> Option<Vec<u8>> {
    let (media_type, payload) = after_scheme.split_once(',')?;
    let payload = Cow::from(percent_decode_str(payload));
    if media_type.ends_with(";base64") {
        STANDARD_PAD_INDIFFERENT.decode(payload).ok()
    } else {
        Some(payload.into())
    }
}
