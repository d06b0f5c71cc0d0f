//! From glTF's materials to [`Material`]s.

use std::collections::{BTreeMap, BTreeSet};

use fusee_base::{Context, Result};
use fusee_math::{Affine2, Color, Vec2};

use super::{damaged, file::File, images, item, json};
use crate::{Alpha, Builder, Filter, Handle, Image, Material, Sampler, Texture, Vertex, Wrap};

/// For primitives that name no material.
pub fn default_material() -> Material {
    Material::metal(Color::WHITE, 1.0)
}

/// Adds every material of the file, and the images that they use.
pub fn add_all(file: &File, builder: &mut Builder) -> Result<Vec<Handle<Material>>> {
    let mut used = BTreeSet::new();
    for info in file.json.materials.iter().flat_map(textures).flatten() {
        used.extend(item(&file.json.textures, info.index, "texture")?.source);
    }
    let images = images::add_all(file, &used, builder)?;
    let add = |(index, source)| {
        let uv_sets = UvSets::of(source);
        if textures(source).into_iter().flatten().any(|info| !uv_sets.0.contains(&uv_set(info))) {
            builder.report(format!(
                "material {index} uses more than two sets of texture coordinates; merge some"
            ));
        }
        let material = convert(source, |info| texture(&file.json, info, uv_sets, &images));
        Ok(builder.add(material.about(format_args!("material {index}"))?))
    };
    file.json.materials.iter().enumerate().map(add).collect()
}

/// The numbers of the `TEXCOORD` sets that become a vertex's `uv` and `uv2`.
#[derive(Clone, Copy)]
pub struct UvSets(pub [u32; 2]);

impl Default for UvSets {
    fn default() -> Self {
        Self([0, 1])
    }
}

impl UvSets {
    /// Sets 0 and 1, unless the material's textures ask for others.
    pub fn of(material: &json::Material) -> Self {
        let mut used = textures(material).into_iter().flatten().map(uv_set);
        if used.clone().all(|set| set < 2) {
            return Self::default();
        }
        let first = used.next().unwrap_or(0);
        Self([first, used.find(|&set| set != first).unwrap_or(0)])
    }

    /// Picks a texture's coordinates from a vertex.
    pub fn reader(self, info: &json::TextureInfo) -> fn(&Vertex) -> Vec2 {
        if self.uses_uv2(info) { |vertex| vertex.uv2 } else { |vertex| vertex.uv }
    }

    fn uses_uv2(self, info: &json::TextureInfo) -> bool {
        uv_set(info) == self.0[1]
    }
}

fn uv_set(info: &json::TextureInfo) -> u32 {
    info.extensions.transform.tex_coord.unwrap_or(info.tex_coord)
}

/// Colour, normal, metal and roughness, emissive, and occlusion: the most visible first.
fn textures(source: &json::Material) -> [Option<&json::TextureInfo>; 5] {
    let metal = &source.pbr_metallic_roughness;
    let (color, metallic_roughness) = match &source.extensions.specular_glossiness {
        Some(glossy) => (&glossy.diffuse_texture, &None),
        None => (&metal.base_color_texture, &metal.metallic_roughness_texture),
    };
    [color, &source.normal_texture, metallic_roughness, &source.emissive_texture, &source.occlusion_texture]
        .map(Option::as_deref)
}

fn convert(
    source: &json::Material,
    texture: impl Fn(&json::TextureInfo) -> Result<Option<Texture>>,
) -> Result<Material> {
    let fraction = |factor: Option<f32>| factor.unwrap_or(1.0).clamp(0.0, 1.0);
    let metal = &source.pbr_metallic_roughness;
    let (color, metallic, roughness) = match &source.extensions.specular_glossiness {
        Some(glossy) => (glossy.diffuse_factor, 0.0, 1.0 - fraction(glossy.glossiness_factor)),
        None => (metal.base_color_factor, fraction(metal.metallic_factor), fraction(metal.roughness_factor)),
    };
    let color = color.unwrap_or([1.0; 4]);
    let strength = source.extensions.emission.emissive_strength.unwrap_or(1.0);
    let [red, green, blue] = source.emissive_factor.map(|channel| channel * strength);
    let normal_scale = source.normal_texture.as_ref().and_then(|info| info.scale).unwrap_or(1.0);
    if !color.iter().chain(&[red, green, blue, normal_scale]).all(|factor| factor.is_finite()) {
        return Err(damaged("a factor is not finite"));
    }
    let [color_texture, normal, metallic_roughness, emissive, occlusion] =
        textures(source).map(|info| info.map_or(Ok(None), &texture));
    Ok(Material {
        color: bytemuck::cast(color),
        color_texture: color_texture?,
        metallic,
        roughness,
        metallic_roughness_texture: metallic_roughness?,
        normal_texture: normal?,
        normal_scale,
        occlusion_texture: occlusion?,
        occlusion_strength: fraction(source.occlusion_texture.as_ref().and_then(|info| info.strength)),
        emissive: Color::linear(red, green, blue),
        emissive_texture: emissive?,
        alpha: match source.alpha_mode {
            json::AlphaMode::Opaque => Alpha::Opaque,
            json::AlphaMode::Mask => Alpha::Mask(source.alpha_cutoff.unwrap_or(0.5)),
            json::AlphaMode::Blend => Alpha::Blend,
        },
        double_sided: source.double_sided,
        unlit: source.extensions.unlit.is_some(),
        ..Material::default()
    })
}

/// `None` if only an extension gives the texture an image.
fn texture(
    json: &json::Root,
    info: &json::TextureInfo,
    uv_sets: UvSets,
    images: &BTreeMap<usize, Handle<Image>>,
) -> Result<Option<Texture>> {
    let source = item(&json.textures, info.index, "texture")?;
    let Some(image) = source.source.map(|index| images[&index]) else { return Ok(None) };
    let sampler = source.sampler.map(|index| item(&json.samplers, index, "sampler")).transpose()?;
    let json::TextureTransform { offset, rotation, scale, .. } = info.extensions.transform;
    // The angle is counter-clockwise as the picture is seen, where v runs down.
    let transform =
        Affine2::from_scale_angle_translation(scale.map_or(Vec2::ONE, Vec2::from), -rotation, offset.into());
    if !transform.is_finite() {
        return Err(damaged("a texture transform is not finite"));
    }
    let sampler = sampler.map(convert_sampler).unwrap_or_default();
    Ok(Some(Texture { image, sampler, uses_uv2: uv_sets.uses_uv2(info), transform }))
}

fn convert_sampler(source: &json::Sampler) -> Sampler {
    const NEAREST: u32 = 9728;
    const CLAMP_TO_EDGE: u32 = 33071;
    const MIRRORED_REPEAT: u32 = 33648;

    let wrap = [source.wrap_s, source.wrap_t].map(|mode| match mode {
        Some(CLAMP_TO_EDGE) => Wrap::Clamp,
        Some(MIRRORED_REPEAT) => Wrap::Mirror,
        _ => Wrap::Repeat,
    });
    Sampler {
        filter: if source.mag_filter == Some(NEAREST) { Filter::Nearest } else { Filter::Linear },
        wrap,
    }
}
