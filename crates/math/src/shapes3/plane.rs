use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::{
    Hit3, Ray3,
    geometry::{Geometry3, Kind},
};

/// A flat surface with no edge. It has no inside, so shapes are pushed out to its nearer side.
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

    pub(super) fn unit_normal(self) -> DVec3 {
        self.normal.as_dvec3().normalize_or(DVec3::Y)
    }
}

impl Geometry3 for Plane {
    fn is_valid(&self) -> bool {
        self.normal.is_finite() && self.offset.is_finite()
    }

    fn closest(&self, point: DVec3) -> DVec3 {
        let normal = self.unit_normal();
        point + normal * (f64::from(self.offset) - normal.dot(point))
    }

    /// Right only along the normal, which is all that pairs ask.
    fn support(&self, _: DVec3) -> DVec3 {
        self.closest(DVec3::ZERO)
    }

    fn first_hit(&self, ray: Ray3) -> Option<Hit3> {
        Plane::cast_ray(*self, ray)
    }

    fn kind(&self) -> Kind {
        Kind::Plane(*self)
    }
}
