use fusee_assets::{AssetId, Handle, Image};
use fusee_math::Color;
use fusee_scene::Frame;

use super::{Cache, Usage, mipmaps};
use crate::gpu::{Gpu, TextureShape};

pub struct Images {
    /// Stands in where a material or a shape has no image.
    pub white: wgpu::TextureView,
    /// Stands in for a sprite's image while that is loading.
    pub clear: wgpu::TextureView,
    pub(super) cache: Cache<(AssetId, Usage), wgpu::TextureView>,
}

impl Images {
    pub fn new(gpu: &Gpu) -> Self {
        let plain = |color| upload(gpu, &Image::from_fn(1, 1, |_, _| color), Usage::Data).0;
        Self { white: plain(Color::WHITE), clear: plain(Color::TRANSPARENT), cache: Cache::default() }
    }

    pub fn get(
        &mut self,
        gpu: &Gpu,
        frame: &Frame,
        image: Handle<Image>,
        usage: Usage,
    ) -> Option<&wgpu::TextureView> {
        self.cache.get_or_make((image.id(), usage), || Some(upload(gpu, &*frame.asset(image)?, usage)))
    }
}

fn upload(gpu: &Gpu, image: &Image, usage: Usage) -> (wgpu::TextureView, u64) {
    let limit = gpu.limits.max_texture_dimension_2d;
    if image.size().max_element() > limit {
        tracing::warn!(
            "an image of {} pixels is scaled down to this GPU's limit of {limit} a side",
            image.size()
        );
    }
    let levels: Vec<_> =
        mipmaps::levels(image, usage).filter(|level| level.size.max_element() <= limit).collect();
    let format = if usage == Usage::Data {
        wgpu::TextureFormat::Rgba8Unorm
    } else {
        wgpu::TextureFormat::Rgba8UnormSrgb
    };
    let texture_usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
    let shape = TextureShape { levels: levels.len() as u32, samples: 1 };
    let texture = gpu.texture("image", levels[0].size, format, texture_usage, shape);
    levels
        .iter()
        .zip(0..)
        .for_each(|(level, index)| gpu.write_level(&texture, index, level.texels.as_flattened()));
    let bytes = levels.iter().map(|level| size_of_val(&level.texels[..]) as u64).sum();
    (texture.create_view(&Default::default()), bytes)
}
