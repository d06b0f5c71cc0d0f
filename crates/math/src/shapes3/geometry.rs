use glam::{DVec3, Vec3};

use super::{Aabb, Hit3, Plane, Ray3, Sphere};
use crate::nearness::{is_rounding, least};

/// What a shape tells of itself, from which all queries follow. It is a convex core with a round skin.
pub trait Geometry3 {
    /// Whether it holds any point. The next two may take that for granted.
    fn is_valid(&self) -> bool;

    fn closest(&self, point: DVec3) -> DVec3;

    /// A point of the core that is farthest along a direction of any length.
    fn support(&self, direction: DVec3) -> DVec3;

    fn first_hit(&self, ray: Ray3) -> Option<Hit3>;

    /// How thick the skin is.
    fn skin(&self) -> f64 {
        0.0
    }

    fn kind(&self) -> Kind {
        Kind::Other
    }

    fn holds(&self, point: Vec3) -> bool {
        let point = point.as_dvec3();
        self.is_valid() && is_rounding(self.closest(point).distance(point), point.length())
    }

    fn nearest(&self, point: Vec3) -> Vec3 {
        if !self.is_valid() {
            return point;
        }
        let exact = point.as_dvec3();
        let closest = self.closest(exact);
        if is_rounding(closest.distance(exact), exact.length()) { point } else { closest.as_vec3() }
    }
}

/// The shapes that pairs treat apart.
pub enum Kind {
    Aabb(Aabb),
    Sphere(Sphere),
    Plane(Plane),
    Other,
}

/// Settles the rays that cannot hit or start inside, and leaves the rest to `from_outside`.
pub(super) fn enter(
    shape: &impl Geometry3,
    ray: Ray3,
    from_outside: impl Fn() -> Option<Hit3>,
) -> Option<Hit3> {
    if !ray.can_hit() || !shape.is_valid() {
        None
    } else if shape.holds(ray.origin) {
        ray.hit_from_inside()
    } else {
        from_outside()
    }
}

pub(super) fn earliest(hits: impl IntoIterator<Item = Option<Hit3>>) -> Option<Hit3> {
    least(hits.into_iter().flatten(), |hit| hit.distance.into())
}

pub(super) fn farthest(points: &[Vec3], direction: DVec3) -> DVec3 {
    least(points.iter().map(|point| point.as_dvec3()), |point| -point.dot(direction)).unwrap_or_default()
}

pub(super) fn closest_on_segment([start, end]: [DVec3; 2], point: DVec3) -> DVec3 {
    let fraction = (point - start).dot(end - start) / start.distance_squared(end);
    if fraction > 0.0 { start.lerp(end, fraction.min(1.0)) } else { start }
}

/// No farther than `radius` from `center`.
pub(super) fn closest_in_ball(center: DVec3, radius: f32, point: DVec3) -> DVec3 {
    center + (point - center).clamp_length_max(radius.into())
}
