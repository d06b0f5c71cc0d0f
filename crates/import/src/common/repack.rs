//! Packs the maps of [`MaterialDraft`]s into the channels that materials expect. Materials that need the same image share it.

use std::{collections::BTreeMap, sync::Arc};

use fusee_assets::{Alpha, Asset, AssetId, Builder, Handle, Image, Material, Texture, Wrap, limits::Budget};
use fusee_base::Result;
use fusee_math::{Affine2, UVec2};

#[cfg(feature = "texture-compression")]
use super::compression;
use super::{
    draft::{MaterialDraft, Roughness},
    texels::{self, Contents},
};

const RED: usize = 0;
const GREEN: usize = 1;
const BLUE: usize = 2;
const ALPHA: usize = 3;

/// Puts each finished material behind its handle, and adds the images that it needs as further parts.
pub fn finish(
    drafts: impl IntoIterator<Item = (Handle<Material>, MaterialDraft)>,
    builder: &mut Builder,
) -> Result {
    let mut repacker = Repacker {
        placeholder: Image::placeholder(builder),
        builder,
        pixels: Budget::new(1 << 29, "pixels in converted maps"),
        contents: BTreeMap::new(),
        packed: BTreeMap::new(),
        normals: BTreeMap::new(),
        has_misplaced_maps: false,
    };
    let finish = |(handle, draft)| Ok((handle, repacker.material(draft)?));
    #[allow(unused_mut, reason = "only compression changes them")]
    let mut materials: Vec<_> = drafts.into_iter().map(finish).collect::<Result<_>>()?;
    #[cfg(feature = "texture-compression")]
    compression::compress_maps(materials.iter_mut().map(|(_, material)| material), builder)?;
    for (handle, material) in materials {
        builder.replace(handle, material);
    }
    Ok(())
}

/// Where one channel of a new image comes from.
#[derive(Clone, Copy)]
struct Channel {
    texture: Texture,
    index: usize,
    /// If the channel holds gloss, the gloss of its brightest value. It is then converted to roughness.
    gloss: Option<u8>,
    /// The transform from the new image's UVs to those of `texture`.
    tiling: Affine2,
}

impl Channel {
    fn of(texture: Texture, index: usize) -> Self {
        Self { texture, index, gloss: None, tiling: Affine2::IDENTITY }
    }

    fn key(self) -> ChannelKey {
        (self.texture.image.id(), self.index, self.gloss, self.tiling.to_cols_array().map(f32::to_bits))
    }

    fn read(&self, texel: [u8; 4]) -> u8 {
        let value = texel[self.index];
        self.gloss.map_or(value, |gloss| 255 - ((u16::from(value) * u16::from(gloss) + 127) / 255) as u8)
    }
}

type ChannelKey = (AssetId, usize, Option<u8>, [u32; 6]);

/// Returns the transform from the UVs of `base` to those of `map`, if `map` looks the same in every repeat of `base`.
fn tiling(base: &Texture, map: &Texture) -> Option<Affine2> {
    if base.uses_uv2 != map.uses_uv2 {
        return None;
    }
    if base.transform == map.transform {
        return Some(Affine2::IDENTITY);
    }
    let relative = map.transform * base.transform.inverse();
    let is_whole =
        relative.matrix2.to_cols_array().iter().all(|factor| (factor - factor.round()).abs() < 1e-4);
    let both_repeat = [base, map].iter().all(|texture| texture.sampler.wrap == [Wrap::Repeat; 2]);
    (is_whole && both_repeat && relative.is_finite()).then_some(relative)
}

struct Repacker<'a, 'b> {
    builder: &'a mut Builder<'b>,
    placeholder: Image,
    pixels: Budget,
    contents: BTreeMap<AssetId, Contents>,
    packed: BTreeMap<[Option<ChannelKey>; 4], Handle<Image>>,
    normals: BTreeMap<AssetId, Handle<Image>>,
    has_misplaced_maps: bool,
}

impl Repacker<'_, '_> {
    fn material(&mut self, mut draft: MaterialDraft) -> Result<Material> {
        self.drop_failed_maps(&mut draft);
        self.add_roughness_and_metal(&mut draft)?;
        let mut material = draft.material;
        if let Some(map) = draft.opacity_map {
            self.add_opacity(&mut material, map)?;
        }
        if let Some(map) = draft.specular_map {
            material.specular.texture = self.pack([None, None, None, Some(Channel::of(map, GREEN))])?;
        }
        if let Some(bump) = material.normal_texture.as_mut().filter(|_| draft.has_bump_map) {
            bump.image = self.normals(bump.image)?;
        }
        Ok(material)
    }

    /// Leaves out maps that failed to load. The placeholder shows that a colour is missing, but as opacity it would
    /// hide the model.
    fn drop_failed_maps(&self, draft: &mut MaterialDraft) {
        let has_failed = |map: &mut Texture| *self.builder.get(map.image) == self.placeholder;
        let material = &mut draft.material;
        if draft.roughness_map.take_if(|(map, _)| has_failed(map)).is_some() {
            material.roughness = Material::default().roughness;
        }
        if draft.metallic_map.take_if(has_failed).is_some() {
            material.metallic = 0.0;
        }
        draft.opacity_map.take_if(has_failed);
        draft.specular_map.take_if(has_failed);
        material.normal_texture.take_if(|map| draft.has_bump_map && has_failed(map));
    }

    fn add_roughness_and_metal(&mut self, draft: &mut MaterialDraft) -> Result {
        let material = &mut draft.material;
        let gloss = Some(((1.0 - material.roughness) * 255.0).round() as u8);
        let roughness = draft.roughness_map.map(|(texture, layout)| match layout {
            Roughness::Plain => Channel::of(texture, GREEN),
            Roughness::Gloss => Channel { gloss, ..Channel::of(texture, GREEN) },
            Roughness::GlossInAlpha => Channel { gloss, ..Channel::of(texture, ALPHA) },
        });
        if roughness.is_some_and(|channel| channel.gloss.is_some()) {
            material.roughness = 1.0;
        }
        let packed =
            self.pack([None, roughness, draft.metallic_map.map(|map| Channel::of(map, BLUE)), None])?;
        material.metallic_roughness_texture = packed.or(material.metallic_roughness_texture);
        Ok(())
    }

    fn add_opacity(&mut self, material: &mut Material, map: Texture) -> Result {
        let contents = self.contents(map.image);
        let color = material.color_texture;
        let is_color = color.is_some_and(|color| color.image == map.image);
        let (index, alpha) = match contents.alpha {
            // Exporters name the colour map here even if it has no alpha.
            Alpha::Opaque if !is_color => (GREEN, contents.grey_as_alpha),
            alpha => (ALPHA, alpha),
        };
        if material.alpha == Alpha::Opaque {
            material.alpha = alpha;
        }
        if !is_color {
            let [r, g, b] = [RED, GREEN, BLUE].map(|index| color.map(|color| Channel::of(color, index)));
            material.color_texture = self.pack([r, g, b, Some(Channel::of(map, index))])?;
        }
        Ok(())
    }

    /// Packs channels into one texture, with white for those left out. It takes the UVs of the map within which the
    /// others repeat.
    fn pack(&mut self, mut channels: [Option<Channel>; 4]) -> Result<Option<Texture>> {
        let maps: Vec<_> = channels.iter().flatten().map(|channel| channel.texture).collect();
        let Some(first) = maps.first() else { return Ok(None) };
        let base = maps.iter().find(|base| maps.iter().all(|map| tiling(base, map).is_some()));
        if base.is_none() && !std::mem::replace(&mut self.has_misplaced_maps, true) {
            self.builder.report(
                "a material's colour and opacity maps, or its roughness and metal maps, are placed differently, so one is drawn out of place; give both the same scale and coordinates",
            );
        }
        let base = base.unwrap_or(first);
        for channel in channels.iter_mut().flatten() {
            channel.tiling = tiling(base, &channel.texture).unwrap_or(Affine2::IDENTITY);
        }
        let key = channels.map(|channel| channel.map(Channel::key));
        if !self.packed.contains_key(&key) {
            let image = self.interleave(channels)?;
            self.packed.insert(key, self.builder.add(image));
        }
        Ok(Some(Texture { image: self.packed[&key], ..*base }))
    }

    fn interleave(&self, channels: [Option<Channel>; 4]) -> Result<Image> {
        let with_image = |channel: Channel| (channel, self.builder.get(channel.texture.image));
        let sources = channels.map(|channel| channel.map(with_image));
        let sizes =
            sources.iter().flatten().map(|(channel, image)| texels::tiled_size(image, channel.tiling));
        let size = sizes.fold(UVec2::ONE, UVec2::max);
        let count = size.x as usize * size.y as usize;
        self.pixels.spend(count)?;
        let inputs: Vec<_> = sources.iter().flatten().map(|(_, image)| image.clone()).collect();
        let recipe =
            format!("{:?}", channels.map(|it| it.map(|it| (it.index, it.gloss, it.tiling.to_cols_array()))));
        self.derive(size, &recipe, &inputs, move || {
            let mut pixels = vec![[255; 4]; count];
            let used: Vec<_> = (0..4).filter_map(|index| Some((index, sources[index].as_ref()?))).collect();
            for shared in used.chunk_by(|(_, (_, a)), (_, (_, b))| Arc::ptr_eq(a, b)) {
                let (_, (_, image)) = shared[0];
                let image = image.decoded();
                for &(index, (channel, _)) in shared {
                    for (pixel, texel) in pixels.iter_mut().zip(texels::tiled(&image, channel.tiling, size)) {
                        pixel[index] = channel.read(texel);
                    }
                }
            }
            pixels
        })
    }

    /// Makes an image from others, in the way that `recipe` names. If it is to be compressed, it is made only when the
    /// cache lacks it.
    #[allow(unused_variables, reason = "only compression needs to know the inputs")]
    fn derive(
        &self,
        size: UVec2,
        recipe: &str,
        inputs: &[Arc<Image>],
        make: impl Fn() -> Vec<[u8; 4]> + Clone + Send + Sync + 'static,
    ) -> Result<Image> {
        #[cfg(feature = "texture-compression")]
        if let Some(image) =
            compression::defer_derived(size, recipe, inputs, make.clone(), self.builder.cache())
        {
            return Ok(image);
        }
        Image::from_pixels(size, make())
    }

    fn normals(&mut self, bump: Handle<Image>) -> Result<Handle<Image>> {
        if self.contents(bump).holds_normals {
            return Ok(bump);
        }
        if !self.normals.contains_key(&bump.id()) {
            let heights = self.builder.get(bump);
            let (size, inputs) = (heights.size(), [heights.clone()]);
            self.pixels.spend(size.element_product() as usize)?;
            let normals = self
                .derive(size, "normals", &inputs, move || texels::normals_of_heights(&heights.decoded()))?;
            self.normals.insert(bump.id(), self.builder.add(normals));
        }
        Ok(self.normals[&bump.id()])
    }

    fn contents(&mut self, image: Handle<Image>) -> Contents {
        *self
            .contents
            .entry(image.id())
            .or_insert_with(|| Contents::of(&self.builder.get(image), self.builder.cache()))
    }
}
