use glam::Vec3;
use serde::{Deserialize, Serialize};

/// Half a line. Every shape has a `cast_ray`, which gives the first [`Hit3`] or `None`.
///
/// A ray that starts in a solid shape, or on it, hits it at distance 0. A flat shape is hit from both sides.
/// A ray that is not finite, or has no direction, hits nothing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ray3 {
    /// Where it starts.
    pub origin: Vec3,
    /// Where it goes. Distances count in lengths of this, which the constructors make 1.
    pub direction: Vec3,
}

impl Ray3 {
    /// From `origin`, along a direction of any length.
    pub fn new(origin: Vec3, direction: Vec3) -> Self {
        Self { origin, direction: direction.normalize_or_zero() }
    }

    /// From `origin`, through `target` and beyond.
    pub fn through(origin: Vec3, target: Vec3) -> Self {
        Self::new(origin, target - origin)
    }

    /// The point at a distance along it.
    #[inline]
    pub fn at(self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    #[inline]
    pub(crate) fn can_hit(self) -> bool {
        self.origin.is_finite() && self.direction.is_finite() && self.direction != Vec3::ZERO
    }

    /// `None` behind the start, or out of reach. The normal is turned to face the ray.
    #[inline]
    pub(crate) fn hit(self, distance: f64, normal: Vec3) -> Option<Hit3> {
        let point = (self.origin.as_dvec3() + self.direction.as_dvec3() * distance).as_vec3();
        let normal = if normal.dot(self.direction) > 0.0 { -normal } else { normal };
        let hit = Hit3 { distance: (distance as f32).abs(), point, normal };
        (distance >= 0.0 && hit.distance.is_finite()).then_some(hit)
    }

    #[inline]
    pub(crate) fn hit_from_inside(self) -> Option<Hit3> {
        self.hit(0.0, -self.direction.normalize_or_zero())
    }
}

/// Where a [`Ray3`] meets a shape.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hit3 {
    /// How far along the ray.
    pub distance: f32,
    /// The place.
    pub point: Vec3,
    /// Of unit length, on the ray's side of the surface. From inside a solid, it points back along the ray.
    pub normal: Vec3,
}
