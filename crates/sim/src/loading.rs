use std::{collections::BTreeSet, path::Path, sync::Arc};

use fusee_assets::{Asset, AssetReader, Assets, Handle, Recipe, SourceId};
use fusee_base::Result;
use fusee_import::{FromFile, LoadFile, RegisterFile};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

/// Which assets the game has been told are ready. The store itself knows sooner, but not repeatably.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct LoadingState {
    pub loading: BTreeSet<SourceId>,
    /// Plain numbers, since these must not keep their sources from being forgotten.
    loaded: BTreeSet<u64>,
    /// What `loaded` held when it was last full.
    #[serde(default)]
    loaded_earlier: BTreeSet<u64>,
    /// How many of the store's reloads the game has been told of.
    #[serde(default)]
    pub reloads: usize,
}

impl LoadingState {
    /// A game that makes recipes without end must not grow its snapshots without end.
    const REMEMBERED: usize = 16_384;

    pub fn note_loaded(&mut self, id: SourceId) {
        if self.loaded.len() >= Self::REMEMBERED {
            self.loaded_earlier = std::mem::take(&mut self.loaded);
        }
        self.loaded.insert(id.0);
    }

    fn watch(&mut self, id: SourceId) {
        if self.loaded_earlier.remove(&id.0) {
            self.note_loaded(id);
        } else if !self.loaded.contains(&id.0) {
            self.loading.insert(id);
        }
    }
}

/// Event: an asset's file was reloaded, or the asset differs from the one that a loaded save had.
///
/// Colliders from `add_map`, `add_level` and `set_terrain` follow by themselves. Use this event for anything else
/// that the game has copied out of an asset.
///
/// ```
/// # use fusee::prelude::*;
/// fn find_start(tick: &mut Tick, change: &AssetChanged, map: Handle<TileMap>, start: &mut Vec2) {
///     if change.is(map) && let Ok(object) = tick.assets.get(map).object("start") {
///         *start = object.position;
///     }
/// }
/// ```
#[doc(alias("AssetEvent", "hot_reload"))]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AssetChanged {
    /// Its file as the game named it, or else the type of its recipe or its data.
    pub name: String,
    pub(crate) source: SourceId,
}

impl AssetChanged {
    /// Whether this handle leads to the asset, or to a part of it.
    pub fn is<T>(&self, handle: Handle<T>) -> bool {
        handle.id().source == self.source
    }
}

/// The progress of the jobs and assets that were started since everything was last finished, for a loading screen.
///
/// ```
/// # use fusee::prelude::*;
/// fn percent_loaded(tick: &Tick) -> f32 {
///     100.0 * tick.progress().fraction()
/// }
/// ```
#[doc(alias("LoadState", "loading_screen"))]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    /// How many jobs and assets are finished.
    pub done: usize,
    /// How many jobs and assets there are.
    pub total: usize,
}

impl Progress {
    /// The finished share, from 0 to 1. It is 1 if there is nothing to do.
    pub fn fraction(self) -> f32 {
        if self.is_complete() { 1.0 } else { self.done as f32 / self.total as f32 }
    }

    /// Whether nothing is unfinished.
    pub fn is_complete(self) -> bool {
        self.done == self.total
    }
}

/// `setup.assets` and `tick.assets`, which load, build and read assets. An asset that fails logs an error and becomes
/// a placeholder.
///
/// ```
/// # use fusee::prelude::*;
/// fn prepare(assets: &mut Loader) -> (Handle<Image>, Handle<Mesh>) {
///     (assets.load("ship.png"), assets.add(Mesh::cube(1.0)))
/// }
/// ```
#[doc(alias("AssetServer", "ResourceLoader", "Resources"))]
pub struct Loader<'a> {
    pub(crate) state: &'a mut LoadingState,
    pub(crate) store: &'a Assets,
}

impl Loader<'_> {
    /// Starts loading a file from the game's `assets` folder, unless it is loaded already.
    #[doc(alias("preload", "LoadTexture", "LoadModel", "LoadSound"))]
    pub fn load<T: FromFile>(&mut self, path: impl AsRef<Path>) -> Handle<T> {
        self.watch(self.store.load(path))
    }

    /// Starts building an asset from a recipe. Equal recipes give the same handle.
    #[doc(alias("procedural"))]
    pub fn generate<R: Recipe>(&mut self, recipe: R) -> Handle<R::Asset> {
        self.watch(self.store.generate(recipe))
    }

    /// Adds a mesh, material or image that the game has made. Equal data gives the same handle.
    ///
    /// The data goes into saves, so prefer a recipe for what is large.
    pub fn add<T: Asset + Serialize + DeserializeOwned>(&mut self, asset: T) -> Handle<T> {
        self.store.add(asset)
    }

    /// Lets saves hold a type of recipe that only ticks use. Call it in `new`.
    pub fn register<R: Recipe>(&self) {
        self.store.register::<R>();
    }

    /// Lets saves hold a game's own type of file that only ticks load. Call it in `new`.
    pub fn register_file<T: FromFile>(&self) {
        self.store.register_file::<T>();
    }

    /// Lets saves hold a game's own type of data that only ticks add. Call it in `new`.
    pub fn register_data<T: Asset + Serialize + DeserializeOwned>(&self) {
        self.store.register_data::<T>();
    }

    /// Call it in `new` when a file or a folder has a new name, so that older saves find it.
    pub fn renamed(&self, old: impl AsRef<Path>, new: impl AsRef<Path>) {
        self.store.renamed(old, new);
    }

    /// Returns the handle of a named part of an asset, such as a model's material. It does not wait for the asset.
    pub fn part<T: Asset>(&self, of: Handle<impl Asset>, name: &str) -> Handle<T> {
        self.store.part(of, name)
    }

    /// Returns the asset, and waits for it if it is still loading.
    pub fn get<T: Asset>(&self, handle: Handle<T>) -> Arc<T> {
        self.store.get(handle)
    }

    /// Like [`get`](Self::get), but returns the error in place of a placeholder.
    pub fn try_get<T: Asset>(&self, handle: Handle<T>) -> Result<Arc<T>> {
        self.store.try_get(handle)
    }

    /// Whether the asset has finished loading. A replay gives the same answer in the same tick.
    #[doc(alias("is_loaded"))]
    pub fn is_ready<T>(&self, handle: Handle<T>) -> bool {
        !self.state.loading.contains(&handle.id().source)
    }

    fn watch<T>(&mut self, handle: Handle<T>) -> Handle<T> {
        self.state.watch(handle.id().source);
        handle
    }
}

// What is only read leaves the loading state alone, so that picking changes no hash.
impl AssetReader for Loader<'_> {
    fn read<T: Asset>(&self, handle: Handle<T>) -> Arc<T> {
        self.store.get(handle)
    }

    fn cached<R: Recipe>(&self, recipe: R) -> Arc<R::Asset> {
        self.store.cached(recipe)
    }
}
