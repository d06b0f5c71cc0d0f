//! Loads the images that materials use. A bad one is reported once and becomes the placeholder.

use std::{borrow::Cow, collections::BTreeMap, path::PathBuf};

use fusee_assets::{
    Builder, Handle, Image,
    limits::{Budget, Limits},
};
use fusee_base::{Context, Result};

#[cfg(feature = "texture-compression")]
use super::compression;
use super::linked;
use crate::{
    LoadFile,
    pictures::{Reader, count_pixels},
};

/// Fails if a model's materials use too many images.
pub fn check_count(count: usize) -> Result {
    Budget::new(10_000, "images").check(count)
}

pub enum ImageSource<'a> {
    /// An image in a file of its own. If that does not decode, the store reports it.
    File(PathBuf),
    Embedded {
        name: String,
        /// The name of the model's part.
        part: String,
        bytes: Cow<'a, [u8]>,
    },
}

impl<'a> ImageSource<'a> {
    /// Counts an embedded image against the limits. `name` is for errors.
    pub fn embedded(name: String, part: &str, bytes: Cow<'a, [u8]>, limits: &Limits) -> Result<Self> {
        limits.bytes.spend(bytes.len()).about(&name)?;
        count_pixels(&bytes).and_then(|pixels| limits.pixels.spend(pixels)).about(&name)?;
        Ok(Self::Embedded { name, part: part.into(), bytes })
    }
}

/// Returns a handle for each of the numbered sources, once all are loaded.
pub fn add_all(
    sources: Vec<(usize, Result<ImageSource>)>,
    builder: &mut Builder,
) -> BTreeMap<usize, Handle<Image>> {
    let (mut files, mut embedded, mut failed) = (Vec::new(), Vec::new(), Vec::new());
    for (index, source) in sources {
        match source {
            Ok(ImageSource::File(path)) => files.push((index, path)),
            Ok(ImageSource::Embedded { name, part, bytes }) => embedded.push((index, name, part, bytes)),
            Err(error) => failed.push((index, error)),
        }
    }
    let mut handles = load_files(files, builder);
    let (cache, jobs) = (builder.cache(), builder.jobs());
    let loaded = jobs.map(&embedded, |(_, name, _, bytes)| {
        #[cfg(feature = "texture-compression")]
        if let Some(image) = compression::defer_file(bytes, cache).about(name)? {
            return Ok(image);
        }
        Reader::of(bytes).and_then(|reader| reader.load(bytes, cache, jobs)).about(name)
    });
    for ((index, _, part, _), image) in embedded.into_iter().zip(loaded) {
        match image {
            Ok(image) => _ = handles.insert(index, builder.add_named(part, image)),
            Err(error) => failed.push((index, error)),
        }
    }
    handles.extend(linked::replace_images(failed, builder));
    handles
}

/// Loads images that have files of their own, side by side, and waits for them all.
pub fn load_files<K: Ord>(files: Vec<(K, PathBuf)>, builder: &mut Builder) -> BTreeMap<K, Handle<Image>> {
    #[cfg(feature = "texture-compression")]
    let deferred = compression::defer_linked(files.iter().map(|(_, path)| path.as_path()), builder);
    #[cfg(not(feature = "texture-compression"))]
    let deferred = vec![None; files.len()];
    let load = |((key, path), deferred): ((K, PathBuf), Option<_>)| {
        (key, deferred.unwrap_or_else(|| builder.load(path)))
    };
    let loading: Vec<_> = files.into_iter().zip(deferred).map(load).collect();
    loading.into_iter().map(|(key, image)| (key, linked::as_stored(image, builder))).collect()
}
