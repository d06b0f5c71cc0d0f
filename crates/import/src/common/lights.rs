//! What the lights of all formats share.

use fusee_assets::Light;
use fusee_math::Mat4;

/// A light with no range in the file ends where it has fallen to this illuminance, which is far too little to see.
const FAINTEST_LUX: f32 = 1.0;

/// The shortest range for such a light, in metres, so that a dim one still fills a room when the exposure is raised.
const SHORTEST_CHOSEN_RANGE: f32 = 10.0;

/// Chooses the range of a light that has none in its file.
pub fn range_of(candela: f32) -> f32 {
    (candela / FAINTEST_LUX).sqrt().max(SHORTEST_CHOSEN_RANGE)
}

/// Cancels a node's scale in advance, since in a file it does not affect a light's range and intensity.
pub fn unscaled(light: Light, node: Mat4) -> Light {
    let scale = light.transformed(node).range / light.range;
    let undone = Light { candela: light.candela / (scale * scale), range: light.range / scale, ..light };
    if undone.candela.is_finite() && undone.range.is_finite() { undone } else { light }
}
