//! The part of glTF's JSON that describes materials, textures and images.

use serde::Deserialize;

use super::integers::whole;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Image {
    pub name: Option<String>,
    pub uri: Option<String>,
    #[serde(default, deserialize_with = "whole")]
    pub buffer_view: Option<usize>,
}

#[derive(Deserialize)]
pub struct Texture {
    #[serde(default, deserialize_with = "whole")]
    pub source: Option<usize>,
    #[serde(default, deserialize_with = "whole")]
    pub sampler: Option<usize>,
    #[serde(default)]
    extensions: OtherImages,
}

impl Texture {
    /// The image to load: the best among the formats that this build reads.
    pub fn image(&self) -> Option<usize> {
        let OtherImages { basis, dds, webp } = &self.extensions;
        let offered =
            [(basis, cfg!(feature = "ktx2")), (dds, cfg!(feature = "dds")), (webp, cfg!(feature = "webp"))];
        offered.iter().find_map(|(other, is_read)| other.source.filter(|_| *is_read)).or(self.source)
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct OtherImages {
    #[serde(rename = "KHR_texture_basisu")]
    basis: OtherImage,
    #[serde(rename = "MSFT_texture_dds")]
    dds: OtherImage,
    #[serde(rename = "EXT_texture_webp")]
    webp: OtherImage,
}

#[derive(Default, Deserialize)]
struct OtherImage {
    #[serde(default, deserialize_with = "whole")]
    source: Option<usize>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Sampler {
    #[serde(default, deserialize_with = "whole")]
    pub mag_filter: Option<u32>,
    #[serde(default, deserialize_with = "whole")]
    pub min_filter: Option<u32>,
    #[serde(default, deserialize_with = "whole")]
    pub wrap_s: Option<u32>,
    #[serde(default, deserialize_with = "whole")]
    pub wrap_t: Option<u32>,
}

/// A material's reference to a texture. It is boxed, since most materials leave most textures out.
pub type TextureSlot = Option<Box<TextureInfo>>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TextureInfo {
    #[serde(deserialize_with = "whole")]
    pub index: usize,
    #[serde(default, deserialize_with = "whole")]
    pub tex_coord: u32,
    /// The scale of a normal texture.
    pub scale: Option<f32>,
    /// The strength of an occlusion texture.
    pub strength: Option<f32>,
    #[serde(default)]
    pub extensions: TextureExtensions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TextureExtensions {
    #[serde(rename = "KHR_texture_transform")]
    pub transform: TextureTransform,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct TextureTransform {
    pub offset: [f32; 2],
    pub rotation: f32,
    pub scale: Option<[f32; 2]>,
    #[serde(deserialize_with = "whole")]
    pub tex_coord: Option<u32>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Material {
    pub name: Option<String>,
    pub pbr_metallic_roughness: MetallicRoughness,
    pub normal_texture: TextureSlot,
    pub occlusion_texture: TextureSlot,
    pub emissive_texture: TextureSlot,
    pub emissive_factor: [f32; 3],
    pub alpha_mode: AlphaMode,
    pub alpha_cutoff: Option<f32>,
    pub double_sided: bool,
    pub extensions: MaterialExtensions,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum AlphaMode {
    #[default]
    Opaque,
    Mask,
    Blend,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct MetallicRoughness {
    pub base_color_factor: Option<[f32; 4]>,
    pub base_color_texture: TextureSlot,
    pub metallic_factor: Option<f32>,
    pub roughness_factor: Option<f32>,
    pub metallic_roughness_texture: TextureSlot,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct MaterialExtensions {
    #[serde(rename = "KHR_materials_unlit")]
    pub unlit: Option<serde::de::IgnoredAny>,
    #[serde(rename = "KHR_materials_emissive_strength")]
    pub emission: Emission,
    #[serde(rename = "KHR_materials_pbrSpecularGlossiness")]
    pub specular_glossiness: Option<Box<SpecularGlossiness>>,
    #[serde(rename = "KHR_materials_ior")]
    pub refraction: Refraction,
    #[serde(rename = "KHR_materials_specular")]
    pub specular: Option<Box<Specular>>,
    #[serde(rename = "KHR_materials_clearcoat")]
    pub clearcoat: Option<Box<Clearcoat>>,
    #[serde(rename = "KHR_materials_sheen")]
    pub sheen: Option<Box<Sheen>>,
    #[serde(rename = "KHR_materials_transmission")]
    pub transmission: Option<Box<Transmission>>,
    #[serde(rename = "KHR_materials_volume")]
    pub volume: Option<Box<Volume>>,
    #[serde(rename = "KHR_materials_dispersion")]
    pub dispersion: Dispersion,
    #[serde(rename = "KHR_materials_diffuse_transmission")]
    pub diffuse_transmission: Option<Box<DiffuseTransmission>>,
    #[serde(rename = "KHR_materials_anisotropy")]
    pub anisotropy: Option<Box<Anisotropy>>,
    #[serde(rename = "KHR_materials_iridescence")]
    pub iridescence: Option<Box<Iridescence>>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Emission {
    pub emissive_strength: Option<f32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SpecularGlossiness {
    pub diffuse_factor: Option<[f32; 4]>,
    pub diffuse_texture: TextureSlot,
    pub specular_factor: Option<[f32; 3]>,
    pub glossiness_factor: Option<f32>,
    pub specular_glossiness_texture: TextureSlot,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Refraction {
    pub ior: Option<f32>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Specular {
    pub specular_factor: Option<f32>,
    pub specular_texture: TextureSlot,
    pub specular_color_factor: Option<[f32; 3]>,
    pub specular_color_texture: TextureSlot,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Clearcoat {
    pub clearcoat_factor: Option<f32>,
    pub clearcoat_texture: TextureSlot,
    pub clearcoat_roughness_factor: Option<f32>,
    pub clearcoat_roughness_texture: TextureSlot,
    pub clearcoat_normal_texture: TextureSlot,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Sheen {
    pub sheen_color_factor: [f32; 3],
    pub sheen_color_texture: TextureSlot,
    pub sheen_roughness_factor: Option<f32>,
    pub sheen_roughness_texture: TextureSlot,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Transmission {
    pub transmission_factor: Option<f32>,
    pub transmission_texture: TextureSlot,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Volume {
    pub thickness_factor: f32,
    pub thickness_texture: TextureSlot,
    pub attenuation_distance: Option<f32>,
    pub attenuation_color: Option<[f32; 3]>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Dispersion {
    pub dispersion: f32,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct DiffuseTransmission {
    pub diffuse_transmission_factor: Option<f32>,
    pub diffuse_transmission_texture: TextureSlot,
    pub diffuse_transmission_color_factor: Option<[f32; 3]>,
    pub diffuse_transmission_color_texture: TextureSlot,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Anisotropy {
    pub anisotropy_strength: Option<f32>,
    pub anisotropy_rotation: f32,
    pub anisotropy_texture: TextureSlot,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Iridescence {
    pub iridescence_factor: Option<f32>,
    pub iridescence_texture: TextureSlot,
    pub iridescence_ior: Option<f32>,
    pub iridescence_thickness_minimum: Option<f32>,
    pub iridescence_thickness_maximum: Option<f32>,
    pub iridescence_thickness_texture: TextureSlot,
}
