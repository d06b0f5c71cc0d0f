//! Drivers, through which clips animate visibility, materials, lights and cameras.

use std::{f32::consts::FRAC_PI_2, ops::Range};

use fusee_math::{Affine2, Color, Projection, Vec3, vec2};

use super::{ModelCamera, ModelSun, Rig};
use crate::{Handle, Light, Material, Texture};

/// A property that takes its value from the weights of a pose, as glTF's `KHR_animation_pointer` asks for.
///
/// Each of its numbers is a [`Morph`](super::Morph) that changes no mesh, so clips play and blend it like any other.
#[doc(alias("KHR_animation_pointer", "property_track"))]
#[derive(Clone, Debug, PartialEq)]
pub struct Driver {
    /// The rig's morph targets that hold the property's numbers.
    pub morphs: Range<usize>,
    /// The property.
    pub property: Driven,
}

/// What a [`Driver`] changes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Driven {
    /// Whether this node is visible, from a weight of 0 or 1.
    Visibility(usize),
    /// The light or the sun on this node.
    Light(usize, LightProperty),
    /// The camera on this node.
    Camera(usize, CameraProperty),
    /// A material, on all pieces that have it.
    Material(Handle<Material>, MaterialProperty),
}

/// A field of a [`Light`] or of a sun. The colour takes three numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum LightProperty {
    Color,
    Intensity,
    Range,
    InnerAngle,
    OuterAngle,
}

/// A field of a [`Projection`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum CameraProperty {
    Fov,
    Near,
    HalfHeight,
    Far,
}

/// A field of a [`Material`]. Colours take three numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum MaterialProperty {
    /// The base colour, and then its opacity.
    Color,
    /// The emitted colour, and then a factor for it.
    Emissive,
    Metallic,
    Roughness,
    AlphaCutoff,
    NormalScale,
    OcclusionStrength,
    Ior,
    Specular,
    SpecularColor,
    Clearcoat,
    ClearcoatRoughness,
    ClearcoatNormalScale,
    SheenColor,
    SheenRoughness,
    Transmission,
    Thickness,
    AbsorbedTo,
    AbsorbedOver,
    /// The offset (two numbers), angle and scale (two) of the texture at this index of [`Material::textures_mut`].
    TextureTransform(usize),
}

impl Driver {
    /// The property's numbers in a pose with these weights, padded with zeros.
    fn numbers(&self, weights: &[f32]) -> [f32; 5] {
        let own = weights.get(self.morphs.clone()).unwrap_or_default();
        std::array::from_fn(|index| own.get(index).copied().unwrap_or(0.0))
    }
}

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

impl MaterialProperty {
    fn set(self, material: &mut Material, numbers: [f32; 5]) {
        // Cubic keys can overshoot.
        let [x, y, z, w, _] = numbers.map(|number| number.max(0.0));
        let (color, fraction) = (Color::linear(x, y, z), x.min(1.0));
        match self {
            Self::Color => material.color = color.alpha(w.min(1.0)),
            Self::Emissive => material.emissive = color.times(w),
            Self::Metallic => material.metallic = fraction,
            Self::Roughness => material.roughness = fraction,
            Self::AlphaCutoff => {
                if let crate::Alpha::Mask(cutoff) = &mut material.alpha {
                    *cutoff = x;
                }
            }
            Self::NormalScale => material.normal_scale = numbers[0],
            Self::OcclusionStrength => material.occlusion_strength = fraction,
            Self::Ior => material.specular.ior = x.max(1.0),
            Self::Specular => material.specular.strength = fraction,
            Self::SpecularColor => material.specular.color = color,
            Self::Clearcoat => material.clearcoat.strength = fraction,
            Self::ClearcoatRoughness => material.clearcoat.roughness = fraction,
            Self::ClearcoatNormalScale => material.clearcoat.normal_scale = numbers[0],
            Self::SheenColor => material.sheen.color = color,
            Self::SheenRoughness => material.sheen.roughness = fraction,
            Self::Transmission => material.transmission.strength = fraction,
            Self::Thickness => material.transmission.thickness = x,
            Self::AbsorbedTo => material.transmission.absorbed_to = color,
            Self::AbsorbedOver => material.transmission.absorbed_over = x,
            Self::TextureTransform(index) => {
                let [u, v, angle, width, height] = numbers;
                if let Some(Some(texture)) = material.textures_mut().into_iter().nth(index) {
                    // The angle is counter-clockwise as the picture is seen, where v runs down.
                    texture.transform =
                        Affine2::from_scale_angle_translation(vec2(width, height), -angle, vec2(u, v));
                }
            }
        }
    }
}

impl Material {
    /// Lists the slots of all textures: colour, metallic-roughness, normal, occlusion and emissive, and then those of
    /// the specular, clear coat, sheen and transmission layers, each in the order of its fields.
    pub fn textures_mut(&mut self) -> [&mut Option<Texture>; 14] {
        [
            &mut self.color_texture,
            &mut self.metallic_roughness_texture,
            &mut self.normal_texture,
            &mut self.occlusion_texture,
            &mut self.emissive_texture,
            &mut self.specular.texture,
            &mut self.specular.color_texture,
            &mut self.clearcoat.texture,
            &mut self.clearcoat.roughness_texture,
            &mut self.clearcoat.normal_texture,
            &mut self.sheen.color_texture,
            &mut self.sheen.roughness_texture,
            &mut self.transmission.texture,
            &mut self.transmission.thickness_texture,
        ]
    }
}
