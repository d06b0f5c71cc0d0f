//! The fields of glTF's JSON for skins, animations, cameras and lights.

use serde::Deserialize;

use super::{Attributes, integers::whole};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Skin {
    #[serde(deserialize_with = "whole")]
    pub joints: Vec<usize>,
    #[serde(default, deserialize_with = "whole")]
    pub inverse_bind_matrices: Option<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Animation {
    pub name: Option<String>,
    pub samplers: Vec<AnimationSampler>,
    pub channels: Vec<Channel>,
}

#[derive(Deserialize)]
pub struct AnimationSampler {
    #[serde(deserialize_with = "whole")]
    pub input: usize,
    #[serde(default, deserialize_with = "whole")]
    pub output: Option<usize>,
    pub interpolation: Option<String>,
}

#[derive(Deserialize)]
pub struct Channel {
    #[serde(deserialize_with = "whole")]
    pub sampler: usize,
    #[serde(default)]
    pub target: ChannelTarget,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ChannelTarget {
    #[serde(deserialize_with = "whole")]
    pub node: Option<usize>,
    pub path: String,
    pub extensions: TargetExtensions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TargetExtensions {
    #[serde(rename = "KHR_animation_pointer")]
    pub animation_pointer: Option<AnimationPointer>,
}

#[derive(Deserialize)]
pub struct AnimationPointer {
    pub pointer: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Camera {
    pub name: Option<String>,
    pub perspective: Option<Lens>,
    pub orthographic: Option<Lens>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Lens {
    pub yfov: f32,
    /// Half the height of the view.
    pub ymag: f32,
    pub znear: f32,
    pub zfar: Option<f32>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct RootExtensions {
    #[serde(rename = "KHR_lights_punctual")]
    pub punctual: Lights,
    #[serde(rename = "KHR_materials_variants")]
    pub variants: Variants,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Variants {
    pub variants: Vec<Variant>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Variant {
    pub name: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct VariantMappings {
    pub mappings: Vec<VariantMapping>,
}

#[derive(Clone, Deserialize)]
pub struct VariantMapping {
    #[serde(deserialize_with = "whole")]
    pub material: usize,
    #[serde(deserialize_with = "whole")]
    pub variants: Vec<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Lights {
    pub lights: Vec<Light>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Light {
    #[serde(rename = "type")]
    pub kind: String,
    pub color: Option<[f32; 3]>,
    pub intensity: Option<f32>,
    pub range: Option<f32>,
    pub spot: Spot,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Spot {
    pub inner_cone_angle: f32,
    pub outer_cone_angle: Option<f32>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct NodeExtensions {
    #[serde(rename = "KHR_lights_punctual")]
    pub punctual: NodeLight,
    #[serde(rename = "KHR_node_visibility")]
    pub visibility: Visibility,
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Instancing,
    #[serde(rename = "MSFT_lod")]
    pub lod: CoarserNodes,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct CoarserNodes {
    #[serde(deserialize_with = "whole")]
    pub ids: Vec<usize>,
}

#[derive(Default, Deserialize)]
pub struct Visibility {
    pub visible: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Instancing {
    #[serde(deserialize_with = "whole")]
    pub attributes: Attributes,
}

#[derive(Default, Deserialize)]
pub struct NodeLight {
    #[serde(default, deserialize_with = "whole")]
    pub light: Option<usize>,
}
