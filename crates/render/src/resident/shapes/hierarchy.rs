//! Builds a bounding volume hierarchy (BVH) with four children a node. `rays.wgsl` describes the layout.

use std::ops::Range;

use bytemuck::cast;
use fusee_math::{Aabb, Vec3};

use crate::resident::packing::Unit;

/// A link holds one of these kinds, and an address.
pub const NODE: u32 = 0;
pub const TRIANGLE: u32 = 1 << 30;
pub const INSTANCE: u32 = 2 << 30;
const ADDRESS: u32 = (1 << 30) - 1;
const NO_LINK: u32 = u32::MAX;
pub const NODE_UNITS: usize = 4;

const BINS: usize = 8;
/// From this depth on items are halved by count, so that no input can overflow the stack of a ray.
const DEEPEST_BY_AREA: u32 = 12;

pub fn links_source() -> String {
    format!(
        "const NODE = {NODE}u; const TRIANGLE = {TRIANGLE}u; const ADDRESS = {ADDRESS}u; const NO_LINK = {NO_LINK}u;"
    )
}

/// A link to a node that lies outside the units that are being built, which will start at `own`.
pub fn link_to(address: u32, own: u32) -> u32 {
    address.wrapping_sub(own) & ADDRESS
}

/// One thing to sort into a hierarchy. Its box must be finite.
#[derive(Clone, Copy)]
pub struct Item {
    pub bounds: Aabb,
    pub index: u32,
}

/// Appends a hierarchy, with its root first. `leaf` appends an item's own units, and returns the link to them.
pub fn build(items: &mut [Item], units: &mut Vec<Unit>, leaf: &mut impl FnMut(u32, &mut Vec<Unit>) -> u32) {
    add_node(items, 0, units, leaf);
}

/// Sorts the items into runs of at most `most`, each of which lies close together.
pub fn runs_of(items: &mut [Item], most: usize) -> Vec<Range<usize>> {
    let (mut runs, mut due) = (Vec::new(), vec![(0..items.len(), 0)]);
    while let Some((run, depth)) = due.pop() {
        if run.len() <= most {
            runs.push(run);
        } else {
            let middle = run.start + split(&mut items[run.clone()], depth);
            due.extend([(run.start..middle, depth + 1), (middle..run.end, depth + 1)]);
        }
    }
    runs
}

pub fn bounds_of(items: &[Item]) -> Aabb {
    items.iter().fold(Aabb::EMPTY, |bounds, item| joined(bounds, item.bounds))
}

fn add_node(
    items: &mut [Item],
    depth: u32,
    units: &mut Vec<Unit>,
    leaf: &mut impl FnMut(u32, &mut Vec<Unit>) -> u32,
) -> u32 {
    let mut children = [0..items.len(), 0..0, 0..0, 0..0];
    for next in 1..4 {
        let largest = (0..next).max_by_key(|&child| children[child].len()).unwrap_or(0);
        let run = children[largest].clone();
        if run.len() > 1 {
            let middle = run.start + if items.len() <= 4 { 1 } else { split(&mut items[run.clone()], depth) };
            (children[largest], children[next]) = (run.start..middle, middle..run.end);
        }
    }
    let own = units.len();
    units.extend(pack_boxes(children.clone().map(|run| bounds_of(&items[run]))));
    units.push([NO_LINK; 4]);
    for (child, run) in children.into_iter().enumerate().filter(|(_, run)| !run.is_empty()) {
        let link = match &mut items[run] {
            [only] => leaf(only.index, units),
            several => add_node(several, depth + 1, units, leaf),
        };
        // Addresses count from the node, so that a hierarchy can be put anywhere.
        units[own + 3][child] = link & !ADDRESS | link_to(link, own as u32);
    }
    NODE | own as u32
}

/// Parts two or more items by the surface area heuristic (SAH), and returns how many are in the first part.
fn split(items: &mut [Item], depth: u32) -> usize {
    let middle_of = |item: &Item| item.bounds.min + item.bounds.max;
    let middles =
        items.iter().map(middle_of).fold(Aabb::EMPTY, |all, at| joined(all, Aabb { min: at, max: at }));
    let scale = (BINS as f32 - 0.01) / middles.size().max(Vec3::splat(1e-30));
    let bins_of = |item: &Item| ((middle_of(item) - middles.min) * scale).as_uvec3();
    let mut bins = [[(Aabb::EMPTY, 0); BINS]; 3];
    for item in &*items {
        for (of_axis, bin) in bins.iter_mut().zip(bins_of(item).to_array()) {
            let (bounds, count) = &mut of_axis[bin as usize % BINS];
            (*bounds, *count) = (joined(*bounds, item.bounds), *count + 1);
        }
    }
    let mut best = (f32::INFINITY, 0, 0);
    for (axis, bins) in bins.iter().enumerate().filter(|_| depth < DEEPEST_BY_AREA) {
        let mut costs = [0.0; BINS];
        let [mut before, mut after] = [(Aabb::EMPTY, 0); 2];
        for cut in 1..BINS {
            for (sum, bin, cut) in [(&mut before, cut - 1, cut), (&mut after, BINS - cut, BINS - cut)] {
                *sum = (joined(sum.0, bins[bin].0), sum.1 + bins[bin].1);
                let size = sum.0.size();
                let area = size.x * size.y + size.y * size.z + size.z * size.x;
                costs[cut] += if sum.1 == 0 { f32::INFINITY } else { area * sum.1 as f32 };
            }
        }
        for (cut, &cost) in costs.iter().enumerate().skip(1) {
            best = if cost < best.0 { (cost, axis, cut as u32) } else { best };
        }
    }
    let (cost, axis, cut) = best;
    if cost == f32::INFINITY {
        let (axis, half) = (middles.size().max_position(), items.len() / 2);
        items.select_nth_unstable_by(half, |a, b| middle_of(a)[axis].total_cmp(&middle_of(b)[axis]));
        return half;
    }
    let mut count = 0;
    for index in 0..items.len() {
        if bins_of(&items[index])[axis] % (BINS as u32) < cut {
            items.swap(count, index);
            count += 1;
        }
    }
    count
}

#[inline]
fn joined(a: Aabb, b: Aabb) -> Aabb {
    Aabb { min: a.min.min(b.min), max: a.max.max(b.max) }
}

/// Each side of a box takes a byte, and is rounded outwards.
fn pack_boxes(boxes: [Aabb; 4]) -> [Unit; 3] {
    let all = boxes.into_iter().fold(Aabb::EMPTY, joined);
    let step = (all.size() / 254.0).max(Vec3::splat(1e-20));
    let bytes = |side: &dyn Fn(Aabb) -> f32| u32::from_le_bytes(boxes.map(|child| side(child) as u8));
    let [x, y, z] = [0, 1, 2].map(|axis| {
        let steps = |place: Vec3| (place[axis] - all.min[axis]) / step[axis];
        [bytes(&|child| steps(child.min)), bytes(&|child| steps(child.max) + 1.0)]
    });
    let with = |vector: Vec3, word| cast([vector.x.to_bits(), vector.y.to_bits(), vector.z.to_bits(), word]);
    [with(all.min, x[0]), with(step, x[1]), [y[0], y[1], z[0], z[1]]]
}

#[cfg(test)]
mod tests {
    use fusee_math::{Random, Vec4, vec3};

    use super::*;

    /// Lists the leaves whose boxes hold a point, and returns the depth that it reached.
    fn leaves_at(units: &[Unit], node: usize, point: Vec3, found: &mut Vec<u32>) -> u32 {
        let [origin, step] = [0, 1].map(|unit| cast::<_, Vec4>(units[node + unit]).truncate());
        let mut depth = 0;
        for (child, &link) in units[node + 3].iter().enumerate().filter(|(_, link)| **link != NO_LINK) {
            let corner = |words: [u32; 3]| {
                origin + step * Vec3::from(words.map(|word| f32::from(word.to_le_bytes()[child])))
            };
            let low = corner([units[node][3], units[node + 2][0], units[node + 2][2]]);
            let high = corner([units[node + 1][3], units[node + 2][1], units[node + 2][3]]);
            let address = node + (link & ADDRESS) as usize;
            match (point.cmpge(low).all() && point.cmple(high).all(), link & !ADDRESS) {
                (false, _) => {}
                (true, NODE) => depth = depth.max(leaves_at(units, address, point, found)),
                (true, _) => found.push(units[address][0]),
            }
        }
        depth + 1
    }

    #[test]
    fn every_item_is_found_once_in_a_shallow_tree_however_the_items_lie() {
        let mut random = Random::new(5);
        let spreads: [fn(&mut Random, u32) -> Vec3; 4] = [
            |random, _| random.direction3() * random.range(0.0..50.0),
            |_, _| Vec3::ONE,
            |_, index| vec3(index as f32, 0.0, 0.0),
            |_, index| Vec3::splat(fusee_math::exp(index as f32 / 60.0)),
        ];
        for (spread, count) in
            spreads.into_iter().flat_map(|spread| [1, 2, 5, 2000].map(|count| (spread, count)))
        {
            let boxes = Vec::from_iter((0..count).map(|index| {
                let middle = spread(&mut random, index);
                Aabb::centered(middle, (1.0 + middle.length()) * random.direction3().abs() / 20.0)
            }));
            let mut items =
                Vec::from_iter(boxes.iter().zip(0..).map(|(&bounds, index)| Item { bounds, index }));
            let mut units = Vec::new();
            build(&mut items, &mut units, &mut |index, units| {
                units.push([index; 4]);
                TRIANGLE | (units.len() as u32 - 1)
            });
            assert!(units.len() <= count as usize * (1 + NODE_UNITS));
            for (bounds, index) in boxes.iter().zip(0..).step_by(7) {
                let (mut found, near_corner) = (Vec::new(), bounds.center() + bounds.size() * 0.49);
                assert!(leaves_at(&units, 0, near_corner, &mut found) <= 18);
                assert_eq!(found.iter().filter(|&&leaf| leaf == index).count(), 1);
            }
        }
    }
}
