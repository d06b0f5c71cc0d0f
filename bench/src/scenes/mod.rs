//! The scenes, each written as a game would be.

mod city;
mod cubes;
mod foxes;
mod lights;
mod map;
mod sprites;
pub mod terrain;

pub use city::{ADDITIONS, City, STREET_VIEW};
pub use cubes::{Cubes, MovingCubes};
pub use foxes::Foxes;
use fusee::prelude::*;
pub use lights::Lights;
pub use map::Map;
pub use sprites::Sprites;

const BACKGROUND: Color = Color::hex(0x202430);
const SUN: Sun = Sun { lux: 1800.0, shadows: Shadows::OFF, ..Sun::along(vec3(-1.0, -2.0, -1.0)) };
pub const SHADOWED_SUN: Sun =
    Sun { shadows: Shadows { distance: 120.0, sharpest_to: 40.0, cascades: 4 }, ..SUN };
const AMBIENT: Ambient = Ambient::uniform(Color::WHITE, 150.0);

/// Returns four numbers from 0 to 1 for an index, from a low-discrepancy sequence.
fn spread(index: u32) -> [f32; 4] {
    [2.0, 3.0, 5.0, 7.0_f64].map(|prime| (f64::from(index + 1) * prime.sqrt()).fract() as f32)
}

/// Opens a stage with the background, the tone map and the ambient light that the 3D scenes share.
pub fn lit_stage<'a>(frame: &'a mut Frame, camera: &Camera3d, sun: Sun) -> Stage<'a> {
    (frame.background, frame.look.tone_map) = (BACKGROUND, ToneMap::Aces);
    let mut stage = frame.stage(camera);
    stage.sun(sun);
    stage.ambient(AMBIENT);
    stage
}

fn palette() -> [Color; 16] {
    std::array::from_fn(|index| Color::hsv(index as f32 * 22.5, 0.6, 1.0))
}

/// A place in a square grid around the origin.
fn grid(index: u32, count: u32, spacing: f32) -> Vec3 {
    let side = (count as f32).sqrt().ceil() as u32;
    (vec3((index % side) as f32, 0.0, (index / side) as f32) - vec3(0.5, 0.0, 0.5) * (side - 1) as f32)
        * spacing
}

#[derive(Serialize, Deserialize)]
struct Floor(Handle<Mesh>, Handle<Material>);

impl Floor {
    fn new(assets: &mut Loader) -> Self {
        Self(assets.add(Mesh::plane(Vec2::splat(200.0))), assets.add(Material::new(Color::hex(0x808080))))
    }

    fn draw(&self, stage: &mut Stage) {
        stage.mesh(self.0, self.1, Vec3::ZERO);
    }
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
