//! Queries on two shapes: short cuts for boxes, spheres and planes, and support points for the rest.

use glam::DVec3;

use super::{
    Aabb, Plane, Sphere,
    geometry::{Geometry3, Kind},
    gjk::closest_to_origin,
    polytope::{Polytope, Thin},
};
use crate::nearness::{TOUCH, least};

/// Only cylinders and large hulls could go on for longer. The best way found by then still parts them.
const MOST_EXPANSIONS: usize = 256;

#[inline]
pub(super) fn overlap(a: &dyn Geometry3, b: &dyn Geometry3) -> bool {
    let reaches = |sphere: Sphere, shape| offset_from(shape, sphere).length() <= sphere.skin() + TOUCH;
    match (a.kind(), b.kind()) {
        _ if !(a.is_valid() && b.is_valid()) => false,
        (Kind::Aabb(a), Kind::Aabb(b)) => a.min.cmple(b.max).all() && b.min.cmple(a.max).all(),
        (Kind::Sphere(a), Kind::Sphere(b)) => {
            a.center.as_dvec3().distance(b.center.as_dvec3()) <= a.skin() + b.skin() + TOUCH
        }
        (_, Kind::Plane(plane)) => off_plane(a, plane).is_some(),
        (Kind::Plane(plane), _) => off_plane(b, plane).is_some(),
        (Kind::Sphere(sphere), _) => reaches(sphere, b),
        (_, Kind::Sphere(sphere)) => reaches(sphere, a),
        _ => closest_to_origin(collisions(a, b)).length() <= a.skin() + b.skin() + TOUCH,
    }
}

pub(super) fn push_out(a: &dyn Geometry3, b: &dyn Geometry3) -> Option<DVec3> {
    if !overlap(a, b) {
        return None;
    }
    let quick = match (a.kind(), b.kind()) {
        (Kind::Aabb(a), Kind::Aabb(b)) => box_out_of_box(a, b),
        (_, Kind::Plane(plane)) => off_plane(a, plane),
        (Kind::Plane(plane), _) => off_plane(b, plane).map(|push| -push),
        (Kind::Sphere(sphere), _) => out_of_skin(offset_from(b, sphere), a.skin()),
        (_, Kind::Sphere(sphere)) => out_of_skin(-offset_from(a, sphere), b.skin()),
        _ => None,
    };
    let skin = a.skin() + b.skin();
    let shallow = quick.or_else(|| out_of_skin(-closest_to_origin(collisions(a, b)), skin));
    shallow.or_else(|| {
        let (direction, depth) = way_out(collisions(a, b));
        Some(direction * (depth + skin).max(0.0))
    })
}

/// The support points of all the moves of `a` that make the cores overlap: their Minkowski difference.
fn collisions(a: &dyn Geometry3, b: &dyn Geometry3) -> impl Fn(DVec3) -> DVec3 {
    move |direction| b.support(direction) - a.support(-direction)
}

fn offset_from(shape: &dyn Geometry3, sphere: Sphere) -> DVec3 {
    sphere.center.as_dvec3() - shape.closest(sphere.center.as_dvec3())
}

/// Only for cores that are far enough apart for the offset between them to have a direction.
fn out_of_skin(offset: DVec3, skin: f64) -> Option<DVec3> {
    let (away, gap) = offset.normalize_and_length();
    (gap > TOUCH.max(skin * 1e-4)).then(|| away * (skin - gap).max(0.0))
}

fn box_out_of_box(a: Aabb, b: Aabb) -> Option<DVec3> {
    let (ahead, back) = (b.max.as_dvec3() - a.min.as_dvec3(), b.min.as_dvec3() - a.max.as_dvec3());
    let ways = [DVec3::Y, DVec3::X, DVec3::Z].into_iter().flat_map(|axis| [ahead * axis, back * axis]);
    least(ways, |way| way.length_squared())
}

/// To the nearer side.
fn off_plane(shape: &dyn Geometry3, plane: Plane) -> Option<DVec3> {
    let normal = plane.unit_normal();
    if matches!(shape.kind(), Kind::Plane(other) if other.unit_normal().cross(normal).length() > 1e-6) {
        // No move parts them.
        return Some(DVec3::ZERO);
    }
    let ways = [normal, -normal]
        .map(|way| (way, (plane.support(way) - shape.support(-way)).dot(way) + shape.skin()));
    let (way, depth) = least(ways, |way| way.1)?;
    (depth >= -TOUCH).then(|| way * depth.max(0.0))
}

/// The direction and distance from the origin to the surface of a convex set around it, by expanding a polytope.
fn way_out(support: impl Fn(DVec3) -> DVec3) -> (DVec3, f64) {
    let mut polytope = match Polytope::inside(&support, 1e-9) {
        Ok(polytope) => polytope,
        Err(thin) => {
            let across = match thin {
                Thin::Flat { normal } => normal,
                Thin::Segment([a, b]) => (b - a).any_orthogonal_vector().normalize_or(DVec3::Y),
            };
            let ways = [across, -across].map(|way| (way, support(way).dot(way)));
            return least(ways, |way| way.1).unwrap_or_default();
        }
    };
    let mut best = (DVec3::Y, f64::INFINITY);
    for _ in 0..MOST_EXPANSIONS {
        let surface = polytope.faces.iter().copied().enumerate().filter(|(_, face)| !face.is_buried);
        let Some((index, face)) = least(surface, |(_, face)| face.offset) else { break };
        let point = support(face.normal);
        if point.dot(face.normal) < best.1 {
            best = (face.normal, point.dot(face.normal));
        }
        let is_found = best.1 - face.offset <= polytope.tolerance * 1e4;
        if is_found || polytope.grow(index, point).is_none() {
            break;
        }
    }
    best
}
