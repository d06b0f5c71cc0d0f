//! Lists what lies in each square of a map.

use fusee::prelude::*;

const SIDE: f32 = 128.0;
/// What is this near a square is listed in it, so that rounding loses nothing.
const MARGIN: f32 = 0.25;
/// Over sixty times what Freedoom's largest map needs.
const MOST_ENTRIES: usize = 1 << 23;

#[derive(Default)]
pub struct Blocks {
    origin: Vec2,
    size: IVec2,
    /// Where each square's part of `items` starts, and then their end.
    starts: Vec<u32>,
    items: Vec<u32>,
}

impl Blocks {
    /// Of convex shapes within `bounds`, which are known by their place in the order.
    pub fn new<const N: usize>(bounds: Rect, shapes: impl Iterator<Item = [Vec2; N]>) -> Result<Self> {
        let size = ((bounds.size() + 2.0) / SIDE).as_ivec2() + 1;
        let mut blocks = Self { origin: bounds.min - 1.0, size, ..Self::default() };
        let mut entries = Vec::new();
        for (corners, item) in shapes.zip(0..) {
            let row_of = |y: f32| blocks.square(vec2(0.0, y)).y;
            let (low, high) = extent(corners.iter().map(|corner| corner.y));
            for row in row_of(low - MARGIN)..=row_of(high + MARGIN) {
                let bottom = blocks.origin.y + row as f32 * SIDE;
                let (left, right) = span(&corners, bottom - MARGIN, bottom + SIDE + MARGIN);
                let [left, right] = [left - MARGIN, right + MARGIN].map(|x| blocks.square(vec2(x, 0.0)).x);
                entries.extend((left..=right).map(|column| ((row * size.x + column) as u32, item)));
            }
            if entries.len() > MOST_ENTRIES {
                return Err("it has too many long lines to be played; simplify it in a map editor".into());
            }
        }
        entries.sort_unstable();
        let start_of = |square| entries.partition_point(|&(own, _)| own < square) as u32;
        blocks.starts = (0..=size.element_product() as u32).map(start_of).collect();
        blocks.items = entries.into_iter().map(|(_, item)| item).collect();
        Ok(blocks)
    }

    pub fn near(&self, center: Vec2, radius: f32) -> impl Iterator<Item = usize> {
        let (low, high) = (self.square(center - radius), self.square(center + radius));
        (low.y..=high.y).flat_map(move |row| self.run(row, low.x, high.x)).map(|&item| item as usize)
    }

    /// The squares on the way, each with the fraction of the way at which it is entered.
    pub fn along(&self, from: Vec2, to: Vec2) -> impl Iterator<Item = (f32, &[u32])> {
        let (start, way) = ((from - self.origin) / SIDE, (to - from) / SIDE);
        let (step, pace) = (way.signum().as_ivec2(), way.abs().max(Vec2::splat(1e-12)).recip());
        let to_edge = (start.floor() + step.max(IVec2::ZERO).as_vec2() - start).abs();
        let first = (0.0, start.floor().as_ivec2(), to_edge.max(Vec2::splat(1e-6)) * pace);
        let next = move |&(_, mut square, mut exits): &(f32, IVec2, Vec2)| {
            let axis = usize::from(exits.y < exits.x);
            let entry = exits[axis];
            square[axis] += step[axis];
            exits[axis] += pace[axis];
            (entry <= 1.0).then_some((entry, square, exits))
        };
        std::iter::successors(Some(first), next)
            .filter(|(_, square, _)| square.cmpge(IVec2::ZERO).all() && square.cmplt(self.size).all())
            .map(|(entry, square, _)| (entry, self.run(square.y, square.x, square.x)))
    }

    /// The nearest one, for a point outside.
    fn square(&self, point: Vec2) -> IVec2 {
        ((point - self.origin) / SIDE).as_ivec2().min(self.size - 1).max(IVec2::ZERO)
    }

    fn run(&self, row: i32, left: i32, right: i32) -> &[u32] {
        let [start, end] = [left, right + 1].map(|column| self.starts[(row * self.size.x + column) as usize]);
        &self.items[start as usize..end as usize]
    }
}

fn extent(values: impl Iterator<Item = f32>) -> (f32, f32) {
    values.fold((f32::MAX, f32::MIN), |(low, high), value| (low.min(value), high.max(value)))
}

/// The least and the greatest x of a convex shape between two heights.
fn span(corners: &[Vec2], bottom: f32, top: f32) -> (f32, f32) {
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    let within = edges.filter(|(a, b)| a.y.max(b.y) >= bottom && a.y.min(b.y) <= top);
    extent(within.flat_map(|(a, b)| {
        let x_at = |y: f32| a.x + (b.x - a.x) * ((y - a.y) / (b.y - a.y)).clamp(0.0, 1.0);
        if a.y == b.y { [a.x, b.x] } else { [x_at(bottom), x_at(top)] }
    }))
}
