use glam::{DVec2, Vec2};
use serde::{Deserialize, Serialize};

use crate::{Hit3, Ray3, nearness::least};

/// Half a line in the plane. Every shape has a `cast_ray`, which gives the first [`Hit2`] or `None`.
///
/// A ray that starts in a shape, or on it, hits it at distance 0.
/// A ray that is not finite, or has no direction, hits nothing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ray2 {
    /// Where it starts.
    pub origin: Vec2,
    /// Where it goes. Distances count in lengths of this, which the constructors make 1.
    pub direction: Vec2,
}

impl Ray2 {
    /// From `origin`, along a direction of any length.
    pub fn new(origin: Vec2, direction: Vec2) -> Self {
        Self { origin, direction: direction.normalize_or_zero() }
    }

    /// From `origin`, through `target` and beyond.
    pub fn through(origin: Vec2, target: Vec2) -> Self {
        Self::new(origin, target - origin)
    }

    /// The point at a distance along it.
    #[inline]
    pub fn at(self, distance: f32) -> Vec2 {
        self.origin + self.direction * distance
    }

    pub(crate) fn can_hit(self) -> bool {
        self.in_space().can_hit()
    }

    /// `None` behind the start, or out of reach. The normal is turned to face the ray.
    pub(crate) fn hit(self, distance: f64, normal: DVec2) -> Option<Hit2> {
        self.in_space().hit(distance, normal.as_vec2().extend(0.0)).map(Hit2::from_space)
    }

    pub(crate) fn hit_from_inside(self) -> Option<Hit2> {
        self.in_space().hit_from_inside().map(Hit2::from_space)
    }

    pub(super) fn in_space(self) -> Ray3 {
        Ray3 { origin: self.origin.extend(0.0), direction: self.direction.extend(0.0) }
    }

    /// Where it crosses a segment. No ray slips between segments that share an end.
    pub(super) fn cross(self, [start, end]: [DVec2; 2]) -> Option<Hit2> {
        let (origin, direction) = (self.origin.as_dvec2(), self.direction.as_dvec2());
        let [start_side, end_side] = [start, end].map(|point| direction.perp_dot(point - origin));
        let distance_to = |point: DVec2| direction.dot(point - origin) / direction.length_squared();
        if start_side * end_side > 0.0 {
            None
        } else if start_side == end_side {
            self.hit(distance_to(start).min(distance_to(end)), direction.normalize())
        } else {
            let crossing = start.lerp(end, start_side / (start_side - end_side));
            self.hit(distance_to(crossing), (end - start).perp().normalize())
        }
    }
}

/// Where a [`Ray2`] meets a shape.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hit2 {
    /// How far along the ray.
    pub distance: f32,
    /// The place.
    pub point: Vec2,
    /// Of unit length, on the ray's side of the edge. From inside, it points back along the ray.
    pub normal: Vec2,
}

impl Hit2 {
    pub(super) fn from_space(hit: Hit3) -> Self {
        Self { distance: hit.distance, point: hit.point.truncate(), normal: hit.normal.truncate() }
    }

    pub(super) fn earliest(hits: impl IntoIterator<Item = Option<Self>>) -> Option<Self> {
        least(hits.into_iter().flatten(), |hit| hit.distance.into())
    }
}
