//! Prepares an image's texels for the GPU, and makes its mipmaps.

use fusee_math::{Color, UVec2, Vec4, uvec2};

/// The rows in a band. It is a multiple of 4, so that bands hold whole compressed blocks.
pub const BAND_ROWS: u32 = 64;

/// What an image's bytes mean, which decides how they are averaged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Usage {
    /// Colour whose alpha counts. It is premultiplied, so hidden colours cannot leak out as fringes.
    Translucent,
    /// The same on a material, where it may be compressed after it is premultiplied.
    TranslucentMap,
    /// Colour whose alpha is ignored.
    Opaque,
    /// Numbers, such as normals or roughness.
    Data,
    /// Colour that is premultiplied, filtered and blended as sRGB values, as Tiled does it.
    Encoded,
}

impl Usage {
    /// Whether the GPU decodes the texels from sRGB.
    pub fn is_srgb(self) -> bool {
        !matches!(self, Self::Data | Self::Encoded)
    }

    /// Converts a pixel to the texel that the GPU holds.
    #[inline]
    pub fn prepare(self, [r, g, b, a]: [u8; 4]) -> [u8; 4] {
        match self {
            Self::Translucent | Self::TranslucentMap if a < 255 => {
                let color = Color::from_srgb8([r, g, b, a]);
                color.times(color.a).to_srgb8()
            }
            Self::Encoded => {
                let [r, g, b] = [r, g, b].map(|value| ((u16::from(value) * u16::from(a) + 127) / 255) as u8);
                [r, g, b, a]
            }
            _ => [r, g, b, a],
        }
    }
}

/// Some whole rows of one mip level.
pub struct Band<'a> {
    /// The mip level, where 0 is the image itself.
    pub level: u32,
    /// Where the band starts within its level.
    pub first_row: u32,
    /// The level's width, and the number of rows.
    pub size: UVec2,
    /// The texels, row by row.
    pub texels: &'a [[u8; 4]],
}

/// The size of a mip level.
pub fn level_size(size: UVec2, level: u32) -> UVec2 {
    (size >> level).max(UVec2::ONE)
}

/// The number of levels down to one texel.
pub fn level_count(size: UVec2) -> u32 {
    size.max_element().ilog2() + 1
}

/// Visits an image at its own size, then at half of it, and so on down to one texel. It goes band by band, so that
/// it holds no copy of the whole image.
///
/// A texel of level n covers exactly 2ⁿ texels a side, so that the sprite shader can tell which
/// ones lie wholly inside a sheet's cell. An odd last row or column is left out.
pub fn for_each_band(size: UVec2, pixels: &[[u8; 4]], usage: Usage, mut visit: impl FnMut(Band)) {
    let (mut prepared, mut smaller) = (Vec::new(), Vec::new());
    for level in 0..level_count(size) {
        let whole = level_size(size, level);
        let room = level_size(size, level + 1).element_product() as usize;
        let made = std::mem::replace(&mut smaller, Vec::with_capacity(room));
        let bands = if level == 0 { pixels } else { &made[..] }.chunks((whole.x * BAND_ROWS) as usize);
        for (mut texels, index) in bands.zip(0..) {
            if level == 0 {
                prepared.clear();
                prepared.extend(texels.iter().map(|&pixel| usage.prepare(pixel)));
                texels = &prepared;
            }
            let size = uvec2(whole.x, texels.len() as u32 / whole.x);
            let band = Band { level, first_row: index * BAND_ROWS, size, texels };
            halve(&band, if whole.y == 1 { 1 } else { size.y / 2 }, usage, &mut smaller);
            visit(band);
        }
    }
}

fn halve(band: &Band, rows: u32, usage: Usage, halved: &mut Vec<[u8; 4]>) {
    let (width, last) = (band.size.x as usize, band.size - 1);
    for y in 0..rows {
        let [upper, lower] =
            [2 * y, 2 * y + 1].map(|row| &band.texels[row.min(last.y) as usize * width..][..width]);
        halved.extend((0..(band.size.x / 2).max(1)).map(|x| {
            let [left, right] = [2 * x, 2 * x + 1].map(|column| column.min(last.x) as usize);
            average([upper[left], upper[right], lower[left], lower[right]], usage)
        }));
    }
}

#[inline]
fn average(texels: [[u8; 4]; 4], usage: Usage) -> [u8; 4] {
    if !usage.is_srgb() {
        let sum = |channel: usize| texels.iter().map(|texel| u16::from(texel[channel])).sum::<u16>();
        return std::array::from_fn(|channel| ((sum(channel) + 2) / 4) as u8);
    }
    let sum: Vec4 = texels.iter().map(|&texel| Vec4::from(Color::from_srgb8(texel).to_array())).sum();
    bytemuck::cast::<_, Color>(sum / 4.0).to_srgb8()
}
