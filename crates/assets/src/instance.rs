use bytemuck::{Pod, Zeroable};
use fusee_math::{Aabb, Color, Mat4, Transform, Vec3, Vec4};
use serde::{Deserialize, Serialize};

/// The transform and tint of one copy of a mesh, for instancing. It converts from a [`Transform`], a position or a
/// matrix.
///
/// ```
/// use fusee::prelude::*;
///
/// let rock = Instance::new(vec3(4.0, 0.0, -2.0)).tint(Color::hex(0x998877));
/// assert_eq!(rock.matrix(), Mat4::from_translation(vec3(4.0, 0.0, -2.0)));
/// ```
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
pub struct Instance {
    /// The top three rows of its matrix.
    rows: [Vec4; 3],
    tint: [u16; 4],
}

impl Instance {
    /// Makes an untinted instance from a transform, a position or a matrix.
    #[inline]
    pub fn new(place: impl Into<Self>) -> Self {
        place.into()
    }

    /// Sets the tint, which multiplies the material's colour and its emission.
    #[inline]
    pub fn tint(self, color: Color) -> Self {
        Self { tint: color.to_unorm16(), ..self }
    }

    /// Returns the instance with `inner` applied to the mesh first, as for a part of a model.
    pub fn of_part(self, inner: Mat4) -> Self {
        let transposed = inner.transpose();
        Self { rows: self.rows.map(|row| transposed * row), ..self }
    }

    /// The instance's transform as a matrix.
    #[inline]
    pub fn matrix(&self) -> Mat4 {
        Mat4::from_cols(self.rows[0], self.rows[1], self.rows[2], Vec4::W).transpose()
    }

    /// Whether the transform mirrors the mesh, so that its triangles wind the other way.
    #[inline]
    pub fn is_mirrored(&self) -> bool {
        let [x, y, z] = self.rows.map(Vec4::truncate);
        x.cross(y).dot(z) < 0.0
    }

    /// Transforms a box in the mesh's space, and returns the lowest and the highest y of the result.
    #[inline]
    pub fn heights(&self, center: Vec3, half_size: Vec3) -> [f32; 2] {
        let (middle, half) =
            (self.rows[1].dot(center.extend(1.0)), self.rows[1].truncate().abs().dot(half_size));
        [middle - half, middle + half]
    }

    /// Transforms a box in the mesh's space, and returns the box around the result.
    #[inline]
    pub fn place_box(&self, bounds: Aabb) -> Aabb {
        let (center, size) = (bounds.center().extend(1.0), bounds.size());
        Aabb::centered(
            self.rows.map(|row| row.dot(center)).into(),
            self.rows.map(|row| row.truncate().abs().dot(size)).into(),
        )
    }

    /// Roughly the most that the two move apart a point within `radius` of the mesh's origin.
    #[inline]
    pub fn distance_to(&self, other: &Self, radius: f32) -> f32 {
        let weights = Vec4::new(radius, radius, radius, 1.0);
        (0..3).map(|row| ((self.rows[row] - other.rows[row]) * weights).length_squared()).sum::<f32>().sqrt()
    }

    /// Transforms a sphere in the mesh's space, and returns the centre and radius of a sphere around the result.
    #[inline]
    pub fn place_sphere(&self, center: Vec3, radius: f32) -> (Vec3, f32) {
        let [x, y, z] = self.rows.map(Vec4::truncate);
        // This is Gershgorin's bound on the greatest stretch. It is exact unless the matrix shears, and safe if it
        // does.
        let skew =
            (x * Vec3::new(x.y, x.z, x.x) + y * Vec3::new(y.y, y.z, y.x) + z * Vec3::new(z.y, z.z, z.x))
                .abs();
        let stretch = (x * x + y * y + z * z + skew + Vec3::new(skew.z, skew.x, skew.y)).max_element().sqrt();
        (Vec3::from(self.rows.map(|row| row.dot(center.extend(1.0)))), radius * stretch)
    }
}

impl From<Mat4> for Instance {
    #[inline]
    fn from(matrix: Mat4) -> Self {
        let rows = matrix.transpose();
        Self { rows: [rows.x_axis, rows.y_axis, rows.z_axis], tint: [u16::MAX; 4] }
    }
}

impl From<Transform> for Instance {
    #[inline]
    fn from(transform: Transform) -> Self {
        transform.matrix().into()
    }
}

impl From<Vec3> for Instance {
    #[inline]
    fn from(position: Vec3) -> Self {
        Mat4::from_translation(position).into()
    }
}

#[cfg(test)]
mod tests {
    use fusee_math::{Quat, Random};

    use super::*;

    #[test]
    fn a_placed_sphere_holds_every_placed_point_even_under_shear() {
        let mut random = Random::new(3);
        let place = |random: &mut Random| {
            let rotation = Quat::from_axis_angle(random.direction3(), random.angle());
            Transform::at(random.direction3()).rotation(rotation).scaled(random.direction3() * 3.0).matrix()
        };
        for _ in 0..2000 {
            let (outer, inner, center) = (place(&mut random), place(&mut random), random.direction3());
            let instance = Instance::new(outer).of_part(inner);
            let (placed_center, radius) = instance.place_sphere(center, 2.0);
            let point = (outer * inner).transform_point3(center + random.direction3() * 2.0);
            assert!(point.distance(placed_center) <= radius + 1e-4);
            assert_eq!(instance.is_mirrored(), (outer * inner).determinant() < 0.0);
        }
    }
}
