//! An artist's own levels of detail: nodes that stand in for each other, and when each does.

use std::collections::BTreeMap;

use fusee_math::{Aabb, Mat4, Shape3, Triangle, Vec3};

use super::ModelPlan;
use crate::LodRange;

/// The places on the finest level at which another's error is measured, and the most tests of a triangle for that.
const SAMPLES: usize = 128;
const MOST_TESTS: usize = 4_000_000;
/// The least error of level 1, as a share of the radius. It counts where levels differ only in their materials.
const LEAST_ERROR: f32 = 0.004;

impl ModelPlan {
    /// Returns, for each piece, when it is drawn, if it is part of a level of detail.
    pub(super) fn lod_ranges(&self, rest: &[Mat4]) -> Vec<Option<LodRange>> {
        let groups = [self.lods.clone(), self.lods_by_name()].concat();
        let mut places: Vec<Option<(usize, usize)>> = vec![None; self.nodes.len()];
        for (group, nodes) in groups.iter().enumerate() {
            if nodes.iter().all(|&node| places.get(node) == Some(&None)) {
                nodes.iter().enumerate().for_each(|(level, &node)| places[node] = Some((group, level)));
            }
        }
        for (index, node) in self.nodes.iter().enumerate() {
            places[index] = places[index].or(node.parent.and_then(|parent| places[parent]));
        }
        let mut members = Vec::from_iter(groups.iter().map(|nodes| vec![Vec::new(); nodes.len()]));
        for (index, piece) in self.pieces.iter().enumerate() {
            places[piece.node].inspect(|&(group, level)| members[group][level].push(index));
        }
        let mut ranges = vec![None; self.pieces.len()];
        for levels in members.iter().filter(|levels| levels.len() > 1) {
            let finest = self.triangles_of(&levels[0], rest);
            let bounds = Aabb::around(finest.iter().flat_map(|triangle| triangle.corners));
            let (center, radius, mut from) = (bounds.center(), bounds.radius(), 0.0_f32);
            for (level, pieces) in levels.iter().enumerate().filter(|_| !finest.is_empty()) {
                let next = levels
                    .get(level + 1)
                    .map(|next| error_of(&self.triangles_of(next, rest), &finest).min(radius));
                let until = next.map_or(f32::MAX, |error| error.max(2.0 * from).max(LEAST_ERROR * radius));
                pieces.iter().for_each(|&piece| {
                    ranges[piece] = Some(LodRange { center, radius, errors: [from, until] })
                });
                from = until;
            }
        }
        ranges
    }

    /// Siblings named `Tree_LOD0`, `Tree_LOD1` and so on.
    fn lods_by_name(&self) -> Vec<Vec<usize>> {
        let mut groups = BTreeMap::<_, BTreeMap<u8, usize>>::new();
        for (index, node) in self.nodes.iter().enumerate() {
            if let Some((stem, level, copy)) = split_name(&node.name) {
                groups.entry((node.parent, stem, copy)).or_default().entry(level).or_insert(index);
            }
        }
        groups
            .into_values()
            .filter(|levels| levels.contains_key(&0))
            .map(|levels| levels.into_values().collect())
            .collect()
    }

    /// In the model's space, at rest.
    fn triangles_of(&self, pieces: &[usize], rest: &[Mat4]) -> Vec<Triangle> {
        let of_piece = |&index: &usize| {
            let (piece, mesh) = (&self.pieces[index], &self.meshes[self.pieces[index].mesh].mesh);
            let matrix = piece
                .skin
                .and_then(|skin| self.skins[skin].matrices(rest).next())
                .unwrap_or(rest[piece.node]);
            let corner = move |index: u32| matrix.transform_point3(mesh.vertices[index as usize].position);
            mesh.indices.as_chunks().0[..mesh.triangles()]
                .iter()
                .map(move |corners| Triangle { corners: corners.map(corner) })
        };
        pieces.iter().flat_map(of_piece).collect()
    }
}

/// The name before `_LOD`, the level, and any number that Blender has added to a copy.
fn split_name(name: &str) -> Option<(&str, u8, &str)> {
    let at = name.to_ascii_lowercase().rfind("lod")?;
    let (stem, rest) = (&name[..at], &name[at + 3..]);
    let (level, copy) = rest.split_once('.').unwrap_or((rest, ""));
    (stem.is_empty() || stem.ends_with(['_', '-', ' ', '.'])).then_some((stem, level.parse().ok()?, copy))
}

/// The distance from a level within which nine tenths of the finest level's corners lie.
fn error_of(level: &[Triangle], finest: &[Triangle]) -> f32 {
    let samples = (MOST_TESTS / level.len().max(1)).clamp(8, SAMPLES);
    let distance = |point: Vec3| {
        level.iter().fold(f32::INFINITY, |least, triangle| {
            let bounds = Aabb::around(triangle.corners);
            let may_be_nearer = point.distance_squared(point.max(bounds.min).min(bounds.max)) < least * least;
            if may_be_nearer { least.min(triangle.nearest_point(point).distance(point)) } else { least }
        })
    };
    let mut distances = Vec::from_iter(
        finest.iter().step_by(finest.len().div_ceil(samples)).map(|triangle| distance(triangle.corners[0])),
    );
    distances.sort_by(f32::total_cmp);
    distances[distances.len() * 9 / 10]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_suffix_of_its_own_names_a_level() {
        assert_eq!(split_name("Tree_LOD1"), Some(("Tree_", 1, "")));
        assert_eq!(split_name("tree-lod0.003"), Some(("tree-", 0, "003")));
        assert_eq!(["Clod1", "Lodge_2", "Tree_LOD"].map(split_name), [None; 3]);
    }
}
