//! The noise that frays the edges of rules. Queries and the shader read the same table.

use std::sync::LazyLock;

use fusee_math::{Vec2, Vec4, uvec2};

use crate::{
    Ground,
    ground::bilinear,
    survey::{Table, span},
    tileable::clouds,
};

pub const SIDE: u32 = 256;
/// The standard deviation of each channel, around ½.
pub const SPREAD: f32 = 0.16;
/// Of the broad reading and of the fine one. Their squares add up to 1, which keeps the spread.
pub const WEIGHTS: [f32; 2] = [0.866, 0.5];

/// Four unrelated channels.
pub static TABLE: LazyLock<Table<[u8; 4]>> = LazyLock::new(|| {
    let size = uvec2(SIDE, SIDE);
    let texel = |uv| Vec4::from_array([0, 1, 2, 3].map(|seed| clouds(seed, uv, 8, 5, 0.62)));
    let texels: Vec<_> = span(uvec2(0, 0), size - 1).map(|at| texel(at.as_vec2() / SIDE as f32)).collect();
    let spread =
        (texels.iter().map(|texel| texel * texel).sum::<Vec4>() / texels.len() as f32).map(f32::sqrt);
    let encode =
        |texel: &Vec4| ((texel / spread * SPREAD + 0.5) * 255.0).round().to_array().map(|value| value as u8);
    Table { size, items: texels.iter().map(encode).collect() }
});

impl Ground {
    /// The metres after which the broad reading and the fine one repeat.
    pub(crate) fn mottle_periods(&self) -> [f32; 2] {
        let broad = self.area().size().max_element().clamp(2000.0, 40_000.0);
        [broad, broad / 13.7]
    }

    /// Four numbers around 0 that wander with the place.
    pub(crate) fn mottle(&self, place: Vec2) -> Vec4 {
        let read = |period: f32| {
            let texels = ((place - self.area().min) / period).fract_gl() * SIDE as f32 + (SIDE as f32 - 0.5);
            let texel = |corner| Vec4::from_array(TABLE[(texels.as_uvec2() + corner) % SIDE].map(f32::from));
            bilinear(texels.fract(), texel) / 255.0 - 0.5
        };
        let [broad, fine] = self.mottle_periods();
        read(broad) * WEIGHTS[0] + read(fine) * WEIGHTS[1]
    }
}
