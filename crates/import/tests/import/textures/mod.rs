//! WebP, GIF, EXR, DDS and KTX2 pictures, and the compression of models' textures.

mod compression;
mod containers;
mod models;
mod stills;
mod writers;

use fusee_assets::{Image, texels::BlockFormat};
use fusee_import::ImageFile;

fn error(bytes: &[u8]) -> String {
    Image::decode(bytes).map(|image| image.size()).unwrap_err().to_string()
}

/// The peak signal-to-noise ratio of BC7 blocks against the pixels that they stand for, in decibels.
fn decibels(blocks: &[u8], expected: &Image) -> f64 {
    let (size, length) = (expected.size(), BlockFormat::Bc7.level_bytes(expected.size()));
    let found = Image::decode(&writers::dx10(size.into(), 98, 1, &blocks[..length])).unwrap();
    let pairs = found.pixels().iter().zip(expected.pixels());
    let squares = pairs.flat_map(|(a, b)| {
        [0, 1, 2].map(|channel| f64::from(u32::from(a[channel].abs_diff(b[channel])).pow(2)))
    });
    let ratio = 255.0 * 255.0 * 3.0 * f64::from(size.element_product()) / squares.sum::<f64>();
    f64::from(10.0 * fusee_math::ln(ratio as f32) / std::f32::consts::LN_10)
}
