use glam::{DVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::{
    Hit2, Ray2,
    geometry::{Form, Geometry2, closest_in_disc},
    outline::Outline,
};
use crate::{Sphere, nearness::is_length};

/// A filled circle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Disc {
    /// The middle.
    pub center: Vec2,
    /// From the middle to the edge.
    pub radius: f32,
}

impl Disc {
    /// The disc of `radius` around `center`.
    pub const fn new(center: Vec2, radius: f32) -> Self {
        Self { center, radius }
    }
}

impl Geometry2 for Disc {
    #[inline]
    fn is_valid(&self) -> bool {
        self.center.is_finite() && is_length(self.radius)
    }

    fn closest(&self, point: DVec2) -> DVec2 {
        closest_in_disc(self.center.as_dvec2(), self.radius, point)
    }

    fn hit_from_outside(&self, ray: Ray2) -> Option<Hit2> {
        Sphere::new(self.center.extend(0.0), self.radius).cast_ray(ray.in_space()).map(Hit2::from_space)
    }

    fn form(&self) -> Form<'_> {
        Form::Convex(Outline::rounded(&[self.center.as_dvec2()], self.radius))
    }

    #[inline]
    fn as_disc(&self) -> Option<Disc> {
        Some(*self)
    }
}
