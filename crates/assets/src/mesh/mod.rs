//! Meshes: their data, primitive shapes, edits, and how skins and morph targets deform them.

mod deformable;
mod deformation;
mod edits;
mod lods;
mod normals;
mod shapes;
mod tangents;
mod welder;

use bytemuck::{Pod, Zeroable};
use fusee_base::Result;
use fusee_math::{Aabb, Color, Vec2, Vec3, Vec4};
use serde::{Deserialize, Serialize};

pub use self::{
    deformable::DeformableMesh,
    deformation::{Deformation, Influence, MorphOffset},
    lods::{Lod, Lods},
    normals::weighted_normals,
    welder::Welder,
};
use crate::{Asset, Builder};

/// A vertex of a [`Mesh`].
///
/// ```
/// use fusee::prelude::*;
///
/// let corner = |x, y| Vertex::new(vec3(x, y, 0.0), Vec3::Z, vec2(x, 1.0 - y));
/// let vertices = vec![corner(0.0, 0.0), corner(1.0, 0.0), corner(0.0, 1.0)];
/// let triangle = Mesh { vertices, indices: vec![0, 1, 2], ..Mesh::default() };
/// assert!(triangle.validate().is_ok());
/// ```
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
pub struct Vertex {
    /// The position, in metres.
    pub position: Vec3,
    /// The normal, of unit length. A zero normal leaves the vertex unlit.
    pub normal: Vec3,
    /// The direction of increasing u, with the sign of the bitangent in `w`. It is zero if there is no tangent.
    pub tangent: Vec4,
    /// The texture coordinates: (0, 0) is the texture's top left corner, and (1, 1) its bottom right.
    pub uv: Vec2,
    /// A second set of texture coordinates, for textures that ask for it.
    pub uv2: Vec2,
    /// The vertex colour, which multiplies the material's colour.
    pub color: Color,
}

impl Vertex {
    /// Makes a white vertex with no tangent.
    pub const fn new(position: Vec3, normal: Vec3, uv: Vec2) -> Self {
        Self { position, normal, tangent: Vec4::ZERO, uv, uv2: Vec2::ZERO, color: Color::WHITE }
    }
}

/// The kind of primitive that a mesh's indices make.
#[doc(alias("PrimitiveTopology", "PrimitiveType"))]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Topology {
    /// Every three indices are a triangle, counter-clockwise from the front.
    #[default]
    Triangles,
    /// Every two indices are a line, one pixel wide.
    Lines,
    /// Every index is a dot of one pixel.
    Points,
}

impl Topology {
    /// How many indices make one triangle, line or dot.
    pub const fn corners(self) -> usize {
        match self {
            Self::Triangles => 3,
            Self::Lines => 2,
            Self::Points => 1,
        }
    }
}

/// Indexed geometry: vertices, and the triangles, lines or points that they make.
///
/// Start from a primitive shape or fill in the fields, and pass the mesh to `assets.add`. The methods that change a
/// mesh expect it to pass [`Mesh::validate`].
///
/// ```
/// use fusee::prelude::*;
///
/// fn tree(assets: &mut Loader) -> Handle<Mesh> {
///     let mut tree = Mesh::cylinder(0.2, 2.0).colored(Color::hex(0x664422));
///     let crown = Mesh::cone(1.0, 3.0).colored(Color::hex(0x227733));
///     tree.append(&crown.transformed(Mat4::from_translation(Vec3::Y * 2.5)));
///     assets.add(tree)
/// }
/// ```
#[doc(alias("ArrayMesh", "geometry"))]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mesh {
    /// The vertex buffer.
    pub vertices: Vec<Vertex>,
    /// The index buffer, which holds indices into `vertices`.
    pub indices: Vec<u32>,
    /// The kind of primitive that the indices make.
    pub topology: Topology,
    /// Whether each triangle is lit by its own normal in place of those of its vertices. See [`Mesh::shade_flat`].
    #[serde(default)]
    pub flat_shaded: bool,
}

impl Mesh {
    /// The bounding box of the vertices.
    #[doc(alias = "aabb")]
    pub fn bounds(&self) -> Aabb {
        Aabb::around(self.vertices.iter().map(|vertex| vertex.position))
    }

    /// How many triangles the mesh draws.
    pub fn triangles(&self) -> usize {
        if self.topology == Topology::Triangles { self.indices.len() / 3 } else { 0 }
    }

    /// Checks that the indices are in range and fit the topology, and that positions are finite.
    pub fn validate(&self) -> Result {
        let (vertices, indices, corners) = (self.vertices.len(), self.indices.len(), self.topology.corners());
        if !indices.is_multiple_of(corners) {
            let topology = self.topology;
            return Err(format!("{indices} indices do not make whole {topology:?}, of {corners} each").into());
        }
        if let Some(index) = self.indices.iter().find(|&&index| index as usize >= vertices) {
            return Err(format!("index {index} is out of range for {vertices} vertices").into());
        }
        match self.vertices.iter().find(|vertex| !vertex.position.is_finite()) {
            Some(vertex) => Err(format!("a vertex is at {}, which is not finite", vertex.position).into()),
            None => Ok(()),
        }
    }
}

impl Asset for Mesh {
    fn placeholder(_: &mut Builder) -> Self {
        Self::cube(1.0)
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.vertices[..]) + size_of_val(&self.indices[..])
    }
}
