//! The asset store. It keeps the source of each asset (a file, a recipe or data), and builds assets on jobs.

mod adding;
mod adoption;
mod builder;
mod building;
mod cache;
mod catalogue;
mod eviction;
mod faults;
mod handle;
mod parts;
mod paths;
mod reader;
mod reading;
mod references;
mod registry;
mod reload;
mod restore;
mod source;

use std::{
    any::Any,
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
    sync::{
        Arc, Mutex,
        atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed},
    },
};

use fusee_base::{Faults, Result};
use fusee_jobs::{Jobs, lock};
use serde::{Serialize, de::DeserializeOwned};

pub use self::{
    adoption::Adoption,
    builder::Builder,
    cache::Cache,
    catalogue::Catalogue,
    eviction::Retained,
    handle::{AssetId, Handle, HandleScan, SourceId},
    reader::AssetReader,
};
use self::{
    eviction::Memory,
    registry::Registry,
    source::{Built, Source},
};

/// Immutable data that lives in the [`Assets`] store, outside the game's state, behind a [`Handle`].
///
/// The engine's images, meshes, models and sounds are assets. Implement the trait for any large data of your own
/// that never changes, such as a level or a table of dialogue. Snapshots and saves then hold only its handle. Make
/// the asset from a file (`FromFile`), from a [`Recipe`], or from a value (`assets.add`).
///
/// ```
/// use fusee::{assets::Asset, prelude::*};
///
/// #[derive(Serialize, Deserialize)]
/// struct Dialogue {
///     lines: Vec<String>,
/// }
///
/// impl Asset for Dialogue {
///     fn placeholder(_: &mut Builder) -> Self {
///         Self { lines: vec!["(missing dialogue)".into()] }
///     }
///
///     fn bytes(&self) -> usize {
///         self.lines.iter().map(String::len).sum()
///     }
/// }
///
/// fn greet(tick: &mut Tick) {
///     let handle: Handle<Dialogue> = tick.assets.add(Dialogue { lines: vec!["Halt!".into()] });
///     log::info!("{}", tick.assets.get(handle).lines[0]);
/// }
/// ```
#[doc(alias = "Resource", alias = "ScriptableObject")]
pub trait Asset: Any + Send + Sync {
    /// Whether play is unaffected if a placeholder stands in for the asset, as for an image, a sound or a shader.
    /// A save then loads without the asset's file, unless the game has read the asset.
    #[doc(hidden)]
    const IS_COSMETIC: bool = false;

    /// Makes the value that stands in for an asset that fails to load. It should be easy to spot.
    #[doc(alias = "fallback")]
    fn placeholder(builder: &mut Builder) -> Self;

    /// Estimates the asset's size in bytes, which counts against the memory budget.
    fn bytes(&self) -> usize {
        size_of_val(self)
    }
}

/// A small, serialisable description from which the store builds a procedural asset.
///
/// Pass a recipe to `assets.generate`, which returns a handle at once and runs [`build`](Self::build) on a job.
/// Equal recipes share one asset. A save holds the recipe and not the asset, and the store builds the asset again
/// if it was evicted or if a file that it read has changed.
///
/// ```
/// use fusee::prelude::*;
///
/// #[derive(Serialize, Deserialize)]
/// struct Checkerboard {
///     squares: u32,
/// }
///
/// impl Recipe for Checkerboard {
///     type Asset = Image;
///
///     fn build(&self, _: &mut Builder) -> Result<Image> {
///         let color = |x, y| if (x + y) % 2 == 0 { Color::WHITE } else { Color::BLACK };
///         Ok(Image::from_fn(self.squares, self.squares, color))
///     }
/// }
///
/// fn floor(setup: &mut Loader) -> Handle<Image> {
///     setup.generate(Checkerboard { squares: 8 })
/// }
/// ```
///
/// If a game first uses a type of recipe in a tick, it must call `setup.assets.register::<Checkerboard>()` in `new`,
/// so that another run can load a save that holds one.
#[doc(alias = "procedural", alias = "generator")]
pub trait Recipe: Serialize + DeserializeOwned + Send + Sync + 'static {
    /// The type of asset that the recipe builds.
    type Asset: Asset;

    /// Builds the asset. The same recipe must always give the same asset.
    ///
    /// An error is logged with the name of the recipe's type, and the asset becomes its placeholder.
    fn build(&self, builder: &mut Builder) -> Result<Self::Asset>;
}

/// Reads the file at [`Builder::path`] as an asset of one type.
pub type FileReader<T> = fn(&mut Builder) -> Result<T>;

/// The store that holds all the assets of a game. Clones share the same store.
///
/// Each asset is loaded once, on a job. One that fails logs an error and becomes a placeholder. A game meets the
/// store as `frame.assets` and in its jobs, while `setup.assets` and `tick.assets` wrap it in a `Loader`.
///
/// ```
/// use fusee::prelude::*;
///
/// let assets = Assets::default();
/// let cube = assets.add(Mesh::cube(1.0));
/// assert_eq!(assets.get(cube).triangles(), 12);
/// ```
#[doc(alias = "AssetServer", alias = "ResourceLoader", alias = "AssetDatabase", alias = "Resources")]
#[derive(Clone, Default)]
pub struct Assets(Arc<Store>);

#[derive(Default)]
struct Store {
    root: PathBuf,
    jobs: Jobs,
    cache: Cache,
    memory: Memory,
    sources: Mutex<BTreeMap<SourceId, Arc<Source>>>,
    registry: Mutex<Registry>,
    /// The old and the new name of each renamed file or folder.
    renamed: Mutex<Vec<(PathBuf, PathBuf)>>,
    /// The name and content hash of each file that the game has read, for recordings.
    read: Mutex<Vec<(String, u64)>>,
    /// Every file that was loaded, or is about to be.
    inputs: Mutex<BTreeSet<PathBuf>>,
    faults: Faults,
    /// The files and materials that the last build of each source looked for and did not find.
    missing: Mutex<BTreeMap<SourceId, BTreeSet<String>>>,
    /// Assets that were rebuilt from changed files, and are not yet in use.
    rebuilt: Mutex<BTreeMap<SourceId, Built>>,
    reloaded: Mutex<Vec<SourceId>>,
    /// The number of calls of `trim` so far, which is the clock for eviction.
    round: AtomicU64,
    /// How often any source was used.
    uses: AtomicU64,
    /// The bytes of the sources that were added since the last search for unreachable ones.
    growth: AtomicUsize,
}

impl Assets {
    /// Makes an empty store whose relative paths start at `root`.
    pub fn new(root: impl Into<PathBuf>, jobs: Jobs) -> Self {
        Self::with_cache(root, jobs, None)
    }

    /// Like [`new`](Self::new), with a folder in which the [`Cache`] keeps its results.
    pub fn with_cache(root: impl Into<PathBuf>, jobs: Jobs, cache_folder: Option<PathBuf>) -> Self {
        let root = root.into();
        let cache = Cache::new(&root, cache_folder);
        let store = Arc::new(Store { root, jobs, cache, ..Store::default() });
        references::list_for_debug(&store);
        Self(store)
    }

    /// The disk cache, for slow work that always gives the same result.
    pub fn cache(&self) -> &Cache {
        &self.0.cache
    }

    /// Finds a source, and marks it as used so that it is not evicted.
    fn use_source(&self, id: SourceId) -> Option<Arc<Source>> {
        let sources = lock(&self.0.sources);
        let source = sources.get(&id)?;
        self.mark_used(source);
        Some(source.clone())
    }

    fn mark_used(&self, source: &Source) {
        source.status.last_used.store(self.0.round.load(Relaxed), Relaxed);
        source.status.last_use.store(self.0.uses.fetch_add(1, Relaxed), Relaxed);
    }
}
