//! The node hierarchy, walked without recursion.

use fusee_assets::{KeyValue, ModelNode};
use fusee_base::Result;
use fusee_math::{Mat3, Mat4, Quat, Transform, Vec3};

use super::{damaged, item, json};

pub struct Nodes {
    /// For each node of the file, its index in the rig.
    numbers: Vec<usize>,
    /// The nodes of the default scene, by their indices in the file. Each is listed once, parents first.
    pub in_scene: Vec<usize>,
    /// For each node of the file, whether it and all its ancestors are visible.
    pub visible: Vec<bool>,
}

impl Nodes {
    /// Reads the hierarchy, and also returns the rig's nodes. All are kept, since a skin may use some from outside the
    /// scene.
    pub fn read(json: &json::Root) -> Result<(Self, Vec<ModelNode>)> {
        let parents = parents(&json.nodes)?;
        let mut roots: Vec<_> = (0..parents.len()).filter(|&index| parents[index].is_none()).collect();
        let tops = match json.scene {
            Some(scene) => &item(&json.scenes, scene, "scene")?.nodes,
            None => json.scenes.first().map_or(&roots, |scene| &scene.nodes),
        };
        let in_scene = descend(&json.nodes, tops)?;

        // The scene's own nodes come first, so that a search by name finds those.
        roots.splice(..0, in_scene.iter().copied().filter(|&index| parents[index].is_none()));
        let order = descend(&json.nodes, &roots)?;
        let mut numbers = vec![usize::MAX; parents.len()];
        order.iter().enumerate().for_each(|(number, &index)| numbers[index] = number);
        if let Some(index) = numbers.iter().position(|&number| number == usize::MAX) {
            return Err(damaged(format!("node {index} is in or below a cycle of nodes")));
        }
        let converted = order
            .iter()
            .map(|&index| convert(&json.nodes[index], parents[index].map(|above| numbers[above])));
        let converted: Vec<_> = converted.collect();
        let mut visible = vec![true; parents.len()];
        for (&index, node) in order.iter().zip(&converted) {
            visible[index] = node.visible && parents[index].is_none_or(|above| visible[above]);
        }
        Ok((Self { numbers, in_scene, visible }, converted))
    }

    /// The rig's nodes of each group of levels of detail, finest first.
    pub fn lods(&self, json: &json::Root) -> Vec<Vec<usize>> {
        let groups = json.nodes.iter().enumerate().filter(|(_, node)| !node.extensions.lod.ids.is_empty());
        groups
            .map(|(index, node)| {
                [&index]
                    .into_iter()
                    .chain(&node.extensions.lod.ids)
                    .map(|&index| self.numbers[index])
                    .collect()
            })
            .collect()
    }

    /// The index in the rig of a node of the file.
    pub fn number(&self, index: usize, kind: &str) -> Result<usize> {
        item(&self.numbers, index, kind).copied()
    }
}

/// Finds each node's parent. The format forbids two parents, by which a few nodes could expand to billions.
fn parents(nodes: &[json::Node]) -> Result<Vec<Option<usize>>> {
    let mut parents = vec![None; nodes.len()];
    for (parent, node) in nodes.iter().enumerate() {
        for &child in &node.children {
            item(nodes, child, "node")?;
            if parents[child].replace(parent).is_some() {
                return Err(damaged(format!("node {child} is a child twice, so it is shared or in a cycle")));
            }
        }
    }
    // A coarser level of detail takes the place of the node that names it.
    for (index, node) in nodes.iter().enumerate() {
        for &coarser in &node.extensions.lod.ids {
            parents[coarser] = item(&parents, coarser, "node")?.or(parents[index]);
        }
    }
    Ok(parents)
}

/// Lists these nodes and all their descendants, each once, depth first. Coarser levels of detail come last, so that
/// the others keep the numbers that saves know them by.
fn descend(nodes: &[json::Node], tops: &[usize]) -> Result<Vec<usize>> {
    let mut waiting: Vec<usize> = tops.iter().rev().copied().collect();
    let (mut found, mut seen) = (Vec::new(), vec![false; nodes.len()]);
    let mut coarser = Vec::new();
    while let Some(index) = waiting.pop().or_else(|| coarser.pop()) {
        let node = item(nodes, index, "node")?;
        if !std::mem::replace(&mut seen[index], true) {
            found.push(index);
            waiting.extend(node.children.iter().rev());
            coarser.extend(node.extensions.lod.ids.iter().rev());
        }
    }
    Ok(found)
}

fn convert(node: &json::Node, parent: Option<usize>) -> ModelNode {
    let (rest, shear) = match &node.matrix {
        Some(matrix) => decompose(Mat4::from_cols_array(matrix)),
        None => {
            let rotation = node.rotation.map_or(Quat::IDENTITY, |xyzw| Quat::from_array(xyzw).settled());
            let scale = node.scale.map_or(Vec3::ONE, Vec3::from);
            (Transform { position: node.translation.into(), rotation, scale }, None)
        }
    };
    let (name, visible) =
        (node.name.clone().unwrap_or_default(), node.extensions.visibility.visible != Some(false));
    ModelNode { name, parent, rest, shear, visible, ..ModelNode::default() }
}

/// Splits a matrix into a transform and any shear. The format forbids shear and singular matrices, but exporters write
/// them.
fn decompose(matrix: Mat4) -> (Transform, Option<Mat3>) {
    let (scale, rotation, position) = matrix.to_scale_rotation_translation();
    let rest = Transform { position, rotation: rotation.settled(), scale };
    let (given, rebuilt) = (Mat3::from_mat4(matrix), Mat3::from_mat4(rest.matrix()));
    let is_faithful = |axis| rebuilt.col(axis).abs_diff_eq(given.col(axis), 1e-5 * scale[axis].abs());
    if (0..3).all(is_faithful) { (rest, None) } else { (Transform::at(position), Some(given)) }
}
