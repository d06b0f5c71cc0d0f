use bytemuck::{Pod, Zeroable};
use fusee_assets::{AssetId, Handle, Mesh, Topology, Vertex};
use fusee_math::{Vec2, Vec3, Vec4};
use fusee_scene::Frame;

use super::Cache;
use crate::gpu::Gpu;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct PackedVertex {
    position: Vec3,
    normal: [i16; 4],
    color: [u16; 4],
    tangent: [i16; 4],
    uvs: [Vec2; 2],
}

pub const VERTEX_LAYOUT: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<PackedVertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Snorm16x4, 2 => Unorm16x4, 3 => Snorm16x4, 4 => Float32x4],
};

impl From<&Vertex> for PackedVertex {
    fn from(vertex: &Vertex) -> Self {
        let snorm = |vector: Vec4| (vector * 32767.0).round().to_array().map(|part| part as i16);
        Self {
            position: vertex.position,
            normal: snorm(vertex.normal.normalize_or_zero().extend(0.0)),
            color: vertex.color.to_unorm16(),
            tangent: snorm(vertex.tangent),
            uvs: [vertex.uv, vertex.uv2],
        }
    }
}

#[derive(Clone)]
pub struct GpuMesh {
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub index_count: u32,
    pub topology: Topology,
    /// Whether any vertex is not white.
    pub colored: bool,
    pub center: Vec3,
    pub radius: f32,
}

#[derive(Default)]
pub struct Meshes {
    /// `None` for a mesh with nothing to draw.
    pub(super) cache: Cache<AssetId, Option<GpuMesh>>,
}

impl Meshes {
    pub fn get(&mut self, gpu: &Gpu, frame: &Frame, mesh: Handle<Mesh>) -> Option<&GpuMesh> {
        self.get_if_loaded(gpu, frame, mesh)?.as_ref()
    }

    pub(super) fn get_if_loaded(
        &mut self,
        gpu: &Gpu,
        frame: &Frame,
        mesh: Handle<Mesh>,
    ) -> Option<&Option<GpuMesh>> {
        self.cache.get_or_make(mesh.id(), || {
            let uploaded = upload(gpu, &*frame.asset(mesh)?);
            let bytes = uploaded.as_ref().map_or(0, |mesh| mesh.vertices.size() + mesh.indices.size());
            Some((uploaded, bytes))
        })
    }
}

fn upload(gpu: &Gpu, mesh: &Mesh) -> Option<GpuMesh> {
    let largest = (mesh.vertices.len() * size_of::<PackedVertex>()).max(size_of_val(&mesh.indices[..]));
    let fits = || {
        if largest as u64 <= gpu.limits.max_buffer_size {
            Ok(())
        } else {
            Err("it is too large for this GPU".into())
        }
    };
    if let Err(cause) = mesh.validate().and_then(|()| fits()) {
        tracing::error!("a mesh of {} vertices is drawn as a cube: {cause}", mesh.vertices.len());
        return upload(gpu, &Mesh::cube(1.0));
    }
    if mesh.indices.is_empty() {
        return None;
    }
    let center = mesh.bounds().center();
    let vertices: Vec<PackedVertex> = mesh.vertices.iter().map(Into::into).collect();
    Some(GpuMesh {
        vertices: gpu.buffer_with("vertices", &vertices, wgpu::BufferUsages::VERTEX),
        indices: gpu.buffer_with("indices", &mesh.indices, wgpu::BufferUsages::INDEX),
        index_count: mesh.indices.len() as u32,
        topology: mesh.topology,
        colored: vertices.iter().any(|vertex| vertex.color != [u16::MAX; 4]),
        center,
        radius: vertices
            .iter()
            .map(|vertex| vertex.position.distance_squared(center))
            .fold(0.0, f32::max)
            .sqrt(),
    })
}
