//! Analyses and converts the texels of texture maps.

use fusee_assets::{Alpha, Cache, Image};
use fusee_math::{Affine2, UVec2, uvec2, vec3};

/// How far white stands above black in a height map, as a share of its side. No format says.
const BUMP_HEIGHT: f32 = 0.01;

/// What a map seems to hold, for formats that do not say.
#[derive(Clone, Copy)]
pub struct Contents {
    /// The blend mode that suits the map's alpha channel.
    pub alpha: Alpha,
    /// The blend mode that suits the map's grey values, if they are opacity.
    pub grey_as_alpha: Alpha,
    pub holds_normals: bool,
}

impl Contents {
    /// For an image that is not decoded, the answer is cached.
    pub fn of(image: &Image, cache: &Cache) -> Self {
        let analyse = || analyse(image.decoded().pixels());
        let found = match image.fingerprint() {
            Some(fingerprint) => {
                cache.get_or_make("texture-contents-1", &[&fingerprint.to_le_bytes()], analyse)
            }
            None => analyse(),
        };
        let mode = |index: usize| [Alpha::Opaque, Alpha::Mask(0.5), Alpha::Blend][usize::from(found[index])];
        Self { alpha: mode(0), grey_as_alpha: mode(1), holds_normals: found[2] == 1 }
    }
}

/// Returns the fields of [`Contents`] as bytes.
fn analyse(texels: &[[u8; 4]]) -> Vec<u8> {
    // Normals mostly point out of the surface, which makes a normal map light blue, or olive if it has two channels.
    let is_normal =
        |&&[r, g, b, _]: &&[u8; 4]| b >= 128 && b > r.max(g).saturating_add(16) || b < 5 && r.min(g) > 32;
    let holds_normals = texels.iter().filter(is_normal).count() * 2 > texels.len();
    vec![alpha_for(texels, 3), alpha_for(texels, 1), holds_normals.into()]
}

/// Chooses a blend mode: 0 for opaque, 1 for masked and 2 for blended.
///
/// A cut-out, such as a leaf, is masked, so that it casts a shadow and needs no sorting.
fn alpha_for(texels: &[[u8; 4]], channel: usize) -> u8 {
    let opacities = texels.iter().map(|texel| texel[channel]);
    let solid = opacities.clone().filter(|&opacity| opacity >= 240).count();
    let partial = opacities.filter(|opacity| (16..240).contains(opacity)).count();
    match (solid == texels.len(), partial * 4 <= solid) {
        (true, _) => 0,
        (false, true) => 1,
        (false, false) => 2,
    }
}

/// The size at which [`tiled`] keeps an image's detail, up to a useful limit.
pub fn tiled_size(image: &Image, tiling: Affine2) -> UVec2 {
    const LONGEST_SIDE: u32 = 4096;
    let own = image.size();
    let sides =
        [tiling.x_axis, tiling.y_axis].map(|axis| (axis * own.as_vec2()).abs().max_element().round() as u32);
    UVec2::from(sides).min(own.max(UVec2::splat(LONGEST_SIDE)))
}

/// Resamples a repeating image to this size, row by row. `tiling` maps the result's UVs to those of `image`.
pub fn tiled(image: &Image, tiling: Affine2, size: UVec2) -> impl Iterator<Item = [u8; 4]> {
    let texel = move |x, y| {
        let place = tiling.transform_point2((uvec2(x, y).as_vec2() + 0.5) / size.as_vec2());
        let UVec2 { x, y } = ((place - place.floor()) * image.size().as_vec2()).as_uvec2();
        image.pixel(x, y)
    };
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| texel(x, y)))
}

/// Converts a repeating height map (bump map) to a tangent-space normal map.
pub fn normals_of_heights(heights: &Image) -> Vec<[u8; 4]> {
    let size = heights.size();
    let height = |x: u32, y: u32| f32::from(heights.pixel(x % size.x, y % size.y)[1]) / 255.0 * BUMP_HEIGHT;
    let normal = |x: u32, y: u32| {
        let rightward = (height(x + 1, y) - height(x + size.x - 1, y)) * size.x as f32 / 2.0;
        let upward = (height(x, y + size.y - 1) - height(x, y + 1)) * size.y as f32 / 2.0;
        let normal = vec3(-rightward, -upward, 1.0).normalize();
        normal.extend(1.0).to_array().map(|part| (part * 127.5 + 128.0) as u8)
    };
    let places = (0..size.y).flat_map(|y| (0..size.x).map(move |x| (x, y)));
    places.map(|(x, y)| normal(x, y)).collect()
}
