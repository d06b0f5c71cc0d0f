//! Finds the images that materials use.

use std::{borrow::Cow, collections::BTreeMap};

use fusee_assets::{Builder, Handle, Image};
use fusee_base::{Context, Result};

use super::{
    damaged,
    file::File,
    item, json,
    uri::{self, UriContents},
};
use crate::common::images::{self, ImageSource};

/// The handles of images, by their indices in the file.
pub type Images = BTreeMap<usize, Handle<Image>>;

/// Adds those images of the textures that are not yet among `known`.
pub fn add<'a>(
    file: &File,
    textures: impl Iterator<Item = &'a json::TextureInfo>,
    known: &mut Images,
    builder: &mut Builder,
) -> Result {
    // Each image takes the place of its fallback among the model's parts, whichever formats this build reads.
    let mut places = BTreeMap::new();
    for info in textures {
        let texture = item(&file.json.textures, info.index, "texture")?;
        if let Some(index) = texture.image().filter(|index| !known.contains_key(index)) {
            places.insert(index, texture.source.unwrap_or(index));
        }
    }
    images::check_count(known.len() + places.len())?;
    if let Some((&highest, _)) = places.last_key_value() {
        item(&file.json.images, highest, "image")?;
    }
    let mut sources: Vec<_> = places.keys().map(|&index| (index, find(file, index, builder))).collect();
    sources.sort_by_key(|(index, _)| places[index]);
    known.extend(images::add_all(sources, builder));
    Ok(())
}

fn find<'a>(file: &'a File, index: usize, builder: &Builder) -> Result<ImageSource<'a>> {
    let (image, name) = (&file.json.images[index], format!("image {index}"));
    let bytes: Cow<[u8]> = match (&image.uri, image.buffer_view) {
        (_, Some(view)) => file.view(view).about(&name)?.0.into(),
        (Some(uri), None) => match uri::follow(uri, "image", index, builder)? {
            UriContents::Data(bytes) => bytes.into(),
            UriContents::File { path, .. } => return Ok(ImageSource::File(path)),
        },
        (None, None) => return Err(damaged(format!("{name} has neither a URI nor a buffer view"))),
    };
    ImageSource::embedded(name, image.name.as_deref().unwrap_or("image"), bytes, &file.limits)
}
