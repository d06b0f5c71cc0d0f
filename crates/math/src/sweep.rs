//! Fills areas with holes and islands, in one sweep from left to right.

use std::cmp::Ordering;

use crate::Vec2;

/// Rounding the place of a crossing can make another.
const ROUNDS: usize = 4;
const MOST_CROSSINGS: usize = 1 << 14;

/// An edge from its left end to its right, with how much more wound the area above it is than that below.
#[derive(Clone, Copy)]
struct Edge {
    left: Vec2,
    right: Vec2,
    winding: i32,
}

/// The area between two edges that the sweep is in. Both chains lead to its latest corner, one from the start of each
/// edge, and all that is left of them has been filled.
struct Strip {
    winding: i32,
    lower: Vec<Vec2>,
    upper: Vec<Vec2>,
}

/// Counter-clockwise triangles that fill what directed edges enclose, by the non-zero rule.
///
/// The edges may be in any order, and must join up into loops, which may touch, overlap and cross. A hole runs the other
/// way round than what it is in. Triangles have corners only where edges end or cross, so areas that share edges meet
/// with no cracks. It fails if a corner is not finite, or if edges cross over 16,384 times.
pub fn triangulate_edges(edges: &[[Vec2; 2]]) -> Result<Vec<[Vec2; 3]>, &'static str> {
    if !edges.as_flattened().iter().all(|corner| corner.is_finite()) {
        return Err("a corner is not finite");
    }
    // Adding zero turns −0 into +0, which would sort apart from it.
    let mut edges = merged(edges.iter().map(|&[from, to]| Edge::new(from + 0.0, to + 0.0, 1)).collect());
    for _ in 0..ROUNDS {
        let cuts = cuts(&edges).ok_or("its edges cross too often; untangle them")?;
        if cuts.is_empty() {
            break;
        }
        edges = merged(cut(&edges, cuts));
    }
    Ok(sweep(&edges))
}

impl Edge {
    fn new(from: Vec2, to: Vec2, winding: i32) -> Self {
        match order(from, to) {
            Ordering::Greater => Self { left: to, right: from, winding: -winding },
            _ => Self { left: from, right: to, winding },
        }
    }

    /// Positive above it.
    fn side_of(&self, point: Vec2) -> f64 {
        turn(self.left, self.right, point)
    }

    fn spans(&self, point: Vec2) -> bool {
        order(self.left, point).is_lt() && order(point, self.right).is_lt()
    }
}

fn order(a: Vec2, b: Vec2) -> Ordering {
    a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y))
}

fn turn(a: Vec2, b: Vec2, c: Vec2) -> f64 {
    (b.as_dvec2() - a.as_dvec2()).perp_dot(c.as_dvec2() - a.as_dvec2())
}

/// Sorted by their left ends, with twins added up.
fn merged(mut edges: Vec<Edge>) -> Vec<Edge> {
    edges.sort_by(|a, b| order(a.left, b.left).then(order(a.right, b.right)));
    let twins = edges.chunk_by(|a, b| (a.left, a.right) == (b.left, b.right));
    let sums = twins.map(|twins| Edge { winding: twins.iter().map(|edge| edge.winding).sum(), ..twins[0] });
    sums.filter(|edge| edge.winding != 0 && edge.left != edge.right).collect()
}

/// Where another edge crosses an edge, or ends on it.
fn cuts(edges: &[Edge]) -> Option<Vec<(usize, Vec2)>> {
    let mut cuts = Vec::new();
    for (i, a) in edges.iter().enumerate() {
        for (j, b) in edges.iter().enumerate().skip(i + 1).take_while(|(_, b)| b.left.x <= a.right.x) {
            let (of_b, of_a) =
                ([b.left, b.right].map(|end| a.side_of(end)), [a.left, a.right].map(|end| b.side_of(end)));
            if of_b[0] * of_b[1] < 0.0 && of_a[0] * of_a[1] < 0.0 {
                let crossing = a.left.as_dvec2().lerp(a.right.as_dvec2(), of_a[0] / (of_a[0] - of_a[1]));
                cuts.extend([i, j].map(|edge| (edge, crossing.as_vec2() + 0.0)));
            }
            for (index, edge, ends, sides) in
                [(i, a, [b.left, b.right], of_b), (j, b, [a.left, a.right], of_a)]
            {
                let on_it = ends.into_iter().zip(sides).filter(|&(end, side)| side == 0.0 && edge.spans(end));
                cuts.extend(on_it.map(|(end, _)| (index, end)));
            }
        }
        if cuts.len() > 2 * MOST_CROSSINGS {
            return None;
        }
    }
    Some(cuts)
}

fn cut(edges: &[Edge], mut cuts: Vec<(usize, Vec2)>) -> Vec<Edge> {
    cuts.extend(edges.iter().enumerate().flat_map(|(index, edge)| [(index, edge.left), (index, edge.right)]));
    // By distance along the edge, with its own ends outermost, wherever rounding has put a crossing.
    let along = |&(index, point): &(usize, Vec2)| match edges[index] {
        Edge { left, .. } if point == left => f64::MIN,
        Edge { right, .. } if point == right => f64::MAX,
        Edge { left, right, .. } => (point.as_dvec2() - left.as_dvec2()).dot((right - left).as_dvec2()),
    };
    cuts.sort_by(|a, b| a.0.cmp(&b.0).then(along(a).total_cmp(&along(b))));
    let pieces = cuts.windows(2).filter(|pair| pair[0].0 == pair[1].0);
    pieces.map(|pair| Edge::new(pair[0].1, pair[1].1, edges[pair[0].0].winding)).collect()
}

fn sweep(mut edges: &[Edge]) -> Vec<[Vec2; 3]> {
    let mut corners: Vec<_> = edges.iter().flat_map(|edge| [edge.left, edge.right]).collect();
    corners.sort_by(|&a, &b| order(a, b));
    corners.dedup();
    // From the bottom up. Strip n lies under edge n.
    let mut open = Vec::<Edge>::new();
    let mut strips = vec![Strip { winding: 0, lower: Vec::new(), upper: Vec::new() }];
    let mut triangles = Vec::new();
    for corner in corners {
        let ends_here = |edge: &Edge| edge.right == corner;
        let first = open
            .iter()
            .position(ends_here)
            .unwrap_or_else(|| open.partition_point(|edge| edge.side_of(corner) > 0.0));
        let last = open.iter().rposition(ends_here).map_or(first, |last| last + 1);
        strips[first..=last].iter_mut().for_each(|strip| strip.reach(corner, &mut triangles));
        let starting;
        (starting, edges) = edges.split_at(edges.partition_point(|edge| edge.left == corner));
        let mut starting = starting.to_vec();
        let slope = |edge: &Edge| {
            let way = edge.right.as_dvec2() - corner.as_dvec2();
            way.y / way.x
        };
        starting.sort_by(|a, b| slope(a).total_cmp(&slope(b)));
        let (lower, upper) =
            (std::mem::take(&mut strips[first].lower), std::mem::take(&mut strips[last].upper));
        let mut fresh = vec![Strip { winding: strips[first].winding, lower, upper: vec![corner] }];
        for edge in &starting {
            let winding = fresh[fresh.len() - 1].winding + edge.winding;
            fresh.push(Strip { winding, lower: vec![corner], upper: vec![corner] });
        }
        fresh[starting.len()].upper = upper;
        strips.splice(first..=last, fresh);
        open.splice(first..last, starting);
    }
    triangles
}

impl Strip {
    /// Fills all that can be seen of its chains from a new corner.
    fn reach(&mut self, corner: Vec2, triangles: &mut Vec<[Vec2; 3]>) {
        for (chain, side) in [(&mut self.lower, -1.0), (&mut self.upper, 1.0)] {
            while let [.., a, b] = chain[..]
                && turn(a, b, corner) * side > 0.0
            {
                triangles.extend((self.winding != 0).then_some(if side > 0.0 {
                    [a, b, corner]
                } else {
                    [b, a, corner]
                }));
                chain.pop();
            }
            chain.push(corner);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Random, vec2};

    fn winding_at(edges: &[[Vec2; 2]], point: Vec2) -> i32 {
        let of_edge = |&[a, b]: &[Vec2; 2]| {
            let (rises, falls) = (a.y <= point.y && b.y > point.y, b.y <= point.y && a.y > point.y);
            i32::from(rises && turn(a, b, point) > 0.0) - i32::from(falls && turn(a, b, point) < 0.0)
        };
        edges.iter().map(of_edge).sum()
    }

    #[test]
    fn tangled_loops_are_covered_once_wherever_they_wind() {
        let mut random = Random::new(5);
        for round in 0..600 {
            // A coarse grid makes edges touch and overlap.
            let (side, mut edges) = ([4, 9, 1000][round % 3], Vec::new());
            for _ in 0..random.range(1..4) {
                let count = random.range(3..8);
                let corners: Vec<_> = (0..count)
                    .map(|_| vec2(random.range(0..side) as f32, random.range(0..side) as f32))
                    .collect();
                edges.extend((0..count).map(|index| [corners[index], corners[(index + 1) % count]]));
            }
            random.shuffle(&mut edges);
            let triangles = triangulate_edges(&edges).unwrap();
            for _ in 0..60 {
                let point = vec2(random.fraction(), random.fraction()) * side as f32;
                let holds = |&&[a, b, c]: &&[Vec2; 3]| {
                    [(a, b), (b, c), (c, a)].iter().all(|&(p, q)| turn(p, q, point) > 0.0)
                };
                let expected = usize::from(winding_at(&edges, point) != 0);
                assert_eq!(triangles.iter().filter(holds).count(), expected, "{point} in {edges:?}");
            }
        }
    }

    #[test]
    fn a_frame_keeps_the_corners_along_its_sides() {
        let outer = [vec2(0.0, 0.0), vec2(2.0, 0.0), vec2(4.0, 0.0), vec2(4.0, 4.0), vec2(0.0, 4.0)];
        let hole = [vec2(1.0, 1.0), vec2(1.0, 3.0), vec2(3.0, 3.0), vec2(3.0, 1.0)];
        let around = |ring: &[Vec2]| {
            (0..ring.len()).map(|i| [ring[i], ring[(i + 1) % ring.len()]]).collect::<Vec<_>>()
        };
        let triangles = triangulate_edges(&[around(&outer), around(&hole)].concat()).unwrap();
        assert_eq!(triangles.len(), 9);
        assert_eq!(triangles.iter().map(|&[a, b, c]| turn(a, b, c) / 2.0).sum::<f64>(), 12.0);
        assert!(triangulate_edges(&[[Vec2::NAN, Vec2::ZERO]]).is_err());
    }
}
