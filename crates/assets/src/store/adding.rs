//! Adds files, recipes and data to the store as sources.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex, atomic::Ordering::Relaxed},
};

use fusee_base::{Result, Tree, short_type_name, stable_hash};
use fusee_jobs::lock;
use serde::{Serialize, de::DeserializeOwned};

use super::{
    Asset, Assets, Builder, FileReader, Handle, HandleScan, Recipe, SourceId,
    building::buildable,
    paths::{normalized, parts_of},
    source::{Built, DATA, FILE, RECIPE, Source, SourceOrigin, SourceStatus, kind},
};

impl Assets {
    /// Starts loading a file with this reader. `load` calls it with the reader for the asset's type.
    #[doc(hidden)]
    pub fn load_with<T: Asset>(&self, path: &Path, read: FileReader<T>) -> Handle<T> {
        self.queued(self.file_source(path, read))
    }

    /// Starts building an asset from a recipe. Equal recipes give the same handle.
    pub fn generate<R: Recipe>(&self, recipe: R) -> Handle<R::Asset> {
        self.queued(self.recipe_source(recipe, R::build))
    }

    /// Adds a recipe whose asset `build` makes, from data that only this run has. A known recipe keeps its asset.
    pub fn generate_with<R: Recipe>(
        &self,
        recipe: R,
        build: impl Fn() -> Result<R::Asset> + Send + Sync + 'static,
    ) -> Handle<R::Asset> {
        Handle::new(self.recipe_source(recipe, move |_, _| build()), 0)
    }

    /// Adds a value as an asset. Equal values give the same handle.
    ///
    /// The value is written into saves, so prefer a recipe for large assets.
    #[doc(alias = "insert")]
    pub fn add<T: Asset + Serialize + DeserializeOwned>(&self, asset: T) -> Handle<T> {
        let scan = HandleScan::start();
        let id = self.id_of::<T>(DATA, &asset);
        if self.use_source(id).is_none() {
            self.register_data::<T>();
            let (bytes, asset) = (asset.bytes(), Arc::new(asset));
            let built =
                Built { bytes, own: asset.clone(), parts: Default::default(), contents: 0, failure: None };
            let describe = Box::new(move || Tree::of(&*asset));
            let source = Source {
                name: short_type_name::<T>().into(),
                origin: SourceOrigin { kind: kind::<T>(DATA), describe, handles: scan.sources() },
                path: PathBuf::new(),
                is_cosmetic: T::IS_COSMETIC,
                build: None,
                built: Mutex::new(Some(built)),
                status: SourceStatus { ready: true.into(), ..SourceStatus::default() },
            };
            self.insert(id, source);
        }
        Handle::new(id, 0)
    }

    /// Adds the source of a file, without starting to load it.
    pub(super) fn file_source<T: Asset>(&self, path: &Path, read: FileReader<T>) -> SourceId {
        let path = self.current_name(&normalized(path));
        let parts = parts_of(&path);
        let id = self.id_of::<T>(FILE, &parts);
        if self.use_source(id).is_none() {
            self.register_reader(read);
            let on_disk = self.locate(&path);
            let describe = Box::new(move || Tree::of(&parts));
            let origin = SourceOrigin { kind: kind::<T>(FILE), describe, handles: Vec::new() };
            self.insert(id, buildable(on_disk.display().to_string(), origin, path, read));
            lock(&self.0.inputs).insert(on_disk);
        }
        id
    }

    /// Adds the source of a recipe, without starting to build it.
    pub(super) fn recipe_source<R: Recipe>(
        &self,
        recipe: R,
        build: impl Fn(&R, &mut Builder) -> Result<R::Asset> + Send + Sync + 'static,
    ) -> SourceId {
        let scan = HandleScan::start();
        let id = self.id_of::<R>(RECIPE, &recipe);
        if self.use_source(id).is_none() {
            self.register::<R>();
            let recipe = Arc::new(recipe);
            let described = recipe.clone();
            let describe = Box::new(move || Tree::of(&*described));
            let origin = SourceOrigin { kind: kind::<R>(RECIPE), describe, handles: scan.sources() };
            let make = move |builder: &mut Builder| build(&recipe, builder);
            self.insert(id, buildable(short_type_name::<R>().into(), origin, PathBuf::new(), make));
        }
        id
    }

    /// Saves hold these ids, so nothing that goes into the hash may change.
    fn id_of<T>(&self, origin: &str, description: &impl Serialize) -> SourceId {
        let name = short_type_name::<T>();
        SourceId(stable_hash(&(origin, name, description)).unwrap_or_else(|error| {
            self.report(format!("{name}: cannot be serialised, so it has no handle of its own: {error}"));
            0
        }))
    }

    fn insert(&self, id: SourceId, source: Source) {
        self.0.growth.fetch_add(source.permanent_bytes(), Relaxed);
        self.mark_used(&source);
        lock(&self.0.sources).entry(id).or_insert(Arc::new(source));
    }

    fn queued<T>(&self, id: SourceId) -> Handle<T> {
        self.is_ready(id);
        Handle::new(id, 0)
    }
}
