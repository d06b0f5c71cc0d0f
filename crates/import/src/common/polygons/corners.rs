//! Corners, which refer to shared lists of attributes. They take far less memory than vertices.

use fusee_assets::{Mesh, Topology, Vertex, Welder, limits::Budget};
use fusee_base::Result;
use fusee_math::{Color, Vec2, Vec3};

use crate::common::damaged;

/// The index of an attribute that a corner lacks.
pub const NONE: u32 = u32::MAX;

/// Indices into [`Attributes`].
#[derive(Clone, Copy)]
pub struct Corner {
    pub position: u32,
    pub uv: u32,
    pub normal: u32,
}

impl Corner {
    pub fn at(position: u32) -> Self {
        Self { position, uv: NONE, normal: NONE }
    }
}

#[derive(Default)]
pub struct Attributes {
    pub positions: Vec<Vec3>,
    /// The colours of the first positions. The others are white.
    colors: Vec<Color>,
    pub uvs: Vec<Vec2>,
    /// Each is of unit length, or else zero, which counts as missing.
    pub normals: Vec<Vec3>,
}

impl Attributes {
    /// Adds a position that has passed [`position`].
    pub fn add_position(&mut self, position: Vec3, color: Color) {
        if color != Color::WHITE {
            self.colors.resize(self.positions.len(), Color::WHITE);
            self.colors.push(color);
        }
        self.positions.push(position);
    }

    pub fn add_uv(&mut self, uv: Vec2) {
        self.uvs.push(if uv.is_finite() { uv + 0.0 } else { Vec2::ZERO });
    }

    /// Adds a normal, and returns its index.
    pub fn add_normal(&mut self, normal: Vec3) -> u32 {
        self.normals.push(normal.normalize_or_zero() + 0.0);
        self.normals.len() as u32 - 1
    }

    pub fn normal(&self, index: u32) -> Vec3 {
        self.normals.get(index as usize).copied().unwrap_or_default()
    }

    fn vertex(&self, Corner { position, uv, normal }: Corner) -> Vertex {
        let color = self.colors.get(position as usize).copied().unwrap_or(Color::WHITE);
        let uv = self.uvs.get(uv as usize).copied().unwrap_or_default();
        Vertex { color, ..Vertex::new(self.positions[position as usize], self.normal(normal), uv) }
    }
}

/// Fails if a position is not finite. It turns -0.0 into 0.0, so that equal positions have the same bits.
pub fn position(position: Vec3) -> Result<Vec3> {
    if !position.is_finite() {
        return Err(damaged(format!("a vertex is at {position}, which is not finite")));
    }
    Ok(position + 0.0)
}

/// A list of indices that takes no memory for the [`NONE`]s at its end.
#[derive(Default)]
pub struct Sparse(Vec<u32>);

impl Sparse {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get(&self, place: usize) -> u32 {
        self.0.get(place).copied().unwrap_or(NONE)
    }

    /// Replaces a [`NONE`].
    pub fn set(&mut self, place: usize, index: u32) {
        if index != NONE {
            self.0.resize(self.0.len().max(place + 1), NONE);
            self.0[place] = index;
        }
    }
}

/// The corners of one mesh.
#[derive(Default)]
pub struct Corners {
    pub positions: Vec<u32>,
    uvs: Sparse,
    pub normals: Sparse,
}

impl Corners {
    pub fn push(&mut self, Corner { position, uv, normal }: Corner) {
        self.uvs.set(self.positions.len(), uv);
        self.normals.set(self.positions.len(), normal);
        self.positions.push(position);
    }
}

/// Turns lists of corners into meshes.
pub struct Indexer<'a> {
    attributes: &'a Attributes,
    /// For each position, the first vertex that has it in the current mesh, counted on from the meshes before. Most
    /// corners find their vertex here, with no hashing. It is empty if all vertices are welded.
    firsts: Vec<u32>,
    /// How many vertices the meshes before have.
    made: u32,
}

impl<'a> Indexer<'a> {
    /// `welds` says whether to merge vertices that the file lists twice, which is slow for a large mesh.
    pub fn new(attributes: &'a Attributes, welds: bool) -> Self {
        Self { attributes, firsts: vec![NONE; if welds { 0 } else { attributes.positions.len() }], made: 0 }
    }

    pub fn mesh(&mut self, corners: Corners, topology: Topology, limit: &Budget) -> Result<Mesh> {
        let Corners { positions: mut indices, uvs, normals } = corners;
        let is_plain = uvs.is_empty() && normals.is_empty();
        let (mut vertices, mut welder) = (Vec::<Vertex>::new(), Welder::default());
        for (place, index) in indices.iter_mut().enumerate() {
            let position = *index;
            let vertex = || {
                self.attributes.vertex(Corner { position, uv: uvs.get(place), normal: normals.get(place) })
            };
            *index = match self.firsts.get_mut(position as usize) {
                Some(first) if *first == NONE || *first < self.made => {
                    *first = self.made + vertices.len() as u32;
                    vertices.push(vertex());
                    *first - self.made
                }
                Some(&mut first) if is_plain || vertices[(first - self.made) as usize] == vertex() => {
                    first - self.made
                }
                _ => welder.add(&mut vertices, vertex()),
            };
            limit.check(vertices.len())?;
        }
        limit.spend(vertices.len())?;
        self.made += vertices.len() as u32;
        vertices.shrink_to_fit();
        indices.shrink_to_fit();
        Ok(Mesh { vertices, indices, topology, flat_shaded: false })
    }
}
