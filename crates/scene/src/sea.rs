//! Water out to the horizon.

use fusee_math::{Color, Vec2, Vec3, vec2, vec3};
use serde::{Deserialize, Serialize};

use crate::Stage;

/// Water out to the horizon, with the waves that a wind raises.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sea {
    /// The height of still water.
    pub level: f32,
    /// Along x and z, in metres a second. 3 raises ripples, 7 the first whitecaps and 20 a gale's sea; 40 is the most.
    pub wind: Vec2,
    /// The metres of open water that the wind has crossed. With fewer, as on a lake, waves are shorter and lower.
    pub fetch: f32,
    /// That of deep water.
    pub color: Color,
    /// The metres of water that leave 5% of red, of green and of blue light.
    pub visibility: Vec3,
    /// A factor on the foam at shores and on crests.
    pub foam: f32,
}

impl Default for Sea {
    fn default() -> Self {
        Self {
            level: 0.0,
            wind: vec2(5.0, 3.0),
            fetch: 100_000.0,
            color: Color::hex(0x062c48),
            visibility: vec3(7.0, 32.0, 40.0),
            foam: 1.0,
        }
    }
}

impl Stage<'_> {
    /// Fills it with water up to a level. A stage has one sea.
    pub fn sea(&mut self, sea: Sea) {
        self.lists().sea = Some(sea);
    }
}
