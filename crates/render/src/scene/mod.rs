//! A stage as the GPU holds it for one frame. The camera, its mirrors and its shadow maps all draw from it.

mod adding;
pub mod batches;
pub mod builder;
pub mod groups;
pub mod matching;
pub mod paints;
pub mod parts;
pub mod posing;
pub mod sections;
pub mod tracing;
pub mod tracking;
pub mod uploading;

use fusee_assets::Instance;
use fusee_jobs::Jobs;
use wgpu::BufferUsages;

use self::{
    batches::{Batch, ListedCopy, OutlinedCopy, Store},
    sections::Sections,
    uploading::Records,
};
use crate::{
    device::gpu::Gpu,
    resident::meshes::{Geometry, GpuMesh},
};

/// Its lists keep their memory from frame to frame.
pub struct Scene {
    pub batches: Vec<Batch>,
    pub sections: Sections,
    /// The copies that the CPU culls, batch by batch.
    pub listed: Vec<ListedCopy>,
    pub outlined: Vec<OutlinedCopy>,
    pub records: Records,
    /// Whether it has so many triangles that levels of detail and occlusion culling pay.
    pub is_heavy: bool,
    /// The least and the greatest y of all that is drawn, if that is known.
    pub heights: Option<[f32; 2]>,
    /// It changes if shadows may have, in any way that the tracker does not see.
    pub version: u64,
    pub pages: Vec<wgpu::Buffer>,
    pub instances: wgpu::Buffer,
    pub skinned: wgpu::Buffer,
    pub poses: wgpu::Buffer,
    /// Whether `skinned` is still to be filled.
    pub needs_skinning: bool,
    /// The hash of what it holds, if a later stage of this frame may have the same.
    pub skinned_for: Option<u64>,
}

impl Scene {
    pub fn new(gpu: &Gpu) -> Self {
        let nothing = gpu.buffer("stand-in", 256, BufferUsages::STORAGE);
        Self {
            batches: Vec::new(),
            sections: Sections::default(),
            listed: Vec::new(),
            outlined: Vec::new(),
            records: Records::default(),
            is_heavy: false,
            heights: None,
            version: 0,
            pages: Vec::new(),
            instances: nothing.clone(),
            skinned: nothing.clone(),
            poses: nothing,
            needs_skinning: false,
            skinned_for: None,
        }
    }

    pub fn geometry_of<'a>(&'a self, mesh: &'a GpuMesh) -> &'a wgpu::Buffer {
        match &mesh.geometry {
            Geometry::Pooled(pooled) => &self.pages[pooled.0.page],
            Geometry::Live(buffer) => buffer,
        }
    }

    pub fn records_in(&self, store: Store) -> &wgpu::Buffer {
        match store {
            Store::Frame => &self.instances,
            Store::Page(page) => &self.pages[page],
        }
    }
}

/// Replaces `results` with one for each instance and its index. A long list is shared among the threads.
fn map_instances<T: Clone + Send>(
    jobs: &Jobs,
    instances: &[Instance],
    results: &mut Vec<T>,
    map: impl Fn(usize, &Instance) -> T + Sync,
) {
    const PIECE: usize = 8192;
    let Some(first) = instances.first() else { return results.clear() };
    results.resize(instances.len(), map(0, first));
    jobs.for_each_piece(results.chunks_mut(PIECE).enumerate(), |(piece, results)| {
        for (result, index) in results.iter_mut().zip(piece * PIECE..) {
            *result = map(index, &instances[index]);
        }
    });
}
