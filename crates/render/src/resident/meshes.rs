//! Meshes in the shared pool, with their levels of detail.

use std::{collections::BTreeMap, rc::Rc, sync::Arc};

use bytemuck::cast_slice;
use fusee_assets::{AssetId, Cache as DiskCache, Deformation, Fill, Handle, Lods, Mesh};
use fusee_draw::Frame;
use fusee_jobs::{Task, TaskStage};

use super::{
    cache::Cache,
    packing::{Level, Packed, Shape, Unit, pack, packed_bytes},
    pool::{Block, Pool, UNIT},
};
use crate::device::gpu::Gpu;

/// The vertices that are packed at a time, on all cores. More would be a little faster, and raise the peak of memory.
const GROUP_VERTICES: usize = 30_000;
/// Those that each core takes once meshes must be simplified too.
const CORE_VERTICES: usize = 100_000;

/// Where a mesh's units are.
#[derive(Clone)]
pub enum Geometry {
    Pooled(Rc<(Block, Vec<Level>)>),
    /// In a buffer of this frame's.
    Live(wgpu::Buffer),
}

/// A mesh, or a piece of a very large one.
#[derive(Clone)]
pub struct GpuMesh {
    pub geometry: Geometry,
    pub shape: Shape,
}

impl GpuMesh {
    /// Its first unit in its buffer.
    pub fn address(&self) -> u32 {
        match &self.geometry {
            Geometry::Pooled(pooled) => pooled.0.units.start,
            Geometry::Live(_) => 0,
        }
    }

    pub fn page(&self) -> Option<usize> {
        match &self.geometry {
            Geometry::Pooled(pooled) => Some(pooled.0.page),
            Geometry::Live(_) => None,
        }
    }

    pub fn levels(&self) -> &[Level] {
        match &self.geometry {
            Geometry::Pooled(pooled) => &pooled.1,
            Geometry::Live(_) => &[],
        }
    }
}

/// One form of a mesh.
#[derive(Clone, Copy, PartialEq)]
pub struct MeshForm {
    pub mesh: Handle<Mesh>,
    pub deformation: Option<Handle<Deformation>>,
    pub fill: Fill,
    /// Whether it has levels of detail, for which its vertices are in another order.
    pub has_lods: bool,
}

type Key = (AssetId, Option<AssetId>, Fill, bool);

impl MeshForm {
    fn key(self) -> Key {
        (self.mesh.id(), self.deformation.map(Handle::id), self.fill, self.has_lods)
    }

    fn plain(self) -> Self {
        Self { has_lods: false, ..self }
    }
}

/// What a form is packed from.
struct Source {
    form: MeshForm,
    mesh: Arc<Mesh>,
    bends: Option<Arc<Deformation>>,
    disk: DiskCache,
    most_bytes: u64,
}

impl Source {
    /// It fills `units` with the first piece. Also returns whether it had to simplify the mesh.
    fn pack(&self, units: Vec<Unit>) -> (Vec<Packed>, bool) {
        let (rigid, MeshForm { fill, has_lods, .. }) = (Deformation::default(), self.form);
        let bends = self.bends.as_deref().unwrap_or(&rigid);
        if let Err(cause) = self.mesh.validate().and_then(|()| bends.validate(self.mesh.vertices.len())) {
            tracing::error!("a mesh of {} vertices is drawn as a cube: {cause}", self.mesh.vertices.len());
            return (pack(&Mesh::cube(1.0), &rigid, fill, &Lods::default(), (units, self.most_bytes)), false);
        }
        let lods = if has_lods { Lods::of(&self.mesh, bends, &self.disk) } else { Lods::default() };
        (pack(&self.mesh, bends, fill, &lods, (units, self.most_bytes)), lods.are_new)
    }

    /// Room for the packed mesh, unless it is a very large one.
    fn room(&self) -> Vec<Unit> {
        let bytes = packed_bytes(
            &self.mesh,
            self.bends.as_deref().unwrap_or(&Deformation::default()),
            self.mesh.indices.len(),
        );
        Vec::with_capacity(if self.mesh.vertices.len() <= CORE_VERTICES { bytes / UNIT as usize } else { 0 })
    }
}

#[derive(Default)]
pub struct Meshes {
    pub(super) cache: Cache<Key, Vec<GpuMesh>>,
    /// Those whose levels of detail a job is making.
    simplifying: Cache<Key, Task<Vec<Packed>>>,
    triangles: Cache<AssetId, usize>,
}

impl Meshes {
    /// 0 while it is loading.
    pub fn triangles(&mut self, frame: &Frame, mesh: Handle<Mesh>) -> usize {
        self.triangles
            .get_or_make(mesh.id(), || Some((frame.asset(mesh)?.triangles(), 0)))
            .map_or(0, |count| *count)
    }

    pub fn is_simplifying(&self) -> bool {
        !self.simplifying.is_empty()
    }

    /// Its pieces, which are none while it is loading. Until its levels of detail are made, it has none.
    pub fn get(&mut self, form: MeshForm) -> &[GpuMesh] {
        let key = if self.cache.holds(&form.key()) { form.key() } else { form.plain().key() };
        self.cache.get(&key).map_or(&[], Vec::as_slice)
    }

    /// Uploads those that have loaded and are not on the GPU. A frame that does not wait leaves levels of detail to jobs.
    pub fn upload(
        &mut self,
        gpu: &Gpu,
        frame: &Frame,
        pool: &mut Pool,
        forms: impl Iterator<Item = MeshForm>,
    ) {
        let most_bytes = pool.most_bytes();
        let source_of = |form: MeshForm| {
            let bends = form.deformation.map_or(Some(None), |handle| frame.asset(handle).map(Some))?;
            Some(Source {
                form,
                mesh: frame.asset(form.mesh)?,
                bends,
                disk: frame.assets.cache().clone(),
                most_bytes,
            })
        };
        // With no workers, a frame simplifies one mesh.
        let (mut due, mut may_simplify) = (BTreeMap::new(), frame.jobs.workers() == 0);
        for mut form in forms {
            if self.cache.get(&form.key()).is_some() {
                continue;
            }
            if form.has_lods && !frame.waits_for_assets {
                let start = || {
                    source_of(form).map(|source| (frame.jobs.spawn(move |_| source.pack(Vec::new()).0), 0))
                };
                let task = self.simplifying.get_or_make(form.key(), start);
                let done = task
                    .filter(|task| task.stage() == TaskStage::Completed || std::mem::take(&mut may_simplify));
                if let Some(Ok(packed)) = done.map(Task::retrieve) {
                    self.store(gpu, pool, form, packed);
                    continue;
                }
                form = form.plain();
            }
            if !self.cache.holds(&form.key()) {
                due.extend(source_of(form).map(|source| (form.key(), source)));
            }
        }
        // Meshes of like size keep the threads busy for a like time.
        let mut due = Vec::from_iter(due.into_values());
        due.sort_by_key(|source| source.mesh.vertices.len());
        let mut most_vertices = GROUP_VERTICES;
        while !due.is_empty() {
            let mut vertices = 0;
            let is_within = |source: &&Source| {
                vertices += source.mesh.vertices.len();
                vertices < most_vertices
            };
            let start = due.len().saturating_sub(due.iter().rev().take_while(is_within).count() + 1);
            // This thread allocates, since the C library keeps for each thread the most memory that it ever had.
            let mut group = Vec::from_iter(
                due.drain(start..).rev().map(|source| (source.room(), source, (Vec::new(), false))),
            );
            frame.jobs.for_each_piece(group.iter_mut(), |(units, source, packed)| {
                *packed = source.pack(std::mem::take(units))
            });
            for (_, source, (packed, was_simplified)) in group {
                self.store(gpu, pool, source.form, packed);
                if was_simplified {
                    most_vertices = CORE_VERTICES * (frame.jobs.workers() + 1);
                }
            }
        }
    }

    fn store(&mut self, gpu: &Gpu, pool: &mut Pool, form: MeshForm, pieces: Vec<Packed>) {
        if form.has_lods {
            self.simplifying.remove(&form.key());
            // A material with a vertex shader may need it too, and then it goes up again.
            self.cache.remove_if_idle(&form.plain().key());
        }
        let bytes = pieces.iter().map(|piece| size_of_val(&piece.units[..]) as u64).sum();
        let store = |Packed { units, shape, levels }| GpuMesh {
            geometry: Geometry::Pooled(Rc::new((pool.store(gpu, cast_slice(&units)), levels))),
            shape,
        };
        self.cache.get_or_make(form.key(), || Some((pieces.into_iter().map(store).collect(), bytes)));
    }

    pub(super) fn retain(&mut self, keeps: impl Fn(&AssetId) -> bool) {
        let keeps_form = |(mesh, bends, ..): &Key| keeps(mesh) && bends.as_ref().is_none_or(&keeps);
        self.cache.retain(keeps_form);
        self.simplifying.retain(keeps_form);
        self.triangles.retain(keeps);
    }

    pub(super) fn end_frame(&mut self) -> u64 {
        self.simplifying.drop_idle();
        self.triangles.end_frame();
        self.cache.end_frame()
    }
}
