//! A source is one file, recipe or piece of added data in the store, together with what was built from it.

use std::{
    collections::BTreeMap,
    path::PathBuf,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed},
    },
};

use fusee_base::{Error, Result, Tree, short_type_name};
use fusee_jobs::lock;

use super::{
    Builder, SourceId,
    builder::BuildInput,
    parts::{AnyAsset, Parts},
};

pub const FILE: &str = "file";
pub const RECIPE: &str = "recipe";
pub const DATA: &str = "data";

/// Builds the asset. If that fails, it returns the placeholder and the error.
pub type Build = Box<dyn Fn(&mut Builder) -> (AnyAsset, Option<Error>) + Send + Sync>;

pub struct Built {
    pub own: AnyAsset,
    pub parts: Parts,
    pub bytes: usize,
    /// The hash of the files that the asset was built from, or 0 if there were none.
    pub contents: u64,
    /// The error, if `own` is a placeholder.
    pub failure: Option<String>,
}

impl Built {
    pub fn asset(&self, part: u32) -> Option<&AnyAsset> {
        if part == 0 { Some(&self.own) } else { self.parts.get(part) }
    }
}

/// A description of a source that a save can hold.
pub struct SourceOrigin {
    /// The origin and the type, such as `file Image`. Saves hold this text.
    pub kind: String,
    /// Serialises the path, the recipe or the data.
    pub describe: Box<dyn Fn() -> Result<Tree> + Send + Sync>,
    /// The sources of the handles that the description holds.
    pub handles: Vec<SourceId>,
}

pub fn kind<T>(origin: &str) -> String {
    format!("{origin} {}", short_type_name::<T>())
}

pub struct Source {
    /// The name of the source in errors.
    pub name: String,
    pub origin: SourceOrigin,
    pub path: PathBuf,
    /// See [`Asset::IS_COSMETIC`](super::Asset::IS_COSMETIC).
    pub is_cosmetic: bool,
    /// `None` for added data, which cannot be built again.
    pub build: Option<Build>,
    /// This is locked during a build, so that other callers wait for the same result.
    pub built: Mutex<Option<Built>>,
    pub status: SourceStatus,
}

#[derive(Default)]
pub struct SourceStatus {
    /// The files and assets that the last build read.
    pub build_inputs: Mutex<Vec<BuildInput>>,
    /// The other sources that the last build used, whose handles the asset may hold.
    pub dependencies: Mutex<Vec<SourceId>>,
    /// The content hash of the build in use. It is kept here so that it can be read while another build runs.
    pub contents: AtomicU64,
    /// Whether the game has read the asset, rather than only drawn or played it.
    pub is_read: AtomicBool,
    /// Whether the source is in the store's list of files that the game has read.
    pub noted: AtomicBool,
    pub ready: AtomicBool,
    pub queued: AtomicBool,
    /// The store's round when the source was last used.
    pub last_used: AtomicU64,
    /// The store's count of uses at that time, which orders the sources within a round.
    pub last_use: AtomicU64,
    /// Whether the source was last evicted before it had become idle.
    pub was_evicted: AtomicBool,
    /// The source is in view until the store has counted this many frames.
    pub kept_for_frames: AtomicUsize,
    /// The name of every part that a build has had, or that a save or the game has asked for.
    pub part_names: Mutex<BTreeMap<u32, Arc<str>>>,
    /// Each [`Retained`](crate::Retained) that holds the source has a clone.
    pub holders: Arc<()>,
}

impl Source {
    /// Makes a build the current one. `locked` is the source's own `built`.
    pub fn put_in_use(&self, built: Built, locked: &mut Option<Built>) {
        self.status.contents.store(built.contents, Relaxed);
        lock(&self.status.part_names)
            .extend(built.parts.named().map(|(number, name, _)| (number, name.clone())));
        *locked = Some(built);
        self.status.ready.store(true, Relaxed);
    }

    /// The size of the built asset, or `None` if it is not built or a build is running.
    pub fn bytes(&self) -> Option<usize> {
        Some(self.built.try_lock().ok()?.as_ref()?.bytes)
    }
}
