//! Reads the attributes of a primitive's vertices.

use std::collections::BTreeMap;

use fusee_assets::Vertex;
use fusee_base::Result;
use fusee_math::{Vec2, Vec3};

use super::{
    accessor::{Accessor, DecodedAttribute},
    file::File,
    json,
    textures::UvSets,
};

/// The geometry of a primitive that was compressed as a whole.
#[cfg_attr(not(feature = "draco"), allow(dead_code))]
pub struct Decoded {
    /// How many vertices there are.
    pub count: usize,
    /// The corners of the triangles. A point cloud has none.
    pub indices: Vec<u32>,
    pub attributes: BTreeMap<String, DecodedAttribute>,
}

/// Reads only the vertices that a primitive uses, since many primitives may share one long list.
pub struct VertexReader<'a> {
    pub file: &'a File<'a>,
    pub source: &'a json::Primitive,
    pub decoded: Option<&'a Decoded>,
    pub used: &'a [u32],
    /// The most vertices that the primitive may have by the time it is finished.
    pub kept: usize,
}

impl<'a> VertexReader<'a> {
    /// Opens one of the primitive's own attributes.
    pub fn attribute(&self, name: &str, shapes: &[&str]) -> Result<Option<Accessor<'a>>> {
        match self.decoded.and_then(|decoded| decoded.attributes.get(name)) {
            Some(decoded) => Ok(Some(Accessor::of_decoded(self.source.attributes[name], decoded))),
            None => self.open(&self.source.attributes, name, shapes),
        }
    }

    /// Opens an attribute that is not compressed with the primitive, such as one of a morph target.
    pub fn open(
        &self,
        attributes: &json::Attributes,
        name: &str,
        shapes: &[&str],
    ) -> Result<Option<Accessor<'a>>> {
        let Some(&index) = attributes.get(name) else { return Ok(None) };
        self.file.limits.values.spend(self.used.len())?;
        Accessor::open(self.file, index, shapes).map(Some)
    }

    /// Calls `store` with each vertex's item and what the accessor holds for it, if there is an accessor.
    pub fn fill<const N: usize, T>(
        &self,
        items: &mut [T],
        accessor: Option<Accessor>,
        store: impl Fn(&mut T, [f32; N]),
    ) -> Result {
        let Some(accessor) = accessor else { return Ok(()) };
        for (item, &vertex) in items.iter_mut().zip(self.used) {
            store(item, accessor.get(vertex as usize)?);
        }
        Ok(())
    }

    pub fn vertices(&self, uv_sets: UvSets, has_tangents: bool) -> Result<Vec<Vertex>> {
        let open = |name: &str, shapes: &[&str]| self.attribute(name, shapes);
        let mut vertices = vec![Vertex::new(Vec3::ZERO, Vec3::ZERO, Vec2::ZERO); self.used.len()];
        self.fill(&mut vertices, open("POSITION", &["VEC3"])?, |vertex, xyz| vertex.position = xyz.into())?;
        self.fill(&mut vertices, open("NORMAL", &["VEC3"])?, |vertex, xyz| vertex.normal = xyz.into())?;
        let tangents = open("TANGENT", &["VEC4"])?.filter(|_| has_tangents);
        self.fill(&mut vertices, tangents, |vertex, xyzw| vertex.tangent = xyzw.into())?;
        let [first, second] = uv_sets.0.map(|set| open(&format!("TEXCOORD_{set}"), &["VEC2"]));
        self.fill(&mut vertices, first?, |vertex, uv| vertex.uv = uv.map(finite_or_zero).into())?;
        self.fill(&mut vertices, second?, |vertex, uv| vertex.uv2 = uv.map(finite_or_zero).into())?;
        let colors = open("COLOR_0", &["VEC3", "VEC4"])?.map(Accessor::normalized);
        let has_alpha = colors.as_ref().is_some_and(|colors| colors.width == 4);
        self.fill(&mut vertices, colors, |vertex, [r, g, b, a]| {
            vertex.color = bytemuck::cast([r, g, b, if has_alpha { a } else { 1.0 }].map(finite_or_zero));
        })?;
        Ok(vertices)
    }
}

pub fn finite_or_zero(number: f32) -> f32 {
    if number.is_finite() { number } else { 0.0 }
}
