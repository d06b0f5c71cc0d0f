//! Converts glTF's materials to [`Material`]s.

use fusee_assets::{Alpha, Builder, Handle, Material};
use fusee_base::{Context, Result};
use fusee_math::Color;

use super::{
    factors::{finite, fraction, rgb, rgba},
    file::File,
    images::{self, Images},
    json, layers,
    textures::{Textures, UvSets, uv_set},
};
use crate::common::{
    draft::{MaterialDraft, Reflectance, Roughness},
    repack,
};

/// The specification's material for primitives that name none, which has the default of every property.
pub fn default_material() -> Material {
    Material::metal(Color::WHITE, 1.0)
}

/// The file's materials, which are blank until they are finished.
///
/// A model's parts are numbered in this order, which saves in format 1 rely on: the images of the main textures, the
/// materials, the meshes, and then all other images. So materials get their handles before their contents.
pub struct Materials {
    pub handles: Vec<Handle<Material>>,
    images: Images,
}

impl Materials {
    /// Adds a handle for every material, after the images of their main textures.
    pub fn start(file: &File, builder: &mut Builder) -> Result<Self> {
        let mut images = Images::new();
        images::add(file, file.json.materials.iter().flat_map(main_textures), &mut images, builder)?;
        let names = file.json.materials.iter().map(|source| source.name.as_deref().unwrap_or("material"));
        let handles = names.map(|name| builder.add_named(name, Material::default())).collect();
        Ok(Self { handles, images })
    }

    /// Adds the other images, and fills in the materials. Call it after adding the meshes.
    pub fn finish(mut self, file: &File, builder: &mut Builder) -> Result {
        images::add(file, file.json.materials.iter().flat_map(textures), &mut self.images, builder)?;
        let mut drafts = Vec::new();
        for (index, source) in file.json.materials.iter().enumerate() {
            let uv_sets = UvSets::of(textures(source));
            if textures(source).any(|info| !uv_sets.0.contains(&uv_set(info))) {
                builder.report(format!(
                    "material {index} uses more than two sets of texture coordinates; merge some"
                ));
            }
            let textures = Textures { json: &file.json, images: &self.images, uv_sets };
            drafts.push(convert(source, &textures).about(format_args!("material {index}"))?);
        }
        repack::finish(self.handles.into_iter().zip(drafts), builder)
    }
}

/// The texture whose coordinates tangents must follow, if any needs them.
pub fn normal_texture(source: &json::Material) -> Option<&json::TextureInfo> {
    let of_clearcoat = || source.extensions.clearcoat.as_ref()?.clearcoat_normal_texture.as_deref();
    let of_anisotropy = || source.extensions.anisotropy.as_ref()?.anisotropy_texture.as_deref();
    source.normal_texture.as_deref().or_else(of_clearcoat).or_else(of_anisotropy)
}

/// Lists the base colour, normal, metallic-roughness, emissive and occlusion textures, the most visible first.
fn main_textures(source: &json::Material) -> impl Iterator<Item = &json::TextureInfo> + Clone {
    let metal = &source.pbr_metallic_roughness;
    let (color, metallic_roughness) = match &source.extensions.specular_glossiness {
        Some(glossy) => (&glossy.diffuse_texture, &None),
        None => (&metal.base_color_texture, &metal.metallic_roughness_texture),
    };
    [color, &source.normal_texture, metallic_roughness, &source.emissive_texture, &source.occlusion_texture]
        .into_iter()
        .filter_map(Option::as_deref)
}

pub fn textures(source: &json::Material) -> impl Iterator<Item = &json::TextureInfo> + Clone {
    let glossy = source.extensions.specular_glossiness.as_ref();
    let gloss = glossy.and_then(|glossy| glossy.specular_glossiness_texture.as_deref());
    main_textures(source).chain(gloss).chain(layers::textures(&source.extensions))
}

fn convert(source: &json::Material, textures: &Textures) -> Result<MaterialDraft> {
    let strength = source.extensions.emission.emissive_strength.unwrap_or(1.0);
    let mut material = Material {
        normal_texture: textures.read(&source.normal_texture)?,
        normal_scale: finite(source.normal_texture.as_ref().and_then(|info| info.scale).unwrap_or(1.0))?,
        occlusion_texture: textures.read(&source.occlusion_texture)?,
        occlusion_strength: fraction(source.occlusion_texture.as_ref().and_then(|info| info.strength), 1.0),
        emissive: rgb(source.emissive_factor.map(|channel| channel * strength))?,
        emissive_texture: textures.read(&source.emissive_texture)?,
        alpha: match source.alpha_mode {
            json::AlphaMode::Opaque => Alpha::Opaque,
            json::AlphaMode::Mask => Alpha::Mask(source.alpha_cutoff.unwrap_or(0.5)),
            json::AlphaMode::Blend => Alpha::Blend,
        },
        double_sided: source.double_sided,
        unlit: source.extensions.unlit.is_some(),
        ..Material::default()
    };
    layers::add(&mut material, &source.extensions, textures)?;
    let mut roughness_map = None;
    if let Some(glossy) = &source.extensions.specular_glossiness {
        let map = textures.read(&glossy.specular_glossiness_texture)?;
        material.color = rgba(glossy.diffuse_factor)?;
        material.color_texture = textures.read(&glossy.diffuse_texture)?;
        material.roughness = 1.0 - fraction(glossy.glossiness_factor, 1.0);
        let reflectance = Reflectance::Physical(rgb(glossy.specular_factor.unwrap_or([1.0; 3]))?);
        material.specular = reflectance.specular(map);
        roughness_map = map.map(|map| (map, Roughness::GlossInAlpha));
    } else {
        let metal = &source.pbr_metallic_roughness;
        material.color = rgba(metal.base_color_factor)?;
        material.color_texture = textures.read(&metal.base_color_texture)?;
        material.metallic = fraction(metal.metallic_factor, 1.0);
        material.roughness = fraction(metal.roughness_factor, 1.0);
        material.metallic_roughness_texture = textures.read(&metal.metallic_roughness_texture)?;
    }
    Ok(MaterialDraft { material, roughness_map, ..MaterialDraft::default() })
}
