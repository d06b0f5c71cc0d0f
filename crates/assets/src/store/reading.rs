//! Gets the asset behind a handle, and notes for recordings which files the game has read.

use std::{
    marker::PhantomData,
    sync::{Arc, atomic::Ordering::Relaxed},
};

use fusee_base::{LoggedError, Result};
use fusee_jobs::lock;
use serde::{Deserialize, Serialize};

use super::{Asset, Assets, Builder, Handle, Recipe, SourceId, paths::parts_of};

impl Assets {
    /// Returns the asset, and blocks if it is still loading. Recordings note the files that it came from.
    pub fn get<T: Asset>(&self, handle: Handle<T>) -> Arc<T> {
        let asset = self.get_unnoted(handle);
        let Some(source) = self.use_source(handle.id().source) else { return asset };
        source.status.is_read.store(true, Relaxed);
        let contents = source.status.contents.load(Relaxed);
        if contents != 0 && !source.status.noted.swap(true, Relaxed) {
            let name = match parts_of(&source.path).join("/") {
                path if path.is_empty() => format!("{} {:x}", source.name, handle.id().source.0),
                path => path,
            };
            lock(&self.0.read).push((name, contents));
        }
        asset
    }

    /// Like [`get`](Self::get), but returns the error of an asset that failed, in place of its placeholder.
    pub fn try_get<T: Asset>(&self, handle: Handle<T>) -> Result<Arc<T>> {
        let asset = self.get(handle);
        match self.failure_of(handle.id().source) {
            Some(failure) => Err(LoggedError(failure).into()),
            None => Ok(asset),
        }
    }

    /// Returns the asset, or `None` if it is still loading and `wait` is false.
    ///
    /// The result depends on timing, so use it only for drawing.
    pub fn get_to_draw<T: Asset>(&self, handle: Handle<T>, wait: bool) -> Option<Arc<T>> {
        let Some(source) = self.use_source(handle.id().source) else { return Some(self.get_unnoted(handle)) };
        self.mark_drawn(&source);
        (wait || source.status.ready.load(Relaxed) || self.is_ready(handle.id().source))
            .then(|| self.get_unnoted(handle))
    }

    /// Whether the game has read the asset, rather than only drawn or played it.
    pub fn is_read(&self, id: SourceId) -> bool {
        self.use_source(id).is_some_and(|source| source.status.is_read.load(Relaxed))
    }

    /// Lists the name and content hash of each file that [`get`](Self::get) has read, after the first `known`.
    pub fn files_read(&self, known: usize) -> Vec<(String, u64)> {
        lock(&self.0.read).get(known..).unwrap_or_default().to_vec()
    }

    /// The asset's path as the game named it, or else the type name of its recipe or its data.
    pub fn name_of(&self, id: SourceId) -> String {
        let Some(source) = self.use_source(id) else { return String::new() };
        if source.path.as_os_str().is_empty() {
            source.name.clone()
        } else {
            source.path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
        }
    }

    /// Like [`get`](Self::get), but the asset does not count as read by the game.
    pub(super) fn get_unnoted<T: Asset>(&self, handle: Handle<T>) -> Arc<T> {
        let found = self.use_source(handle.id().source).and_then(|source| {
            let mut built = lock(&source.built);
            self.build(handle.id().source, &source, &mut built)?.asset(handle.id().part).cloned()
        });
        found.and_then(|asset| asset.downcast().ok()).unwrap_or_else(|| {
            if let Some(fault) = self.dangling::<T>(handle.id()) {
                self.report(fault);
            }
            self.placeholder()
        })
    }

    pub(super) fn placeholder<T: Asset>(&self) -> Arc<T> {
        self.get_unnoted(self.generate(Placeholder::<T>(PhantomData)))
    }

    /// The hash of the files that the asset was built from, or 0 if there are none.
    pub(super) fn contents_of(&self, id: SourceId) -> u64 {
        self.use_source(id).map_or(0, |source| source.status.contents.load(Relaxed))
    }

    pub(super) fn failure_of(&self, id: SourceId) -> Option<String> {
        let source = self.use_source(id)?;
        lock(&source.built).as_ref()?.failure.clone()
    }
}

/// The recipe for the asset that stands in for a dangling handle.
#[derive(Serialize, Deserialize)]
struct Placeholder<T>(PhantomData<T>);

impl<T: Asset> Recipe for Placeholder<T> {
    type Asset = T;

    fn build(&self, builder: &mut Builder) -> Result<T> {
        Ok(T::placeholder(builder))
    }
}
