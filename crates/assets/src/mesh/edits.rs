use fusee_math::{Color, Mat3, Mat4};

use crate::{Mesh, Topology, Vertex, Welder};

impl Mesh {
    /// Merges identical vertices, drops unused ones, and puts the rest in the order of first use.
    pub fn weld(&mut self) {
        const NONE: u32 = u32::MAX;
        // Adding zero turns -0.0 into 0.0 and changes nothing else.
        bytemuck::cast_slice_mut::<_, f32>(&mut self.vertices).iter_mut().for_each(|number| *number += 0.0);
        let count = self.vertices.len();
        // For each vertex, the first one that is like it; and for each of those, its new index.
        let (mut firsts, mut places, mut kept) = (vec![NONE; count], vec![NONE; count], 0);
        let mut welder = Welder::with_capacity(count);
        for index in &mut self.indices {
            let first = &mut firsts[*index as usize];
            if *first == NONE {
                *first = welder.find_or_enter(&self.vertices, &self.vertices[*index as usize], *index);
            }
            let place = &mut places[*first as usize];
            if *place == NONE {
                (*place, kept) = (kept, kept + 1);
            }
            *index = *place;
        }
        // Each swap puts one vertex in its place, so that no second list is needed.
        for vertex in 0..count {
            while places[vertex] != NONE && places[vertex] as usize != vertex {
                let place = places[vertex] as usize;
                self.vertices.swap(vertex, place);
                places.swap(vertex, place);
            }
        }
        self.vertices.truncate(kept as usize);
        self.vertices.shrink_to_fit();
    }

    /// Takes a source for each index, and splits the vertices that different sources share. Returns each vertex's source.
    #[doc(hidden)]
    pub fn split_by(&mut self, sources: impl IntoIterator<Item = u32>) -> Vec<u32> {
        #[expect(clippy::disallowed_types, reason = "only looked up, so its order is never seen")]
        let mut numbers = std::collections::HashMap::new();
        let (mut vertices, mut kept) = (Vec::new(), Vec::new());
        for (index, source) in self.indices.iter_mut().zip(sources) {
            *index = *numbers.entry((*index, source)).or_insert_with(|| {
                vertices.push(self.vertices[*index as usize]);
                kept.push(source);
                kept.len() as u32 - 1
            });
        }
        self.vertices = vertices;
        kept
    }

    /// Transforms the mesh by a matrix. If the matrix mirrors it, the winding is reversed so that it stays right side
    /// out.
    pub fn transformed(mut self, matrix: Mat4) -> Self {
        let transform = VertexTransform::new(matrix);
        self.vertices.iter_mut().for_each(|vertex| transform.apply(vertex));
        if transform.mirrors {
            self.reverse_triangles(|_| true);
        }
        self
    }

    /// Adds another mesh to this one. Panics if both draw something and their topologies differ.
    ///
    /// If both draw something, this mesh's `flat_shaded` applies to the whole.
    #[doc(alias("merge", "CombineMeshes"))]
    pub fn append(&mut self, other: &Self) {
        if self.indices.is_empty() {
            (self.topology, self.flat_shaded) = (other.topology, other.flat_shaded);
        }
        assert!(
            other.indices.is_empty() || other.topology == self.topology,
            "{:?} cannot be appended to {:?}; keep them in separate meshes",
            other.topology,
            self.topology
        );
        let first = self.vertices.len() as u32;
        self.vertices.extend_from_slice(&other.vertices);
        self.indices.extend(other.indices.iter().map(|index| first + index));
    }

    /// Sets the colour of every vertex.
    pub fn colored(mut self, color: Color) -> Self {
        self.vertices.iter_mut().for_each(|vertex| vertex.color = color);
        self
    }

    /// Reverses the winding of each triangle whose first vertex is chosen.
    pub(crate) fn reverse_triangles(&mut self, is_chosen: impl Fn(usize) -> bool) {
        if self.topology == Topology::Triangles {
            let triangles = self.indices.as_chunks_mut::<3>().0.iter_mut();
            triangles.filter(|corners| is_chosen(corners[0] as usize)).for_each(|corners| corners.swap(1, 2));
        }
    }

    /// Gives every index a vertex of its own, so that index `n` is `n`.
    pub(crate) fn unweld(&mut self) {
        self.vertices = self.indices.iter().map(|&index| self.vertices[index as usize]).collect();
        self.indices = (0..self.vertices.len() as u32).collect();
    }

    /// Returns a welded copy that holds only what `keep` keeps of each vertex. Its indices match this mesh's one to
    /// one.
    pub(crate) fn reduced_to(&self, keep: impl Fn(&Vertex) -> Vertex) -> Self {
        let vertices = self.vertices.iter().map(keep).collect();
        let mut reduced = Self { vertices, indices: self.indices.clone(), ..*self };
        reduced.weld();
        reduced
    }
}

/// A matrix together with its normal matrix, for transforming vertices.
pub(crate) struct VertexTransform {
    matrix: Mat4,
    for_normals: Mat3,
    /// Whether the matrix mirrors, so that the winding of triangles must be reversed.
    pub(crate) mirrors: bool,
}

impl VertexTransform {
    pub(crate) fn new(matrix: Mat4) -> Self {
        let [x, y, z] = [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(|axis| axis.truncate());
        // The cofactor matrix turns normals as the inverse transpose does, and exists even if the matrix is singular.
        let cofactors = Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
        let mirrors = x.dot(cofactors.x_axis) < 0.0;
        Self { matrix, for_normals: if mirrors { -cofactors } else { cofactors }, mirrors }
    }

    pub(crate) fn apply(&self, vertex: &mut Vertex) {
        let tangent = self.matrix.transform_vector3(vertex.tangent.truncate()).normalize_or_zero();
        vertex.position = self.matrix.transform_point3(vertex.position);
        vertex.normal = (self.for_normals * vertex.normal).normalize_or_zero();
        vertex.tangent = tangent.extend(if self.mirrors { -vertex.tangent.w } else { vertex.tangent.w });
    }
}
