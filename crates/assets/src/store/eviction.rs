//! Frees the memory of assets that are no longer used.

use std::{
    collections::BTreeSet,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use fusee_jobs::lock;

use super::{
    Assets, SourceId,
    source::{Source, SourceStatus},
};

/// The number of calls of [`Assets::trim`] for which an asset must be unused before it can be evicted.
const IDLE_ROUNDS: u64 = 2;
/// The store is compared with its budget each time that this share of the budget has been built.
const CHECKS_PER_BUDGET: usize = 64;
/// The size that a source counts for, apart from any added data.
const SOURCE_BYTES: usize = 2 << 10;
/// The store searches for unreachable sources each time that this many bytes were added.
const SEARCH_EVERY: usize = 16 << 20;
/// Unreachable sources stay while they take less than this, so that most games can keep a handle anywhere.
const UNREACHABLE_LIMIT: usize = 64 << 20;

/// What the store knows of its memory budget.
pub(super) struct Memory {
    budget: AtomicUsize,
    on_gpu: AtomicUsize,
    frames: AtomicUsize,
    /// What was built since the store was last compared with its budget.
    unchecked: AtomicUsize,
}

impl Default for Memory {
    fn default() -> Self {
        Self { budget: usize::MAX.into(), on_gpu: 0.into(), frames: 0.into(), unchecked: 0.into() }
    }
}

/// A guard that keeps some sources, and all their dependencies, from being forgotten.
#[derive(Clone, Debug, Default)]
pub struct Retained {
    _sources: Vec<Arc<()>>,
}

impl Source {
    /// The memory that eviction cannot free, and only forgetting the source can.
    pub(super) fn permanent_bytes(&self) -> usize {
        SOURCE_BYTES + if self.build.is_none() { self.bytes().unwrap_or(0) } else { 0 }
    }

    fn is_idle(&self, round: u64) -> bool {
        self.status.last_used.load(Relaxed) + IDLE_ROUNDS <= round
    }
}

impl Assets {
    /// Sets the budget, evicts the least recently used assets until the rest fit in it, and returns the size of the
    /// rest. An evicted asset is built again when it is next used.
    ///
    /// Call it about once a second. It evicts no asset that was used since the call before last.
    #[doc(alias("unload", "UnloadUnusedAssets"))]
    pub fn trim(&self, budget: usize) -> usize {
        self.set_budget(budget);
        let round = self.0.round.fetch_add(1, Relaxed);
        self.evict(0, |source| source.is_idle(round))
    }

    /// Sets the bytes that assets may take, here and on the GPU together.
    #[doc(hidden)]
    pub fn set_budget(&self, budget: usize) {
        self.0.memory.budget.store(budget, Relaxed);
    }

    /// The bytes that assets may take, here and on the GPU together.
    #[doc(hidden)]
    pub fn budget(&self) -> usize {
        self.0.memory.budget.load(Relaxed)
    }

    /// Notes that a frame was drawn, after which the renderer's copies of assets take this much of the budget.
    #[doc(hidden)]
    pub fn end_frame(&self, bytes_on_gpu: usize) {
        self.0.memory.on_gpu.store(bytes_on_gpu, Relaxed);
        self.0.memory.frames.fetch_add(1, Relaxed);
    }

    /// Keeps a source through this frame and the next, so that nothing in view vanishes to make room.
    pub(super) fn mark_drawn(&self, source: &Source) {
        source.status.kept_for_frames.store(self.0.memory.frames.load(Relaxed) + 2, Relaxed);
    }

    /// Evicts assets for one that was just built, since a game can load far more than its budget within a second.
    ///
    /// An asset that is needed again soon after is then kept, so a game that uses more than its budget does not load
    /// the same files over and over.
    pub(super) fn make_room_for(&self, bytes: usize) {
        let (memory, round) = (&self.0.memory, self.0.round.load(Relaxed));
        if memory.unchecked.fetch_add(bytes, Relaxed) + bytes > self.budget() / CHECKS_PER_BUDGET {
            memory.unchecked.store(0, Relaxed);
            let is_kept = |status: &SourceStatus| {
                status.was_evicted.load(Relaxed)
                    || status.kept_for_frames.load(Relaxed) > memory.frames.load(Relaxed)
            };
            self.evict(bytes, |source| source.is_idle(round) || !is_kept(&source.status));
        }
    }

    /// Evicts until `extra` more bytes fit in the budget, and returns the size of what is left.
    fn evict(&self, extra: usize, may_evict: impl Fn(&Source) -> bool) -> usize {
        let room = self.budget().saturating_sub(self.0.memory.on_gpu.load(Relaxed) + extra);
        let sources = lock(&self.0.sources);
        let mut total: usize = sources.values().filter_map(|source| source.bytes()).sum();
        if total <= room {
            return total;
        }
        let mut candidates: Vec<_> =
            sources.values().filter(|source| source.build.is_some() && may_evict(source)).collect();
        candidates.sort_by_cached_key(|source| source.status.last_use.load(Relaxed));
        let round = self.0.round.load(Relaxed);
        for source in candidates {
            if total > room
                && let Ok(mut built) = source.built.try_lock()
                && let Some(evicted) = built.take()
            {
                source.status.ready.store(false, Relaxed);
                source.status.was_evicted.store(!source.is_idle(round), Relaxed);
                total = total.saturating_sub(evicted.bytes);
            }
        }
        total
    }

    /// Keeps these sources for as long as the result lives. Unknown ids are ignored.
    pub fn retain(&self, ids: impl IntoIterator<Item = SourceId>) -> Retained {
        let sources = lock(&self.0.sources);
        let holders = ids.into_iter().filter_map(|id| Some(sources.get(&id)?.status.holders.clone()));
        Retained { _sources: holders.collect() }
    }

    /// Keeps every current source for as long as the result lives.
    pub fn retain_all(&self) -> Retained {
        let ids: Vec<_> = lock(&self.0.sources).keys().copied().collect();
        self.retain(ids)
    }

    /// Whether enough was added to make a call of [`forget_unreachable`](Self::forget_unreachable) worthwhile.
    pub fn has_grown(&self) -> bool {
        self.0.growth.load(Relaxed) >= SEARCH_EVERY
    }

    /// Forgets the idle sources that nothing [retains](Self::retain), once those take 64 MiB.
    pub fn forget_unreachable(&self) {
        self.0.growth.store(0, Relaxed);
        let round = self.0.round.load(Relaxed);
        let mut sources = lock(&self.0.sources);
        let is_root = |source: &Source| {
            Arc::strong_count(&source.status.holders) > 1
                || source.status.queued.load(Relaxed)
                || !source.is_idle(round)
        };
        let mut waiting: Vec<_> =
            sources.iter().filter(|(_, source)| is_root(source)).map(|(id, _)| *id).collect();
        let mut reached = BTreeSet::new();
        while let Some(id) = waiting.pop() {
            if let Some(source) = sources.get(&id)
                && reached.insert(id)
            {
                waiting.extend(&source.origin.handles);
                waiting.extend(lock(&source.status.dependencies).iter());
            }
        }
        let unreachable = sources.iter().filter(|(id, _)| !reached.contains(id));
        if unreachable.map(|(_, source)| source.permanent_bytes()).sum::<usize>() >= UNREACHABLE_LIMIT {
            sources.retain(|id, _| reached.contains(id));
        }
    }
}
