use bytemuck::{Pod, Zeroable};
use fusee_base::Result;
use fusee_math::{Mat4, Vec3};

use super::edits::VertexTransform;
use crate::{Asset, Builder, Mesh};

/// The skin weights and morph targets of one [`Mesh`]. A pose applies the morph targets first, and then the joints.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Deformation {
    /// The skin weights, or nothing if there is no skin. Each list has one item for each vertex, and a vertex's weights
    /// add up to 1 over all lists.
    pub influences: Vec<Vec<Influence>>,
    /// One list for each morph target, with one offset for each vertex.
    pub targets: Vec<Vec<MorphOffset>>,
}

/// The skin weights of a vertex: four joints (bones), and how strongly each moves the vertex.
///
/// ```
/// use fusee::prelude::*;
///
/// // The vertex is a quarter of the way from the upper arm, joint 0, to the forearm, joint 1.
/// assert_eq!(Influence::between(0, 1, 0.25).weights, [0.75, 0.25, 0.0, 0.0]);
/// ```
#[doc(alias("BoneWeight", "skin_weights"))]
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Influence {
    /// Indices into the skin's list of joints.
    pub joints: [u16; 4],
    /// The weight of each joint.
    pub weights: [f32; 4],
}

impl Influence {
    /// Binds a vertex to one joint alone.
    pub const fn of(joint: u16) -> Self {
        Self::between(joint, joint, 0.0)
    }

    /// Blends two joints. The vertex follows only `from` at a `fraction` of 0 or less, and only `to` at 1 or more.
    pub const fn between(from: u16, to: u16, fraction: f32) -> Self {
        let fraction = fraction.clamp(0.0, 1.0);
        Self { joints: [from, to, 0, 0], weights: [1.0 - fraction, fraction, 0.0, 0.0] }
    }

    /// Lists the joints whose weight is above zero, with their weights.
    pub(crate) fn weighted_joints(&self) -> impl Iterator<Item = (usize, f32)> {
        self.joints.map(usize::from).into_iter().zip(self.weights).filter(|&(_, weight)| weight > 0.0)
    }
}

/// What a morph target at weight 1 adds to a vertex.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct MorphOffset {
    /// The offset of the position.
    pub position: Vec3,
    /// The offset of the normal.
    pub normal: Vec3,
    /// The offset of the tangent.
    pub tangent: Vec3,
}

impl From<Vec3> for MorphOffset {
    fn from(position: Vec3) -> Self {
        Self { position, ..Self::default() }
    }
}

impl Deformation {
    /// Whether there are no weights and no morph targets, so that the mesh is rigid.
    pub(crate) fn is_empty(&self) -> bool {
        self.influences.is_empty() && self.targets.is_empty()
    }

    /// Checks that each list has an item for each of the mesh's vertices, and that all numbers are finite.
    /// Checks that it has finite weights and offsets for so many vertices.
    pub fn validate(&self, vertices: usize) -> Result {
        let mut lengths = self.influences.iter().map(Vec::len).chain(self.targets.iter().map(Vec::len));
        if let Some(length) = lengths.find(|&length| length != vertices) {
            return Err(format!("it has {vertices} vertices, but weights or offsets for {length}").into());
        }
        let weights = self.influences.iter().flatten().flat_map(|influence| &influence.weights);
        let offsets = self.targets.iter().flat_map(|list| bytemuck::cast_slice::<_, f32>(list));
        match weights.chain(offsets).all(|number| number.is_finite()) {
            true => Ok(()),
            false => Err("a joint's weight or a morph target's offset is not finite".into()),
        }
    }

    /// Makes each vertex's weights add up to 1, and points those of zero at the first joint.
    pub(crate) fn normalize(&mut self) {
        for vertex in 0..self.influences.first().map_or(0, Vec::len) {
            let weighted_joints = self.influences.iter().flat_map(|list| list[vertex].weighted_joints());
            let total: f64 = weighted_joints.map(|(_, weight)| f64::from(weight)).sum();
            for Influence { joints, weights } in self.influences.iter_mut().map(|list| &mut list[vertex]) {
                for (joint, weight) in joints.iter_mut().zip(weights) {
                    *weight = if *weight > 0.0 { (f64::from(*weight) / total) as f32 } else { 0.0 };
                    *joint = if *weight > 0.0 { *joint } else { 0 };
                }
            }
            if total == 0.0 {
                self.influences[0][vertex] = Influence::of(0);
            }
        }
    }

    /// Returns the deformation for a mesh whose vertices are copies of the vertices at `sources`.
    pub(crate) fn gathered(&self, sources: &[u32]) -> Self {
        fn gather<T: Copy>(lists: &[Vec<T>], sources: &[u32]) -> Vec<Vec<T>> {
            lists.iter().map(|list| sources.iter().map(|&source| list[source as usize]).collect()).collect()
        }
        Self { influences: gather(&self.influences, sources), targets: gather(&self.targets, sources) }
    }

    /// Applies the morph targets.
    pub fn morph(&self, mesh: &mut Mesh, weights: impl IntoIterator<Item = f32>) {
        for (offsets, weight) in self.targets.iter().zip(weights).filter(|&(_, weight)| weight != 0.0) {
            for (vertex, offset) in mesh.vertices.iter_mut().zip(offsets) {
                vertex.position += offset.position * weight;
                vertex.normal += offset.normal * weight;
                vertex.tangent += offset.tangent.extend(0.0) * weight;
            }
        }
        for vertex in &mut mesh.vertices {
            vertex.normal = vertex.normal.normalize_or_zero();
            vertex.tangent = vertex.tangent.truncate().normalize_or_zero().extend(vertex.tangent.w);
        }
    }

    /// Applies linear blend skinning. Triangles that the joints mirror stay right side out.
    pub fn skin(&self, mesh: &mut Mesh, joints: &[Mat4]) {
        let mut mirrored = Vec::with_capacity(mesh.vertices.len());
        for (index, vertex) in mesh.vertices.iter_mut().enumerate() {
            let weighted_joints = self
                .influences
                .iter()
                .filter_map(|list| list.get(index))
                .flat_map(Influence::weighted_joints);
            let blend =
                weighted_joints.filter_map(|(joint, weight)| Some(*joints.get(joint)? * weight)).sum();
            let transform = VertexTransform::new(blend);
            transform.apply(vertex);
            mirrored.push(transform.mirrors);
        }
        mesh.reverse_triangles(|vertex| mirrored[vertex]);
    }
}

impl Asset for Deformation {
    fn placeholder(_: &mut Builder) -> Self {
        Self::default()
    }

    fn bytes(&self) -> usize {
        let influences: usize = self.influences.iter().map(|list| size_of_val(&list[..])).sum();
        influences + self.targets.iter().map(|list| size_of_val(&list[..])).sum::<usize>()
    }
}
