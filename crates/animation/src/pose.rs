use fusee_assets::{Clip, Deformation, KeyCursor, KeyValue, Mesh, Model, ModelNode, Morph, Piece, Track};
use fusee_base::log_bad_call;
use fusee_math::{Aabb, Blend, Mat4, Quat, Transform};
use serde::{Deserialize, Serialize};

use crate::{ItemKey, ModelItem, mistakes::Missing, reference::ItemKind};

/// The local transform of each node (bone) of a [`Model`], and the weight of each morph target.
///
/// Nodes and morph targets that the lists lack take their rest values.
///
/// ```
/// use fusee::prelude::*;
///
/// fn draw(model: Handle<Model>, frame: &mut Frame) {
///     let Some(loaded) = frame.asset(model) else { return };
///     let mut pose = Pose::rest(&loaded);
///     pose.sample(&loaded.clips[0], 0.5);
///     frame.stage(&Camera3d::default()).posed(model, &pose, Vec3::ZERO);
/// }
/// ```
#[doc(alias("Skeleton", "Skeleton3D", "bones"))]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    /// Each node's transform relative to its parent.
    pub locals: Vec<Transform>,
    /// Each morph target's weight.
    pub weights: Vec<f32>,
}

impl Pose {
    /// Returns the model's rest pose.
    #[doc(alias = "bind_pose")]
    pub fn rest(model: &Model) -> Self {
        let mut pose = Self::default();
        pose.reset(model);
        pose
    }

    /// Returns to the rest pose without allocating.
    pub fn reset(&mut self, model: &Model) {
        self.locals.clear();
        self.weights.clear();
        self.complete(model);
    }

    /// Adds the rest values of the model's nodes and morph targets that this pose lacks.
    pub fn complete(&mut self, model: &Model) {
        self.locals.extend(model.rig.nodes().iter().skip(self.locals.len()).map(|node| node.rest));
        self.weights.extend(model.rig.morphs().iter().skip(self.weights.len()).map(|morph| morph.rest));
    }

    /// Samples a clip at a time, and overwrites what the clip animates. Times outside the clip are clamped to it.
    ///
    /// It logs an error if the clip animates something that the pose lacks.
    #[track_caller]
    pub fn sample(&mut self, clip: &Clip, seconds: f32) {
        /// Returns whether the pose has the slot that the track animates.
        fn set<T: KeyValue>(place: Option<&mut T>, value: Option<T>) -> bool {
            let Some(place) = place else { return false };
            if let Some(value) = value {
                *place = value;
            }
            true
        }
        let (Self { locals, weights }, cursor) = (self, &mut KeyCursor::new(seconds));
        let mut fits = true;
        for track in &clip.tracks {
            fits &= match track {
                Track::Position(node, keys) => {
                    set(locals.get_mut(*node).map(|local| &mut local.position), keys.at_cursor(cursor))
                }
                Track::Rotation(node, keys) => {
                    set(locals.get_mut(*node).map(|local| &mut local.rotation), keys.at_cursor(cursor))
                }
                Track::Scale(node, keys) => {
                    set(locals.get_mut(*node).map(|local| &mut local.scale), keys.at_cursor(cursor))
                }
                Track::Weight(morph, keys) => set(weights.get_mut(*morph), keys.at_cursor(cursor)),
            };
        }
        if !fits {
            log_bad_call(format_args!(
                "the clip {:?} moves nodes or morph targets that this pose lacks; \
                 start from `Pose::rest` of the clip's own model",
                clip.name
            ));
        }
    }

    /// Interpolates towards another pose. `fraction` returns the amount for each node and its morph targets.
    #[doc(alias("lerp", "blend"))]
    pub fn mix(&mut self, model: &Model, other: &Self, fraction: impl Fn(usize) -> f32) {
        self.complete(model);
        let (nodes, morphs) = (model.rig.nodes(), model.rig.morphs());
        for (node, local) in self.locals[..nodes.len()].iter_mut().enumerate() {
            let fraction = fraction(node);
            if fraction != 0.0 {
                let other = other.local(nodes, node);
                *local = Transform {
                    position: local.position.between(other.position, fraction),
                    rotation: local.rotation.between(other.rotation, fraction),
                    scale: local.scale.between(other.scale, fraction),
                };
            }
        }
        for (morph, weight) in self.weights[..morphs.len()].iter_mut().enumerate() {
            *weight = weight.blend(other.weight(morphs, morph), fraction(morphs[morph].node));
        }
    }

    /// Blends additively: adds the difference between two poses. `amount` returns the weight for each node and its
    /// morph targets.
    pub fn add(&mut self, model: &Model, from: &Self, to: &Self, amount: impl Fn(usize) -> f32) {
        self.complete(model);
        let (nodes, morphs) = (model.rig.nodes(), model.rig.morphs());
        for (node, local) in self.locals[..nodes.len()].iter_mut().enumerate() {
            let (amount, from, to) = (amount(node), from.local(nodes, node), to.local(nodes, node));
            if amount != 0.0 && from != to {
                let turn = Quat::IDENTITY.between(from.rotation.inverse() * to.rotation, amount);
                local.position += (to.position - from.position) * amount;
                local.rotation = (local.rotation * turn).settled();
                local.scale += (to.scale - from.scale) * amount;
            }
        }
        for (morph, weight) in self.weights[..morphs.len()].iter_mut().enumerate() {
            *weight += (to.weight(morphs, morph) - from.weight(morphs, morph)) * amount(morphs[morph].node);
        }
    }

    /// Returns the matrix from a node's space to model space. The node is a name or an index. One that the model
    /// lacks logs an error, and gives the identity.
    #[doc(alias("bone_transform", "get_bone_global_pose"))]
    #[track_caller]
    pub fn matrix(&self, model: &Model, node: impl ModelItem) -> Mat4 {
        find_node(model, node.key()).map_or(Mat4::IDENTITY, |node| self.matrix_at(model, node))
    }

    fn matrix_at(&self, model: &Model, node: usize) -> Mat4 {
        let lineage = model.rig.lineage(node);
        lineage.fold(Mat4::IDENTITY, |below, node| self.local_matrix(model.rig.nodes(), node) * below)
    }

    /// Fills a list with the [`matrix`](Self::matrix) of every node, which is faster than asking for each.
    pub fn matrices(&self, model: &Model, matrices: &mut Vec<Mat4>) {
        let nodes = model.rig.nodes();
        matrices.clear();
        for (index, node) in nodes.iter().enumerate() {
            let local = self.local_matrix(nodes, index);
            matrices.push(node.parent.map_or(local, |parent| matrices[parent] * local));
        }
    }

    /// Returns a conservative bounding box of the model in this pose.
    pub fn bounds(&self, model: &Model) -> Aabb {
        let mut nodes = Vec::new();
        self.matrices(model, &mut nodes);
        let skins: Vec<Vec<_>> =
            model.rig.skins().iter().map(|skin| skin.matrices(&nodes).collect()).collect();
        let boxes = model.rig.pieces().iter().map(|piece| {
            let weights = self.weights_of(model, piece);
            match piece.skin {
                Some(skin) => piece.bounds(&skins[skin], weights),
                None => piece.bounds(&nodes[piece.node..], weights),
            }
        });
        boxes.fold(Aabb::EMPTY, Aabb::union)
    }

    /// Returns the morph target weights of one of the model's pieces.
    pub fn weights_of(&self, model: &Model, piece: &Piece) -> impl Iterator<Item = f32> {
        let rest = |morph: usize| model.rig.morphs().get(morph).map_or(0.0, |morph| morph.rest);
        piece.morphs.clone().map(move |morph| self.weights.get(morph).copied().unwrap_or_else(|| rest(morph)))
    }

    /// Skins and morphs one of the model's pieces on the CPU, into model space. `mesh` and `deformation` are the
    /// assets that the piece names. Vertices and triangles keep their order.
    #[doc(alias = "BakeMesh")]
    pub fn mesh(&self, model: &Model, piece: &Piece, mesh: &Mesh, deformation: Option<&Deformation>) -> Mesh {
        let mut mesh = mesh.clone();
        if let Some(deformation) = deformation {
            deformation.morph(&mut mesh, self.weights_of(model, piece));
            if let Some(skin) = piece.skin.and_then(|skin| model.rig.skins().get(skin)) {
                let mut nodes = Vec::new();
                self.matrices(model, &mut nodes);
                deformation.skin(&mut mesh, &skin.matrices(&nodes).collect::<Vec<_>>());
                return mesh;
            }
        }
        mesh.transformed(self.matrix(model, piece.node))
    }

    #[inline]
    fn local_matrix(&self, nodes: &[ModelNode], node: usize) -> Mat4 {
        nodes[node].matrix(*self.local(nodes, node))
    }

    #[inline]
    fn local<'a>(&'a self, nodes: &'a [ModelNode], node: usize) -> &'a Transform {
        self.locals.get(node).unwrap_or(&nodes[node].rest)
    }

    #[inline]
    fn weight(&self, morphs: &[Morph], morph: usize) -> f32 {
        *self.weights.get(morph).unwrap_or(&morphs[morph].rest)
    }
}

/// Returns the index of a node, and logs an error if the model lacks it.
#[track_caller]
pub(crate) fn find_node(model: &Model, key: ItemKey) -> Option<usize> {
    let found = ItemKind::Node.find(model, key);
    if found.is_none() {
        let item = Missing { kind: ItemKind::Node, key, model };
        match key {
            ItemKey::Name(_) => log_bad_call(format_args!("a pose was given {item}")),
            ItemKey::Index(node) => log_bad_call(format_args!(
                "there is no node {node}, as the model has {}, counted from 0; give the node's name",
                model.rig.nodes().len()
            )),
        }
    }
    found
}
