//! A model's nodes in model space, where rigs with other units and bone axes can be compared.

use fusee_assets::{Model, ModelNode};
use fusee_math::{Mat3, Mat4, Quat, Transform, Vec3};

use crate::Pose;

/// Each node's matrix and rotation in model space.
#[derive(Default)]
pub struct WorldPose {
    pub matrices: Vec<Mat4>,
    pub rotations: Vec<Quat>,
}

impl WorldPose {
    pub fn of(model: &Model, pose: &Pose) -> Self {
        let mut world = Self::default();
        for (node, local) in model.rig.nodes().iter().zip(&pose.locals) {
            world.push(node, *local);
        }
        world
    }

    /// Adds the next node, whose parent has been added.
    pub fn push(&mut self, node: &ModelNode, local: Transform) {
        let (matrix, rotation) = self.above(node);
        self.matrices.push(matrix * node.matrix(local));
        self.rotations.push((rotation * local.rotation * flip(node)).normalize());
    }

    /// Returns the matrix and the rotation of a node's parent.
    pub fn above(&self, node: &ModelNode) -> (Mat4, Quat) {
        node.parent.map_or((Mat4::IDENTITY, Quat::IDENTITY), |parent| {
            (self.matrices[parent], self.rotations[parent])
        })
    }

    pub fn position(&self, node: usize) -> Vec3 {
        self.matrices[node].w_axis.truncate()
    }

    /// Returns the direction from one node to another, unless they are at one point.
    pub fn direction(&self, from: usize, to: usize) -> Option<Vec3> {
        let (from, to) = (self.position(from), self.position(to));
        (to - from).try_normalize().filter(|_| from.distance(to) > 1e-5 * from.length())
    }
}

/// Returns the half turn that a node's negative scale amounts to. The rest of a reflection is a factor of −1, which
/// commutes with every rotation.
pub fn flip(node: &ModelNode) -> Quat {
    let signs = node.rest.scale.signum();
    Quat::from_mat3(&Mat3::from_diagonal(signs * signs.element_product()))
}

/// A model with its rest pose in model space.
pub struct Skeleton<'a> {
    pub model: &'a Model,
    pub nodes: &'a [ModelNode],
    pub rest: WorldPose,
    /// Whether each node is a joint of a skin.
    pub is_joint: Vec<bool>,
}

impl<'a> Skeleton<'a> {
    pub fn new(model: &'a Model) -> Self {
        let nodes = model.rig.nodes();
        let mut is_joint = vec![false; nodes.len()];
        model.rig.skins().iter().flat_map(|skin| &skin.joints).for_each(|joint| is_joint[joint.node] = true);
        Self { model, nodes, rest: WorldPose::of(model, &Pose::rest(model)), is_joint }
    }

    /// Lists a node's parent, its grandparent, and so on.
    pub fn ancestors(&self, node: usize) -> impl Iterator<Item = usize> {
        self.model.rig.lineage(node).skip(1)
    }

    /// Returns whether a node is `top` or one of its descendants.
    pub fn is_within(&self, node: usize, top: usize) -> bool {
        self.model.rig.lineage(node).any(|above| above == top)
    }

    /// Returns the distance between two nodes at rest.
    pub fn distance(&self, one: usize, other: usize) -> f32 {
        self.rest.position(one).distance(self.rest.position(other))
    }

    /// Returns the direction to another node at rest, in a node's own axes.
    pub fn local_direction(&self, from: usize, to: usize) -> Option<Vec3> {
        Some(self.rest.rotations[from].inverse() * self.rest.direction(from, to)?)
    }
}
