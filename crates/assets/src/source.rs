//! One file, recipe or piece of added data in the store, with what was built from it.

use std::{
    path::PathBuf,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
};

use fusee_base::Error;

use crate::{Builder, builder::Erased, catalogue::Origin, reload::Ingredient};

/// Gives the asset, or its placeholder and the cause.
pub type Build = Box<dyn Fn(&mut Builder) -> (Erased, Option<Error>) + Send + Sync>;

pub struct Built {
    pub own: Erased,
    pub parts: Vec<Erased>,
    pub bytes: usize,
    /// A hash of the files that it was built from; 0 if there were none.
    pub contents: u64,
    /// Why `own` is a placeholder, if it is one.
    pub failure: Option<String>,
}

pub struct Source {
    /// What errors call it.
    pub name: String,
    pub origin: Origin,
    pub path: PathBuf,
    /// `None` for added data, which cannot be built again and so is never dropped.
    pub build: Option<Build>,
    /// Locked while building, so that whoever asks meanwhile waits for the one result.
    pub built: Mutex<Option<Built>>,
    /// What the last build read.
    pub ingredients: Mutex<Vec<Ingredient>>,
    /// That of the build in use, which can be read without waiting for another.
    pub contents: AtomicU64,
    /// Whether it is in the store's list of what was read.
    pub noted: AtomicBool,
    pub ready: AtomicBool,
    pub queued: AtomicBool,
    pub last_used: AtomicU64,
}

impl Source {
    pub fn new(
        name: String,
        origin: Origin,
        path: PathBuf,
        build: Option<Build>,
        built: Option<Built>,
    ) -> Arc<Self> {
        let (ready, built) = (built.is_some().into(), Mutex::new(built));
        let (ingredients, contents, noted, queued, last_used) = Default::default();
        Arc::new(Self {
            name,
            origin,
            path,
            build,
            built,
            ingredients,
            contents,
            noted,
            ready,
            queued,
            last_used,
        })
    }

    /// `locked` is its own `built`.
    pub fn put_in_use(&self, built: Built, locked: &mut Option<Built>) {
        self.contents.store(built.contents, Relaxed);
        *locked = Some(built);
        self.ready.store(true, Relaxed);
    }
}
