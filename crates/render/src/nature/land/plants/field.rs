//! One kind of plant on one bed: the plots around a camera, which jobs scatter as it moves.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use fusee_jobs::{Jobs, Task, TaskStage};
use fusee_math::{Rect, Vec2, Vec3, Vec3Swizzles};
use fusee_terrain::{
    Bed, Plant,
    planting::{Plot, Scatterer},
};

use super::pool::Pool;
use crate::device::gpu::Gpu;

/// As shares of the drawing distance: how far the camera moves before the plots are looked over again,
/// how near they are when they are scattered, and how far when they are dropped.
const STRIDE: f32 = 0.03;
const SOWN_WITHIN: f32 = 1.1;
const KEPT_WITHIN: f32 = 1.2;
/// For each field. It bounds what a frame uploads.
const MOST_TASKS: usize = 2;

type Key = [i32; 2];

pub struct Stored {
    pub plot: Plot,
    /// Where each of its pages is in the pool.
    pub pages: Vec<u32>,
}

pub struct Field {
    pub scatterer: Scatterer,
    pub plots: BTreeMap<Key, Stored>,
    /// Those that the ground has changed under. They are drawn until new ones come.
    stale: BTreeSet<Key>,
    tasks: Vec<(Key, Task<Plot>)>,
    /// With their distances; the nearest is last.
    wanted: Vec<(f32, Key)>,
    /// The camera's place and the drawing distance that those were listed for.
    listed_for: Option<(Vec3, f32)>,
}

impl Field {
    pub fn new(plant: &Plant, bed: &Bed) -> Self {
        let (plots, stale, tasks, wanted, listed_for) = Default::default();
        Self { scatterer: Scatterer::new(plant, bed.clone()), plots, stale, tasks, wanted, listed_for }
    }

    /// How far a camera is from the one that it last served.
    pub fn distance_from(&self, eye: Vec3) -> f32 {
        self.listed_for.map_or(f32::MAX, |(place, _)| place.distance(eye))
    }

    /// Finds what must be scattered for a camera, and drops what it has left behind.
    pub fn plan(&mut self, pool: &mut Pool, bed: &Bed, (eye, reach): (Vec3, f32), waits: bool) {
        self.follow(bed);
        let is_listed = |(place, distance): (Vec3, f32)| {
            distance == reach && place.distance(eye) <= if waits { 0.0 } else { STRIDE * reach }
        };
        if self.listed_for.is_some_and(is_listed) {
            return;
        }
        self.listed_for = Some((eye, reach));
        let (Self { scatterer, plots, stale, tasks, wanted, .. }, place) = (self, eye.xz());
        let is_left = |key: &Key| {
            scatterer.area_of((*key).into()).nearest_point(place).distance(place) > KEPT_WITHIN * reach
        };
        for (key, stored) in plots.extract_if(.., |key, _| is_left(key)) {
            pool.release(&stored.pages);
            stale.remove(&key);
        }
        let is_there = |key: &Key| plots.contains_key(key) || tasks.iter().any(|(started, _)| started == key);
        let near = scatterer.plots_in(Rect::centered(place, Vec2::splat(2.0 * SOWN_WITHIN * reach)));
        let missing =
            near.map(Key::from).filter(|key| !is_left(key) && (stale.contains(key) || !is_there(key)));
        wanted.clear();
        wanted.extend(missing.map(|key| (scatterer.distance_to(key.into(), eye), key)));
        // One whose ground has sunk out of reach must still lose its old plants.
        wanted.retain(|(distance, key)| *distance < SOWN_WITHIN * reach || stale.contains(key));
        wanted.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    }

    /// Stores what jobs have finished, and starts more.
    pub fn stream(&mut self, gpu: &Gpu, pool: &mut Pool, jobs: &Jobs) {
        self.collect(gpu, pool, |task| !matches!(task.stage(), TaskStage::Queued | TaskStage::Executing));
        let mut shared = None;
        while self.tasks.len() < MOST_TASKS
            && let Some(key) = self.take_wanted()
        {
            let scatterer = Arc::clone(shared.get_or_insert_with(|| Arc::new(self.scatterer.clone())));
            self.tasks.push((key, jobs.spawn(move |_| scatterer.plot(key.into()))));
        }
    }

    /// Scatters up to so many plots here and now, and says how many that was.
    pub fn scatter(&mut self, gpu: &Gpu, pool: &mut Pool, jobs: &Jobs, most: usize) -> usize {
        self.collect(gpu, pool, |_| true);
        let keys: Vec<_> = std::iter::from_fn(|| self.take_wanted()).take(most).collect();
        let scatterer = &self.scatterer;
        for (plot, &key) in jobs.map(&keys, |&key| scatterer.plot(key.into())).into_iter().zip(&keys) {
            self.store(gpu, pool, key, plot);
        }
        keys.len()
    }

    pub fn release(&self, pool: &mut Pool) {
        self.tasks.iter().for_each(|(_, task)| task.cancel());
        self.plots.values().for_each(|stored| pool.release(&stored.pages));
    }

    fn follow(&mut self, bed: &Bed) {
        let changed = self.scatterer.follow(bed);
        if !changed.is_empty() {
            let touches = |a: Rect, b: &Rect| a.min.cmple(b.max).all() && b.min.cmple(a.max).all();
            let is_touched = |key: &&Key| {
                let own = self.scatterer.area_of((**key).into());
                changed.iter().any(|area| touches(own, area))
            };
            let known = self.plots.keys().chain(self.tasks.iter().map(|(key, _)| key));
            self.stale.extend(known.filter(is_touched));
            self.listed_for = self.listed_for.map(|(place, _)| (place, f32::NAN));
        }
    }

    /// One that a job is still at waits its turn, or the older result might come last.
    fn take_wanted(&mut self) -> Option<Key> {
        let is_free = |(_, key): &(f32, Key)| self.tasks.iter().all(|(started, _)| started != key);
        let (_, key) = self.wanted.remove(self.wanted.iter().rposition(is_free)?);
        self.stale.remove(&key);
        Some(key)
    }

    fn collect(&mut self, gpu: &Gpu, pool: &mut Pool, is_due: impl Fn(&Task<Plot>) -> bool) {
        while let Some(index) = self.tasks.iter().position(|(_, task)| is_due(task)) {
            let (key, task) = self.tasks.swap_remove(index);
            task.retrieve().into_iter().for_each(|plot| self.store(gpu, pool, key, plot));
        }
    }

    fn store(&mut self, gpu: &Gpu, pool: &mut Pool, key: Key, plot: Plot) {
        self.plots.remove(&key).inspect(|old| pool.release(&old.pages));
        match pool.store(gpu, &plot) {
            Some(pages) => _ = self.plots.insert(key, Stored { plot, pages }),
            // The rest are further away. They get another chance when the camera has moved on.
            None => self.wanted.clear(),
        }
    }
}
