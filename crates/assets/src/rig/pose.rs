use fusee_math::{Aabb, Blend, Mat4, Quat, Transform};
use serde::{Deserialize, Serialize};

use super::{Clip, KeyValue, ModelNode, Piece, Track, keys::Cursor};
use crate::{Deformation, Mesh, Model};

/// Where each node of a [`Model`] is, and how strong each morph target.
///
/// What it lacks is at rest, and what the model lacks is ignored, so it outlives a change to the model.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    /// For each node, its place in its parent.
    pub locals: Vec<Transform>,
    /// For each morph target, its weight.
    pub weights: Vec<f32>,
}

impl Pose {
    /// The model as it stands when nothing moves it.
    pub fn rest(model: &Model) -> Self {
        let mut pose = Self::default();
        pose.reset(model);
        pose
    }

    /// Goes back to the rest pose, without allocating.
    pub fn reset(&mut self, model: &Model) {
        self.locals.clear();
        self.weights.clear();
        self.complete(model);
    }

    /// Adds what it lacks of the model, at rest.
    pub fn complete(&mut self, model: &Model) {
        self.locals.extend(model.rig.nodes.iter().skip(self.locals.len()).map(|node| node.rest));
        self.weights.extend(model.rig.morphs.iter().skip(self.weights.len()).map(|morph| morph.rest));
    }

    /// Sets what a clip moves to where it is at a time. Past its ends, the clip stands still.
    pub fn sample(&mut self, clip: &Clip, seconds: f32) {
        fn set<T: KeyValue>(place: Option<&mut T>, value: Option<T>) {
            if let (Some(place), Some(value)) = (place, value) {
                *place = value;
            }
        }
        let (Self { locals, weights }, cursor) = (self, &mut Cursor::new(seconds));
        for track in &clip.tracks {
            match track {
                Track::Position(node, keys) => {
                    set(locals.get_mut(*node).map(|local| &mut local.position), keys.at_cursor(cursor));
                }
                Track::Rotation(node, keys) => {
                    set(locals.get_mut(*node).map(|local| &mut local.rotation), keys.at_cursor(cursor));
                }
                Track::Scale(node, keys) => {
                    set(locals.get_mut(*node).map(|local| &mut local.scale), keys.at_cursor(cursor));
                }
                Track::Weight(morph, keys) => set(weights.get_mut(*morph), keys.at_cursor(cursor)),
            }
        }
    }

    /// Goes a fraction of the way to another pose. `fraction` gives it for each node and its morph targets.
    pub fn mix(&mut self, model: &Model, other: &Self, fraction: impl Fn(usize) -> f32) {
        for (node, (local, other)) in self.locals.iter_mut().zip(&other.locals).enumerate() {
            let fraction = fraction(node);
            if fraction != 0.0 {
                *local = Transform {
                    position: local.position.between(other.position, fraction),
                    rotation: local.rotation.between(other.rotation, fraction),
                    scale: local.scale.between(other.scale, fraction),
                };
            }
        }
        for ((weight, other), morph) in self.weights.iter_mut().zip(&other.weights).zip(&model.rig.morphs) {
            *weight = weight.blend(*other, fraction(morph.node));
        }
    }

    /// Adds the change from one pose to another. `amount` gives how much for each node and its morph targets.
    pub fn add(&mut self, model: &Model, from: &Self, to: &Self, amount: impl Fn(usize) -> f32) {
        let changes = from.locals.iter().zip(&to.locals).enumerate();
        for (local, (node, (from, to))) in self.locals.iter_mut().zip(changes) {
            let amount = amount(node);
            if amount != 0.0 && from != to {
                let turn = Quat::IDENTITY.between(from.rotation.inverse() * to.rotation, amount);
                local.position += (to.position - from.position) * amount;
                local.rotation = (local.rotation * turn).settled();
                local.scale += (to.scale - from.scale) * amount;
            }
        }
        let changes = from.weights.iter().zip(&to.weights).zip(&model.rig.morphs);
        for (weight, ((from, to), morph)) in self.weights.iter_mut().zip(changes) {
            *weight += (to - from) * amount(morph.node);
        }
    }

    /// From a node's space to the model's. The identity if there is no such node.
    pub fn matrix(&self, model: &Model, node: usize) -> Mat4 {
        let lineage = model.rig.lineage(node);
        lineage.fold(Mat4::IDENTITY, |below, node| self.local_matrix(&model.rig.nodes, node) * below)
    }

    /// Fills a list with the [`matrix`](Self::matrix) of every node, which is quicker than one by one.
    pub fn matrices(&self, model: &Model, matrices: &mut Vec<Mat4>) {
        self.matrices_of(&model.rig.nodes, matrices);
    }

    /// A box that holds the model in this pose, with some room to spare.
    pub fn bounds(&self, model: &Model) -> Aabb {
        let mut nodes = Vec::new();
        self.matrices(model, &mut nodes);
        let skins: Vec<Vec<_>> = model.rig.skins.iter().map(|skin| skin.matrices(&nodes).collect()).collect();
        let boxes = model.rig.pieces.iter().map(|piece| {
            let weights = self.weights_of(model, piece);
            match piece.skin {
                Some(skin) => piece.bounds(&skins[skin], weights),
                None => piece.bounds(&nodes[piece.node..], weights),
            }
        });
        boxes.fold(Aabb::EMPTY, Aabb::union)
    }

    /// The weights of the morph targets of one of the model's pieces.
    pub fn weights_of(&self, model: &Model, piece: &Piece) -> impl Iterator<Item = f32> {
        let rest = |morph: usize| model.rig.morphs.get(morph).map_or(0.0, |morph| morph.rest);
        piece.morphs.clone().map(move |morph| self.weights.get(morph).copied().unwrap_or_else(|| rest(morph)))
    }

    /// One of the model's pieces as it is drawn in this pose, in the model's space, given the assets that
    /// the piece names. Vertices and triangles keep their order.
    pub fn mesh(&self, model: &Model, piece: &Piece, mesh: &Mesh, deformation: Option<&Deformation>) -> Mesh {
        let mut mesh = mesh.clone();
        if let Some(deformation) = deformation {
            deformation.morph(&mut mesh, self.weights_of(model, piece));
            if let Some(skin) = piece.skin.and_then(|skin| model.rig.skins.get(skin)) {
                let mut nodes = Vec::new();
                self.matrices(model, &mut nodes);
                deformation.skin(&mut mesh, &skin.matrices(&nodes).collect::<Vec<_>>());
                return mesh;
            }
        }
        mesh.transformed(self.matrix(model, piece.node))
    }

    /// A parent that does not come before its child counts as none.
    pub(super) fn matrices_of(&self, nodes: &[ModelNode], matrices: &mut Vec<Mat4>) {
        matrices.clear();
        for (index, node) in nodes.iter().enumerate() {
            let local = self.local_matrix(nodes, index);
            let parent = node.parent.and_then(|parent| matrices.get(parent));
            matrices.push(parent.map_or(local, |parent| *parent * local));
        }
    }

    #[inline]
    fn local_matrix(&self, nodes: &[ModelNode], node: usize) -> Mat4 {
        nodes[node].matrix(*self.locals.get(node).unwrap_or(&nodes[node].rest))
    }
}
