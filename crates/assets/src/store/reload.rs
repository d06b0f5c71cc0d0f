//! Hot reloading: builds assets again when their files change.

use std::{
    collections::BTreeSet,
    sync::{Arc, atomic::Ordering::Relaxed},
};

use fusee_base::files::stamp;
use fusee_jobs::lock;

use super::{Asset, Assets, Handle, SourceId, builder::BuildInput};

impl Assets {
    /// Rebuilds each asset whose files have changed, and all that is built from those, and sets the results aside for
    /// [`swap_rebuilt`](Self::swap_rebuilt). A model and its colliders therefore change together.
    ///
    /// An asset that now fails logs its error and stays as it was.
    #[doc(alias = "hot_reload")]
    pub fn rebuild_changed(&self) {
        // Files are checked once, so that one which never stops changing cannot keep this going.
        let mut checks_files = true;
        // One file may be several assets, and none may erase what another has just reported.
        let mut forgotten = BTreeSet::new();
        loop {
            let (sources, mut is_settled) = (lock(&self.0.sources).clone(), true);
            for (id, source) in sources {
                let has_changed = |input: &BuildInput| match input {
                    BuildInput::File(path, then) => checks_files && stamp(path) != *then,
                    BuildInput::Asset(id, then) => self.next_contents(*id).is_some_and(|next| next != *then),
                };
                let build_inputs = lock(&source.status.build_inputs).clone();
                if build_inputs.iter().any(has_changed) {
                    if forgotten.insert(source.name.clone()) {
                        self.forget_faults_of(&source.name);
                    }
                    if let Some(built) =
                        self.run_build(id, &source, true).filter(|built| built.failure.is_none())
                    {
                        lock(&self.0.rebuilt).insert(id, built);
                        is_settled = false;
                    }
                }
            }
            if is_settled {
                return;
            }
            checks_files = false;
        }
    }

    /// Returns an asset that was rebuilt and is not yet in use, with the hash of its files.
    pub(super) fn rebuilt<T: Asset>(&self, handle: Handle<T>) -> Option<(Arc<T>, u64)> {
        let rebuilt = lock(&self.0.rebuilt);
        let built = rebuilt.get(&handle.id().source)?;
        let asset = built.asset(handle.id().part).and_then(|asset| asset.clone().downcast().ok());
        let contents = built.contents;
        drop(rebuilt);
        Some((asset.unwrap_or_else(|| self.placeholder()), contents))
    }

    /// The hash of the files that an asset will be from, once the rebuilt assets are in use.
    fn next_contents(&self, id: SourceId) -> Option<u64> {
        let rebuilt = lock(&self.0.rebuilt).get(&id).map(|built| built.contents);
        rebuilt.or_else(|| Some(lock(&self.0.sources).get(&id)?.status.contents.load(Relaxed)))
    }

    /// Puts the rebuilt assets into use, and returns how many there were. Call it between ticks.
    pub fn swap_rebuilt(&self) -> usize {
        let rebuilt = std::mem::take(&mut *lock(&self.0.rebuilt));
        let count = rebuilt.len();
        for (id, built) in rebuilt {
            let Some(source) = lock(&self.0.sources).get(&id).cloned() else { continue };
            tracing::info!("reloaded {}", source.name);
            source.put_in_use(built, &mut lock(&source.built));
            // A recording must learn of the new contents too.
            source.status.noted.store(false, Relaxed);
            lock(&self.0.reloaded).push(id);
        }
        count
    }

    /// Lists the sources that were hot-reloaded, after the first `known`.
    pub fn reloaded(&self, known: usize) -> Vec<SourceId> {
        lock(&self.0.reloaded).get(known..).unwrap_or_default().to_vec()
    }

    pub(super) fn forget_faults_of(&self, name: &str) {
        self.0.faults.retain(|fault| !fault.strip_prefix(name).is_some_and(|rest| rest.starts_with(':')));
    }
}
