//! Looks at, and works on, the texels of maps.

use fusee_base::Result;
use fusee_math::{UVec2, vec3};

use crate::{Alpha, Image};

/// How far white stands above black in a height map, as a share of its side. No format says.
const BUMP_HEIGHT: f32 = 0.01;

/// What a map seems to hold, for formats that do not say.
#[derive(Clone, Copy)]
pub struct Contents {
    /// How to draw its alpha.
    pub alpha: Alpha,
    /// How to draw its grey, were that opacity.
    pub grey_as_alpha: Alpha,
    pub holds_normals: bool,
}

impl Contents {
    pub fn of(image: &Image) -> Self {
        let texels = image.pixels();
        // Normals point out of the surface on the whole, which makes a picture of them light blue.
        let is_blue = |&&[r, g, b, _]: &&[u8; 4]| b >= 128 && b > r.max(g).saturating_add(16);
        Self {
            alpha: alpha_for(texels, 3),
            grey_as_alpha: alpha_for(texels, 1),
            holds_normals: texels.iter().filter(is_blue).count() * 2 > texels.len(),
        }
    }
}

/// A cut-out, such as a leaf, is masked: it then casts a shadow and needs no sorting.
fn alpha_for(texels: &[[u8; 4]], channel: usize) -> Alpha {
    let opacities = texels.iter().map(|texel| texel[channel]);
    let solid = opacities.clone().filter(|&opacity| opacity >= 240).count();
    let partial = opacities.filter(|opacity| (16..240).contains(opacity)).count();
    match (solid == texels.len(), partial * 4 <= solid) {
        (true, _) => Alpha::Opaque,
        (false, true) => Alpha::Mask(0.5),
        (false, false) => Alpha::Blend,
    }
}

/// The texels, row by row, of a picture drawn out to this size.
pub fn stretched(image: &Image, size: UVec2) -> impl Iterator<Item = [u8; 4]> {
    let own = image.size();
    let columns = move |y| (0..size.x).map(move |x| image.pixel(x * own.x / size.x, y * own.y / size.y));
    (0..size.y).flat_map(columns)
}

/// Tangent-space normals of a height map that repeats.
pub fn normals_of_heights(heights: &Image) -> Result<Image> {
    let size = heights.size();
    let height = |x: u32, y: u32| f32::from(heights.pixel(x % size.x, y % size.y)[1]) / 255.0 * BUMP_HEIGHT;
    let normal = |x: u32, y: u32| {
        let rightward = (height(x + 1, y) - height(x + size.x - 1, y)) * size.x as f32 / 2.0;
        let upward = (height(x, y + size.y - 1) - height(x, y + 1)) * size.y as f32 / 2.0;
        let normal = vec3(-rightward, -upward, 1.0).normalize();
        normal.extend(1.0).to_array().map(|part| (part * 127.5 + 128.0) as u8)
    };
    let places = (0..size.y).flat_map(|y| (0..size.x).map(move |x| (x, y)));
    Image::from_pixels(size, places.map(|(x, y)| normal(x, y)).collect())
}
