//! The hierarchy of a rig's real bones, without its controls, end markers and meshes.

use fusee_math::Vec3;

use super::Side;
use crate::retarget::{names::words, skeleton::Skeleton};

/// Words that mark a node as no part of the figure itself.
const NOT_BONES: [&str; 16] = [
    "ik", "fk", "pole", "target", "ctrl", "control", "mch", "tweak", "twist", "roll", "end", "nub", "top",
    "socket", "slot", "share",
];

/// Words that say nothing about which bone it is.
const FILLERS: [&str; 18] = [
    "def", "org", "bip", "j", "b", "c", "f", "m", "cc", "base", "jnt", "joint", "bone", "bn", "skeleton",
    "rig", "valve", "bend",
];

/// What a bone's name says.
#[derive(Default)]
pub struct Label {
    pub side: Option<Side>,
    /// The other words, joined, such as `upperarm`.
    pub part: String,
}

pub struct Bones<'a> {
    pub skeleton: &'a Skeleton<'a>,
    /// The nodes that are bones, with parents first.
    pub all: Vec<usize>,
    /// For each node, what its name says.
    pub labels: Vec<Label>,
    /// For each node, its nearest ancestor that is a bone.
    pub parents: Vec<Option<usize>>,
    /// For each node, the child through which the longest path leads, and that path's length.
    pub longest: Vec<(Option<usize>, f32)>,
}

impl<'a> Bones<'a> {
    pub fn of(skeleton: &'a Skeleton<'a>) -> Self {
        let (nodes, rig) = (skeleton.nodes, &skeleton.model.rig);
        let words: Vec<_> = nodes.iter().map(|node| words(&node.name)).collect();
        // Rigify has three bones for each part, of which those marked `DEF` deform the mesh.
        let deforms = |words: &Vec<String>| words.first().is_some_and(|word| word == "def");
        let is_rigify = words.iter().filter(|words| deforms(words)).count() >= 7;
        let is_plain = |words: &Vec<String>| !words.iter().any(|word| NOT_BONES.contains(&word.as_str()));
        let mut is_bone: Vec<_> =
            words.iter().map(|words| is_plain(words) && (!is_rigify || deforms(words))).collect();
        if !rig.skins().is_empty() {
            rig.all_pieces().iter().for_each(|piece| is_bone[piece.node] &= skeleton.is_joint[piece.node]);
        }

        let all: Vec<_> = (0..nodes.len()).filter(|&node| is_bone[node]).collect();
        let mut parents: Vec<Option<usize>> = Vec::new();
        for node in nodes {
            parents.push(
                node.parent.and_then(|parent| if is_bone[parent] { Some(parent) } else { parents[parent] }),
            );
        }
        let mut longest = vec![(None, 0.0); nodes.len()];
        for &bone in all.iter().rev() {
            let Some(parent) = parents[bone] else { continue };
            let length = longest[bone].1 + skeleton.distance(parent, bone);
            if length >= longest[parent].1 {
                longest[parent] = (Some(bone), length);
            }
        }
        Self { skeleton, all, labels: words.iter().map(|words| label(words)).collect(), parents, longest }
    }

    pub fn position(&self, bone: usize) -> Vec3 {
        self.skeleton.rest.position(bone)
    }

    /// Lists a bone and the bones above it.
    pub fn lineage(&self, bone: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(bone), |&bone| self.parents[bone])
    }

    /// Lists a bone and the longest path below it.
    pub fn chain(&self, bone: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(bone), |&bone| self.longest[bone].0)
    }

    /// Returns the lowest bone that has both of these within it.
    pub fn common_ancestor(&self, one: usize, other: usize) -> Option<usize> {
        self.lineage(one).find(|&above| self.skeleton.is_within(other, above))
    }

    /// Lists the bones on one side, or in the middle, that have this label.
    pub fn called(&self, side: Option<Side>, part: &str) -> impl Iterator<Item = usize> {
        self.all
            .iter()
            .copied()
            .filter(move |&bone| self.labels[bone].side == side && self.labels[bone].part == part)
    }
}

fn label(words: &[String]) -> Label {
    let mut label = Label::default();
    for word in words.iter().filter(|word| !FILLERS.contains(&word.as_str())) {
        let after = |long: &str, short: &[&str]| {
            let rest = word.strip_prefix(long).or(word.strip_suffix(long));
            rest.or(short.contains(&word.as_str()).then_some(""))
        };
        let (side, rest) = match (after("left", &["l", "lf"]), after("right", &["r", "rt"])) {
            (Some(rest), _) => (Some(Side::Left), rest),
            (_, Some(rest)) => (Some(Side::Right), rest),
            _ => (label.side, word.as_str()),
        };
        label.side = side;
        label.part.push_str(rest);
    }
    label
}
