//! Lays out a stage's records, and the work that the GPU does on them before any view is drawn.

use std::ops::Range;

use bytemuck::{Pod, Zeroable, cast_slice};
use fusee_assets::Instance;
use fusee_base::Result;
use fusee_draw::lists::PosedInstance;
use fusee_jobs::Jobs;
use fusee_math::Mat4;
use wgpu::BufferUsages;

use super::{
    batches::{Copies, Store},
    tracking::PoseAt,
};
use crate::{
    device::gpu::Gpu,
    resident::meshes::GpuMesh,
    shading::records::{HAS_LAST_PLACE, INSTANCE_PAIRS, IS_POSED},
};

/// So many instances in a row go to the GPU from where they are, without being gathered.
const LONG_RUN: usize = 1024;
/// The vertices that one workgroup skins.
const SKINNED_AT_ONCE: u32 = 512;

/// `Part` of `placing.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct PartJob {
    transform: Mat4,
    source: u32,
    /// The number of its first instance among those that the pass writes.
    first: u32,
    padding: [u32; 2],
}

/// `Job` of `skinning.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct SkinJob {
    first_vertex: u32,
    deformation: u32,
    vertices: [u32; 2],
    pose: PoseAt,
    last_pose: PoseAt,
    output: u32,
    padding: u32,
}

/// Its lists keep their memory from frame to frame.
#[derive(Default)]
pub struct Records {
    pub parts: Vec<PartJob>,
    /// How many instances those make.
    pub placed: u32,
    /// For each page of the pool.
    pub skin_jobs: Vec<Vec<SkinJob>>,
    pub skinned_units: u64,
    end: u64,
    gathered: Vec<[u32; 2]>,
    /// Each with its address, and whether it counts the stage's instances or else the gathered pairs.
    writes: Vec<(u64, Range<usize>, bool)>,
}

impl Records {
    /// The buffer starts with room for so many instances of the parts of models.
    pub fn begin(&mut self, most_placed: usize) {
        self.parts.clear();
        self.skin_jobs.iter_mut().for_each(Vec::clear);
        self.gathered.clear();
        self.writes.clear();
        (self.placed, self.skinned_units, self.end) = (0, 0, most_placed as u64 * u64::from(INSTANCE_PAIRS));
    }

    /// `run` is where they are in the stage's list, if they follow each other there.
    pub fn add(&mut self, instances: &[Instance], run: Option<Range<usize>>) -> Copies {
        let copies = self.next(instances.len(), INSTANCE_PAIRS, 0);
        match run.filter(|run| run.len() >= LONG_RUN) {
            Some(run) => {
                self.writes.push((self.end, run, true));
                self.end += instances.len() as u64 * u64::from(INSTANCE_PAIRS);
            }
            None => self.gather(cast_slice(instances)),
        }
        copies
    }

    pub fn add_moved(&mut self, instances: &[Instance], before: &[Instance]) -> Copies {
        let copies = self.next(instances.len(), 2 * INSTANCE_PAIRS, HAS_LAST_PLACE);
        instances.iter().zip(before).for_each(|(now, before)| self.gather(cast_slice(&[*now, *before])));
        copies
    }

    /// The copies of one part of a model, from those of the whole.
    pub fn add_part(&mut self, whole: Copies, transform: Mat4) -> Copies {
        let (flags, first) = (whole.first & HAS_LAST_PLACE, self.placed);
        self.parts.push(PartJob { transform, source: whole.first - flags, first, padding: [0; 2] });
        self.placed = first.saturating_add(whole.count * whole.stride / INSTANCE_PAIRS);
        Copies { first: first.wrapping_mul(INSTANCE_PAIRS) | flags, ..whole }
    }

    /// What the next `count` calls of [`add_posed`](Self::add_posed) make.
    pub fn next_posed(&self, count: usize) -> Copies {
        self.next(count, 2 * INSTANCE_PAIRS + 3, IS_POSED | HAS_LAST_PLACE)
    }

    /// Only the vertices of `level` are skinned, so no view may draw a finer one.
    pub fn add_posed(
        &mut self,
        mesh: &GpuMesh,
        posed: &PosedInstance,
        (before, last_pose): (Instance, PoseAt),
        level: usize,
    ) {
        let (output, count) = (self.skinned_units as u32, mesh.levels()[level].vertices);
        self.gather(cast_slice(&[posed.instance, before]));
        self.gather(cast_slice(&posed.center.extend(posed.radius).to_array()));
        self.gather(&[[output, level as u32]]);
        self.skinned_units += 2 * u64::from(count);
        let page = mesh.page().unwrap_or_default();
        self.skin_jobs.resize_with(self.skin_jobs.len().max(page + 1), Vec::new);
        self.skin_jobs[page].extend((0..count).step_by(SKINNED_AT_ONCE as usize).map(|start| SkinJob {
            first_vertex: mesh.address() + mesh.shape.first_vertex,
            deformation: mesh.address() + mesh.shape.deformation,
            vertices: [start, count.min(start + SKINNED_AT_ONCE)],
            pose: [posed.joints, posed.weights],
            last_pose,
            output,
            padding: 0,
        }));
    }

    pub fn upload(&self, gpu: &Gpu, jobs: &Jobs, listed: &[Instance]) -> Result<wgpu::Buffer> {
        let buffer = gpu.scratch("instances", BufferUsages::STORAGE, 8 * self.end)?;
        for (address, range, is_listed) in &self.writes {
            let bytes = if *is_listed {
                cast_slice(&listed[range.clone()])
            } else {
                cast_slice(&self.gathered[range.clone()])
            };
            gpu.write_at(&buffer, 8 * address, bytes, Some(jobs));
        }
        Ok(buffer)
    }

    fn next(&self, count: usize, stride: u32, flags: u32) -> Copies {
        Copies { store: Store::Frame, first: self.end as u32 | flags, stride, count: count as u32 }
    }

    fn gather(&mut self, pairs: &[[u32; 2]]) {
        let start = self.gathered.len();
        self.gathered.extend_from_slice(pairs);
        match self.writes.last_mut() {
            Some((_, range, false)) => range.end = self.gathered.len(),
            _ => self.writes.push((self.end, start..self.gathered.len(), false)),
        }
        self.end += pairs.len() as u64;
    }
}
