use std::marker::PhantomData;

use glam::{DMat2, DVec2, IVec2, Vec2, Vec3, Vec3Swizzles, vec2};
use serde::{Deserialize, Serialize};

use super::{GridCell, GridOf, Hex};
use crate::{Hit2, Plane, Ray2, Ray3, Rect, Shape2, nearness::least};

const ROOT_3: f32 = 1.732_050_8;

/// Where the cells of a grid lie in the plane. For the ground of a 3D game, read Y as Z.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct GridLayout<C> {
    /// The middle of cell (0, 0).
    origin: Vec2,
    /// From there to the middles of (1, 0) and (0, 1).
    axes: [Vec2; 2],
    #[serde(skip)]
    cell: PhantomData<C>,
}

impl GridLayout<IVec2> {
    /// Squares with sides of `size`. Cell (0, 0) has its least corner at the origin.
    pub const fn squares(size: f32) -> Self {
        Self::new(Vec2::splat(size / 2.0), [vec2(size, 0.0), vec2(0.0, size)])
    }
}

impl GridLayout<Hex> {
    /// Hexes with a corner at the top, `radius` from their middles. Hex (0, 0) is around the origin.
    pub const fn pointy_hexes(radius: f32) -> Self {
        Self::new(Vec2::ZERO, [vec2(ROOT_3 * radius, 0.0), vec2(ROOT_3 * radius / 2.0, 1.5 * radius)])
    }

    /// The same with a side at the top.
    pub const fn flat_hexes(radius: f32) -> Self {
        Self::new(Vec2::ZERO, [vec2(1.5 * radius, ROOT_3 * radius / 2.0), vec2(0.0, ROOT_3 * radius)])
    }
}

impl<C: GridCell> GridLayout<C> {
    const fn new(origin: Vec2, axes: [Vec2; 2]) -> Self {
        Self { origin, axes, cell: PhantomData }
    }

    /// With every cell moved by `offset`.
    pub const fn moved(self, offset: Vec2) -> Self {
        Self::new(vec2(self.origin.x + offset.x, self.origin.y + offset.y), self.axes)
    }

    /// The middle of a cell.
    pub fn center(self, cell: C) -> Vec2 {
        self.exact_center(cell).as_vec2()
    }

    /// The cell that a point is in.
    pub fn cell_at(self, point: Vec2) -> C {
        let [x, y] = self.axes.map(|axis| axis.as_dvec2());
        let offset = point.as_dvec2() - self.origin.as_dvec2();
        C::nearest_to(DVec2::new(offset.perp_dot(y), x.perp_dot(offset)) / x.perp_dot(y))
    }

    /// The cell where a ray meets level ground at this height, such as that under the mouse.
    pub fn pick(self, ray: Ray3, height: f32) -> Option<C> {
        Some(self.cell_at(Plane::new(Vec3::Y * height, Vec3::Y).cast_ray(ray)?.point.xz()))
    }

    /// The corners of a cell, counter-clockwise.
    pub fn corners(self, cell: C) -> impl Iterator<Item = Vec2> {
        let sides = C::SIDES.iter().map(move |&side| self.span(side));
        sides.clone().zip(sides.cycle().skip(1)).map(move |(a, b)| {
            // It is half way to both neighbours.
            let offset = (a + b) * (a.length_squared() / (2.0 * a.dot(a + b)));
            (self.exact_center(cell) + if offset.is_finite() { offset } else { DVec2::ZERO }).as_vec2()
        })
    }

    /// The cells that a ray goes through, with where it enters each. There is no end to them.
    ///
    /// Each shares a side with the last, so a ray does not slip between two squares that meet at a corner.
    pub fn cells_along(self, ray: Ray2) -> impl Iterator<Item = (C, Hit2)> {
        self.walk(ray, ray.hit_from_inside().filter(|_| ray.can_hit()))
    }

    fn walk(self, ray: Ray2, start: Option<Hit2>) -> impl Iterator<Item = (C, Hit2)> {
        let (origin, direction) = (ray.origin.as_dvec2(), ray.direction.as_dvec2());
        std::iter::successors(start.map(|hit| (self.cell_at(hit.point), hit)), move |&(cell, entry)| {
            let center = self.exact_center(cell) - origin;
            let exits = C::SIDES.iter().filter_map(|&side| {
                let span = self.span(side);
                let speed = span.dot(direction);
                (speed > 0.0).then(|| (side, span, (center + span / 2.0).dot(span) / speed))
            });
            let (side, span, distance) = least(exits, |exit| exit.2)?;
            Some((cell.step(side), ray.hit(distance.max(entry.distance.into()), span.normalize())?))
        })
    }

    fn exact_center(self, cell: C) -> DVec2 {
        self.origin.as_dvec2() + self.span(cell.into())
    }

    fn span(self, steps: IVec2) -> DVec2 {
        DMat2::from_cols(self.axes[0].as_dvec2(), self.axes[1].as_dvec2()) * steps.as_dvec2()
    }
}

impl<C: GridCell, T> GridOf<C, T> {
    /// The first solid cell that a ray meets, and where. The ray may start outside the grid.
    pub fn cast_ray(
        &self,
        layout: GridLayout<C>,
        ray: Ray2,
        mut is_solid: impl FnMut(C, &T) -> bool,
    ) -> Option<(C, Hit2)> {
        let bounds = self.bounds_with_margin(layout);
        // No line crosses more cells. It ends the walk where rounding stalls it.
        let most_cells = 4 * (self.size.x as usize + self.size.y as usize + 8);
        let margin = layout.axes[0].length() / 2.0;
        let cells = layout.walk(ray, bounds.cast_ray(ray)).take(most_cells);
        cells
            .take_while(|(_, hit)| bounds.grown(margin).contains(hit.point))
            .find(|&(cell, _)| self.get(cell).is_some_and(|value| is_solid(cell, value)))
    }

    /// Around the middles of the cells just outside.
    fn bounds_with_margin(&self, layout: GridLayout<C>) -> Rect {
        let [near, far] =
            [IVec2::NEG_ONE, self.size.as_ivec2()].map(|offset| layout.center(self.first.step(offset)));
        Rect { min: near.min(far), max: near.max(far) }
    }
}
