use std::{
    fmt::Display,
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use fusee_base::{
    Result,
    files::{self, Stamp},
    hash_bytes,
};
use fusee_jobs::{Jobs, lock};

use super::{Asset, Assets, Cache, FileReader, Handle, SourceId, parts::Parts};

/// An input of a build, as it was at that time. Hot reloading rebuilds an asset when one of these changes.
#[derive(Clone)]
pub enum BuildInput {
    File(PathBuf, Stamp),
    /// Another asset, with the hash of the files that it was built from.
    Asset(SourceId, u64),
}

/// The context in which a [`Recipe`](super::Recipe) or a file's reader (`FromFile`) builds an asset.
///
/// Through it, the build can [`add`](Self::add) sub-assets, [`get`](Self::get) or `load` other assets,
/// [`read`](Self::read) other files and [`report`](Self::report) lesser errors. The store tracks those assets and
/// files as dependencies, and rebuilds the asset when one of the files changes.
///
/// ```
/// use fusee::prelude::*;
///
/// /// A row of fence posts.
/// #[derive(Serialize, Deserialize)]
/// struct Fence {
///     posts: u32,
/// }
///
/// impl Recipe for Fence {
///     type Asset = Scenery;
///
///     fn build(&self, builder: &mut Builder) -> Result<Scenery> {
///         // A file is shared with everything else that loads it.
///         let wood: Handle<Image> = builder.load("wood.png");
///         // Added assets are parts of this one, and are built and evicted with it.
///         let material = builder.add(Material::textured(wood));
///         let post = builder.add(Mesh::cylinder(0.1, 1.2));
///
///         let mut fence = Scenery::default();
///         for index in 0..self.posts {
///             fence.add(post, material, vec3(index as f32, 0.6, 0.0));
///         }
///         Ok(fence)
///     }
/// }
/// ```
#[doc(alias = "LoadContext", alias = "AssetImportContext")]
pub struct Builder<'a> {
    pub(super) assets: &'a Assets,
    source: SourceId,
    path: &'a Path,
    pub(super) parts: Parts,
    /// Whether this is a hot reload, which must see the other assets that are about to be swapped in with it.
    is_reload: bool,
    pub(super) bytes: usize,
    pub(super) faults: Vec<String>,
    /// The sum of the hashes of the files that were read. A sum does not depend on their order.
    pub(super) contents: AtomicU64,
    pub(super) build_inputs: Mutex<Vec<BuildInput>>,
    pub(super) dependencies: Mutex<Vec<SourceId>>,
}

impl<'a> Builder<'a> {
    /// The size of the largest file that is read as an asset, in bytes.
    #[doc(hidden)]
    pub const FILE_LIMIT: u64 = 2 << 30;

    pub(super) fn new(assets: &'a Assets, source: SourceId, path: &'a Path, is_reload: bool) -> Self {
        Self {
            assets,
            source,
            path,
            parts: Parts::default(),
            is_reload,
            bytes: 0,
            faults: Vec::new(),
            contents: AtomicU64::new(0),
            build_inputs: Mutex::default(),
            dependencies: Mutex::default(),
        }
    }

    /// The path of the file that is being read, as the game named it. It is empty for a recipe.
    pub fn path(&self) -> &'a Path {
        self.path
    }

    /// The path on disk of the file that is being read.
    pub fn path_on_disk(&self) -> PathBuf {
        self.assets.locate(self.path)
    }

    /// Adds a part (a sub-asset) of the asset that is being built, such as a model's mesh.
    ///
    /// Its handle stands for its position among the parts. If a changed file could reorder them, use
    /// [`add_named`](Self::add_named).
    #[doc(alias = "AddObjectToAsset")]
    pub fn add<T: Asset>(&mut self, asset: T) -> Handle<T> {
        self.bytes += asset.bytes();
        Handle::new(self.source, self.parts.add(Arc::new(asset)))
    }

    /// Adds a part whose handle stands for its name, so that saves and running games still mean the same part after
    /// the file has changed. A second part of the same type and name is named `name (2)`.
    #[doc(alias = "add_labeled_asset")]
    pub fn add_named<T: Asset>(&mut self, name: impl AsRef<str>, asset: T) -> Handle<T> {
        self.bytes += asset.bytes();
        Handle::new(self.source, self.parts.add_named::<T>(name.as_ref(), Arc::new(asset)))
    }

    /// The name of a part that this build has added, if it has one.
    pub fn name_of<T>(&self, part: Handle<T>) -> Option<&str> {
        self.parts.name_of(part.id().part).filter(|_| part.id().source == self.source).map(|name| &**name)
    }

    /// Replaces a part that [`add`](Self::add) added, so that a part can get its number before it is finished.
    #[doc(hidden)]
    pub fn replace<T: Asset>(&mut self, handle: Handle<T>, asset: T) {
        self.bytes = self.bytes + asset.bytes() - self.get(handle).bytes();
        self.parts.replace(handle.id().part, Arc::new(asset));
    }

    /// Starts loading another file with this reader. `load` calls it with the reader for the asset's type.
    #[doc(hidden)]
    pub fn load_with<T: Asset>(&self, path: &Path, read: FileReader<T>) -> Handle<T> {
        let handle = self.assets.load_with(&self.beside(path), read);
        lock(&self.dependencies).push(handle.id().source);
        handle
    }

    /// Like [`load_with`](Self::load_with), for the file that another asset came from. Gives `None` for a part of this
    /// asset.
    #[doc(hidden)]
    pub fn load_file_of<T: Asset, U>(&self, other: Handle<U>, read: FileReader<T>) -> Option<Handle<T>> {
        let source =
            self.assets.use_source(other.id().source).filter(|_| other.id().source != self.source)?;
        let handle = self.assets.load_with(&source.path, read);
        lock(&self.dependencies).push(handle.id().source);
        Some(handle)
    }

    /// Returns a part that this build has added, or any other asset. It blocks if that asset is still loading.
    pub fn get<T: Asset>(&self, handle: Handle<T>) -> Arc<T> {
        let source = handle.id().source;
        if source == self.source {
            let part = self.parts.get(handle.id().part).and_then(|part| part.clone().downcast().ok());
            return part.expect("`add` gave it this number and type");
        }
        let rebuilt = if self.is_reload { self.assets.rebuilt(handle) } else { None };
        let (asset, contents) =
            rebuilt.unwrap_or_else(|| (self.assets.get_unnoted(handle), self.assets.contents_of(source)));
        self.contents.fetch_add(contents, Relaxed);
        lock(&self.dependencies).push(source);
        if contents != 0 {
            lock(&self.build_inputs).push(BuildInput::Asset(source, contents));
        }
        asset
    }

    /// Like [`get`](Self::get), but returns the error of an asset that failed, in place of its placeholder.
    pub fn try_get<T: Asset>(&self, handle: Handle<T>) -> Result<Arc<T>> {
        let (asset, source) = (self.get(handle), handle.id().source);
        let failure = (source != self.source).then(|| self.assets.failure_of(source)).flatten();
        failure.map_or(Ok(asset), |failure| Err(failure.into()))
    }

    /// Another asset's path as the game named it, or else the type name of its recipe or its data.
    pub fn path_of<T>(&self, handle: Handle<T>) -> String {
        self.assets.name_of(handle.id().source)
    }

    /// Turns a path that is relative to this file's folder into a path on disk.
    pub fn locate(&self, path: impl AsRef<Path>) -> PathBuf {
        self.assets.locate(&self.beside(path.as_ref()))
    }

    /// Reads the bytes of a file whose path is relative to this file's folder, or for a recipe to the assets folder.
    ///
    /// The error gives only the cause, and does not name the file.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Vec<u8>> {
        self.read_from_disk(&self.locate(path))
    }

    /// Like [`read`](Self::read), for a path on disk.
    #[doc(hidden)]
    pub fn read_from_disk(&self, path: &Path) -> Result<Vec<u8>> {
        self.track_file(path);
        let bytes = files::refuse_streams(path).and_then(|()| files::read_bytes(path, Self::FILE_LIMIT));
        self.track_hash(hash_bytes(0, bytes.as_deref().unwrap_or_default()));
        bytes
    }

    /// Makes a file on disk a dependency. Call it before reading, so that a change made meanwhile is not missed.
    #[doc(hidden)]
    pub fn track_file(&self, path: &Path) {
        lock(&self.build_inputs).push(BuildInput::File(path.into(), files::stamp(path)));
        lock(&self.assets.0.inputs).insert(path.to_owned());
    }

    /// Adds the hash of a file's bytes to the asset's content hash, which saves and recordings check.
    #[doc(hidden)]
    pub fn track_hash(&self, hash: u64) {
        self.contents.fetch_add(hash, Relaxed);
    }

    /// Reports an error that does not stop the asset from loading, such as a missing texture.
    pub fn report(&mut self, fault: impl Display) {
        self.faults.push(fault.to_string());
    }

    /// Lists a file or a material under [`Assets::missing`]. Report or return the error as well.
    pub fn note_missing(&self, name: &str) {
        lock(&self.assets.0.missing).entry(self.source).or_default().insert(name.into());
    }

    /// The thread pool, for parallel loops.
    pub fn jobs(&self) -> &Jobs {
        &self.assets.0.jobs
    }

    /// The disk cache, for slow work that always gives the same result.
    pub fn cache(&self) -> &'a Cache {
        self.assets.cache()
    }

    pub(super) fn beside(&self, path: &Path) -> PathBuf {
        self.path.parent().unwrap_or(Path::new("")).join(path)
    }
}
