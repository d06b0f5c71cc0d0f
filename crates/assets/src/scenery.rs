use bytemuck::{Pod, Zeroable};
use fusee_math::{Color, Mat4, Transform, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use crate::{Asset, Builder, Handle, Material, Mesh, Model};

/// One copy of a mesh: its place and its tint. It converts from a [`Transform`], a position or a matrix.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
pub struct Instance {
    /// The top three rows of its matrix.
    rows: [Vec4; 3],
    tint: [u16; 4],
}

impl Instance {
    /// An untinted copy at this place.
    #[inline]
    pub fn new(place: impl Into<Self>) -> Self {
        place.into()
    }

    /// With the material's colour, and the light it gives off, multiplied by this.
    #[inline]
    pub fn tint(self, color: Color) -> Self {
        Self { tint: color.to_unorm16(), ..self }
    }

    /// The same copy, with `inner` applied to the mesh first.
    pub fn of_part(self, inner: Mat4) -> Self {
        let transposed = inner.transpose();
        Self { rows: self.rows.map(|row| transposed * row), ..self }
    }

    /// Its place, as a matrix.
    #[inline]
    pub fn matrix(&self) -> Mat4 {
        Mat4::from_cols(self.rows[0], self.rows[1], self.rows[2], Vec4::W).transpose()
    }

    /// Whether it turns the mesh inside out, so that triangles wind the other way.
    #[inline]
    pub fn is_mirrored(&self) -> bool {
        let [x, y, z] = self.rows.map(Vec4::truncate);
        x.cross(y).dot(z) < 0.0
    }

    /// The least and the greatest y of a box of the mesh, once that is placed.
    #[inline]
    pub fn heights(&self, center: Vec3, half_size: Vec3) -> [f32; 2] {
        let (middle, half) =
            (self.rows[1].dot(center.extend(1.0)), self.rows[1].truncate().abs().dot(half_size));
        [middle - half, middle + half]
    }

    /// A sphere that holds the given one of the mesh, once that is placed.
    #[inline]
    pub fn place_sphere(&self, center: Vec3, radius: f32) -> (Vec3, f32) {
        let [x, y, z] = self.rows.map(Vec4::truncate);
        // Gershgorin's bound on the greatest stretch: exact unless the matrix shears, and safe if so.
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

/// Any number of things that never move. They go to the GPU once and are culled there.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Scenery {
    groups: Vec<SceneryGroup>,
}

/// The copies in a [`Scenery`] that one draw call shows.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SceneryGroup {
    /// Their shape.
    pub mesh: Handle<Mesh>,
    /// Their surface.
    pub material: Handle<Material>,
    /// Whether they are all mirrored; otherwise none is.
    pub mirrored: bool,
    /// The copies.
    pub instances: Vec<Instance>,
}

impl Scenery {
    /// Adds a copy of a mesh.
    pub fn add(&mut self, mesh: Handle<Mesh>, material: Handle<Material>, place: impl Into<Instance>) {
        let instance = place.into();
        let mirrored = instance.is_mirrored();
        let fits = |group: &&mut SceneryGroup| {
            (group.mesh, group.material, group.mirrored) == (mesh, material, mirrored)
        };
        match self.groups.iter_mut().rev().find(fits) {
            Some(group) => group.instances.push(instance),
            None => self.groups.push(SceneryGroup { mesh, material, mirrored, instances: vec![instance] }),
        }
    }

    /// Adds a copy of every part of a model.
    pub fn add_model(&mut self, model: &Model, place: impl Into<Instance>) {
        let instance = place.into();
        model
            .parts
            .iter()
            .for_each(|part| self.add(part.mesh, part.material, instance.of_part(part.transform)));
    }

    /// The copies, by mesh and material.
    pub fn groups(&self) -> &[SceneryGroup] {
        &self.groups
    }
}

impl Asset for Scenery {
    fn placeholder(builder: &mut Builder) -> Self {
        let mut scenery = Self::default();
        scenery.add_model(&Model::placeholder(builder), Vec3::ZERO);
        scenery
    }

    fn bytes(&self) -> usize {
        self.groups.iter().map(|group| size_of_val(&group.instances[..])).sum()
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
