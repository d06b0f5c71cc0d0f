//! Checks a file's extensions. An unsupported one that may change what is drawn, or where, is always reported.

use std::collections::BTreeMap;

use fusee_base::{Error, Result};
use serde::{Deserialize, de::IgnoredAny};

use super::{from_json, json};
use crate::common::text::quoted;

const SUPPORTED: &[&str] = &[
    #[cfg(feature = "draco")]
    DRACO,
    #[cfg(feature = "meshopt")]
    MESHOPT[0],
    #[cfg(feature = "meshopt")]
    MESHOPT[1],
    #[cfg(feature = "webp")]
    WEBP,
    #[cfg(feature = "ktx2")]
    BASIS,
    #[cfg(feature = "dds")]
    DDS,
    "EXT_mesh_gpu_instancing",
    "KHR_animation_pointer",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_node_visibility",
    "KHR_texture_transform",
    "MSFT_lod",
];

/// These extensions add only lights, so a model is usable without them even if it requires them.
const IGNORED: &[&str] = &["EXT_lights_ies", "EXT_lights_image_based"];

/// The prefixes of extensions that add data beside a complete model, such as metadata, sound, physics and LODs.
const ADDITIONS: &[&str] = &[
    "AGI_",
    "CESIUM_primitive_outline",
    "EXT_instance_features",
    "EXT_mesh_features",
    "EXT_mesh_manifold",
    "EXT_structural_metadata",
    "FB_ngon_encoding",
    "GODOT_single_root",
    "KHR_audio",
    "KHR_collision_shapes",
    "KHR_implicit_shapes",
    "KHR_node_hoverability",
    "KHR_node_selectability",
    "KHR_physics_rigid_bodies",
    "KHR_techniques_webgl",
    "KHR_xmp",
    "MSFT_audio_emitter",
    "MSFT_lod",
    "NV_materials_mdl",
    "OMI_collider",
    "OMI_physics_",
    "VRM",
];

const DRACO: &str = "KHR_draco_mesh_compression";
const MESHOPT: &[&str] = &["EXT_meshopt_compression", "KHR_meshopt_compression"];
const WEBP: &str = "EXT_texture_webp";
const BASIS: &str = "KHR_texture_basisu";
const DDS: &str = "MSFT_texture_dds";
const IMAGE_FORMATS: &[&str] = &["EXT_texture_avif", WEBP, BASIS, DDS];

/// Refuses a file that requires an extension that is not supported.
pub fn check_required(names: &[String]) -> Result {
    match names.iter().find(|name| !is_known(name)) {
        Some(name) => Err(required(name)),
        None => Ok(()),
    }
}

/// Checks the extensions that a file uses, and returns the errors with which it still loads. `text` is its JSON.
pub fn check_used(root: &json::Root, text: &str, has_binary_chunk: bool) -> Result<Vec<Error>> {
    let (mut faults, mut unknown) = (Vec::new(), Vec::new());
    let lacks_meshes = lacks_plain_meshes(root);
    let lacks_buffers = root.buffers.iter().skip(has_binary_chunk.into()).any(|buffer| buffer.uri.is_none());
    let lacks_images = root.textures.iter().any(|texture| texture.image().is_none());
    for name in root.extensions_used.iter().map(String::as_str).filter(|name| !is_known(name)) {
        let (is_meshopt, is_image_format) = (MESHOPT.contains(&name), IMAGE_FORMATS.contains(&name));
        if name == DRACO && lacks_meshes || is_meshopt && lacks_buffers {
            return Err(required(name));
        }
        if is_image_format && lacks_images && faults.is_empty() {
            faults.push(required(name));
        }
        let has_fallback = name == DRACO || is_meshopt || is_image_format;
        if !has_fallback && !ADDITIONS.iter().any(|start| name.starts_with(start)) {
            unknown.push(name);
        }
    }
    if unknown.is_empty() {
        return Ok(faults);
    }
    let on_geometry = from_json::<Geometry>(text)?.extensions();
    let (risky, harmless): (Vec<_>, Vec<_>) =
        unknown.into_iter().partition(|name| on_geometry.contains_key(*name));
    if !harmless.is_empty() {
        tracing::warn!("a glTF model is drawn without {}, which no node or mesh uses", listed(&harmless));
    }
    if !risky.is_empty() {
        let names = listed(&risky);
        let cause = format!(
            "it is drawn without {names}, which is not supported and may change its shape or what is visible"
        );
        faults.push(format!("{cause}; export the model without that").into());
    }
    Ok(faults)
}

fn is_known(name: &str) -> bool {
    SUPPORTED.contains(&name) || IGNORED.contains(&name)
}

fn listed(names: &[&str]) -> String {
    Vec::from_iter(names.iter().take(20).map(|name| format!("the extension {}", quoted(name)))).join(" and ")
}

fn required(name: &str) -> Error {
    let feature = match name {
        DRACO => Some("draco"),
        WEBP => Some("webp"),
        BASIS => Some("ktx2"),
        DDS => Some("dds"),
        _ => MESHOPT.contains(&name).then_some("meshopt"),
    };
    if let Some(feature) = feature {
        return format!("it requires the extension {name:?}; turn on the cargo feature {feature:?} of fusee")
            .into();
    }
    let how = match name {
        _ if IMAGE_FORMATS.contains(&name) => "with PNG or JPEG textures",
        _ => "without it",
    };
    format!("it requires the extension {name:?}, which is not supported; export the model {how}").into()
}

/// Draco without a fallback leaves the accessors of positions with no data.
fn lacks_plain_meshes(root: &json::Root) -> bool {
    let primitives = root.meshes.iter().flat_map(|mesh| &mesh.primitives);
    primitives
        .filter_map(|primitive| root.accessors.get(*primitive.attributes.get("POSITION")?))
        .any(|positions| positions.buffer_view.is_none() && positions.sparse.is_none())
}

type Names = BTreeMap<String, IgnoredAny>;

/// The parts of a file on which an extension can change geometry or visibility.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Geometry {
    extensions: Names,
    accessors: Vec<Extended>,
    animations: Vec<Extended>,
    buffers: Vec<Extended>,
    buffer_views: Vec<Extended>,
    meshes: Vec<Extended>,
    nodes: Vec<Extended>,
    scenes: Vec<Extended>,
    skins: Vec<Extended>,
}

/// Any of the parts in [`Geometry`], with the children that a mesh, an animation or a channel has.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Extended {
    extensions: Names,
    primitives: Vec<Extended>,
    channels: Vec<Extended>,
    samplers: Vec<Extended>,
    /// This is an object in a channel, but a number in a buffer view.
    target: serde_json::Value,
}

impl Geometry {
    fn extensions(self) -> Names {
        let data = [self.accessors, self.animations, self.buffers, self.buffer_views];
        let objects = [self.meshes, self.nodes, self.scenes, self.skins];
        let mut waiting: Vec<_> = data.into_iter().chain(objects).flatten().collect();
        let mut extensions = self.extensions;
        while let Some(part) = waiting.pop() {
            extensions.extend(part.extensions);
            if let Some(on_target) = part.target["extensions"].as_object() {
                extensions.extend(on_target.keys().map(|name| (name.clone(), IgnoredAny)));
            }
            waiting.extend([part.primitives, part.channels, part.samplers].into_iter().flatten());
        }
        extensions
    }
}
