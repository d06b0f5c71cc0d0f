//! The other files that a model or a map names.

use std::{
    io::ErrorKind,
    path::{Component, PathBuf},
};

use fusee_base::{Error, Result, files};

use crate::{Asset, Builder, Handle, Image};

/// The path from the model's folder to a regular file, and its size. `kind` is for the error.
pub fn find(name: &str, kind: &str, builder: &Builder) -> Result<(PathBuf, usize)> {
    // Exporters on Windows write its separator.
    let name = name.replace('\\', "/");
    let path = PathBuf::from(&name);
    let has_scheme = name.split_once(':').is_some_and(|(scheme, _)| is_scheme(scheme));
    let is_absolute = matches!(path.components().next(), Some(Component::Prefix(_) | Component::RootDir));
    let cause = if has_scheme || is_absolute {
        "is not a relative path, and only those are read; put it beside this file and name it so".into()
    } else {
        let place = builder.locate(&path);
        match files::size(&place) {
            Ok(Some(size)) => return Ok((path, size.try_into().unwrap_or(usize::MAX))),
            Ok(None) => "is not a regular file; name one that is".into(),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                format!("not found beside it{}; put it there", files::letter_case_hint(&place))
            }
            Err(error) => format!("cannot be read: {error}"),
        }
    };
    Err(format!("{kind} {name:?} {cause}").into())
}

/// Like [`find`], for formats whose exporters write where a picture lay on the artist's machine.
///
/// If it is not there, the last three, two or one parts of its path are tried from the model's folder.
pub fn find_image(name: &str, builder: &Builder) -> Result<PathBuf> {
    let is_there = |name: &str| find(name, "image", builder).map(|(path, _)| path);
    is_there(name).or_else(|error| tails(name).find_map(|tail| is_there(tail).ok()).ok_or(error))
}

/// The last three, two and one parts of a path.
pub fn tails(path: &str) -> impl Iterator<Item = &str> {
    let starts: Vec<_> =
        path.rmatch_indices(['/', '\\']).take(3).map(|(separator, _)| separator + 1).collect();
    starts.into_iter().rev().map(|start| &path[start..])
}

/// Reports each image that could not be had, and gives one placeholder for them all.
pub fn replace_images<K>(failed: Vec<(K, Error)>, builder: &mut Builder) -> Vec<(K, Handle<Image>)> {
    if failed.is_empty() {
        return Vec::new();
    }
    let placeholder = Image::placeholder(builder);
    let placeholder = builder.add(placeholder);
    let replace = |(key, error)| {
        builder.report(error);
        (key, placeholder)
    };
    failed.into_iter().map(replace).collect()
}

/// As RFC 3986 defines one. A drive letter is one too.
fn is_scheme(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.chars().all(|letter| letter.is_ascii_alphanumeric() || "+-.".contains(letter))
}
