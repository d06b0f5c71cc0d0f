//! Applies the suffixes of a plan's names to its nodes.

use super::ModelPlan;
use crate::NodeSuffix;

impl ModelPlan {
    /// Gives each node the suffix that applies to it, and hides what the suffixes hide.
    pub(super) fn apply_suffixes(&mut self) {
        let mut has_mesh = vec![false; self.nodes.len()];
        self.pieces.iter().for_each(|piece| has_mesh[piece.node] = true);
        // A node with no name is a part of its parent. Instancing and gltfpack move a mesh to such a node.
        let mut owns_mesh = has_mesh.clone();
        for (index, node) in self.nodes.iter().enumerate().rev() {
            if let Some(parent) = node.parent.filter(|_| node.name.is_empty()) {
                owns_mesh[parent] |= owns_mesh[index];
            }
        }
        for index in 0..self.nodes.len() {
            let node = &self.nodes[index];
            let is_group =
                |parent: usize| if node.name.is_empty() { !has_mesh[parent] } else { !owns_mesh[parent] };
            let own = NodeSuffix::of(&node.name).or(node.suffix);
            let suffix = match node.parent.map(|parent| (self.nodes[parent].suffix, is_group(parent))) {
                Some((above @ Some(NodeSuffix::NoImp), _)) => above,
                // A node with no mesh is a group, whose suffix is meant for its members.
                Some((above, true)) => own.or(above),
                _ => own,
            };
            let node = &mut self.nodes[index];
            node.suffix = suffix;
            node.visible &= own != Some(NodeSuffix::NoImp);
            node.drawn &= !(has_mesh[index] && suffix.is_some_and(NodeSuffix::hides_mesh));
        }
    }
}
