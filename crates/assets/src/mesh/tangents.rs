use bevy_mikktspace::{Geometry, Ops, TangentSpace};
use bytemuck::{Pod, Zeroable, cast_slice, pod_read_unaligned};
use fusee_math::{Vec2, Vec3, Vec4, vec2};

use crate::{Cache, Mesh, Topology, Vertex, Welder};

/// The most triangles around one vertex that MikkTSpace is given at once. It recurses once for each of them, and
/// compares each with all the others.
const MOST_AROUND_A_VERTEX: usize = 128;

/// A mesh with fewer triangles is not worth a file in the cache.
const LEAST_CACHED: usize = 1000;

/// A vertex with one of the tangents that its corners have.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Split {
    vertex: u32,
    tangent: [f32; 4],
}

impl Mesh {
    /// Computes MikkTSpace tangents from the normals and `uv`, as normal textures expect.
    #[doc(alias = "RecalculateTangents")]
    pub fn generate_tangents(&mut self) {
        self.generate_tangents_along(|vertex| vertex.uv);
    }

    #[doc(hidden)]
    pub fn generate_tangents_along(&mut self, uv: impl Fn(&Vertex) -> Vec2) {
        if self.topology != Topology::Triangles {
            return;
        }
        self.apply_tangents(&self.packed_tangents(uv));
    }

    /// Like [`Mesh::generate_tangents_along`], and keeps the result of a large mesh in the cache.
    #[doc(hidden)]
    pub fn generate_cached_tangents(&mut self, uv: impl Fn(&Vertex) -> Vec2, cache: &Cache) {
        if self.triangles() < LEAST_CACHED {
            return self.generate_tangents_along(uv);
        }
        let uvs: Vec<Vec2> = self.vertices.iter().map(&uv).collect();
        let inputs = [cast_slice(&self.vertices), cast_slice(&self.indices), cast_slice(&uvs)];
        let packed = cache.get_or_make("tangents-1", &inputs, || self.packed_tangents(uv));
        self.apply_tangents(&packed);
    }

    /// Gives the vertices the result of `packed_tangents`, and copies those that have more than one tangent.
    fn apply_tangents(&mut self, packed: &[u8]) {
        let (corners, splits) = packed.split_at(size_of_val(&self.indices[..]));
        let mut is_taken = vec![false; self.vertices.len()];
        let mut copies = Vec::new();
        let place = |split: &[u8]| {
            let Split { vertex, tangent } = pod_read_unaligned(split);
            let turned = Vertex { tangent: tangent.into(), ..self.vertices[vertex as usize] };
            if std::mem::replace(&mut is_taken[vertex as usize], true) {
                copies.push(turned);
                return (self.vertices.len() + copies.len() - 1) as u32;
            }
            self.vertices[vertex as usize] = turned;
            vertex
        };
        let places: Vec<u32> = splits.chunks_exact(size_of::<Split>()).map(place).collect();
        for (index, &split) in self.indices.iter_mut().zip(corners.as_chunks().0) {
            *index = places[u32::from_ne_bytes(split) as usize];
        }
        self.vertices.reserve_exact(copies.len());
        self.vertices.extend(copies);
        self.weld();
    }

    /// Returns the index of a [`Split`] for each corner, and then the splits.
    fn packed_tangents(&self, uv: impl Fn(&Vertex) -> Vec2) -> Vec<u8> {
        let (mut welder, mut splits) = (Welder::with_capacity(self.vertices.len()), Vec::new());
        let split = |(&vertex, tangent): (&u32, Vec4)| {
            welder.add(&mut splits, Split { vertex, tangent: tangent.into() })
        };
        let corners: Vec<u32> = self.indices.iter().zip(self.corner_tangents(uv)).map(split).collect();
        [cast_slice::<_, u8>(&corners), cast_slice(&splits)].concat()
    }

    fn corner_tangents(&self, uv: impl Fn(&Vertex) -> Vec2) -> Vec<Vec4> {
        // MikkTSpace's v increases up the image, as a normal map's +Y does, while the engine's increases down it.
        let surface = self
            .reduced_to(|vertex| Vertex::new(vertex.position, vertex.normal, uv(vertex) * vec2(1.0, -1.0)));
        let triangles = surface.indices.as_chunks::<3>().0;
        let mut uses = vec![0; surface.vertices.len()];
        surface.indices.iter().for_each(|&index| uses[index as usize] += 1);
        // A degenerate triangle is never seen, yet would cost a search through all the others.
        let is_open = |&face: &usize| {
            let [a, b, c] = triangles[face].map(|index| surface.vertices[index as usize].position);
            a != b && b != c && c != a
        };
        let is_crowded =
            |&face: &usize| triangles[face].iter().any(|&index| uses[index as usize] > MOST_AROUND_A_VERTEX);
        let (crowded, usual): (Vec<_>, Vec<_>) = (0..triangles.len()).filter(is_open).partition(is_crowded);

        let normals = self.indices.iter().map(|&index| self.vertices[index as usize].normal);
        let mut tangents: Vec<_> = normals.map(any_tangent).collect();
        for faces in crowded.chunks(MOST_AROUND_A_VERTEX).chain([&usual[..]]) {
            let mut face_set = FaceSet { surface: &surface, faces, tangents: &mut tangents };
            bevy_mikktspace::generate_tangents(&mut face_set).expect("its error type has no values");
        }
        tangents
    }
}

/// Picks an arbitrary tangent, for where the texture coordinates give no direction.
fn any_tangent(normal: Vec3) -> Vec4 {
    normal.try_normalize().map_or(Vec4::ZERO, |normal| normal.any_orthonormal_vector().extend(1.0))
}

/// Some triangles of a mesh, as MikkTSpace reads and writes them.
struct FaceSet<'a> {
    surface: &'a Mesh,
    faces: &'a [usize],
    /// One for each index of `surface`.
    tangents: &'a mut [Vec4],
}

impl FaceSet<'_> {
    fn vertex(&self, face: usize, corner: usize) -> &Vertex {
        &self.surface.vertices[self.surface.indices[self.faces[face] * 3 + corner] as usize]
    }
}

impl Geometry<PortableOps> for FaceSet<'_> {
    fn num_faces(&self) -> usize {
        self.faces.len()
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.vertex(face, corner).position.into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.vertex(face, corner).normal.into()
    }

    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        self.vertex(face, corner).uv.into()
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        let tangent = space.map(|space| Vec4::from(space.tangent_encoded()));
        if let Some(tangent) = tangent.filter(|tangent| tangent.truncate().is_normalized()) {
            self.tangents[self.faces[face] * 3 + corner] = tangent;
        }
    }
}

/// Arithmetic that gives the same tangents on every system.
struct PortableOps;

impl Ops for PortableOps {
    fn sqrt(square: f32) -> f32 {
        square.sqrt()
    }

    fn acos(cosine: f32) -> f32 {
        fusee_math::acos(cosine)
    }
}
