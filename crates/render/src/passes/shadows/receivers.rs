//! Where in one of the sun's cascades a shadow can be seen at all. Only that part of its map is drawn.

use fusee_math::{Vec2, Vec3, Vec4};

use crate::view::eye::Eye;

/// A slice of the view, between the lowest and the highest thing on the stage.
pub struct Receivers {
    /// Offsets from the eye, which it lies among.
    corners: [Vec3; 24],
    count: usize,
}

impl Receivers {
    /// `distances` are ahead of the eye, and `heights` are in the world. Nothing is nearer to the eye than `clearance`.
    pub fn new(eye: &Eye, mut distances: [f32; 2], heights: [f32; 2], clearance: f32) -> Self {
        let mut receivers = Self { corners: [Vec3::ZERO; 24], count: 0 };
        if !eye.is_orthographic() {
            distances[0] = distances[0].max(clearance / eye.half_extent().extend(1.0).length());
        }
        if distances[0] > distances[1] {
            return receivers;
        }
        let corner = |bits: usize| {
            let (side, ahead) =
                (Vec2::new([-1.0, 1.0][bits & 1], [-1.0, 1.0][bits >> 1 & 1]), distances[bits >> 2]);
            let aside = side * eye.half_extent() * if eye.is_orthographic() { 1.0 } else { ahead };
            eye.place.rotation * aside.extend(-ahead)
        };
        let [low, high] = heights.map(|height| height - eye.place.position.y);
        let edges =
            (0..8).flat_map(|bits| [1, 2, 4].map(|axis| (bits, bits | axis))).filter(|(from, to)| from != to);
        for (a, b) in edges.map(|(from, to)| (corner(from), corner(to))) {
            if a.y.max(b.y) >= low && a.y.min(b.y) <= high {
                for (end, other) in [(a, b), (b, a)] {
                    let beyond = end.y - end.y.min(high).max(low);
                    receivers.corners[receivers.count] =
                        if beyond == 0.0 { end } else { end.lerp(other, beyond / (end.y - other.y)) };
                    receivers.count += 1;
                }
            }
        }
        receivers
    }

    /// The least and the greatest value of a plane's equation. The least is the greater if there is nothing.
    pub fn along(&self, plane: Vec4) -> [f32; 2] {
        let values = self.corners[..self.count].iter().map(|corner| plane.dot(corner.extend(1.0)));
        values.fold([f32::MAX, f32::MIN], |[least, most], value| [least.min(value), most.max(value)])
    }

    /// Planes around all that can shade them, or what is within `margin` of them.
    pub fn shaders(&self, eye: &Eye, to_sun: Vec3, margin: f32) -> [Vec4; 5] {
        // A slice of a flat world is a band from left to right.
        let across = eye.place.right().reject_from_normalized(to_sun).try_normalize();
        let across = across.unwrap_or_else(|| to_sun.any_orthonormal_vector());
        let along = across.cross(to_sun);
        [across, -across, along, -along, to_sun]
            .map(|normal| normal.extend(margin - self.along(normal.extend(0.0))[0]))
    }
}
