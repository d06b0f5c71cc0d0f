use glam::{DVec2, Vec2};

use super::{Disc, HalfPlane, Hit2, Ray2, Rect, outline::Outline};
use crate::nearness::is_rounding;

/// What a shape tells of itself, from which all queries follow.
pub trait Geometry2 {
    /// Whether it holds any point. The next three may take that for granted.
    fn is_valid(&self) -> bool;

    fn closest(&self, point: DVec2) -> DVec2;

    fn hit_from_outside(&self, ray: Ray2) -> Option<Hit2>;

    fn form(&self) -> Form<'_>;

    fn as_rect(&self) -> Option<Rect> {
        None
    }

    fn as_disc(&self) -> Option<Disc> {
        None
    }

    fn holds(&self, point: Vec2) -> bool {
        let point = point.as_dvec2();
        self.is_valid() && is_rounding(self.closest(point).distance(point), point.length())
    }

    fn nearest(&self, point: Vec2) -> Vec2 {
        if !self.is_valid() {
            return point;
        }
        let exact = point.as_dvec2();
        let closest = self.closest(exact);
        if is_rounding(closest.distance(exact), exact.length()) { point } else { closest.as_vec2() }
    }

    fn first_hit(&self, ray: Ray2) -> Option<Hit2> {
        if !ray.can_hit() || !self.is_valid() {
            None
        } else if self.holds(ray.origin) {
            ray.hit_from_inside()
        } else {
            self.hit_from_outside(ray)
        }
    }
}

/// A shape as pairs see it.
pub enum Form<'a> {
    Convex(Outline<'a>),
    /// The union of two convex parts, which overlap so that nothing fits in the seam.
    Union([Outline<'a>; 2]),
    HalfPlane(HalfPlane),
}

impl<'a> Form<'a> {
    pub(super) fn parts(&self) -> &[Outline<'a>] {
        match self {
            Self::Convex(outline) => std::slice::from_ref(outline),
            Self::Union(parts) => parts,
            Self::HalfPlane(_) => &[],
        }
    }
}

pub(super) fn closest_on_segment([start, end]: [DVec2; 2], point: DVec2) -> DVec2 {
    let fraction = (point - start).dot(end - start) / start.distance_squared(end);
    if fraction > 0.0 { start.lerp(end, fraction.min(1.0)) } else { start }
}

/// No farther than `radius` from `center`.
pub(super) fn closest_in_disc(center: DVec2, radius: f32, point: DVec2) -> DVec2 {
    center + (point - center).clamp_length_max(radius.into())
}
