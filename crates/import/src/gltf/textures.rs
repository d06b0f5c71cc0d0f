//! Converts glTF's textures and samplers to [`Texture`]s.

use fusee_assets::{Filter, Sampler, Texture, Vertex, Wrap};
use fusee_base::Result;
use fusee_math::{Affine2, Vec2};

use super::{damaged, images::Images, item, json};

/// Reads the textures of one material.
pub struct Textures<'a> {
    pub json: &'a json::Root,
    pub images: &'a Images,
    pub uv_sets: UvSets,
}

impl Textures<'_> {
    /// Returns `None` if the slot is empty, or if the texture has no image in a format that this build reads.
    pub fn read(&self, slot: &json::TextureSlot) -> Result<Option<Texture>> {
        let Some(info) = slot else { return Ok(None) };
        let source = item(&self.json.textures, info.index, "texture")?;
        let Some(image) = source.image().map(|index| self.images[&index]) else { return Ok(None) };
        let sampler = source.sampler.map(|index| item(&self.json.samplers, index, "sampler")).transpose()?;
        let json::TextureTransform { offset, rotation, scale, .. } = info.extensions.transform;
        // The angle is counter-clockwise as the picture is seen, where v runs down.
        let transform = Affine2::from_scale_angle_translation(
            scale.map_or(Vec2::ONE, Vec2::from),
            -rotation,
            offset.into(),
        );
        if !transform.is_finite() {
            return Err(damaged("a texture transform is not finite"));
        }
        let sampler = sampler.map(convert_sampler).unwrap_or_default();
        Ok(Some(Texture { image, sampler, uses_uv2: self.uv_sets.uses_uv2(info), transform }))
    }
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
    /// Chooses sets 0 and 1, unless a material's textures ask for others.
    pub fn of<'a>(textures: impl Iterator<Item = &'a json::TextureInfo> + Clone) -> Self {
        let mut used = textures.map(uv_set);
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

    pub fn uses_uv2(self, info: &json::TextureInfo) -> bool {
        uv_set(info) == self.0[1]
    }
}

pub fn uv_set(info: &json::TextureInfo) -> u32 {
    info.extensions.transform.tex_coord.unwrap_or(info.tex_coord)
}

fn convert_sampler(source: &json::Sampler) -> Sampler {
    const NEAREST: u32 = 9728;
    const LINEAR: u32 = 9729;
    const CLAMP_TO_EDGE: u32 = 33071;
    const MIRRORED_REPEAT: u32 = 33648;

    let wrap = [source.wrap_s, source.wrap_t].map(|mode| match mode {
        Some(CLAMP_TO_EDGE) => Wrap::Clamp,
        Some(MIRRORED_REPEAT) => Wrap::Mirror,
        _ => Wrap::Repeat,
    });
    let filter = match (source.mag_filter, source.min_filter) {
        (Some(NEAREST), Some(NEAREST)) => Filter::NearestWithoutMipmaps,
        (Some(NEAREST), _) => Filter::Nearest,
        (_, Some(NEAREST | LINEAR)) => Filter::LinearWithoutMipmaps,
        _ => Filter::Linear,
    };
    Sampler { filter, wrap }
}
