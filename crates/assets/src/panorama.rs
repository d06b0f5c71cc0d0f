use std::f32::consts::{PI, TAU};

use fusee_math::{Color, UVec2, Vec3, cos, sin, uvec2, vec3};
use serde::{Deserialize, Serialize};

use crate::{Asset, Builder, Image};

/// The most that three 9-bit mantissas with a shared 5-bit exponent can hold.
const BRIGHTEST_TEXEL: f32 = 65_408.0;

/// An HDR environment map for a skybox and image-based lighting. It is an equirectangular image, not a cubemap, and
/// loads from any file that an [`Image`] loads from. An `.hdr` or `.exr` file keeps its full range.
///
/// The middle of the image faces +X, three quarters across faces +Z, and the top row is straight up. 1 is white.
///
/// ```
/// use fusee::prelude::*;
///
/// fn load_sky(assets: &mut Loader) -> Handle<Panorama> {
///     assets.load("sky.hdr")
/// }
///
/// let horizon = Panorama::from_fn(64, |direction| if direction.y > 0.0 { Color::WHITE } else { Color::BLACK });
/// assert_eq!(horizon.size(), uvec2(64, 32));
/// ```
#[doc(alias("skybox", "cubemap", "HDRI", "EnvironmentMap", "PanoramaSkyMaterial", "IBL"))]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Panorama {
    size: UVec2,
    texels: Vec<u32>,
    scale: f32,
}

impl Panorama {
    /// Makes a panorama that is `width` texels wide, from a function that gives the light from each direction.
    pub fn from_fn(width: u32, mut light: impl FnMut(Vec3) -> Color) -> Self {
        let height = (width / 2).clamp(1, Image::MAX_SIDE / 2);
        let size = uvec2(2 * height, height);
        let texel = |index: u32| {
            let place = (uvec2(index % size.x, index / size.x).as_vec2() + 0.5) / size.as_vec2();
            let (around, down) = ((place.x - 0.5) * TAU, place.y * PI);
            let Color { r, g, b, .. } =
                light(vec3(cos(around) * sin(down), cos(down), sin(around) * sin(down)));
            [r, g, b]
        };
        Self::from_linear(size, &(0..size.element_product()).map(texel).collect::<Vec<_>>())
    }

    /// The width and height in texels.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// All texels row by row, in the format `Rgb9e5Ufloat`, and the factor by which to multiply them.
    pub fn texels(&self) -> (&[u32], f32) {
        (&self.texels, self.scale)
    }

    /// Makes a panorama from rows of linear RGB texels, which must fill `size`. Further channels are ignored.
    #[doc(hidden)]
    pub fn from_linear<const N: usize>(size: UVec2, light: &[[f32; N]]) -> Self {
        let valid = |texel: &[f32; N]| {
            Vec3::from_slice(&texel.map(|part| if part.is_finite() { part.max(0.0) } else { 0.0 }))
        };
        // The sun in a photograph can be brighter than a texel can hold, and clamping it would lose its light.
        let scale =
            light.iter().map(|texel| valid(texel).max_element() / BRIGHTEST_TEXEL).fold(1.0, f32::max);
        Self {
            size,
            texels: light.iter().map(|texel| shared_exponent(valid(texel) / scale)).collect(),
            scale,
        }
    }
}

fn shared_exponent(light: Vec3) -> u32 {
    // Adding half a step ensures that a mantissa never rounds up to 512.
    let exponent = ((light.max_element() * (512.0 / 511.5)).to_bits() >> 23).clamp(111, 142) - 111;
    let step = f32::from_bits((exponent + 127 - 24) << 23);
    let [r, g, b] = (light / step).round().min(Vec3::splat(511.0)).as_uvec3().to_array();
    exponent << 27 | b << 18 | g << 9 | r
}

impl Asset for Panorama {
    const IS_COSMETIC: bool = true;

    fn placeholder(_: &mut Builder) -> Self {
        Self::from_fn(2, |_| Color::MAGENTA)
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.texels[..])
    }
}

#[cfg(test)]
mod tests {
    use fusee_math::{Random, exp2};

    use super::*;

    #[test]
    fn light_of_any_strength_keeps_nine_bits() {
        let mut random = Random::new(4);
        for _ in 0..5000 {
            let light = random.direction3().abs() * exp2(random.range(-12.0..24.0));
            let Panorama { texels, scale, .. } = Panorama::from_linear(UVec2::ONE, &[light.to_array()]);
            let step = exp2((texels[0] >> 27) as f32 - 24.0) * scale;
            let read = Vec3::from([0, 9, 18].map(|shift| (texels[0] >> shift & 511) as f32 * step));
            assert!(
                (read - light).abs().max_element() <= light.max_element() / 500.0,
                "{light} became {read}"
            );
        }
    }
}
