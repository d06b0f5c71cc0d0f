use std::{
    collections::BTreeMap,
    panic::{AssertUnwindSafe, catch_unwind},
    path::{Component, Path, PathBuf},
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
};

use fusee_base::{Error, LoggedError, Result, short_type_name, stable_hash};
use fusee_jobs::{Jobs, lock};
use serde::Serialize;

use crate::{Asset, Builder, FromFile, Handle, Recipe, SourceId, builder::Erased};

/// Calls of [`Assets::trim`] that an asset must go unused before it can be dropped.
const IDLE_ROUNDS: u64 = 2;

/// Gives the asset, or its placeholder and the cause.
type Build = Box<dyn Fn(&mut Builder) -> (Erased, Option<Error>) + Send + Sync>;

struct Built {
    own: Erased,
    parts: Vec<Erased>,
    bytes: usize,
    /// Why `own` is a placeholder, if it is one.
    failure: Option<String>,
}

struct Source {
    /// What errors call it.
    name: String,
    path: PathBuf,
    /// `None` for added data, which cannot be built again and so is never dropped.
    build: Option<Build>,
    /// Locked while building, so that whoever asks meanwhile waits for the one result.
    built: Mutex<Option<Built>>,
    ready: AtomicBool,
    queued: AtomicBool,
    last_used: AtomicU64,
}

#[derive(Default)]
struct Store {
    root: PathBuf,
    jobs: Jobs,
    sources: Mutex<BTreeMap<SourceId, Arc<Source>>>,
    faults: Mutex<Vec<String>>,
    round: AtomicU64,
}

/// All the assets of a game. Each is loaded once, on a job; one that fails becomes a placeholder.
#[derive(Clone, Default)]
pub struct Assets(Arc<Store>);

impl Assets {
    /// A store whose relative paths start at `root`.
    pub fn new(root: impl Into<PathBuf>, jobs: Jobs) -> Self {
        Self(Arc::new(Store { root: root.into(), jobs, ..Store::default() }))
    }

    /// Starts loading a file. The handle can be used at once.
    pub fn load<T: FromFile>(&self, path: impl AsRef<Path>) -> Handle<T> {
        let path: PathBuf = path.as_ref().components().filter(|part| *part != Component::CurDir).collect();
        let id = self.id_of::<T>("file", &path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>());
        let name = self.locate(&path).display().to_string();
        self.start(id, name, path, |builder| T::from_file(&builder.read_own_file()?, builder))
    }

    /// Starts building an asset from a recipe. Equal recipes give the same handle.
    pub fn generate<R: Recipe>(&self, recipe: R) -> Handle<R::Asset> {
        let id = self.id_of::<R>("recipe", &recipe);
        self.start(id, short_type_name::<R>(), PathBuf::new(), move |builder| recipe.build(builder))
    }

    /// Adds data that is at hand. Equal data gives the same handle.
    ///
    /// It is kept for the whole run, so prefer a recipe for what is large or short-lived.
    pub fn add<T: Asset + Serialize>(&self, asset: T) -> Handle<T> {
        let id = self.id_of::<T>("data", &asset);
        lock(&self.0.sources).entry(id).or_insert_with(|| {
            let built =
                Built { bytes: asset.bytes(), own: Arc::new(asset), parts: Vec::new(), failure: None };
            self.new_source(short_type_name::<T>(), PathBuf::new(), None, Some(built))
        });
        Handle::new(id, 0)
    }

    /// The asset, waiting for it if need be.
    pub fn get<T: Asset>(&self, handle: Handle<T>) -> Arc<T> {
        let found = self.use_source(handle.id().source).and_then(|source| {
            let mut built = lock(&source.built);
            let built = self.build(handle.id().source, &source, &mut built)?;
            match handle.id().part.checked_sub(1) {
                Some(part) => built.parts.get(part as usize).cloned(),
                None => Some(built.own.clone()),
            }
        });
        found.and_then(|asset| asset.downcast().ok()).unwrap_or_else(|| {
            let name = short_type_name::<T>();
            self.report(format!("{handle:?}: no such {name} was loaded, generated or added in this run"));
            let id = self.id_of::<T>("placeholder", &());
            self.get(self.start(id, name, PathBuf::new(), |builder| Ok(T::placeholder(builder))))
        })
    }

    /// Like [`get`](Self::get), but gives the error in place of a placeholder.
    pub fn try_get<T: Asset>(&self, handle: Handle<T>) -> Result<Arc<T>> {
        let asset = self.get(handle);
        let failure = self
            .use_source(handle.id().source)
            .and_then(|source| lock(&source.built).as_ref()?.failure.clone());
        failure.map_or(Ok(asset), |failure| Err(LoggedError(failure).into()))
    }

    /// The asset if it is ready now. Since that depends on timing, this is for drawing only.
    pub fn get_if_ready<T: Asset>(&self, handle: Handle<T>) -> Option<Arc<T>> {
        self.is_ready(handle.id().source).then(|| self.get(handle))
    }

    /// Whether reading it would not wait. One that was dropped starts loading again.
    pub fn is_ready(&self, id: SourceId) -> bool {
        self.use_source(id).is_none_or(|source| {
            let ready = source.ready.load(Relaxed);
            if !ready {
                self.queue(id, source);
            }
            ready
        })
    }

    /// Waits until it is ready.
    pub fn wait_for(&self, id: SourceId) {
        if let Some(source) = self.use_source(id) {
            self.build(id, &source, &mut lock(&source.built));
        }
    }

    /// Every error so far. Each was logged once, when it happened.
    pub fn faults(&self) -> Vec<String> {
        lock(&self.0.faults).clone()
    }

    /// Drops the assets unused for longest until the rest fit in `budget` bytes, and gives their size.
    ///
    /// Call it about once a second: what was used since the call before last always stays.
    pub fn trim(&self, budget: usize) -> usize {
        let round = self.0.round.fetch_add(1, Relaxed);
        let sources = lock(&self.0.sources);
        let bytes_of = |source: &Source| Some(source.built.try_lock().ok()?.as_ref()?.bytes);
        let mut total: usize = sources.values().filter_map(|source| bytes_of(source)).sum();
        if total <= budget {
            return total;
        }
        let is_idle = |source: &Source| source.last_used.load(Relaxed) + IDLE_ROUNDS <= round;
        let mut idle: Vec<_> =
            sources.values().filter(|source| source.build.is_some() && is_idle(source)).collect();
        idle.sort_by_cached_key(|source| source.last_used.load(Relaxed));
        for source in idle {
            if let (true, Ok(mut built)) = (total > budget, source.built.try_lock()) {
                source.ready.store(false, Relaxed);
                total = total.saturating_sub(built.take().map_or(0, |built| built.bytes));
            }
        }
        total
    }

    /// The threads that it loads on.
    pub fn jobs(&self) -> &Jobs {
        &self.0.jobs
    }

    pub(crate) fn locate(&self, path: &Path) -> PathBuf {
        self.0.root.join(path)
    }

    fn id_of<T>(&self, origin: &str, description: &impl Serialize) -> SourceId {
        let name = short_type_name::<T>();
        SourceId(stable_hash(&(origin, &name, description)).unwrap_or_else(|error| {
            self.report(format!("{name}: cannot be serialised, so it has no handle of its own: {error}"));
            0
        }))
    }

    fn new_source(
        &self,
        name: String,
        path: PathBuf,
        build: Option<Build>,
        built: Option<Built>,
    ) -> Arc<Source> {
        let (ready, last_used) = (built.is_some().into(), self.0.round.load(Relaxed).into());
        Arc::new(Source {
            name,
            path,
            build,
            built: Mutex::new(built),
            ready,
            queued: false.into(),
            last_used,
        })
    }

    fn start<T: Asset>(
        &self,
        id: SourceId,
        name: String,
        path: PathBuf,
        make: impl Fn(&mut Builder) -> Result<T> + Send + Sync + 'static,
    ) -> Handle<T> {
        let build = move |builder: &mut Builder| -> (Erased, _) {
            let made = catch_unwind(AssertUnwindSafe(|| make(builder)));
            let (asset, failure) = match made.unwrap_or_else(|_| Err("building it panicked".into())) {
                Ok(asset) => (asset, None),
                Err(error) => {
                    (builder.faults, builder.parts, builder.bytes) = Default::default();
                    (T::placeholder(builder), Some(error))
                }
            };
            builder.bytes += asset.bytes();
            (Arc::new(asset), failure)
        };
        lock(&self.0.sources)
            .entry(id)
            .or_insert_with(|| self.new_source(name, path, Some(Box::new(build)), None));
        self.is_ready(id);
        Handle::new(id, 0)
    }

    fn use_source(&self, id: SourceId) -> Option<Arc<Source>> {
        let source = lock(&self.0.sources).get(&id)?.clone();
        source.last_used.store(self.0.round.load(Relaxed), Relaxed);
        Some(source)
    }

    fn queue(&self, id: SourceId, source: Arc<Source>) {
        if !source.queued.swap(true, Relaxed) {
            // Weak, since the store holds the queue that holds this job.
            let store = Arc::downgrade(&self.0);
            self.0.jobs.spawn(move |_| {
                store.upgrade().map(Self).inspect(|assets| assets.wait_for(id));
                source.queued.store(false, Relaxed);
            });
        }
    }

    fn build<'a>(&self, id: SourceId, source: &Source, built: &'a mut Option<Built>) -> Option<&'a Built> {
        if built.is_none() {
            let _span = tracing::info_span!("asset").entered();
            let path = &source.path;
            let mut builder =
                Builder { assets: self, source: id, path, parts: vec![], bytes: 0, faults: vec![] };
            let (own, failure) = source.build.as_ref()?(&mut builder);
            builder.faults.iter().for_each(|fault| self.report(format!("{}: {fault}", source.name)));
            let failure = failure.map(|cause| format!("{}: {cause}", source.name));
            failure.iter().for_each(|failure| self.report(failure.clone()));
            *built = Some(Built { own, parts: builder.parts, bytes: builder.bytes, failure });
            source.ready.store(true, Relaxed);
        }
        built.as_ref()
    }

    fn report(&self, fault: String) {
        let mut faults = lock(&self.0.faults);
        if !faults.contains(&fault) {
            tracing::error!("{fault}");
            faults.push(fault);
        }
    }
}
