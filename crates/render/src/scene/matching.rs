//! Finds each instance of a frame among those of the frame before, with no key from the game.

use fusee_assets::Instance;
use fusee_base::hash_bytes;
use fusee_jobs::Jobs;
use fusee_math::Vec3;

use super::map_instances;

/// In radii: how far an instance may have moved to count as the same at once, and at all.
const NEAR: f32 = 0.25;
const FAR: f32 = 8.0;
/// How many instances in a row may come or go among moving ones.
const LOOKAHEAD: usize = 8;

/// Its lists keep their memory from frame to frame.
#[derive(Default)]
pub struct Matcher {
    /// For each new instance, the old one that it was.
    pub found: Vec<Option<u32>>,
    /// The old instances that are gone.
    pub gone: Vec<u32>,
    unmatched: Vec<u32>,
    by_hash: Vec<(u64, u32)>,
}

impl Matcher {
    /// `radius` holds the mesh around its origin.
    pub fn run(&mut self, jobs: &Jobs, old: &[Instance], new: &[Instance], radius: f32) {
        let gap = |old: &Instance, new: &Instance| {
            old.distance_to(new, radius) / new.place_sphere(Vec3::ZERO, radius).1
        };
        let Self { found, gone, unmatched, .. } = self;
        map_instances(jobs, new, found, |index, new| {
            old.get(index).filter(|&old| old == new || gap(old, new) <= NEAR).map(|_| index as u32)
        });
        gone.clear();
        gone.extend(
            (0..old.len() as u32).filter(|&index| found.get(index as usize).is_none_or(Option::is_none)),
        );
        unmatched.clear();
        unmatched.extend((0..new.len() as u32).filter(|&index| found[index as usize].is_none()));
        self.match_unmoved(old, new);
        self.match_in_order(|from, to| gap(&old[from as usize], &new[to as usize]));
    }

    /// Those that stand still, however the list was shuffled.
    fn match_unmoved(&mut self, old: &[Instance], new: &[Instance]) {
        let Self { found, gone, unmatched, by_hash } = self;
        let hash = |instance: &Instance| hash_bytes(0, bytemuck::bytes_of(instance));
        by_hash.clear();
        by_hash.extend(gone.iter().zip(0..).map(|(&index, place)| (hash(&old[index as usize]), place)));
        by_hash.sort_unstable();
        unmatched.retain(|&index| {
            let wanted = hash(&new[index as usize]);
            let Ok(at) = by_hash.binary_search_by_key(&wanted, |(hash, _)| *hash) else { return true };
            let before = std::mem::replace(&mut gone[by_hash[at].1 as usize], u32::MAX);
            found[index as usize] = (before != u32::MAX).then_some(before);
            before == u32::MAX
        });
        gone.retain(|&index| index != u32::MAX);
    }

    /// Those that move keep their order, and are nearer to what they were than any of the next few.
    fn match_in_order(&mut self, gap: impl Fn(u32, u32) -> f32) {
        let Self { found, gone, unmatched, .. } = self;
        let mut cursor = 0;
        for (place, &index) in unmatched.iter().enumerate() {
            let candidates = (cursor..gone.len()).take(LOOKAHEAD).map(|at| (gap(gone[at], index), at));
            let Some((least, at)) = candidates.min_by(|a, b| a.0.total_cmp(&b.0)) else { break };
            let mut rivals = unmatched[place + 1..].iter().take(LOOKAHEAD);
            if least <= FAR && rivals.all(|&rival| gap(gone[at], rival) >= least) {
                found[index as usize] = Some(std::mem::replace(&mut gone[at], u32::MAX));
                cursor = at + 1;
            }
        }
        gone.retain(|&index| index != u32::MAX);
    }
}

#[cfg(test)]
mod tests {
    use fusee_math::Random;

    use super::*;

    #[test]
    fn instances_are_found_again_when_others_come_and_go() {
        let (mut random, mut matcher) = (Random::new(1), Matcher::default());
        for round in 0..300 {
            // Tiles that touch, so that a neighbour is as near as it can be.
            let tile = |index: u32| Vec3::new((index % 10) as f32, 0.0, (index / 10) as f32);
            let old = Vec::from_iter((0..100).map(|index| Instance::new(tile(index))));
            let step = Vec3::X * [0.0, 0.05, 0.3][round % 3];
            let mut truth = Vec::from_iter((0..100).map(Some));
            for _ in 0..3 {
                let place = random.range(0..truth.len());
                if step == Vec3::ZERO {
                    truth.swap_remove(place)
                } else {
                    truth.remove(place)
                };
            }
            truth.insert(random.range(0..truth.len()), None);
            let place =
                |index: &Option<u32>| Instance::new(index.map_or(Vec3::Y * 50.0, |index| tile(index) + step));
            matcher.run(&Jobs::default(), &old, &Vec::from_iter(truth.iter().map(place)), 0.7);
            assert_eq!((&matcher.found, matcher.gone.len()), (&truth, 3), "round {round}");
        }
    }
}
