use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{Hit3, Ray3};

/// A flat surface with no edge.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plane {
    /// Of unit length. It points to the front.
    pub normal: Vec3,
    /// How far along the normal it lies from the origin.
    pub offset: f32,
}

impl Plane {
    /// Level, through the origin.
    pub const GROUND: Self = Self { normal: Vec3::Y, offset: 0.0 };

    /// Through a point, with a normal of any length; level if that is zero.
    pub fn new(point: Vec3, normal: Vec3) -> Self {
        let normal = normal.normalize_or(Vec3::Y);
        Self { normal, offset: normal.dot(point) }
    }

    /// Where a ray crosses it, from either side. One that runs along it does not.
    pub fn cast_ray(self, ray: Ray3) -> Option<Hit3> {
        let normal = self.normal.as_dvec3();
        let gap = f64::from(self.offset) - normal.dot(ray.origin.as_dvec3());
        ray.hit(gap / normal.dot(ray.direction.as_dvec3()), self.normal).filter(|_| ray.can_hit())
    }
}
