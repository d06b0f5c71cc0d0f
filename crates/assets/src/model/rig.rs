//! The node hierarchy of a model, with its skins, morph targets, lights and cameras.

use fusee_math::{Color, Mat3, Mat4, Projection, Transform, Vec3};

use super::{Driver, NodeSuffix, Piece};
use crate::{Handle, Light, Material, Mesh, Properties};

/// The skeleton of a [`Model`](crate::Model): its node hierarchy, and the meshes, lights and cameras on the nodes. A
/// [`ModelPlan`](crate::ModelPlan) makes it.
///
/// Nodes, skins and morph targets are identified by their indices in these lists.
#[doc(alias("Skeleton", "Skeleton3D", "armature"))]
#[derive(Clone, Debug, Default)]
pub struct Rig {
    pub(super) nodes: Vec<ModelNode>,
    pub(super) skins: Vec<Skin>,
    pub(super) morphs: Vec<Morph>,
    pub(super) pieces: Vec<Piece>,
    pub(super) lights: Vec<ModelLight>,
    pub(super) suns: Vec<ModelSun>,
    pub(super) cameras: Vec<ModelCamera>,
    pub(super) drivers: Vec<Driver>,
    pub(super) variants: Vec<ModelVariant<Handle<Mesh>>>,
    pub(super) rest_suns: Vec<ModelSun>,
    pub(super) rest_lights: Vec<Light>,
    /// How many of `pieces` and of `lights` are shown. Those come first.
    pub(super) shown_pieces: usize,
    /// With their coarser levels of detail, which follow them.
    pub(super) drawn_pieces: usize,
    pub(super) shown_lights: usize,
    /// The matrix from each node's space to the model's, in the rest pose.
    pub(super) rest: Vec<Mat4>,
    pub(super) properties: Properties,
    /// The path of the model's file, for errors. It is empty for a model that was built in code.
    pub(super) file: String,
}

impl Rig {
    /// The joints (bones) and all other nodes. Parents come before their children.
    pub fn nodes(&self) -> &[ModelNode] {
        &self.nodes
    }

    /// The skins, each of which is a set of joints that deforms meshes.
    pub fn skins(&self) -> &[Skin] {
        &self.skins
    }

    /// The morph targets of all nodes.
    pub fn morphs(&self) -> &[Morph] {
        &self.morphs
    }

    /// The meshes on the nodes that are shown. There is one for each of the model's `parts`, in the same order.
    pub fn pieces(&self) -> &[Piece] {
        &self.pieces[..self.shown_pieces]
    }

    /// The [`pieces`](Self::pieces), followed by the artist's coarser levels of detail of them.
    pub fn pieces_with_lods(&self) -> &[Piece] {
        &self.pieces[..self.drawn_pieces]
    }

    /// The [`pieces`](Self::pieces), followed by those of hidden nodes.
    pub fn all_pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// The point and spot lights on the nodes that are shown.
    pub fn lights(&self) -> &[ModelLight] {
        &self.lights[..self.shown_lights]
    }

    /// The [`lights`](Self::lights), followed by those of hidden nodes.
    pub fn all_lights(&self) -> &[ModelLight] {
        &self.lights
    }

    /// The [`lights`](Self::lights) in the rest pose, in the model's space.
    pub fn rest_lights(&self) -> &[Light] {
        &self.rest_lights
    }

    /// The directional lights that nodes carry, on hidden nodes too.
    pub fn suns(&self) -> &[ModelSun] {
        &self.suns
    }

    /// The [`suns`](Self::suns) that are shown in the rest pose.
    pub fn rest_suns(&self) -> &[ModelSun] {
        &self.rest_suns
    }

    /// The sets of materials that [`ModelEdit::variant`](crate::ModelEdit::variant) chooses from.
    pub fn variants(&self) -> &[ModelVariant<Handle<Mesh>>] {
        &self.variants
    }

    /// The cameras that nodes carry.
    pub fn cameras(&self) -> &[ModelCamera] {
        &self.cameras
    }

    /// Lists a node, its parent, and so on up to a root. The list is empty if there is no such node.
    pub fn lineage(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors((node < self.nodes.len()).then_some(node), |&node| self.nodes[node].parent)
    }

    /// The path of the file that the model, or the one that it is derived from, was read from. It is empty for a model
    /// that was built in code.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The custom properties of the file's scene.
    pub fn properties(&self) -> &Properties {
        &self.properties
    }

    /// The position and rotation of a node in the model's space, in the rest pose. It panics if there is no such node.
    pub fn rest_place(&self, node: usize) -> Transform {
        Transform { scale: Vec3::ONE, ..Transform::from_matrix(self.rest[node]) }
    }

    /// The matrix from each node's space to the model's, in the rest pose.
    pub fn rest_matrices(&self) -> &[Mat4] {
        &self.rest
    }

    /// Tells for each node whether it is one of these nodes or a descendant of one.
    pub fn subtrees(&self, tops: &[usize]) -> Vec<bool> {
        let mut within = vec![false; self.nodes.len()];
        tops.iter().for_each(|&top| within[top] = true);
        for (index, node) in self.nodes.iter().enumerate() {
            within[index] |= node.parent.is_some_and(|parent| within[parent]);
        }
        within
    }

    /// Tells for each node whether it and all its ancestors are visible.
    pub fn visibility(&self) -> Vec<bool> {
        visibility(&self.nodes)
    }

    pub(super) fn put_shown_first(&mut self) {
        let visible = self.visibility();
        let is_shown = |node: usize| visible[node] && self.nodes[node].drawn;
        self.pieces.sort_by_key(|piece| (!is_shown(piece.node), piece.is_coarse()));
        self.lights.sort_by_key(|held| !is_shown(held.node));
        self.drawn_pieces = self.pieces.partition_point(|piece| is_shown(piece.node));
        self.shown_pieces = self.pieces[..self.drawn_pieces].partition_point(|piece| !piece.is_coarse());
        self.shown_lights = self.lights.partition_point(|held| is_shown(held.node));
        self.rest_suns = self.suns.iter().filter(|sun| is_shown(sun.node)).copied().collect();
        self.rest_lights =
            self.lights().iter().map(|held| held.light.transformed(self.rest[held.node])).collect();
    }

    pub(crate) fn bytes(&self) -> usize {
        let joints: usize = self.skins.iter().map(|skin| size_of_val(&skin.joints[..])).sum();
        let properties: usize = self.nodes.iter().map(|node| node.properties.bytes()).sum();
        joints
            + properties
            + size_of_val(&self.rest[..])
            + size_of_val(&self.nodes[..])
            + size_of_val(&self.morphs[..])
            + size_of_val(&self.pieces[..])
    }
}

pub(super) fn visibility(nodes: &[ModelNode]) -> Vec<bool> {
    let mut visible: Vec<bool> = Vec::with_capacity(nodes.len());
    for node in nodes {
        visible.push(node.visible && node.parent.is_none_or(|parent| visible[parent]));
    }
    visible
}

/// A node of a model's hierarchy, which clips can move. It is a joint (bone), or holds meshes, lights or other nodes.
#[derive(Clone, Debug, PartialEq)]
pub struct ModelNode {
    /// The node's name, which is empty if the file gives none.
    pub name: String,
    /// The index of the parent, which comes before this node.
    pub parent: Option<usize>,
    /// The transform relative to the parent, in the rest pose.
    pub rest: Transform,
    /// The part of a file's matrix that a [`Transform`] cannot hold. It applies first, in every pose.
    pub shear: Option<Mat3>,
    /// Whether the node is visible. If it is not, the meshes and lights of its descendants are hidden too.
    pub visible: bool,
    /// Whether the node's own meshes and lights are drawn while it is visible. Its descendants do not depend on this.
    pub drawn: bool,
    /// The suffix that applies to the node: that of its name, of its mesh's name or of the group that it is in.
    pub suffix: Option<NodeSuffix>,
    /// The custom properties: glTF's `extras` or FBX's user properties, over those of the node's mesh.
    pub properties: Properties,
}

impl Default for ModelNode {
    fn default() -> Self {
        Self {
            name: String::new(),
            parent: None,
            rest: Transform::IDENTITY,
            shear: None,
            visible: true,
            drawn: true,
            suffix: None,
            properties: Properties::default(),
        }
    }
}

impl ModelNode {
    /// The matrix from the node's space to its parent's, when the node's transform is `local`.
    #[inline]
    pub fn matrix(&self, local: Transform) -> Mat4 {
        self.shear.map_or(local.matrix(), |shear| local.matrix() * Mat4::from_mat3(shear))
    }
}

/// The joints that deform a skinned mesh. They alone position the mesh, and the node that holds it does not.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Skin {
    /// Up to 65,536 joints. An [`Influence`](crate::Influence) holds indices into this list.
    pub joints: Vec<Joint>,
}

impl Skin {
    /// Computes each joint's skinning matrix, from the mesh's space to the model's. `nodes` comes from
    /// `Pose::matrices`.
    pub fn matrices(&self, nodes: &[Mat4]) -> impl Iterator<Item = Mat4> {
        self.joints.iter().map(|joint| *nodes.get(joint.node).unwrap_or(&Mat4::IDENTITY) * joint.inverse_bind)
    }
}

/// A bone of a [`Skin`].
#[doc(alias = "bone")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Joint {
    /// The index of the node that moves the joint.
    pub node: usize,
    /// The inverse bind matrix, from the mesh's space to the node's in the bind pose.
    pub inverse_bind: Mat4,
}

/// A morph target (blend shape): a change of shape that a weight blends in.
///
/// A node's first morph drives the first target of each mesh that the node holds, and so on.
#[doc(alias("BlendShape", "MorphTarget", "shape_key"))]
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Morph {
    /// The target's name, which is empty if the file gives none.
    pub name: String,
    /// The index of the node whose meshes the target changes.
    pub node: usize,
    /// The weight in the rest pose.
    pub rest: f32,
}

/// A light that a node carries.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ModelLight {
    /// The index of the node that carries the light.
    pub node: usize,
    /// The light, in the node's space.
    pub light: Light,
}

/// A directional light that a node carries. It shines along the node's −Z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ModelSun {
    /// The index of the node that carries the light.
    pub node: usize,
    /// The light's colour.
    pub color: Color,
    /// The illuminance on a surface that faces the light.
    pub lux: f32,
}

impl ModelSun {
    /// Whether the light can take the place of a stage's sun. Props often come with a far dimmer one, for previews.
    pub fn is_bright(&self) -> bool {
        self.lux >= crate::LUX_PER_UNIT / 100.0
    }
}

/// A named set of materials for a model, such as one of its colour schemes.
///
/// `M` identifies a mesh: by its index in a plan, and by its handle in a model.
#[doc(alias("KHR_materials_variants", "skin"))]
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ModelVariant<M> {
    /// The variant's name.
    pub name: String,
    /// The material that each mesh has in this variant. Other meshes keep theirs.
    pub materials: Vec<(M, Handle<Material>)>,
}

/// A camera that a node carries. It looks along the node's −Z.
#[derive(Clone, Debug, PartialEq)]
pub struct ModelCamera {
    /// The camera's name, which is empty if the file gives none.
    pub name: String,
    /// The index of the node that carries the camera.
    pub node: usize,
    /// The camera's projection.
    pub projection: Projection,
}
