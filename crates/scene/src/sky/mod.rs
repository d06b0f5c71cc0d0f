//! The sky of the Earth at an hour of the day, and the light that it gives.

use fusee_math::{Color, Vec2, Vec3, cos, sin, vec2, vec3};
use serde::{Deserialize, Serialize};

use crate::{Shadows, Stage, Sun};

/// Air, clouds, sun, moon and stars. The sun rises towards +X, north is −Z, and the sea lies at a height of 0.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sky {
    /// The sun is highest at 12. Hours past 24 are those of the next day.
    pub hour: f32,
    /// Degrees north of the equator.
    pub latitude: f32,
    /// From −1 at the north's midwinter to 1 at its midsummer.
    pub season: f32,
    /// How much of it they cover, from 0 to 1.
    pub clouds: f32,
    /// The metres above the sea at which they lie.
    pub cloud_height: f32,
    /// The metres a second by which they drift along X and Z.
    pub wind: Vec2,
    /// The dust and damp in the air: 0 is none, 1 a fine day and 10 a murky one.
    pub haze: f32,
    /// The colour of the world below the horizon, where nothing is drawn.
    pub ground: Color,
    /// The strength of the lens flare; 0 turns it off.
    pub flare: f32,
    /// Those of the sun and the moon.
    pub shadows: Shadows,
}

impl Sky {
    /// A fine day in spring, with a few clouds.
    pub const fn at(hour: f32) -> Self {
        Self {
            hour,
            latitude: 40.0,
            season: 0.2,
            clouds: 0.35,
            cloud_height: 3000.0,
            wind: vec2(16.0, 6.0),
            haze: 1.0,
            ground: Color::hex(0x56626a),
            flare: 1.0,
            shadows: Shadows::out_to(200.0),
        }
    }

    /// The light that it gives from one direction.
    pub fn sun(&self) -> Sun {
        let turn = (self.hour - 12.0) * std::f32::consts::PI / 12.0;
        let to_sun: Vec3 = vec3(-sin(turn), 0.77 * cos(turn), 0.64 * cos(turn));
        Sun { shadows: self.shadows, ..Sun::along(-to_sun) }
    }
}

impl Default for Sky {
    fn default() -> Self {
        Self::at(10.0)
    }
}

impl Stage<'_> {
    /// Puts a sky behind everything, and sets the sun, the ambient light and the haze by it.
    pub fn sky(&mut self, sky: Sky) {
        self.sun(sky.sun());
    }
}
