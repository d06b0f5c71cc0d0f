use fusee_math::{Color, Vec3, vec3};
use serde::{Deserialize, Serialize};

/// Light from one direction.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sun {
    /// The way that the light travels.
    pub direction: Vec3,
    /// Its colour.
    pub color: Color,
    /// On a surface that faces it.
    pub lux: f32,
}

impl Sun {
    /// No sun.
    pub const OFF: Self = Self { lux: 0.0, ..Self::along(Vec3::NEG_Y) };

    /// White daylight that travels this way.
    pub const fn along(direction: Vec3) -> Self {
        Self { direction, color: Color::WHITE, lux: 2600.0 }
    }
}

impl Default for Sun {
    fn default() -> Self {
        Self::along(vec3(-0.35, -0.8, -0.6))
    }
}

/// Light from all around: one colour from above the horizon, another from below.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ambient {
    /// From above.
    pub sky: Color,
    /// From below.
    pub ground: Color,
    /// On a surface that sees only white.
    pub lux: f32,
}

impl Ambient {
    /// No ambient light.
    pub const OFF: Self = Self::uniform(Color::WHITE, 0.0);

    /// The same from every side.
    pub const fn uniform(color: Color, lux: f32) -> Self {
        Self { sky: color, ground: color, lux }
    }
}

impl Default for Ambient {
    fn default() -> Self {
        Self { sky: Color::hex(0xf0f5ff), ground: Color::hex(0x8c8780), lux: 1400.0 }
    }
}
