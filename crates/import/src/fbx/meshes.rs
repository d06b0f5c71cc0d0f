//! Converts the faces of an FBX mesh that share a material to a [`Mesh`].

use fusee_assets::{Cache, DeformableMesh, Deformation, Mesh, Vertex, limits::Limits};
use fusee_base::Result;
use fusee_math::{Color, Vec2, Vec3, vec2};

use super::{
    morphs::{self, BlendShape},
    numbers::{finite, vector},
    skins,
};
use crate::common::{
    damaged,
    polygons::{self, fraction},
};

/// The texture coordinates that a mesh's tangents follow, if it needs any.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tangents {
    None,
    AlongUv,
    AlongUv2,
}

pub fn read(
    source: &ufbx::Mesh,
    part: &ufbx::MeshPart,
    tangents: Tangents,
    targets: &[BlendShape],
    limits: &Limits,
    cache: &Cache,
) -> Result<DeformableMesh> {
    let corners = triangulate(source, part, limits)?;
    let vertices =
        corners.iter().map(|&corner| read_vertex(source, corner as usize)).collect::<Result<_>>()?;
    let mut mesh = Mesh { vertices, indices: (0..corners.len() as u32).collect(), ..Mesh::default() };
    match tangents {
        Tangents::None => mesh.weld(),
        Tangents::AlongUv => mesh.generate_cached_tangents(|vertex| vertex.uv, cache),
        Tangents::AlongUv2 => mesh.generate_cached_tangents(|vertex| vertex.uv2, cache),
    }
    if source.skin_deformers.is_empty() && targets.is_empty() {
        return Ok(mesh.into());
    }
    // Skins and blend shapes move control points, and welding may have merged several into one vertex.
    let points = mesh.split_by(corners.iter().map(|&corner| source.vertex_indices[corner as usize]));
    let deformation = Deformation {
        influences: skins::influences(source, &points, limits)?,
        targets: morphs::offsets(targets, &mesh, &points, limits)?,
    };
    Ok(DeformableMesh { mesh, deformation })
}

/// Triangulates the faces, and returns the file's index for each corner of each triangle.
fn triangulate(source: &ufbx::Mesh, part: &ufbx::MeshPart, limits: &Limits) -> Result<Vec<u32>> {
    limits.vertices.spend(part.num_triangles.saturating_mul(3))?;
    let mut corners = Vec::with_capacity(part.num_triangles * 3);
    let faces = part.face_indices.iter().map(|&face| source.faces[face as usize]);
    for face in faces.filter(|face| face.num_indices >= 3) {
        let (first, sides) = (corners.len(), face.num_indices as usize);
        limits.concave_steps.spend((sides / 8).saturating_pow(2))?;
        corners.resize(first + (sides - 2) * 3, 0);
        let triangles = ufbx::triangulate_face(&mut corners[first..], source, face);
        corners.truncate(first + triangles as usize * 3);
    }
    Ok(corners)
}

fn read_vertex(source: &ufbx::Mesh, corner: usize) -> Result<Vertex> {
    let position = value(&source.vertices, &source.vertex_indices, corner)
        .ok_or_else(|| damaged("a face lacks a vertex"))?;
    let normal = value(&source.vertex_normal.values, &source.vertex_normal.indices, corner);
    let [uv, uv2] = [0, 1].map(|set| {
        let set = source.uv_sets.get(set).map(|set| &set.vertex_uv);
        let uv = set.and_then(|set| value(&set.values, &set.indices, corner));
        uv.map_or(Vec2::ZERO, |uv| vec2(finite(uv.x), 1.0 - finite(uv.y)))
    });
    let color = value(&source.vertex_color.values, &source.vertex_color.indices, corner).map_or(
        Color::WHITE,
        |color| {
            let [r, g, b, a] = [color.x, color.y, color.z, color.w].map(|channel| fraction(channel as f32));
            Color::srgb(r, g, b).alpha(a)
        },
    );
    let normal = normal.map_or(Vec3::ZERO, vector).normalize_or_zero();
    Ok(Vertex { uv2, color, ..Vertex::new(polygons::position(vector(position))?, normal, uv) })
}

/// Reads an attribute of a corner, or returns `None` if the mesh lacks it or the corner's index is out of range.
fn value<T: Copy>(values: &[T], indices: &[u32], corner: usize) -> Option<T> {
    values.get(*indices.get(corner)? as usize).copied()
}
