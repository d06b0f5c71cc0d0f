//! Shapes in space.

mod aabb;
mod capsule;
mod convex_hull;
mod cylinder;
mod geometry;
mod gjk;
mod oriented_box;
mod pairs;
mod plane;
mod polytope;
mod ray;
mod sphere;
mod triangle;

pub use aabb::Aabb;
pub use capsule::Capsule3;
pub use convex_hull::ConvexHull;
pub use cylinder::Cylinder;
use geometry::Geometry3;
use glam::Vec3;
pub use oriented_box::OrientedBox;
pub use plane::Plane;
pub use ray::{Hit3, Ray3};
pub use sphere::Sphere;
pub use triangle::Triangle;

/// What every 3D shape can be asked. Its surface is part of it.
///
/// A shape with a negative size, or that is not finite, holds nothing.
pub trait Shape3 {
    #[doc(hidden)]
    fn geometry(&self) -> &dyn Geometry3;

    /// Whether the point is inside or on the surface.
    #[inline]
    fn contains(&self, point: Vec3) -> bool {
        self.geometry().holds(point)
    }

    /// The point of the shape that is closest to `point`: itself, if it is inside.
    #[inline]
    fn nearest_point(&self, point: Vec3) -> Vec3 {
        self.geometry().nearest(point)
    }

    /// Whether the two share a point.
    #[inline]
    fn overlaps(&self, other: impl Shape3) -> bool {
        pairs::overlap(self.geometry(), other.geometry())
    }

    /// The shortest move of this shape that leaves it just touching `other`; `None` if they are apart.
    #[inline]
    fn push_out(&self, other: impl Shape3) -> Option<Vec3> {
        pairs::push_out(self.geometry(), other.geometry()).map(|push| push.as_vec3())
    }

    /// Where a ray enters or crosses it; at distance 0 if it starts inside.
    #[inline]
    fn cast_ray(&self, ray: Ray3) -> Option<Hit3> {
        self.geometry().first_hit(ray)
    }
}

crate::any_shape::shapes! {
    /// One of the 3D shapes, for lists and files that mix them. Each converts into it.
    enum AnyShape3: Shape3 by Geometry3 {
        Aabb, OrientedBox, Sphere, Capsule3, Cylinder, Plane, Triangle, ConvexHull,
    }
}
