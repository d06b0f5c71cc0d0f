//! Uploads the many meshes of a level together, with the CPU's share of the work on all cores.

use std::{collections::BTreeMap, sync::Arc};

use fusee_assets::{AssetId, Fill, Handle, Mesh, Topology};
use fusee_draw::Frame;
use wgpu::BufferUsages;

use super::{
    GpuMesh, Measures, PackedVertex, Resident,
    hulls::{HullIndices, WeldMemory},
};
use crate::gpu::Gpu;

/// The vertices that are prepared at a time. A larger mesh is uploaded by itself, in pieces.
const GROUP_VERTICES: usize = 100_000;

impl Resident {
    /// Uploads those of the meshes that have loaded and are not on the GPU. It leaves any unusual one to `Meshes::get`.
    pub fn upload_meshes(&mut self, gpu: &Gpu, frame: &Frame, meshes: impl Iterator<Item = Handle<Mesh>>) {
        let is_usual = |mesh: &Arc<Mesh>| {
            mesh.topology == Topology::Triangles
                && mesh.vertices.len() <= GROUP_VERTICES
                && (1..=6 * GROUP_VERTICES).contains(&mesh.indices.len())
        };
        let missing = meshes.filter(|&mesh| !self.meshes.holds(mesh, Fill::Solid));
        let loaded = missing.filter_map(|handle| Some((handle.id(), frame.asset(handle).filter(is_usual)?)));
        let mut waiting = Vec::from_iter(BTreeMap::from_iter(loaded));
        // Meshes of like size keep the threads busy for a like time.
        waiting.sort_by_key(|(_, mesh)| mesh.vertices.len());
        let (mut start, mut vertices) = (0, 0);
        for (index, (_, mesh)) in waiting.iter().enumerate() {
            vertices += mesh.vertices.len();
            if vertices >= GROUP_VERTICES || index + 1 == waiting.len() {
                self.upload_group(gpu, frame, &waiting[start..=index]);
                (start, vertices) = (index + 1, 0);
            }
        }
    }

    fn upload_group(&mut self, gpu: &Gpu, frame: &Frame, group: &[(AssetId, Arc<Mesh>)]) {
        // This thread allocates, since the C library keeps for each thread the most memory that it ever had.
        let start = |(_, mesh): &(_, Arc<Mesh>)| {
            (Vec::with_capacity(mesh.vertices.len()), WeldMemory::for_mesh(mesh), None)
        };
        let mut work: Vec<_> = group.iter().map(start).collect();
        frame.jobs.for_each_piece(
            group.iter().zip(&mut work).rev(),
            |((_, mesh), (packed, memory, result))| {
                if mesh.validate().is_ok() {
                    packed.extend(mesh.vertices.iter().map(PackedVertex::from));
                    let measures = Measures::of(&mesh.vertices, &mesh.indices, mesh.topology);
                    *result = Some((measures, HullIndices::of(mesh, None, memory)));
                }
            },
        );
        for ((id, mesh), (packed, _, result)) in group.iter().zip(work) {
            let Some((measures, hull)) = result else { continue };
            let buffers = [
                gpu.buffer_with("vertices", &packed, BufferUsages::VERTEX),
                gpu.buffer_with("indices", &mesh.indices, BufferUsages::INDEX),
            ];
            let uploaded = GpuMesh::new(buffers, measures, mesh.flat_shaded);
            let bytes = uploaded.bytes();
            self.meshes.cache.get_or_make((*id, Fill::Solid), || Some((Some(uploaded), bytes)));
            self.hulls.cache.get_or_make((*id, None), || Some(hull.upload(gpu)));
        }
    }
}
