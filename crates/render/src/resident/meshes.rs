use std::borrow::Cow;

use bytemuck::{Pod, Zeroable};
use fusee_assets::{AssetId, Fill, Handle, Mesh, Topology, Vertex};
use fusee_draw::Frame;
use fusee_math::{Aabb, Color, Vec2, Vec3, Vec4};

use super::Cache;
use crate::gpu::Gpu;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct PackedVertex {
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
        // Adding a half rounds far faster than `round`, which is a call into the C library on x86-64.
        let snorm =
            |vector: Vec4| vector.to_array().map(|part| (part * 32767.0 + 0.5_f32.copysign(part)) as i16);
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
    pub is_flat_shaded: bool,
    pub center: Vec3,
    pub radius: f32,
    /// Of the box around it.
    pub half_size: Vec3,
    /// Where the fronts of its triangles point, on the whole.
    pub facing: Vec3,
}

#[derive(Default)]
pub struct Meshes {
    /// `None` for a mesh with nothing to draw.
    pub(super) cache: Cache<(AssetId, Fill), Option<GpuMesh>>,
}

impl Meshes {
    pub fn get(&mut self, gpu: &Gpu, frame: &Frame, mesh: Handle<Mesh>, fill: Fill) -> Option<GpuMesh> {
        self.get_if_loaded(gpu, frame, mesh, fill)?.clone()
    }

    pub fn holds(&mut self, mesh: Handle<Mesh>, fill: Fill) -> bool {
        self.cache.get(&(mesh.id(), fill)).is_some()
    }

    pub(super) fn get_if_loaded(
        &mut self,
        gpu: &Gpu,
        frame: &Frame,
        mesh: Handle<Mesh>,
        fill: Fill,
    ) -> Option<&Option<GpuMesh>> {
        self.cache.get_or_make((mesh.id(), fill), || {
            let uploaded = upload(gpu, &*frame.asset(mesh)?, fill);
            let bytes = uploaded.as_ref().map_or(0, GpuMesh::bytes);
            Some((uploaded, bytes))
        })
    }
}

/// What the renderer knows of a mesh's shape.
#[derive(Clone, Copy)]
pub struct Measures {
    topology: Topology,
    index_count: u32,
    colored: bool,
    bounds: Aabb,
    radius: f32,
    facing: Vec3,
}

impl Measures {
    pub fn of(vertices: &[Vertex], indices: &[u32], topology: Topology) -> Self {
        let bounds = Aabb::around(vertices.iter().map(|vertex| vertex.position));
        let center = bounds.center();
        let squared_radius =
            vertices.iter().map(|vertex| vertex.position.distance_squared(center)).fold(0.0, f32::max);
        let area = |corners: &[u32; 3]| {
            let [a, b, c] = corners.map(|index| vertices[index as usize].position);
            (b - a).cross(c - a)
        };
        let triangles = if topology == Topology::Triangles { indices.as_chunks().0 } else { &[] };
        Self {
            topology,
            index_count: indices.len() as u32,
            colored: vertices.iter().any(|vertex| vertex.color != Color::WHITE),
            bounds,
            radius: squared_radius.sqrt(),
            facing: triangles.iter().map(area).sum(),
        }
    }
}

impl GpuMesh {
    pub fn new([vertices, indices]: [wgpu::Buffer; 2], measures: Measures, flat_shaded: bool) -> Self {
        let Measures { topology, index_count, colored, bounds, radius, facing } = measures;
        Self {
            vertices,
            indices,
            index_count,
            topology,
            colored,
            is_flat_shaded: flat_shaded && topology == Topology::Triangles,
            center: bounds.center(),
            radius,
            half_size: bounds.size() / 2.0,
            facing,
        }
    }

    pub(super) fn bytes(&self) -> u64 {
        self.vertices.size() + self.indices.size()
    }
}

/// Edges and corners are drawn from indices of their own, since WebGPU fills every triangle.
pub fn filled(indices: &[u32], topology: Topology, fill: Fill) -> (Cow<'_, [u32]>, Topology) {
    match (fill, topology) {
        (Fill::Lines, Topology::Triangles) => (
            indices.as_chunks().0.iter().flat_map(|&[a, b, c]| [a, b, b, c, c, a]).collect(),
            Topology::Lines,
        ),
        (Fill::Points, _) => (indices.into(), Topology::Points),
        _ => (indices.into(), topology),
    }
}

fn upload(gpu: &Gpu, mesh: &Mesh, fill: Fill) -> Option<GpuMesh> {
    let (indices, topology) = filled(&mesh.indices, mesh.topology, fill);
    let largest = (mesh.vertices.len() * size_of::<PackedVertex>()).max(size_of_val(&indices[..]));
    let fits = || {
        if largest as u64 <= gpu.limits.max_buffer_size {
            Ok(())
        } else {
            Err(format!(
                "it is over this GPU's limit of {} MiB in a buffer; split it up",
                gpu.limits.max_buffer_size >> 20
            )
            .into())
        }
    };
    if let Err(cause) = mesh.validate().and_then(|()| fits()) {
        tracing::error!("a mesh of {} vertices is drawn as a cube: {cause}", mesh.vertices.len());
        return upload(gpu, &Mesh::cube(1.0), fill);
    }
    if mesh.indices.is_empty() {
        return None;
    }
    let buffers = [
        gpu.buffer_of("vertices", mesh.vertices.iter().map(PackedVertex::from), wgpu::BufferUsages::VERTEX),
        gpu.buffer_with("indices", &indices, wgpu::BufferUsages::INDEX),
    ];
    Some(GpuMesh::new(buffers, Measures::of(&mesh.vertices, &indices, topology), mesh.flat_shaded))
}
