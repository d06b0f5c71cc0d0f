//! Applies the suffixes of a plan's names to its nodes.

use super::ModelPlan;
use crate::NodeSuffix;

impl ModelPlan {
    /// Gives each node the suffix that applies to it, and hides what the suffixes hide.
    pub(super) fn apply_suffixes(&mut self) {
        let mut has_mesh = vec![false; self.nodes.len()];
        self.pieces.iter().for_each(|piece| has_mesh[piece.node] = true);
        for index in 0..self.nodes.len() {
            let node = &self.nodes[index];
            let own = NodeSuffix::of(&node.name).or(node.suffix);
            let suffix = match node.parent.map(|parent| (self.nodes[parent].suffix, has_mesh[parent])) {
                Some((above @ Some(NodeSuffix::NoImp), _)) => above,
                // A node with no mesh is a group, whose suffix is meant for its members.
                Some((above, false)) => own.or(above),
                _ => own,
            };
            let node = &mut self.nodes[index];
            node.suffix = suffix;
            node.visible &= own != Some(NodeSuffix::NoImp);
            node.drawn &= !(has_mesh[index] && suffix.is_some_and(NodeSuffix::hides_mesh));
        }
    }
}
