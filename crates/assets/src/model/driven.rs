//! Applies a rig's drivers to its visibility, lights, cameras and materials.

use std::f32::consts::FRAC_PI_2;

use fusee_math::{Color, Projection, Vec3};

use super::{CameraProperty, Driven, Driver, LightProperty, ModelCamera, ModelSun, Rig};
use crate::{Handle, Light, Material};

impl Rig {
    /// The properties, other than transforms and shapes, that the model's clips animate.
    pub fn drivers(&self) -> &[Driver] {
        &self.drivers
    }

    /// Fills in, for each node, whether it and its ancestors are visible in a pose with these weights.
    pub fn visibility_in(&self, weights: &[f32], visible: &mut Vec<bool>) {
        visible.clear();
        visible.extend(self.nodes.iter().map(|node| node.visible));
        for driver in &self.drivers {
            if let Driven::Visibility(node) = driver.property {
                visible[node] = driver.numbers(weights)[0] >= 0.5;
            }
        }
        for (index, node) in self.nodes.iter().enumerate() {
            visible[index] &= node.parent.is_none_or(|parent| visible[parent]);
        }
    }

    /// Returns the light on a node as it is in a pose with these weights.
    pub fn light_in(&self, weights: &[f32], node: usize, mut light: Light) -> Light {
        for driver in &self.drivers {
            let [x, y, z, ..] = driver.numbers(weights).map(|number| number.max(0.0));
            match (driver.property, &mut light.cone) {
                (Driven::Light(driven, _), _) if driven != node => {}
                (Driven::Light(_, LightProperty::Color), _) => light.color = Color::linear(x, y, z),
                (Driven::Light(_, LightProperty::Intensity), _) => light.candela = x,
                (Driven::Light(_, LightProperty::Range), _) if x > 0.0 => light.range = x,
                (Driven::Light(_, LightProperty::InnerAngle), Some(cone)) => cone.inner = x.min(FRAC_PI_2),
                (Driven::Light(_, LightProperty::OuterAngle), Some(cone)) => cone.outer = x.min(FRAC_PI_2),
                _ => {}
            }
        }
        light
    }

    /// Returns one of the [`suns`](Self::suns) as it is in a pose with these weights.
    pub fn sun_in(&self, weights: &[f32], sun: ModelSun) -> ModelSun {
        let light =
            self.light_in(weights, sun.node, Light::point(Vec3::ZERO, 1.0).color(sun.color).candela(sun.lux));
        ModelSun { color: light.color, lux: light.candela, ..sun }
    }

    /// Returns the projection of one of the [`cameras`](Self::cameras) in a pose with these weights.
    pub fn projection_in(&self, weights: &[f32], camera: &ModelCamera) -> Projection {
        let mut projection = camera.projection;
        for driver in &self.drivers {
            let Driven::Camera(node, property) = driver.property else { continue };
            let [number, ..] = driver.numbers(weights);
            match (property, &mut projection) {
                _ if node != camera.node => {}
                (CameraProperty::Fov, Projection::Perspective { fov, .. }) => *fov = number,
                (CameraProperty::Near, Projection::Perspective { near, .. }) => *near = number,
                (CameraProperty::HalfHeight, Projection::Orthographic { height, .. }) => {
                    *height = 2.0 * number.abs()
                }
                (CameraProperty::Far, Projection::Orthographic { far, .. }) => *far = number,
                _ => {}
            }
        }
        projection
    }

    /// Whether any driver changes this material.
    pub fn drives(&self, material: Handle<Material>) -> bool {
        self.drivers
            .iter()
            .any(|driver| matches!(driver.property, Driven::Material(own, _) if own == material))
    }

    /// Returns a material as it is in a pose with these weights. `material` is the asset behind `handle`.
    pub fn material_in(&self, weights: &[f32], handle: Handle<Material>, mut material: Material) -> Material {
        for driver in &self.drivers {
            if let Driven::Material(driven, property) = driver.property
                && driven == handle
            {
                property.set(&mut material, driver.numbers(weights));
            }
        }
        material
    }
}
