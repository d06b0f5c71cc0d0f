//! Builds the collision shapes of a model's nodes.

use fusee_assets::{Asset, Builder, Handle, Mesh, Model, ModelNode, ModelPart, NodeSuffix, Recipe};
use fusee_base::{Context, Result, stable_hash};
use fusee_math::{Mat4, Transform, Vec3};
use serde::{Deserialize, Serialize};

use super::{
    geometry::{BYTES_PER_TRIANGLE, hull, triangle_mesh, triangles_of},
    rapier::prelude::SharedShape,
};

/// What makes a collider the same one in another export.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct NodeKey {
    pub name: String,
    pub form: Form,
    /// How many colliders of this name and form come before it.
    copy: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Form {
    Triangles,
    Hull,
    Trigger,
}

impl Form {
    fn of(suffix: NodeSuffix) -> Option<Self> {
        match suffix {
            NodeSuffix::Col | NodeSuffix::ColOnly => Some(Self::Triangles),
            NodeSuffix::ConvCol | NodeSuffix::ConvColOnly => Some(Self::Hull),
            NodeSuffix::Trigger => Some(Self::Trigger),
            NodeSuffix::NoImp => None,
        }
    }
}

/// The recipe for the shapes of a model's nodes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct NodeShapes {
    pub model: Handle<Model>,
    pub scale: Vec3,
    pub rules: Vec<(String, Option<Form>)>,
    pub set_up: Vec<String>,
}

pub(super) struct BuiltNodes {
    /// The shapes, in the order of their keys, which does not depend on that of the file's nodes.
    pub nodes: Vec<NodeShape>,
}

pub(super) struct NodeShape {
    pub key: NodeKey,
    /// The node's position and rotation in the scaled model. The shape is relative to it.
    pub place: Transform,
    pub shape: SharedShape,
    /// The hash of the shape's triangles.
    pub hash: u64,
    /// An index into the recipe's `set_up`.
    pub template: Option<usize>,
    triangles: usize,
}

impl Asset for BuiltNodes {
    fn placeholder(_: &mut Builder) -> Self {
        Self { nodes: Vec::new() }
    }

    fn bytes(&self) -> usize {
        self.nodes.iter().map(|node| size_of_val(node) + node.triangles * BYTES_PER_TRIANGLE).sum()
    }
}

/// What the suffixes and the rules ask of one node.
#[derive(Clone, Default)]
struct Wish {
    form: Option<Form>,
    /// Whether the node stands for a box, as an empty that is shown as a cube does in Blender.
    is_box: bool,
    template: Option<usize>,
    parts: Vec<ModelPart>,
}

impl NodeShapes {
    /// Checks that the model has a node of each name.
    pub fn check(&self, model: &Model) -> Result {
        let mut names = self.rules.iter().map(|(name, _)| name).chain(&self.set_up);
        names.try_for_each(|name| model.nodes_named(name).map(drop))
    }

    fn wishes(&self, model: &Model, builder: &mut Builder) -> Vec<Wish> {
        let (rig, nodes) = (&model.rig, model.rig.nodes());
        let by_suffix = |node: &ModelNode| Wish {
            form: node.suffix.and_then(Form::of),
            is_box: NodeSuffix::of(&node.name).is_some_and(NodeSuffix::hides_mesh),
            ..Wish::default()
        };
        let mut wishes: Vec<_> = nodes.iter().map(by_suffix).collect();
        // To fail would keep the colliders of an older export in use, beside the newer export's picture.
        let mut find =
            |name: &str| model.nodes_named(name).map_err(|error| builder.report(error)).unwrap_or_default();
        for (name, form) in &self.rules {
            let named = find(name);
            for (index, _) in rig.subtrees(&named).into_iter().enumerate().filter(|&(_, is_within)| is_within)
            {
                wishes[index].form = form.filter(|_| nodes[index].suffix != Some(NodeSuffix::NoImp));
            }
            named.iter().for_each(|&node| wishes[node].is_box |= *form == Some(Form::Trigger));
        }
        for (template, name) in self.set_up.iter().enumerate() {
            let within = wishes.iter_mut().zip(rig.subtrees(&find(name))).filter(|(_, is_within)| *is_within);
            within.for_each(|(wish, _)| wish.template = Some(template));
        }
        let mut has_meshes = vec![false; nodes.len()];
        for piece in rig.all_pieces().iter().filter(|piece| !piece.is_coarse()) {
            wishes[piece.node].parts.push(piece.part());
            has_meshes[piece.node] = true;
        }
        for (index, node) in nodes.iter().enumerate().rev() {
            wishes[index].is_box &= !has_meshes[index];
            if let Some(parent) = node.parent {
                has_meshes[parent] |= has_meshes[index];
            }
        }
        wishes
    }

    /// Builds the shape of a node, unless it has no triangles.
    fn shape(
        &self,
        model: &Model,
        node: usize,
        form: Form,
        wish: &Wish,
        builder: &Builder,
    ) -> Result<Option<NodeShape>> {
        let (scale, rest) = (Mat4::from_scale(self.scale), model.rig.rest_matrices()[node]);
        let place = Transform { scale: Vec3::ONE, ..Transform::from_matrix(scale * rest) };
        // The position is taken off first, so that a node that only moves keeps exactly the same triangles.
        let local = |matrix: Mat4| {
            Mat4::from_quat(place.rotation.inverse())
                * (Mat4::from_translation(-place.position) * (scale * matrix))
        };
        let of_parts =
            wish.parts.iter().flat_map(|part| triangles_of(&builder.get(part.mesh), local(part.transform)));
        let triangles =
            if wish.is_box { triangles_of(&Mesh::cube(2.0), local(rest)) } else { of_parts.collect() };
        if triangles.is_empty() {
            return Ok(None);
        }
        // A node with no name is a part of its parent, such as an instance of its mesh.
        let mut names = model.rig.lineage(node).map(|node| model.rig.nodes()[node].plain_name());
        let name = names.find(|name| !name.is_empty()).unwrap_or_default();
        let form = if wish.is_box && form == Form::Triangles { Form::Hull } else { form };
        let shape = if form == Form::Triangles { triangle_mesh(&triangles) } else { hull(&triangles) };
        let shape = model.in_file(shape.about(format_args!("node {name:?}")))?;
        let (key, hash) = (NodeKey { name, form, copy: 0 }, stable_hash(&triangles)?);
        Ok(Some(NodeShape { key, place, shape, hash, template: wish.template, triangles: triangles.len() }))
    }
}

impl Recipe for NodeShapes {
    type Asset = BuiltNodes;

    fn build(&self, builder: &mut Builder) -> Result<BuiltNodes> {
        let (model, mut nodes) = (builder.get(self.model), Vec::new());
        for (node, wish) in self.wishes(&model, builder).iter().enumerate() {
            let Some(form) = wish.form else { continue };
            match self.shape(&model, node, form, wish, builder) {
                Ok(shape) => nodes.extend(shape),
                Err(error) => builder.report(error),
            }
        }
        nodes.sort_by(|one, other| one.key.cmp(&other.key));
        for alike in nodes.chunk_by_mut(|one, next| one.key == next.key) {
            alike.iter_mut().zip(0..).for_each(|(node, copy)| node.key.copy = copy);
        }
        Ok(BuiltNodes { nodes })
    }
}
