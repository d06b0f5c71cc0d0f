use std::cell::Cell;

use glam::Vec2;

/// The area inside the corners: positive if they run counter-clockwise, with +Y up.
pub fn signed_area(corners: &[Vec2]) -> f32 {
    let Some(&first) = corners.first() else { return 0.0 };
    corners.windows(2).map(|edge| (edge[0] - first).perp_dot(edge[1] - first)).sum::<f32>() / 2.0
}

thread_local! {
/// The corners that are not cut off yet. It is kept for its memory.
static LEFT: Cell<Vec<u32>> = const { Cell::new(Vec::new()) };
}

/// Cuts a polygon, convex or not, into triangles of corner indices that wind as it does.
///
/// It clips ears, in quadratic time. A polygon that crosses itself is covered roughly.
pub fn triangulate(corners: &[Vec2], mut triangle: impl FnMut([u32; 3])) {
    let winding = signed_area(corners).signum();
    let turn = |a: Vec2, b: Vec2, c: Vec2| (b - a).perp_dot(c - b) * winding;
    let count = corners.len();
    if (0..count).all(|i| turn(corners[i], corners[(i + 1) % count], corners[(i + 2) % count]) >= 0.0) {
        return (2..count as u32).for_each(|last| triangle([0, last - 1, last]));
    }
    let mut left = LEFT.take();
    left.clear();
    left.extend(0..count as u32);
    let (mut at, mut misses) = (0, 0);
    while left.len() >= 3 {
        let ear = [at + left.len() - 1, at, at + 1].map(|index| left[index % left.len()]);
        let [a, b, c] = ear.map(|index| corners[index as usize]);
        let covers = |point: Vec2| {
            ![a, b, c].contains(&point)
                && [(a, b), (b, c), (c, a)].iter().all(|&(p, q)| turn(p, q, point) >= 0.0)
        };
        let is_ear = turn(a, b, c) >= 0.0 && !left.iter().any(|&index| covers(corners[index as usize]));
        if is_ear || misses > left.len() {
            triangle(ear);
            left.remove(at);
            misses = 0;
        } else {
            at += 1;
            misses += 1;
        }
        at %= left.len();
    }
    LEFT.set(left);
}

#[cfg(test)]
mod tests {
    use std::f32::consts::TAU;

    use super::*;
    use crate::Random;

    #[test]
    fn triangles_tile_any_star_shaped_polygon() {
        let mut random = Random::new(1);
        for _ in 0..300 {
            let count = random.range(3..24);
            let step = TAU / count as f32 * if random.chance(0.5) { 1.0 } else { -1.0 };
            let corners: Vec<_> =
                (0..count).map(|i| Vec2::from_angle(step * i as f32) * random.range(0.1..2.0)).collect();
            let mut areas = Vec::new();
            triangulate(&corners, |indices| {
                areas.push(signed_area(&indices.map(|i| corners[i as usize])).abs())
            });
            assert_eq!(areas.len(), count - 2);
            assert!((areas.iter().sum::<f32>() - signed_area(&corners).abs()).abs() < 1e-4, "{corners:?}");
        }
    }

    #[test]
    fn degenerate_polygons_end() {
        for (corners, expected) in [(vec![], 0), (vec![Vec2::ONE; 2], 0), (vec![Vec2::NAN; 5], 3)] {
            let mut count = 0;
            triangulate(&corners, |_| count += 1);
            assert_eq!(count, expected);
        }
    }
}
