use fusee::prelude::*;

use super::{SHADOWED_SUN, count, grid, lit_stage};

/// A grid of streets, seen from within one or, if `FROM_THE_AIR`, from above.
#[derive(Serialize, Deserialize)]
pub struct City<const FROM_THE_AIR: bool> {
    street: Handle<Model>,
    places: Vec<Vec3>,
}

impl<const FROM_THE_AIR: bool> Application for City<FROM_THE_AIR> {
    fn new(setup: &mut Setup<Self>) -> Result<Self> {
        let file: String = setup.flags.get("model")?.ok_or("city needs --model Bistro.glb")?;
        let (street, count) = (setup.assets.load(std::path::absolute(file)?), count(setup)?);
        setup.assets.try_get(street)?;
        Ok(Self { street, places: (0..count).map(|index| grid(index, count, 140.0)).collect() })
    }

    fn draw(&self, frame: &mut Frame) {
        let (from, to) = if FROM_THE_AIR {
            (vec3(0.0, 120.0, 400.0), Vec3::ZERO)
        } else {
            (vec3(-41.0, 2.0, -2.0), vec3(0.0, 4.0, 2.0))
        };
        let turn = Quat::from_rotation_y(0.3 * sin(frame.seconds as f32));
        let mut stage =
            lit_stage(frame, &Camera3d::looking_at(from, from + turn * (to - from)), SHADOWED_SUN);
        for &place in &self.places {
            stage.model(self.street, place);
        }
    }
}
