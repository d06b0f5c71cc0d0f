//! Bakes the rest pose of morph targets and skins into vertices.

use fusee_base::Result;
use fusee_math::{Mat4, Vec3};

use super::{accessor::Accessor, damaged, file::File, item, json, primitive::VertexReader};
use crate::{Mesh, Vertex, mesh_edits::Placement};

/// How a node shapes its mesh.
pub struct Pose<'a> {
    /// One for each morph target.
    pub weights: &'a [f32],
    /// What [`joint_matrices`] gives, if the node has a skin.
    pub joints: Option<&'a [Mat4]>,
}

/// For each joint of a skin, from the mesh's space to the model's.
pub fn joint_matrices(file: &File, skin: usize, world: &[Mat4]) -> Result<Vec<Mat4>> {
    let skin = item(&file.json.skins, skin, "skin")?;
    let inverse_binds =
        skin.inverse_bind_matrices.map(|index| Accessor::open(file, index, &["MAT4"])).transpose()?;
    let matrix = |(joint, &node): (usize, &usize)| {
        let inverse_bind = match &inverse_binds {
            Some(matrices) => Mat4::from_cols_array(&matrices.get(joint)?),
            None => Mat4::IDENTITY,
        };
        Ok(*item(world, node, "joint node")? * inverse_bind)
    };
    skin.joints.iter().enumerate().map(matrix).collect()
}

impl Pose<'_> {
    pub fn morph(&self, mesh: &mut Mesh, source: &json::Primitive, reader: &VertexReader) -> Result {
        type Move = fn(&mut Vertex, Vec3);
        let moves: [(&str, Move); 3] = [
            ("POSITION", |vertex, by| vertex.position += by),
            ("NORMAL", |vertex, by| vertex.normal += by),
            ("TANGENT", |vertex, by| vertex.tangent += by.extend(0.0)),
        ];
        reader.spend(source.targets.len())?;
        for (target, &weight) in source.targets.iter().zip(self.weights).filter(|(_, weight)| **weight != 0.0)
        {
            for (name, apply) in moves.iter().filter(|(name, _)| source.attributes.contains_key(*name)) {
                let offsets = reader.open(target, name, &["VEC3"])?;
                reader.fill(&mut mesh.vertices, offsets, |vertex, by| {
                    apply(vertex, Vec3::from_array(by) * weight)
                })?;
            }
        }
        Ok(())
    }

    /// Gives whether there was a skin to apply.
    pub fn skin(&self, mesh: &mut Mesh, source: &json::Primitive, reader: &VertexReader) -> Result<bool> {
        let Some(matrices) = self.joints else { return Ok(false) };
        let open = |name: String| reader.open(&source.attributes, &name, &["VEC4"]);
        let mut sets = Vec::new();
        while let Some(joints) = open(format!("JOINTS_{}", sets.len()))? {
            let missing = || damaged(format!("it has JOINTS_{0} but no WEIGHTS_{0}", sets.len()));
            let weights = open(format!("WEIGHTS_{}", sets.len()))?.ok_or_else(missing)?;
            sets.push((joints, weights));
        }
        if sets.is_empty() {
            return Ok(false);
        }
        let mut mirrored = Vec::with_capacity(mesh.vertices.len());
        for (index, vertex) in mesh.vertices.iter_mut().enumerate() {
            let (mut blend, mut total) = (Mat4::ZERO, 0.0);
            for (joints, weights) in &sets {
                let pulls = reader.get::<4>(joints, index)?.into_iter().zip(reader.get::<4>(weights, index)?);
                for (joint, weight) in pulls.filter(|&(_, weight)| weight > 0.0) {
                    blend += *item(matrices, joint as usize, "joint")? * weight;
                    total += weight;
                }
            }
            // Quantised weights do not add up to exactly one. A vertex with none stays where it is.
            let placement = Placement::new(if total > 0.0 { blend / total } else { Mat4::IDENTITY });
            placement.apply(vertex);
            mirrored.push(placement.mirrors);
        }
        mesh.reverse_triangles(|vertex| mirrored[vertex]);
        Ok(true)
    }
}
