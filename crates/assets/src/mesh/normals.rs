use fusee_math::{Triangle, Vec2, Vec3, Vec4, atan2};

use crate::{Mesh, Topology, Vertex};

impl Mesh {
    /// Gives each triangle its own normal, so that every edge is sharp. Lines and points are left alone.
    pub fn flat_normals(&mut self) {
        if self.topology != Topology::Triangles {
            return;
        }
        self.flat_shaded = false;
        self.unweld();
        for corners in self.vertices.as_chunks_mut::<3>().0 {
            let normal = face_normal(corners.map(|vertex| vertex.position));
            corners.iter_mut().for_each(|vertex| set_normal(vertex, normal));
        }
        self.weld();
    }

    /// Makes every edge look sharp, as [`Mesh::flat_normals`] does, but without splitting vertices, so that a closed
    /// surface takes a fifth of the memory. Lines and points are left alone.
    ///
    /// It sets [`Mesh::flat_shaded`], so that each pixel works out its triangle's normal. Each vertex gets the mean
    /// normal of its triangles, for code that reads the mesh.
    ///
    /// ```
    /// use fusee::prelude::*;
    ///
    /// let mut gem = Mesh::sphere(1.0);
    /// gem.shade_flat();
    /// assert_eq!(gem.vertices.len(), Mesh::sphere(1.0).vertices.len());
    /// ```
    #[doc(alias("flatShading", "faceted"))]
    pub fn shade_flat(&mut self) {
        if self.topology != Topology::Triangles {
            return;
        }
        self.flat_shaded = true;
        self.vertices.iter_mut().for_each(|vertex| vertex.normal = Vec3::ZERO);
        for triangle in self.indices.as_chunks::<3>().0 {
            let normal = face_normal(triangle.map(|index| self.vertices[index as usize].position));
            triangle.iter().for_each(|&index| self.vertices[index as usize].normal += normal);
        }
        self.vertices.iter_mut().for_each(|vertex| set_normal(vertex, vertex.normal.normalize_or_zero()));
    }

    /// Gives all vertices at one position the same normal, so that no edge is sharp.
    #[doc(alias("RecalculateNormals", "generate_normals", "compute_normals"))]
    pub fn smooth_normals(&mut self) {
        if self.topology != Topology::Triangles {
            return;
        }
        self.flat_shaded = false;
        let mut places = self.reduced_to(|vertex| Vertex::new(vertex.position, Vec3::ZERO, Vec2::ZERO));
        for triangle in places.indices.as_chunks::<3>().0 {
            let corners = triangle.map(|index| places.vertices[index as usize].position);
            for (&index, share) in triangle.iter().zip(weighted_normals(corners)) {
                places.vertices[index as usize].normal += share;
            }
        }
        for (&index, &place) in self.indices.iter().zip(&places.indices) {
            self.vertices[index as usize].normal = places.vertices[place as usize].normal;
        }
        self.vertices.iter_mut().for_each(|vertex| set_normal(vertex, vertex.normal.normalize_or_zero()));
        self.weld();
    }
}

/// What a triangle adds to the smooth normal at each of its corners. Weighting by angle makes the sums the same however
/// a face is triangulated.
#[doc(hidden)]
pub fn weighted_normals(corners: [Vec3; 3]) -> [Vec3; 3] {
    let normal = face_normal(corners);
    [0, 1, 2].map(|corner| {
        let [next, previous] = [1, 2].map(|step| corners[(corner + step) % 3] - corners[corner]);
        normal * atan2(next.cross(previous).length(), next.dot(previous))
    })
}

pub(crate) fn face_normal(corners: [Vec3; 3]) -> Vec3 {
    Triangle { corners }.normal()
}

/// Sets a vertex's normal, and keeps its tangent perpendicular to it.
fn set_normal(vertex: &mut Vertex, normal: Vec3) {
    let tangent = vertex.tangent.truncate().reject_from_normalized(normal).try_normalize();
    vertex.normal = normal;
    vertex.tangent = tangent.map_or(Vec4::ZERO, |tangent| tangent.extend(vertex.tangent.w));
}
