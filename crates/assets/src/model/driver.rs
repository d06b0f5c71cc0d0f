//! Drivers, through which clips animate visibility, materials, lights and cameras.

use std::ops::Range;

use fusee_math::{Affine2, Color, vec2};

use crate::{Alpha, Handle, Material};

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

/// A field of a [`Light`](crate::Light) or of a sun. The colour takes three numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum LightProperty {
    Color,
    Intensity,
    Range,
    InnerAngle,
    OuterAngle,
}

/// A field of a [`Projection`](fusee_math::Projection).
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
    Dispersion,
    DiffuseTransmission,
    DiffuseTransmissionColor,
    Anisotropy,
    AnisotropyRotation,
    Iridescence,
    IridescenceIor,
    ThinnestFilm,
    ThickestFilm,
    /// The offset (two numbers), angle and scale (two) of the texture at this index of [`Material::maps_mut`].
    TextureTransform(usize),
}

impl Driver {
    /// The property's numbers in a pose with these weights, padded with zeros.
    pub(super) fn numbers(&self, weights: &[f32]) -> [f32; 5] {
        let own = weights.get(self.morphs.clone()).unwrap_or_default();
        std::array::from_fn(|index| own.get(index).copied().unwrap_or(0.0))
    }
}

impl MaterialProperty {
    pub(super) fn set(self, material: &mut Material, numbers: [f32; 5]) {
        // Cubic keys can overshoot.
        let [x, y, z, w, _] = numbers.map(|number| number.max(0.0));
        let (color, fraction) = (Color::linear(x, y, z), x.min(1.0));
        match self {
            Self::Color => material.color = color.alpha(w.min(1.0)),
            Self::Emissive => material.emissive = color.times(w),
            Self::Metallic => material.metallic = fraction,
            Self::Roughness => material.roughness = fraction,
            Self::AlphaCutoff => {
                if let Alpha::Mask(cutoff) = &mut material.alpha {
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
            Self::Dispersion => material.dispersion = x,
            Self::DiffuseTransmission => material.diffuse_transmission.strength = fraction,
            Self::DiffuseTransmissionColor => material.diffuse_transmission.color = color,
            Self::Anisotropy => material.anisotropy.strength = fraction,
            Self::AnisotropyRotation => material.anisotropy.rotation = numbers[0],
            Self::Iridescence => material.iridescence.strength = fraction,
            Self::IridescenceIor => material.iridescence.ior = x.max(1.0),
            Self::ThinnestFilm => material.iridescence.thickness[0] = x,
            Self::ThickestFilm => material.iridescence.thickness[1] = x,
            Self::TextureTransform(index) => {
                let [u, v, angle, width, height] = numbers;
                if let Some((Some(texture), _)) = material.maps_mut().into_iter().nth(index) {
                    // The angle is counter-clockwise as the picture is seen, where v runs down.
                    texture.transform =
                        Affine2::from_scale_angle_translation(vec2(width, height), -angle, vec2(u, v));
                }
            }
        }
    }
}
