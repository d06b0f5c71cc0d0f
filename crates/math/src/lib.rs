//! Vectors, colours, shapes, curves and random numbers, with the same results on every system.
//!
//! Space is right-handed, with +Y up and −Z forward; units are metres, seconds and radians.
//! Use [`sin`], [`pow`] and the rest from here: the methods of `f32` differ between systems.

mod aabb;
mod color;
mod curve;
mod ease;
mod frustum;
mod plane;
mod polygon;
mod projection;
mod random;
mod ray;
mod rect;
mod smooth;
mod sphere;
mod transform;
mod triangle;
mod tween;

pub use aabb::Aabb;
pub use color::Color;
pub use curve::{Curve, Vector};
pub use ease::Ease;
pub use frustum::Frustum;
pub use glam::{
    Affine2, DVec2, DVec3, EulerRot, IVec2, IVec3, Mat2, Mat3, Mat4, Quat, UVec2, UVec3, Vec2, Vec3, Vec4,
    ivec2, ivec3, uvec2, uvec3, vec2, vec3, vec4,
};
pub use libm::{
    self, acosf as acos, asinf as asin, atan2f as atan2, atanf as atan, cbrtf as cbrt, cosf as cos,
    exp2f as exp2, expf as exp, log2f as log2, logf as ln, powf as pow, sinf as sin, tanf as tan,
};
pub use plane::Plane;
pub use polygon::{signed_area, triangulate};
pub use projection::Projection;
pub use random::{Random, RandomNumber, RandomRange};
pub use ray::{Hit3, Ray3};
pub use rect::Rect;
pub use smooth::{Blend, Moment, Now, Smooth};
pub use sphere::Sphere;
pub use transform::Transform;
pub use triangle::Triangle;
pub use tween::{Repeat, Tween};
