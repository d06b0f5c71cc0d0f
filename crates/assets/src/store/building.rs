//! Builds the asset of a source: on a job, or at once for a caller that waits.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    path::PathBuf,
    sync::{Arc, Mutex, atomic::Ordering::Relaxed},
};

use fusee_base::Result;
use fusee_jobs::lock;

use super::{
    Asset, Assets, Builder, SourceId,
    parts::AnyAsset,
    source::{Built, Source, SourceOrigin, SourceStatus},
};

impl Assets {
    /// Whether the asset can be read without waiting. If it was evicted, this starts loading it again.
    #[doc(alias = "is_loaded", alias = "load_state")]
    pub fn is_ready(&self, id: SourceId) -> bool {
        let Some(source) = self.use_source(id) else { return true };
        let ready = source.status.ready.load(Relaxed);
        if !ready {
            self.queue(id, source);
        }
        ready
    }

    /// Blocks until the asset is built.
    pub fn wait_for(&self, id: SourceId) {
        if let Some(source) = self.use_source(id) {
            self.build(id, &source, &mut lock(&source.built));
        }
    }

    fn queue(&self, id: SourceId, source: Arc<Source>) {
        if !source.status.queued.swap(true, Relaxed) {
            // The reference is weak, since the store holds the queue that holds this job.
            let store = Arc::downgrade(&self.0);
            self.0.jobs.spawn(move |_| {
                let mut built = lock(&source.built);
                // A save that is refused clears `queued`, to cancel the builds that it started.
                if let Some(store) = store.upgrade()
                    && source.status.queued.load(Relaxed)
                {
                    Self(store).build(id, &source, &mut built);
                }
                source.status.queued.store(false, Relaxed);
            });
        }
    }

    /// Builds the asset unless it is built already. `locked` is the source's own `built`.
    pub(super) fn build<'a>(
        &self,
        id: SourceId,
        source: &Source,
        locked: &'a mut Option<Built>,
    ) -> Option<&'a Built> {
        if locked.is_none() {
            let built = self.run_build(id, source, false)?;
            self.make_room_for(built.bytes);
            source.put_in_use(built, locked);
            self.mark_used(source);
        }
        locked.as_ref()
    }

    /// Runs the source's reader or recipe, and reports its errors. Added data has neither, and gives `None`.
    pub(super) fn run_build(&self, id: SourceId, source: &Source, is_reload: bool) -> Option<Built> {
        let _span = tracing::info_span!("asset").entered();
        lock(&self.0.missing).remove(&id);
        let mut builder = Builder::new(self, id, &source.path, is_reload);
        let (own, failure) = source.build.as_ref()?(&mut builder);
        for fault in &builder.faults {
            self.report(format!("{}: {fault}", source.name));
        }
        let failure = failure.map(|cause| format!("{}: {cause}", source.name));
        if let Some(failure) = &failure {
            self.report(failure.clone());
        }
        *lock(&source.status.build_inputs) = std::mem::take(&mut lock(&builder.build_inputs));
        // The dependencies of an earlier build stay, since its asset may still be in use.
        let mut dependencies = lock(&source.status.dependencies);
        dependencies.append(&mut lock(&builder.dependencies));
        dependencies.sort_unstable();
        dependencies.dedup();
        let contents = builder.contents.into_inner();
        Some(Built { own, parts: builder.parts, bytes: builder.bytes, contents, failure })
    }
}

/// Makes a source whose asset comes from `make`, or is the placeholder if `make` fails or panics.
pub fn buildable<T: Asset>(
    name: String,
    origin: SourceOrigin,
    path: PathBuf,
    make: impl Fn(&mut Builder) -> Result<T> + Send + Sync + 'static,
) -> Source {
    let build = move |builder: &mut Builder| -> (AnyAsset, _) {
        let made = catch_unwind(AssertUnwindSafe(|| make(builder)));
        let (asset, failure) = match made.unwrap_or_else(|_| Err("building it panicked".into())) {
            Ok(asset) => (asset, None),
            Err(error) => {
                builder.faults.clear();
                builder.parts = Default::default();
                builder.bytes = 0;
                (T::placeholder(builder), Some(error))
            }
        };
        builder.bytes += asset.bytes();
        (Arc::new(asset), failure)
    };
    Source {
        name,
        origin,
        path,
        is_cosmetic: T::IS_COSMETIC,
        build: Some(Box::new(build)),
        built: Mutex::new(None),
        status: SourceStatus::default(),
    }
}
