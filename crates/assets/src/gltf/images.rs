//! Loads the images that materials use. A bad one is reported once and becomes the placeholder.

use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet},
};

use fusee_base::{Context, Error, Result};

use super::{
    damaged,
    file::File,
    item,
    limits::{self, Allowance},
    uri::{self, Target},
};
use crate::{Builder, Handle, Image, import::linked};

enum Source<'a> {
    /// In a file of its own. If that does not decode, the store reports it.
    Shared(Handle<Image>),
    Embedded(Cow<'a, [u8]>),
}

/// Gives a handle for each of the `used` places in the file's images, once all are ready.
pub fn add_all(
    file: &File,
    used: &BTreeSet<usize>,
    builder: &mut Builder,
) -> Result<BTreeMap<usize, Handle<Image>>> {
    Allowance::new(limits::IMAGES, "images").check(used.len())?;
    if let Some(&highest) = used.last() {
        item(&file.json.images, highest, "image")?;
    }
    let (mut handles, mut embedded) = (BTreeMap::new(), Vec::new());
    let mut failed: Vec<(usize, Error)> = Vec::new();
    for &index in used {
        match find(file, index, builder) {
            Ok(Source::Shared(handle)) => _ = handles.insert(index, handle),
            Ok(Source::Embedded(bytes)) => embedded.push((index, bytes)),
            Err(error) => failed.push((index, error)),
        }
    }
    let decoded = builder
        .jobs()
        .map(&embedded, |(index, bytes)| Image::decode(bytes).about(format_args!("image {index}")));
    handles.values().for_each(|&shared| _ = builder.get(shared));
    for (&(index, _), image) in embedded.iter().zip(decoded) {
        match image {
            Ok(image) => _ = handles.insert(index, builder.add(image)),
            Err(error) => failed.push((index, error)),
        }
    }
    handles.extend(linked::replace_images(failed, builder));
    Ok(handles)
}

fn find<'a>(file: &'a File, index: usize, builder: &Builder) -> Result<Source<'a>> {
    let (image, name) = (&file.json.images[index], format!("image {index}"));
    let bytes: Cow<[u8]> = match (&image.uri, image.buffer_view) {
        (_, Some(view)) => file.view(view).about(&name)?.0.into(),
        (Some(uri), None) => match uri::follow(uri, "image", index, builder)? {
            Target::Data(bytes) => bytes.into(),
            Target::File { path, .. } => return Ok(Source::Shared(builder.load(path))),
        },
        (None, None) => return Err(damaged(format!("{name} has neither a URI nor a buffer view"))),
    };
    file.limits.bytes.spend(bytes.len()).about(&name)?;
    Image::count_pixels(&bytes).and_then(|pixels| file.limits.pixels.spend(pixels)).about(&name)?;
    Ok(Source::Embedded(bytes))
}
