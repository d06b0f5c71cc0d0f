//! Colliders that are made from the nodes of a model.

use std::collections::BTreeMap;

use fusee_assets::{Handle, Model};
use fusee_math::{Transform, Vec3};
use serde::{Deserialize, Serialize};

use super::{
    node_shapes::{Form, NodeKey, NodeShape, NodeShapes},
    rapier::prelude::{Collider, ColliderBuilder, ColliderHandle},
};
use crate::finite::require_finite;

/// Describes which nodes of a model collide, and how. Pass it to [`add_model`](super::Physics::add_model).
///
/// Nodes collide as the [suffixes](fusee_assets::NodeSuffix) of their names ask. The methods that take a name override that for a node
/// and its descendants, and later calls override earlier ones. A name may end with `*`, which stands for any further
/// letters.
///
/// ```
/// use fusee::{physics3d::*, prelude::*};
///
/// fn add_level(physics: &mut Physics3d, level: Handle<Model>, tick: &Tick) -> Result<ModelId> {
///     let colliders = ModelColliders::new(level).trigger("Coin*").set_up("Ice", |ice| ice.friction(0.0));
///     physics.add_model(&tick.assets, colliders)
/// }
/// ```
#[doc(alias("AsyncSceneCollider", "colonly"))]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ModelColliders {
    pub(super) shapes: NodeShapes,
    pub(super) place: Transform,
    /// A collider without its shape for each of the names in `shapes.set_up`.
    templates: Vec<Collider>,
}

impl ModelColliders {
    /// Starts with the colliders that the model's suffixes ask for.
    pub fn new(model: Handle<Model>) -> Self {
        let shapes = NodeShapes { model, scale: Vec3::ONE, rules: Vec::new(), set_up: Vec::new() };
        Self { shapes, place: Transform::IDENTITY, templates: Vec::new() }
    }

    /// Sets the model's position, rotation and scale, to match how it is drawn.
    #[track_caller]
    pub fn at(mut self, place: Transform) -> Self {
        require_finite("the `place`", &place);
        (self.place, self.shapes.scale) = (place, place.scale);
        self
    }

    /// Makes the triangles of a node collide, as `-col` does. The name `*` stands for all nodes.
    pub fn solid(self, name: &str) -> Self {
        self.rule(name, Some(Form::Triangles))
    }

    /// Makes the convex hull of each of a node's meshes collide, as `-convcol` does.
    pub fn convex(self, name: &str) -> Self {
        self.rule(name, Some(Form::Hull))
    }

    /// Makes the convex hull of each of a node's meshes a sensor. A node with no meshes gets a box from −1 to 1.
    #[doc(alias("sensor", "Area3D"))]
    pub fn trigger(self, name: &str) -> Self {
        self.rule(name, Some(Form::Trigger))
    }

    /// Gives a node no colliders.
    pub fn without(self, name: &str) -> Self {
        self.rule(name, None)
    }

    /// Sets up a node's colliders: `set_up("Ice*", |collider| collider.friction(0.0))`. Only the last call that names
    /// a node counts for it.
    pub fn set_up(mut self, name: &str, set_up: impl FnOnce(ColliderBuilder) -> ColliderBuilder) -> Self {
        self.shapes.set_up.push(name.into());
        self.templates.push(set_up(ColliderBuilder::default()).build());
        self
    }

    fn rule(mut self, name: &str, form: Option<Form>) -> Self {
        self.shapes.rules.push((name.into(), form));
        self
    }

    /// Makes a node's collider, which is not yet in its place.
    pub(super) fn collider(&self, node: &NodeShape) -> Collider {
        let template = node.template.and_then(|template| self.templates.get(template));
        let mut collider = template.cloned().unwrap_or_else(|| ColliderBuilder::default().build());
        collider.set_shape(node.shape.clone());
        collider.set_sensor(collider.is_sensor() || node.key.form == Form::Trigger);
        collider
    }
}

/// Identifies the colliders that one call of [`add_model`](super::Physics::add_model) added.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ModelId(pub(super) u32);

/// The models that were added to a world.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct AddedModels {
    pub by_id: BTreeMap<ModelId, AddedModel>,
    pub next: ModelId,
}

#[derive(Serialize, Deserialize)]
pub(super) struct AddedModel {
    pub settings: ModelColliders,
    /// Those that the game has removed stay listed, so that a reload does not bring them back.
    pub colliders: Vec<NodeCollider>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct NodeCollider {
    pub key: NodeKey,
    pub handle: ColliderHandle,
    /// Where the file put it. The game may have moved it since.
    pub place: Transform,
}
