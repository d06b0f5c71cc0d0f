//! Finds a model's nodes by name or by property, with their places and their custom properties.

use fusee_base::{Context, Result, unknown_name};
use fusee_math::{Aabb, Transform, Vec3};
use serde::de::DeserializeOwned;

use super::{Model, ModelNode, NodeSuffix, suffix::around_suffix};

/// A node of a model that serves as a level, such as a spawn point or a door, with its custom properties as a `T`.
///
/// ```
/// use fusee::prelude::*;
///
/// #[derive(Deserialize)]
/// struct Guard {
///     health: u32,
/// }
///
/// fn guards(level: &Model) -> Result<Vec<(Vec3, u32)>> {
///     let guards = level.objects_named::<Guard>("Guard*")?;
///     Ok(guards.iter().map(|guard| (guard.place.position, guard.properties.health)).collect())
/// }
/// ```
#[doc(alias("GltfExtras", "extras", "spawn_point", "Marker3D"))]
#[derive(Clone, Debug, PartialEq)]
pub struct ModelObject<T = ()> {
    /// The node's index in the rig, which a new export may change.
    pub node: usize,
    /// The node's name, without any [suffix](NodeSuffix).
    pub name: String,
    /// The node's position and rotation in the model's space, in the rest pose. Its scale is 1.
    pub place: Transform,
    /// The node's scale in the model's space.
    pub scale: Vec3,
    /// The box around the meshes of the node and its descendants, hidden or not. It is empty if they have none.
    pub bounds: Aabb,
    /// The node's custom properties.
    pub properties: T,
}

impl ModelNode {
    /// The node's name without any [suffix](NodeSuffix): `Door.001` for `Door-col.001`.
    pub fn plain_name(&self) -> String {
        around_suffix(&self.name).concat()
    }

    /// Whether this is the node's name, with or without its suffix. A `*` at the end stands for any further letters.
    pub fn is_named(&self, name: &str) -> bool {
        let [before, after] = around_suffix(&self.name);
        self.name == name
            || match name.strip_suffix('*') {
                Some(start) => {
                    self.name.starts_with(start)
                        || start.strip_prefix(before).is_some_and(|rest| after.starts_with(rest))
                }
                None => name.strip_prefix(before) == Some(after),
            }
    }
}

impl Model {
    /// Finds the index of the first joint (bone) or other node of this name. A [suffix](NodeSuffix) may be left out.
    #[doc(alias = "find_bone")]
    pub fn node(&self, name: &str) -> Result<usize> {
        let nodes = self.rig.nodes();
        let exact = nodes.iter().position(|node| node.name == name);
        exact.or_else(|| nodes.iter().position(|node| node.is_named(name))).map_or_else(
            || {
                let known: Vec<_> = nodes.iter().map(ModelNode::plain_name).collect();
                self.in_file(Err(unknown_name("node", name, known.iter().map(String::as_str)).into()))
            },
            Ok,
        )
    }

    /// Finds the indices of all nodes that [have this name](ModelNode::is_named).
    ///
    /// It is an error if there are none, unless the name ends with `*`.
    pub fn nodes_named(&self, name: &str) -> Result<Vec<usize>> {
        if !name.ends_with('*') {
            self.node(name)?;
        }
        let nodes = self.rig.nodes();
        Ok((0..nodes.len()).filter(|&node| nodes[node].is_named(name)).collect())
    }

    /// Returns a node's position and rotation in the model's space, such as for a spawn point.
    #[doc(alias = "spawn_point")]
    pub fn place(&self, name: &str) -> Result<Transform> {
        Ok(self.rig.rest_place(self.node(name)?))
    }

    /// Finds a node by name, and reads its custom properties as a `T`. With `()` they are not read.
    pub fn object<T: DeserializeOwned>(&self, name: &str) -> Result<ModelObject<T>> {
        let node = self.node(name)?;
        self.object_at(node, self.node_bounds()[node])
    }

    /// Lists the nodes of a name such as `Coin*`, in the order of their names. It may find none.
    pub fn objects_named<T: DeserializeOwned>(&self, name: &str) -> Result<Vec<ModelObject<T>>> {
        self.objects(|node| node.is_named(name))
    }

    /// Lists the nodes that have a custom property with this key, in the order of their names.
    pub fn objects_with<T: DeserializeOwned>(&self, key: &str) -> Result<Vec<ModelObject<T>>> {
        self.objects(|node| node.properties.get(key).is_some())
    }

    /// Reads the custom properties of the file's scene as a `T`.
    pub fn scene_properties<T: DeserializeOwned>(&self) -> Result<T> {
        self.in_file(self.rig.properties.parse().about("the scene"))
    }

    /// Adds the name of the model's file, if it has one, to an error.
    #[doc(hidden)]
    pub fn in_file<T>(&self, result: Result<T>) -> Result<T> {
        if self.rig.file.is_empty() { result } else { result.about(&self.rig.file) }
    }

    fn objects<T: DeserializeOwned>(
        &self,
        is_wanted: impl Fn(&ModelNode) -> bool,
    ) -> Result<Vec<ModelObject<T>>> {
        let nodes = self.rig.nodes().iter().zip(self.node_bounds()).enumerate();
        let wanted = nodes.filter(|(_, (node, _))| node.suffix != Some(NodeSuffix::NoImp) && is_wanted(node));
        let mut objects =
            wanted.map(|(node, (_, bounds))| self.object_at(node, bounds)).collect::<Result<Vec<_>>>()?;
        // The order of the file's nodes changes from one export to the next.
        objects.sort_by(|one, other| one.name.cmp(&other.name));
        Ok(objects)
    }

    fn object_at<T: DeserializeOwned>(&self, node: usize, bounds: Aabb) -> Result<ModelObject<T>> {
        let source = &self.rig.nodes[node];
        let properties = source.properties.parse().about(format_args!("node {:?}", source.name));
        Ok(ModelObject {
            node,
            name: source.plain_name(),
            place: self.rig.rest_place(node),
            scale: Transform::from_matrix(self.rig.rest[node]).scale,
            bounds,
            properties: self.in_file(properties)?,
        })
    }

    /// Computes for each node the box around its meshes and those of its descendants.
    fn node_bounds(&self) -> Vec<Aabb> {
        let mut bounds = vec![Aabb::EMPTY; self.rig.nodes.len()];
        for piece in &self.rig.pieces {
            bounds[piece.node] = bounds[piece.node].union(piece.rest.bounds);
        }
        for (index, node) in self.rig.nodes.iter().enumerate().rev() {
            if let Some(parent) = node.parent {
                bounds[parent] = bounds[parent].union(bounds[index]);
            }
        }
        bounds
    }
}
