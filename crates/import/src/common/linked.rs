//! Finds the other files that a model or a map names.

use std::{io::ErrorKind, path::PathBuf};

use fusee_assets::{Asset, Builder, Handle, Image};
use fusee_base::{Error, Result, files};

/// Finds a regular file, and returns its path from the model's folder and its size. `kind` is for the error.
///
/// An absolute path is from the artist's machine, so it is sought as [`find_moved`] does.
pub fn find(name: &str, kind: &str, builder: &Builder) -> Result<(PathBuf, usize)> {
    if is_absolute(name) {
        return find_moved(name, kind, builder);
    }
    look_up(name, kind, builder).inspect_err(|_| builder.note_missing(name))
}

/// Like [`find`], for formats whose exporters write where a file lay on the artist's machine.
///
/// If the file is not there, the last three, two or one components of its path are tried from the model's folder.
pub fn find_moved(name: &str, kind: &str, builder: &Builder) -> Result<(PathBuf, usize)> {
    look_up(name, kind, builder)
        .or_else(|error| tails(name).find_map(|tail| look_up(tail, kind, builder).ok()).ok_or(error))
        .inspect_err(|_| builder.note_missing(name))
}

/// Tries one path, and does not count the file as missing.
pub fn look_up(name: &str, kind: &str, builder: &Builder) -> Result<(PathBuf, usize)> {
    // Exporters on Windows write its separator.
    let name = name.replace('\\', "/");
    let path = PathBuf::from(&name);
    let cause = if is_absolute(&name) {
        "is not a relative path, and only those are read; put it beside this file and name it so".into()
    } else {
        let place = builder.locate(&path);
        match files::size(&place) {
            Ok(Some(size)) => return Ok((path, size.try_into().unwrap_or(usize::MAX))),
            Ok(None) => "is not a regular file; name one that is".into(),
            Err(_) if name.contains(char::REPLACEMENT_CHARACTER) => {
                "has a name that is not UTF-8 text; save the file that names it as UTF-8".into()
            }
            Err(error) if error.kind() == ErrorKind::NotFound => {
                format!("not found beside it{}; put it there", files::letter_case_hint(&place))
            }
            Err(error) => format!("cannot be read: {error}"),
        }
    };
    Err(format!("{kind} {name:?} {cause}").into())
}

/// Lists the last three, two and one components of a path.
pub fn tails(path: &str) -> impl Iterator<Item = &str> {
    let starts: Vec<_> =
        path.rmatch_indices(['/', '\\']).take(3).map(|(separator, _)| separator + 1).collect();
    starts.into_iter().rev().map(|start| &path[start..])
}

/// Resolves a path that `file` names, relative to where `file` itself is named from. The result is canonical.
#[cfg(any(feature = "ldtk", feature = "tiled"))]
pub fn beside(file: &str, name: &str) -> String {
    let name = name.replace('\\', "/");
    if name.starts_with('/') || name.contains(':') {
        return name;
    }
    let mut parts: Vec<_> = file.split('/').collect();
    parts.pop();
    for part in name.split('/').filter(|part| !matches!(*part, "" | ".")) {
        match (part, parts.last()) {
            ("..", Some(&last)) if !matches!(last, "" | "..") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// Waits for an image, and undoes its EXIF orientation, since UVs and the cells of a sheet address the stored pixels.
pub fn as_stored(image: Handle<Image>, builder: &mut Builder) -> Handle<Image> {
    builder.get(image).turned_back().map_or(image, |stored| builder.add(stored))
}

/// Reports each image that failed, and returns one placeholder for them all.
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

fn is_absolute(name: &str) -> bool {
    name.starts_with(['/', '\\']) || name.split_once(':').is_some_and(|(scheme, _)| is_scheme(scheme))
}

/// Whether the text is a URI scheme, as RFC 3986 defines one. A drive letter is one too.
fn is_scheme(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.chars().all(|letter| letter.is_ascii_alphanumeric() || "+-.".contains(letter))
}
