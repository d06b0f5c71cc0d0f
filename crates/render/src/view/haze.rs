//! What a sky does to all things on its stage, and the constants that it shares with their shaders.

use bytemuck::{Pod, Zeroable};
use fusee_draw::{
    Sun,
    lists::{Air, Daylight},
};
use fusee_math::{Vec2, Vec3, Vec4, exp, vec2};

/// Metres from the clouds' base to their highest tops.
const CLOUD_DEPTH: f32 = 1500.0;
/// The metres after which the clouds' places repeat, and the bulges on them.
pub const COVER_PERIOD: f64 = 90_000.0;
pub const BILLOW_PERIOD: f64 = 2600.0;
/// The metres to each side that the top face of the cube maps the clouds' shadows for.
const SHADE_MAP_REACH: f32 = 7000.0;
/// The share of sunlight that one cloud takes away.
const CLOUD_SHADE: f32 = 0.8;
/// The sky is drawn brighter than it is, so the gases before things are taken to be this much thinner.
const GAS_HAZE: f32 = 0.5;
/// How much brighter the high sun's disc is than what it shines on.
pub const SUN_DISC: f32 = 40.0;
/// The cube of the sky that materials mirror.
pub const CUBE_SIDE: u32 = 128;
const ROUGHNESS_PER_LEVEL: f32 = 0.2;

/// What every shader of a stage gets, with the constants of the sky's own.
pub fn haze_source() -> String {
    let numbers = [
        ("EARTH_RADIUS", Air::RADIUS),
        ("AIR_TOP", Air::TOP),
        ("AIR_STEPS", Air::STEPS as f32),
        ("FORWARDNESS", Air::FORWARDNESS),
        ("GAS_HAZE", GAS_HAZE),
        ("CLOUD_DEPTH", CLOUD_DEPTH),
        ("COVER_PERIOD", COVER_PERIOD as f32),
        ("BILLOW_PERIOD", BILLOW_PERIOD as f32),
        ("SHADE_MAP_REACH", SHADE_MAP_REACH),
        ("SUN_DISC", SUN_DISC),
        ("CUBE_SIDE", CUBE_SIDE as f32),
        ("SKY_ROUGHNESS_PER_LEVEL", ROUGHNESS_PER_LEVEL),
    ];
    let vectors: [(_, &[f32]); 3] = [
        ("RAYLEIGH", &Air::RAYLEIGH.to_array()),
        ("OZONE", &Air::OZONE.to_array()),
        ("SCALE_HEIGHTS", &Air::SCALE_HEIGHTS.to_array()),
    ];
    let numbers = numbers.map(|(name, value)| format!("const {name} = {value:?};"));
    let vectors = vectors.map(|(name, parts)| {
        let listed: Vec<_> = parts.iter().map(f32::to_string).collect();
        format!("const {name} = vec{}f({});", parts.len(), listed.join(", "))
    });
    numbers.concat() + &vectors.concat() + include_str!("haze.wgsl")
}

/// `Haze` of `haze.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct HazeUniform {
    to_sun: Vec3,
    height: f32,
    even: Vec3,
    mie: f32,
    sunward: Vec3,
    cloud_shade: f32,
    away: Vec3,
    cloud_top: f32,
    glow: Vec4,
    lean: Vec4,
    densities: Vec2,
    shadow_slope: Vec2,
}

impl HazeUniform {
    /// `sun` is the stage's, which may be another than the sky's.
    pub fn new(daylight: &Daylight, sun: &Sun) -> Self {
        let &Daylight { sky, horizon, height, to_sun, .. } = daylight;
        let to_light = (-sun.direction).normalize_or(Vec3::Y);
        Self {
            to_sun,
            height: height * 1000.0,
            even: horizon.even,
            mie: daylight.air.mie / 1000.0,
            sunward: horizon.sunward,
            // With no gaps, the clouds have dimmed the sun itself.
            cloud_shade: if sky.clouds > 0.0 { CLOUD_SHADE * (1.0 - daylight.overcast) } else { 0.0 },
            away: horizon.away,
            cloud_top: sky.cloud_height + CLOUD_DEPTH,
            glow: horizon.glow.extend(0.0),
            lean: daylight.lean.extend(0.0),
            densities: (-height / Air::SCALE_HEIGHTS).map(exp),
            shadow_slope: vec2(to_light.x, to_light.z) / to_light.y.max(0.1),
        }
    }
}
