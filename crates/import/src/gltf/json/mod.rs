//! The fields of glTF's JSON that are read, under the specification's names and with its defaults.

mod compression;
mod integers;
mod materials;
mod rig;

use std::collections::BTreeMap;

use serde::Deserialize;

use self::integers::whole;
pub use self::{compression::*, materials::*, rig::*};

/// The fields that are read first, since they say whether the rest can be.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Header {
    pub asset: Option<Asset>,
    #[serde(default)]
    pub extensions_required: Vec<String>,
}

#[derive(Deserialize)]
pub struct Asset {
    pub version: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Root {
    /// All of the JSON, if a clip has a pointer into it.
    #[serde(skip)]
    pub for_pointers: serde_json::Value,
    pub accessors: Vec<Accessor>,
    pub animations: Vec<Animation>,
    pub buffers: Vec<Buffer>,
    pub buffer_views: Vec<BufferView>,
    pub cameras: Vec<Camera>,
    pub extensions: RootExtensions,
    pub extensions_used: Vec<String>,
    pub images: Vec<Image>,
    pub materials: Vec<Material>,
    pub meshes: Vec<Mesh>,
    pub nodes: Vec<Node>,
    pub samplers: Vec<Sampler>,
    #[serde(deserialize_with = "whole")]
    pub scene: Option<usize>,
    pub scenes: Vec<Scene>,
    pub skins: Vec<Skin>,
    pub textures: Vec<Texture>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Buffer {
    pub uri: Option<String>,
    #[serde(deserialize_with = "whole")]
    pub byte_length: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BufferView {
    #[serde(deserialize_with = "whole")]
    pub buffer: usize,
    #[serde(default, deserialize_with = "whole")]
    pub byte_offset: usize,
    #[serde(deserialize_with = "whole")]
    pub byte_length: usize,
    /// The stride, which is zero if the elements are tightly packed.
    #[serde(default, deserialize_with = "whole")]
    pub byte_stride: usize,
    #[serde(default)]
    pub extensions: ViewExtensions,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Accessor {
    #[serde(default, deserialize_with = "whole")]
    pub buffer_view: Option<usize>,
    #[serde(default, deserialize_with = "whole")]
    pub byte_offset: usize,
    #[serde(deserialize_with = "whole")]
    pub component_type: u32,
    #[serde(default)]
    pub normalized: bool,
    #[serde(deserialize_with = "whole")]
    pub count: usize,
    #[serde(rename = "type")]
    pub shape: String,
    pub sparse: Option<Sparse>,
}

#[derive(Deserialize)]
pub struct Sparse {
    #[serde(deserialize_with = "whole")]
    pub count: usize,
    pub indices: SparseList,
    pub values: SparseList,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SparseList {
    #[serde(deserialize_with = "whole")]
    pub buffer_view: usize,
    #[serde(default, deserialize_with = "whole")]
    pub byte_offset: usize,
    /// Only the indices have a component type of their own.
    #[serde(default, deserialize_with = "whole")]
    pub component_type: u32,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Scene {
    #[serde(deserialize_with = "whole")]
    pub nodes: Vec<usize>,
    pub extras: serde_json::Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Node {
    pub name: Option<String>,
    #[serde(deserialize_with = "whole")]
    pub children: Vec<usize>,
    pub matrix: Option<[f32; 16]>,
    pub translation: [f32; 3],
    pub rotation: Option<[f32; 4]>,
    pub scale: Option<[f32; 3]>,
    #[serde(deserialize_with = "whole")]
    pub mesh: Option<usize>,
    #[serde(deserialize_with = "whole")]
    pub skin: Option<usize>,
    pub weights: Option<Vec<f32>>,
    #[serde(deserialize_with = "whole")]
    pub camera: Option<usize>,
    pub extensions: NodeExtensions,
    pub extras: serde_json::Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Mesh {
    pub name: Option<String>,
    pub primitives: Vec<Primitive>,
    pub weights: Vec<f32>,
    /// This may be any JSON. By convention, its `targetNames` names the morph targets.
    pub extras: serde_json::Value,
}

/// The indices of accessors, by names such as `POSITION`.
pub type Attributes = BTreeMap<String, usize>;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Primitive {
    #[serde(deserialize_with = "whole")]
    pub attributes: Attributes,
    #[serde(deserialize_with = "whole")]
    pub indices: Option<usize>,
    #[serde(deserialize_with = "whole")]
    pub material: Option<usize>,
    #[serde(deserialize_with = "whole")]
    pub mode: Option<u32>,
    #[serde(deserialize_with = "whole")]
    pub targets: Vec<Attributes>,
    pub extensions: PrimitiveExtensions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct PrimitiveExtensions {
    #[serde(rename = "KHR_draco_mesh_compression")]
    #[cfg_attr(not(feature = "draco"), allow(dead_code))]
    pub draco: Option<Draco>,
    #[serde(rename = "KHR_materials_variants")]
    pub variants: VariantMappings,
}
