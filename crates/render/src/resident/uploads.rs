//! Makes the texture of an image, from its compressed blocks or from its pixels.

use std::sync::Arc;

use fusee_assets::{
    Image,
    texels::{self, BAND_ROWS, BlockFormat, Blocks, Usage, level_count, level_size},
};
use fusee_math::{UVec2, uvec2};
use wgpu::{TextureFormat, TextureUsages};

use crate::device::gpu::{Gpu, TextureShape};

/// An image's data, once no slow work is left to do on it.
pub enum Upload {
    Pixels(Arc<Image>),
    Blocks { size: UVec2, format: BlockFormat, levels: u32, bytes: Vec<u8> },
}

impl Upload {
    /// Takes the image's `blocks` if there are any, and otherwise decodes it.
    pub fn of(image: Arc<Image>, blocks: Option<Arc<Blocks>>) -> Self {
        match blocks {
            Some(blocks) => {
                let Blocks { format, levels, .. } = *blocks;
                Self::Blocks { size: image.size(), format, levels, bytes: blocks.take() }
            }
            None if image.is_decoded() => Self::Pixels(image),
            None => Self::Pixels(Arc::new(image.decoded().into_owned())),
        }
    }

    /// Returns the texture and its size in bytes.
    pub fn finish(self, gpu: &Gpu, usage: Usage) -> (wgpu::TextureView, u64) {
        let new_texture = |size, format: TextureFormat, levels| {
            let format = if usage.is_srgb() { format.add_srgb_suffix() } else { format };
            let shape = TextureShape { levels, ..TextureShape::PLAIN };
            gpu.texture(
                "image",
                size,
                format,
                TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
                shape,
            )
        };
        let mut total = 0;
        let texture = match self {
            Self::Pixels(image) => {
                let too_large = fitting_step(gpu, image.size()).ilog2();
                let size = level_size(image.size(), too_large);
                let texture = new_texture(size, TextureFormat::Rgba8Unorm, level_count(size));
                texels::for_each_band(image.size(), image.pixels(), usage, |band| {
                    let Some(level) = band.level.checked_sub(too_large) else { return };
                    gpu.write_rows(&texture, level, band.first_row, band.size, band.texels.as_flattened());
                    total += size_of_val(band.texels);
                });
                texture
            }
            Self::Blocks { size, format, levels, bytes } => {
                let texture = new_texture(size, texture_format(format), levels);
                for level in 0..levels {
                    // Levels are stored in whole blocks, however small they are.
                    let stored = level_size(size, level).map(|side| side.next_multiple_of(4));
                    for first_row in (0..stored.y).step_by(BAND_ROWS as usize) {
                        let band = uvec2(stored.x, BAND_ROWS.min(stored.y - first_row));
                        let length = format.level_bytes(band);
                        gpu.write_rows(&texture, level, first_row, band, &bytes[total..][..length]);
                        total += length;
                    }
                }
                texture
            }
        };
        (texture.create_view(&Default::default()), total as u64)
    }
}

/// How many times smaller an image must be to fit this GPU. If that is not 1, it says so.
pub fn fitting_step(gpu: &Gpu, size: UVec2) -> u32 {
    let limit = gpu.limits.max_texture_dimension_2d;
    if size.max_element() > limit {
        tracing::warn!(
            "an image of {}x{} is scaled down to this GPU's limit of {limit} a side",
            size.x,
            size.y
        );
    }
    size.max_element().div_ceil(limit).next_power_of_two()
}

fn texture_format(format: BlockFormat) -> TextureFormat {
    match format {
        BlockFormat::Bc1 => TextureFormat::Bc1RgbaUnorm,
        BlockFormat::Bc2 => TextureFormat::Bc2RgbaUnorm,
        BlockFormat::Bc3 => TextureFormat::Bc3RgbaUnorm,
        BlockFormat::Bc5 => TextureFormat::Bc5RgUnorm,
        BlockFormat::Bc7 => TextureFormat::Bc7RgbaUnorm,
    }
}
