use std::{collections::BTreeMap, ops::Range, sync::Arc};

use fusee_math::{Aabb, Mat3, Mat4, Vec3};

use super::ModelPart;
use crate::{DeformableMesh, Deformation, Handle, Instance, Material, Mesh};

/// One mesh of a [`Rig`](super::Rig), before any pose moves it.
#[derive(Clone, Debug)]
pub struct Piece {
    /// The index of the node that holds the piece. The node positions it unless it has a skin.
    pub node: usize,
    /// The piece's geometry.
    pub mesh: Handle<Mesh>,
    /// The piece's material.
    pub material: Handle<Material>,
    /// The skin weights and morph targets, or `None` if the piece is rigid.
    pub deformation: Option<Handle<Deformation>>,
    /// The index of the skin that deforms the piece.
    pub skin: Option<usize>,
    /// The rig's morph targets that drive those of `deformation`.
    pub morphs: Range<usize>,
    /// When it is drawn, if it is part of one of the artist's levels of detail.
    pub lod: Option<LodRange>,
    pub(super) reach: Arc<PieceBounds>,
    pub(super) rest: PieceAtRest,
}

/// When one of an artist's levels of detail is drawn. All lengths are in the model's space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LodRange {
    /// The centre of the sphere around the finest level.
    pub center: Vec3,
    /// The radius of that sphere.
    pub radius: f32,
    /// The level's own error and that of the next. It is drawn while the error that is allowed lies between them.
    pub errors: [f32; 2],
}

impl LodRange {
    /// Whether a copy of the model draws it, if each metre from the `eye` allows an error of `per_metre`.
    ///
    /// With no eye, as for a view with no perspective, that error is allowed everywhere.
    pub fn holds(&self, model: &Instance, eye: Option<Vec3>, per_metre: f32) -> bool {
        let (center, scale) = model.place_sphere(self.center, 1.0);
        let allowed =
            per_metre * eye.map_or(1.0, |eye| (center.distance(eye) - self.radius * scale).max(0.0)) / scale;
        (self.errors[0]..self.errors[1]).contains(&allowed)
    }
}

/// A piece in the rest pose, in the model's space.
#[derive(Clone, Copy, Debug)]
pub(super) struct PieceAtRest {
    pub mesh: Handle<Mesh>,
    pub transform: Mat4,
    pub bounds: Aabb,
    pub triangles: usize,
}

impl Piece {
    /// The piece in the rest pose, as the model's `parts` list it while it is shown.
    pub fn part(&self) -> ModelPart {
        ModelPart { mesh: self.rest.mesh, material: self.material, transform: self.rest.transform }
    }

    /// Whether it only stands in for a finer level of detail.
    pub fn is_coarse(&self) -> bool {
        self.lod.is_some_and(|lod| lod.errors[0] > 0.0)
    }

    /// Computes a conservative bounding box of the piece in a pose.
    ///
    /// `joints` are the matrices of its skin or, if it has no skin, the one matrix that positions it.
    pub fn bounds(&self, joints: &[Mat4], weights: impl IntoIterator<Item = f32>) -> Aabb {
        let PieceBounds { by_joint, by_target } = &*self.reach;
        let growth: Vec3 = by_target.iter().zip(weights).map(|(&most, weight)| most * weight.abs()).sum();
        // A skinned vertex lies between the positions that its joints would each move it to.
        let boxes = by_joint.iter().filter_map(|&(joint, center, half)| {
            let matrix = joints.get(joint)?;
            let (center, half) =
                (matrix.transform_point3(center), Mat3::from_mat4(*matrix).abs() * (half + growth));
            Some(Aabb { min: center - half, max: center + half })
        });
        boxes.fold(Aabb::EMPTY, Aabb::union)
    }
}

/// Bounds on how far a mesh's vertices can move, in the mesh's space.
#[derive(Debug)]
pub(super) struct PieceBounds {
    /// Each joint that influences any vertex, with the centre and half-size of the box around those vertices.
    pub by_joint: Vec<(usize, Vec3, Vec3)>,
    /// For each morph target, the most that it moves a vertex along each axis.
    by_target: Vec<Vec3>,
}

impl PieceBounds {
    pub fn of(DeformableMesh { mesh, deformation }: &DeformableMesh) -> Self {
        let mut boxes = BTreeMap::new();
        if deformation.influences.is_empty() && !mesh.vertices.is_empty() {
            boxes.insert(0, mesh.bounds());
        }
        let influences = deformation.influences.iter().flat_map(|list| mesh.vertices.iter().zip(list));
        for (vertex, influence) in influences {
            for (joint, _) in influence.weighted_joints() {
                let bounds = boxes.entry(joint).or_insert(Aabb::EMPTY);
                *bounds = bounds.union(Aabb::around([vertex.position]));
            }
        }
        let by_joint = boxes.into_iter().map(|(joint, bounds)| (joint, bounds.center(), bounds.size() / 2.0));
        let by_target = deformation
            .targets
            .iter()
            .map(|offsets| offsets.iter().fold(Vec3::ZERO, |most, offset| most.max(offset.position.abs())));
        Self { by_joint: by_joint.collect(), by_target: by_target.collect() }
    }
}
