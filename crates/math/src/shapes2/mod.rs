//! Shapes in the plane.

mod capsule;
mod convex_polygon;
mod disc;
mod geometry;
mod half_plane;
mod oriented_rect;
mod outline;
mod pairs;
mod ray;
mod rect;
mod sector;
mod unions;

pub use capsule::Capsule2;
pub use convex_polygon::ConvexPolygon;
pub(crate) use convex_polygon::wrap;
pub use disc::Disc;
use geometry::Geometry2;
use glam::Vec2;
pub use half_plane::HalfPlane;
pub use oriented_rect::OrientedRect;
pub use ray::{Hit2, Ray2};
pub use rect::Rect;
pub use sector::Sector;

/// What every 2D shape can be asked. Its edge is part of it.
///
/// A shape with a negative size, or that is not finite, holds nothing.
pub trait Shape2 {
    #[doc(hidden)]
    fn geometry(&self) -> &dyn Geometry2;

    /// Whether the point is inside or on the edge.
    #[inline]
    fn contains(&self, point: Vec2) -> bool {
        self.geometry().holds(point)
    }

    /// The point of the shape that is closest to `point`: itself, if it is inside.
    #[inline]
    fn nearest_point(&self, point: Vec2) -> Vec2 {
        self.geometry().nearest(point)
    }

    /// Whether the two share a point.
    #[inline]
    fn overlaps(&self, other: impl Shape2) -> bool {
        pairs::overlap(self.geometry(), other.geometry())
    }

    /// The shortest move of this shape that leaves it just touching `other`; `None` if they are apart.
    #[inline]
    fn push_out(&self, other: impl Shape2) -> Option<Vec2> {
        pairs::push_out(self.geometry(), other.geometry()).map(|push| push.as_vec2())
    }

    /// Where a ray enters it; at distance 0 if it starts inside.
    #[inline]
    fn cast_ray(&self, ray: Ray2) -> Option<Hit2> {
        self.geometry().first_hit(ray)
    }
}

crate::any_shape::shapes! {
    /// One of the 2D shapes, for lists and files that mix them. Each converts into it.
    enum AnyShape2: Shape2 by Geometry2 { Rect, OrientedRect, Disc, Sector, Capsule2, HalfPlane, ConvexPolygon }
}
