use glam::{Mat4, Vec3, Vec4};

/// The space that a camera sees, as four sides and a near plane. It has no far end.
#[derive(Clone, Copy, Debug)]
pub struct Frustum {
    /// Each is a unit normal that points inwards, and the signed distance of the origin.
    pub planes: [Vec4; 5],
}

impl Frustum {
    /// From a matrix that leads to clip space with reversed depth (Gribb and Hartmann's method).
    pub fn new(clip_from_world: Mat4) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip_from_world.row(row));
        Self { planes: [w + x, w - x, w + y, w - y, w - z].map(|plane| plane / plane.truncate().length()) }
    }

    /// False only if all of the sphere is out of sight.
    #[inline]
    pub fn may_see(&self, center: Vec3, radius: f32) -> bool {
        self.planes.iter().all(|plane| plane.dot(center.extend(1.0)) >= -radius)
    }
}
