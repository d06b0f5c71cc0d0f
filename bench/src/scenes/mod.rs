//! The scenes, each written as a game would be.

mod cubes;
mod sprites;

pub use cubes::{Cubes, MovingCubes};
use fusee::prelude::*;
pub use sprites::Sprites;

const BACKGROUND: Color = Color::hex(0x202430);

/// Four numbers from 0 to 1 for thing `index`, spread evenly over all things.
fn spread(index: u32) -> [f32; 4] {
    [2.0, 3.0, 5.0, 7.0_f64].map(|prime| (f64::from(index + 1) * prime.sqrt()).fract() as f32)
}

fn palette() -> [Color; 16] {
    std::array::from_fn(|index| Color::hsv(index as f32 * 22.5, 0.6, 1.0))
}

fn count<G>(setup: &Setup<G>) -> Result<u32> {
    Ok(setup.flags.get("count")?.unwrap_or(0))
}

#[derive(Serialize, Deserialize)]
pub struct Empty;

impl Application for Empty {
    fn new(_: &mut Setup<Self>) -> Result<Self> {
        Ok(Self)
    }

    fn draw(&self, frame: &mut Frame) {
        frame.background = BACKGROUND;
    }
}
