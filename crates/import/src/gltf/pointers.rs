//! `KHR_animation_pointer`: turns the properties that clips point to into drivers.

use std::{collections::BTreeMap, ops::Range};

use fusee_assets::{
    CameraProperty, Driven, Driver, LightProperty, MaterialProperty, ModelPlan, Morph, Track,
};
use fusee_base::Result;
use fusee_math::Transform;
use serde_json::Value;

use super::{file::File, item, json, nodes::Nodes};
use crate::common::lights::range_of;

/// The JSON paths that make up one property, each with its default value.
type Paths = &'static [(&'static str, &'static [f32])];

const WHITE: &[f32] = &[1.0; 3];

const MATERIAL: &[(MaterialProperty, Paths)] = {
    use MaterialProperty::*;
    const STRENGTH: &str = "extensions/KHR_materials_emissive_strength/emissiveStrength";
    &[
        (Color, &[("pbrMetallicRoughness/baseColorFactor", &[1.0; 4])]),
        (Emissive, &[("emissiveFactor", &[0.0; 3]), (STRENGTH, &[1.0])]),
        (Metallic, &[("pbrMetallicRoughness/metallicFactor", &[1.0])]),
        (Roughness, &[("pbrMetallicRoughness/roughnessFactor", &[1.0])]),
        (AlphaCutoff, &[("alphaCutoff", &[0.5])]),
        (NormalScale, &[("normalTexture/scale", &[1.0])]),
        (OcclusionStrength, &[("occlusionTexture/strength", &[1.0])]),
        (Ior, &[("extensions/KHR_materials_ior/ior", &[1.5])]),
        (Specular, &[("extensions/KHR_materials_specular/specularFactor", &[1.0])]),
        (SpecularColor, &[("extensions/KHR_materials_specular/specularColorFactor", WHITE)]),
        (Clearcoat, &[("extensions/KHR_materials_clearcoat/clearcoatFactor", &[0.0])]),
        (ClearcoatRoughness, &[("extensions/KHR_materials_clearcoat/clearcoatRoughnessFactor", &[0.0])]),
        (
            ClearcoatNormalScale,
            &[("extensions/KHR_materials_clearcoat/clearcoatNormalTexture/scale", &[1.0])],
        ),
        (SheenColor, &[("extensions/KHR_materials_sheen/sheenColorFactor", &[0.0; 3])]),
        (SheenRoughness, &[("extensions/KHR_materials_sheen/sheenRoughnessFactor", &[0.0])]),
        (Transmission, &[("extensions/KHR_materials_transmission/transmissionFactor", &[0.0])]),
        (Thickness, &[("extensions/KHR_materials_volume/thicknessFactor", &[0.0])]),
        (AbsorbedTo, &[("extensions/KHR_materials_volume/attenuationColor", WHITE)]),
        (AbsorbedOver, &[("extensions/KHR_materials_volume/attenuationDistance", &[1e9])]),
        (Dispersion, &[("extensions/KHR_materials_dispersion/dispersion", &[0.0])]),
        (
            DiffuseTransmission,
            &[("extensions/KHR_materials_diffuse_transmission/diffuseTransmissionFactor", &[0.0])],
        ),
        (
            DiffuseTransmissionColor,
            &[("extensions/KHR_materials_diffuse_transmission/diffuseTransmissionColorFactor", WHITE)],
        ),
        (Anisotropy, &[("extensions/KHR_materials_anisotropy/anisotropyStrength", &[0.0])]),
        (AnisotropyRotation, &[("extensions/KHR_materials_anisotropy/anisotropyRotation", &[0.0])]),
        (Iridescence, &[("extensions/KHR_materials_iridescence/iridescenceFactor", &[0.0])]),
        (IridescenceIor, &[("extensions/KHR_materials_iridescence/iridescenceIor", &[1.3])]),
        (ThinnestFilm, &[("extensions/KHR_materials_iridescence/iridescenceThicknessMinimum", &[100.0])]),
        (ThickestFilm, &[("extensions/KHR_materials_iridescence/iridescenceThicknessMaximum", &[400.0])]),
    ]
};

/// A material's textures, in the order of `Material::maps_mut`.
const TEXTURES: [&str; 19] = [
    "pbrMetallicRoughness/baseColorTexture",
    "pbrMetallicRoughness/metallicRoughnessTexture",
    "normalTexture",
    "occlusionTexture",
    "emissiveTexture",
    "extensions/KHR_materials_transmission/transmissionTexture",
    "extensions/KHR_materials_sheen/sheenColorTexture",
    "extensions/KHR_materials_clearcoat/clearcoatTexture",
    "extensions/KHR_materials_specular/specularColorTexture",
    "extensions/KHR_materials_specular/specularTexture",
    "extensions/KHR_materials_clearcoat/clearcoatNormalTexture",
    "extensions/KHR_materials_clearcoat/clearcoatRoughnessTexture",
    "extensions/KHR_materials_sheen/sheenRoughnessTexture",
    "extensions/KHR_materials_volume/thicknessTexture",
    "extensions/KHR_materials_anisotropy/anisotropyTexture",
    "extensions/KHR_materials_iridescence/iridescenceTexture",
    "extensions/KHR_materials_iridescence/iridescenceThicknessTexture",
    "extensions/KHR_materials_diffuse_transmission/diffuseTransmissionTexture",
    "extensions/KHR_materials_diffuse_transmission/diffuseTransmissionColorTexture",
];
const TRANSFORM: &str = "/extensions/KHR_texture_transform/";
const TRANSFORM_PATHS: Paths = &[("offset", &[0.0; 2]), ("rotation", &[0.0]), ("scale", &[1.0; 2])];

const LIGHT: &[(LightProperty, Paths)] = &[
    (LightProperty::Color, &[("color", WHITE)]),
    (LightProperty::Intensity, &[("intensity", &[1.0])]),
    (LightProperty::Range, &[("range", &[0.0])]),
    (LightProperty::InnerAngle, &[("spot/innerConeAngle", &[0.0])]),
    (LightProperty::OuterAngle, &[("spot/outerConeAngle", &[std::f32::consts::FRAC_PI_4])]),
];

const CAMERA: &[(CameraProperty, Paths)] = &[
    (CameraProperty::Fov, &[("perspective/yfov", &[1.0])]),
    (CameraProperty::Near, &[("perspective/znear", &[0.1])]),
    (CameraProperty::HalfHeight, &[("orthographic/ymag", &[1.0])]),
    (CameraProperty::Far, &[("orthographic/zfar", &[100.0])]),
];

const VISIBILITY: &[((), Paths)] = &[((), &[("extensions/KHR_node_visibility/visible", &[1.0])])];

/// A property, with the index of its owner in the file.
#[derive(Clone, Copy)]
enum Property {
    Visibility(usize),
    Light(usize, LightProperty),
    Camera(usize, CameraProperty),
    Material(usize, MaterialProperty),
}

/// The properties that a file's clips point to, and the morph targets that hold their numbers.
pub struct Pointers {
    /// The index in the rig of the first of `morphs`.
    first_morph: usize,
    morphs: Vec<Morph>,
    properties: Vec<(Property, Range<usize>)>,
    by_pointer: BTreeMap<String, Range<usize>>,
}

impl Pointers {
    pub fn after_morphs(first_morph: usize) -> Self {
        Self { first_morph, morphs: Vec::new(), properties: Vec::new(), by_pointer: BTreeMap::new() }
    }

    /// Returns the morph targets that stand for the numbers at a pointer, or `None` if nothing drawn depends on those.
    pub fn morphs_for(&mut self, file: &File, pointer: &str) -> Result<Option<Range<usize>>> {
        if !self.by_pointer.contains_key(pointer)
            && let Some((owner, path)) = split_owner(pointer)
            && let Some((property, folder, paths)) = find(owner, path)
            && let Some(own) = file.json.for_pointers.pointer(owner)
        {
            let owner_name = own["name"].as_str().unwrap_or(owner);
            let start = self.first_morph + self.morphs.len();
            for (path, defaults) in paths {
                let (first, path) = (self.first_morph + self.morphs.len(), format!("{folder}{path}"));
                file.limits.morphs.spend(defaults.len())?;
                file.limits.letters.spend(defaults.len() * (owner_name.len() + path.len()))?;
                for (index, default) in defaults.iter().enumerate() {
                    let rest = own.pointer(&format!("/{path}")).and_then(|value| number(value, index));
                    let suffix = if defaults.len() > 1 { format!("/{index}") } else { String::new() };
                    let name = format!("{owner_name}/{path}{suffix}");
                    self.morphs.push(Morph { name, node: 0, rest: rest.unwrap_or(*default) });
                }
                self.by_pointer.insert(format!("{owner}/{path}"), first..first + defaults.len());
            }
            self.properties.push((property, start..self.first_morph + self.morphs.len()));
        }
        Ok(self.by_pointer.get(pointer).cloned())
    }

    /// Adds the drivers to a plan that has all other nodes and morph targets. Their morph targets get a node of their own.
    pub fn add_to(self, plan: &mut ModelPlan, file: &File, nodes: &Nodes) -> Result {
        if self.morphs.is_empty() {
            return Ok(());
        }
        let node = plan.node("", None, Transform::IDENTITY);
        plan.morphs.extend(self.morphs.into_iter().map(|morph| Morph { node, ..morph }));
        let holders = |get: fn(&json::Node) -> Option<usize>| -> Result<BTreeMap<usize, Vec<usize>>> {
            let mut holders: BTreeMap<_, Vec<_>> = BTreeMap::new();
            for &index in &nodes.in_scene {
                if let Some(held) = get(&file.json.nodes[index]) {
                    holders.entry(held).or_default().push(nodes.number(index, "node")?);
                }
            }
            Ok(holders)
        };
        let (lights, cameras) =
            (holders(|node| node.extensions.punctual.light)?, holders(|node| node.camera)?);
        for (property, morphs) in self.properties {
            if let Property::Light(index, LightProperty::Intensity) = property
                && file.json.extensions.punctual.lights.get(index).is_some_and(|light| light.range.is_none())
            {
                widen_ranges(plan, lights.get(&index).map_or(&[], Vec::as_slice), morphs.start);
            }
            let driven = match property {
                Property::Visibility(index) => vec![Driven::Visibility(nodes.number(index, "node")?)],
                Property::Light(index, field) => {
                    lights.get(&index).into_iter().flatten().map(|&node| Driven::Light(node, field)).collect()
                }
                Property::Camera(index, field) => cameras
                    .get(&index)
                    .into_iter()
                    .flatten()
                    .map(|&node| Driven::Camera(node, field))
                    .collect(),
                Property::Material(index, field) => {
                    vec![Driven::Material(*item(&plan.materials, index, "material")?, field)]
                }
            };
            plan.drivers
                .extend(driven.into_iter().map(|property| Driver { morphs: morphs.clone(), property }));
        }
        Ok(())
    }
}

/// Lets the lights on these nodes reach as far as they can be seen at the brightest keyframe of a morph target.
fn widen_ranges(plan: &mut ModelPlan, nodes: &[usize], morph: usize) {
    let (rest, mut brightest) = (plan.morphs[morph].rest, 0.0_f32);
    for track in plan.clips.iter().flat_map(|clip| &clip.tracks) {
        if let Track::Weight(own, keys) = track
            && *own == morph
        {
            brightest = keys.times().iter().filter_map(|&time| keys.at(time)).fold(brightest, f32::max);
        }
    }
    for held in plan.lights.iter_mut().filter(|held| nodes.contains(&held.node)) {
        held.light.range *= (range_of(brightest) / range_of(rest.max(0.0))).max(1.0);
    }
}

/// Splits a pointer after its first index, as into `/materials/2` and `emissiveFactor`.
fn split_owner(pointer: &str) -> Option<(&str, &str)> {
    let digit = pointer.find(|letter: char| letter.is_ascii_digit())?;
    let end = digit + pointer[digit..].find('/')?;
    Some((&pointer[..end], &pointer[end + 1..]))
}

/// Finds the property at a path of an owner. It comes with all of its paths, and with the start that they share.
fn find<'a>(owner: &str, path: &'a str) -> Option<(Property, &'a str, Paths)> {
    fn row<T: Copy>(table: &[(T, Paths)], path: &str) -> Option<(T, Paths)> {
        table.iter().find(|(_, paths)| paths.iter().any(|(known, _)| *known == path)).copied()
    }
    let (list, index) = owner.rsplit_once('/')?;
    let index = index.parse().ok()?;
    let (property, paths) = match (list, path.split_once(TRANSFORM)) {
        ("/materials", Some((texture, field))) => {
            let property =
                MaterialProperty::TextureTransform(TEXTURES.iter().position(|known| *known == texture)?);
            let (property, paths) = row(&[(property, TRANSFORM_PATHS)], field)?;
            return Some((Property::Material(index, property), path.strip_suffix(field)?, paths));
        }
        ("/materials", None) => {
            row(MATERIAL, path).map(|(field, paths)| (Property::Material(index, field), paths))?
        }
        ("/cameras", _) => row(CAMERA, path).map(|(field, paths)| (Property::Camera(index, field), paths))?,
        ("/nodes", _) => (Property::Visibility(index), row(VISIBILITY, path)?.1),
        ("/extensions/KHR_lights_punctual/lights", _) => {
            row(LIGHT, path).map(|(field, paths)| (Property::Light(index, field), paths))?
        }
        _ => return None,
    };
    Some((property, "", paths))
}

fn number(value: &Value, index: usize) -> Option<f32> {
    match value.get(index).unwrap_or(value) {
        Value::Bool(is_on) => Some(f32::from(u8::from(*is_on))),
        other => Some(other.as_f64()? as f32),
    }
}
