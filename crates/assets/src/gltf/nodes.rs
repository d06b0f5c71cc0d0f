//! The node hierarchy, walked without recursion.

use fusee_base::Result;
use fusee_math::{Mat4, Quat, Vec3, Vec4};

use super::{damaged, item, json, limits};

pub struct Nodes {
    /// For every node, from its space to the model's.
    pub world: Vec<Mat4>,
    /// Those of the default scene, each once, parents first.
    pub shown: Vec<usize>,
}

impl Nodes {
    pub fn read(json: &json::Root) -> Result<Self> {
        let roots = roots(&json.nodes)?;
        let world = world_transforms(&json.nodes, &roots)?;
        let tops = match json.scene {
            Some(scene) => &item(&json.scenes, scene, "scene")?.nodes,
            None => json.scenes.first().map_or(&roots, |scene| &scene.nodes),
        };
        let mut waiting: Vec<usize> = tops.iter().rev().copied().collect();
        let (mut shown, mut seen) = (Vec::new(), vec![false; json.nodes.len()]);
        while let Some(index) = waiting.pop() {
            let node = item(&json.nodes, index, "node")?;
            if !std::mem::replace(&mut seen[index], true) {
                shown.push(index);
                waiting.extend(node.children.iter().rev());
            }
        }
        Ok(Self { world, shown })
    }
}

/// The nodes with no parent. The format forbids two parents, by which a few nodes could make billions.
fn roots(nodes: &[json::Node]) -> Result<Vec<usize>> {
    let mut has_parent = vec![false; nodes.len()];
    for &child in nodes.iter().flat_map(|node| &node.children) {
        item(nodes, child, "node")?;
        if std::mem::replace(&mut has_parent[child], true) {
            return Err(damaged(format!("node {child} is a child twice, so it is shared or in a cycle")));
        }
    }
    Ok((0..nodes.len()).filter(|&index| !has_parent[index]).collect())
}

fn world_transforms(nodes: &[json::Node], roots: &[usize]) -> Result<Vec<Mat4>> {
    let mut world = vec![None; nodes.len()];
    let mut waiting: Vec<_> = roots.iter().map(|&root| (root, Mat4::IDENTITY, 1)).collect();
    while let Some((index, parent, depth)) = waiting.pop() {
        if depth > limits::DEPTH {
            let limit = limits::DEPTH;
            return Err(
                format!("nodes are nested over the limit of {limit} deep; flatten the hierarchy").into()
            );
        }
        let transform = parent * local_transform(&nodes[index]);
        world[index] = Some(transform);
        waiting.extend(nodes[index].children.iter().map(|&child| (child, transform, depth + 1)));
    }
    let in_cycle = |index| damaged(format!("node {index} is in or below a cycle of nodes"));
    world.into_iter().enumerate().map(|(index, reached)| reached.ok_or_else(|| in_cycle(index))).collect()
}

fn local_transform(node: &json::Node) -> Mat4 {
    if let Some(matrix) = &node.matrix {
        return Mat4::from_cols_array(matrix);
    }
    let rotation = node.rotation.and_then(|rotation| Vec4::from(rotation).try_normalize());
    Mat4::from_scale_rotation_translation(
        node.scale.map_or(Vec3::ONE, Vec3::from),
        rotation.map_or(Quat::IDENTITY, Quat::from_vec4),
        node.translation.into(),
    )
}
