use fusee_assets::Image;
use fusee_math::{Color, UVec2, Vec4};

/// What an image's bytes mean, which decides how they are averaged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Usage {
    /// Colour whose alpha counts. It is premultiplied, so hidden colours cannot leak out as fringes.
    Translucent,
    /// Colour whose alpha is ignored.
    Opaque,
    /// Numbers, such as normals or roughness.
    Data,
    /// Colour that is premultiplied, filtered and blended as sRGB values, as Tiled does it.
    Encoded,
}

pub struct Level {
    pub size: UVec2,
    pub texels: Vec<[u8; 4]>,
}

/// The image at its own size, then at half of it, and so on down to one texel.
///
/// A texel of level n covers exactly 2ⁿ texels a side, so that the sprite shader can tell which
/// ones lie wholly inside a sheet's cell. An odd last row or column is left out.
pub fn levels(image: &Image, usage: Usage) -> impl Iterator<Item = Level> {
    let prepare = |&[r, g, b, a]: &[u8; 4]| match usage {
        Usage::Translucent if a < 255 => {
            let color = Color::from_srgb8([r, g, b, a]);
            color.times(color.a).to_srgb8()
        }
        Usage::Encoded => {
            let [r, g, b] = [r, g, b].map(|value| ((u16::from(value) * u16::from(a) + 127) / 255) as u8);
            [r, g, b, a]
        }
        Usage::Opaque => [r, g, b, 255],
        _ => [r, g, b, a],
    };
    let first = Level { size: image.size(), texels: image.pixels().iter().map(prepare).collect() };
    std::iter::successors(Some(first), move |level| (level.size != UVec2::ONE).then(|| halved(level, usage)))
}

fn halved(level: &Level, usage: Usage) -> Level {
    let size = (level.size / 2).max(UVec2::ONE);
    let (width, last) = (level.size.x as usize, level.size - 1);
    let mut texels = Vec::with_capacity(size.element_product() as usize);
    for y in 0..size.y {
        let [upper, lower] =
            [2 * y, 2 * y + 1].map(|row| &level.texels[row.min(last.y) as usize * width..][..width]);
        texels.extend((0..size.x).map(|x| {
            let [left, right] = [2 * x, 2 * x + 1].map(|column| column.min(last.x) as usize);
            average([upper[left], upper[right], lower[left], lower[right]], usage)
        }));
    }
    Level { size, texels }
}

#[inline]
fn average(texels: [[u8; 4]; 4], usage: Usage) -> [u8; 4] {
    if matches!(usage, Usage::Data | Usage::Encoded) {
        let sum = |channel: usize| texels.iter().map(|texel| u16::from(texel[channel])).sum::<u16>();
        return std::array::from_fn(|channel| ((sum(channel) + 2) / 4) as u8);
    }
    let sum: Vec4 = texels.iter().map(|&texel| Vec4::from(Color::from_srgb8(texel).to_array())).sum();
    bytemuck::cast::<_, Color>(sum / 4.0).to_srgb8()
}
