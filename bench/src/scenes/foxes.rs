use fusee::prelude::*;

use super::{Floor, SHADOWED_SUN, count, grid, lit_stage, spread};

#[derive(Serialize, Deserialize)]
struct Fox {
    place: Transform,
    animator: Animator,
}

#[derive(Serialize, Deserialize)]
pub struct Foxes {
    foxes: Vec<Fox>,
    floor: Floor,
}

impl Application for Foxes {
    fn new(setup: &mut Setup<Self>) -> Result<Self> {
        let file: String = setup.flags.get("model")?.ok_or("foxes needs --model Fox.gltf")?;
        let (model, count) = (setup.assets.load::<Model>(std::path::absolute(file)?), count(setup)?);
        let run = setup.assets.try_get(model)?.clip("Run")?;
        let fox = |index| {
            let ([turn, start, ..], mut animator) = (spread(index), Animator::new(model));
            animator.play(run).seek(start);
            let place = Transform::at(grid(index, count, 2.0)).rotation(Quat::from_rotation_y(TAU * turn));
            Fox { place: place.scaled(0.01), animator }
        };
        Ok(Self { foxes: (0..count).map(fox).collect(), floor: Floor::new(&mut setup.assets) })
    }

    fn tick(&mut self, tick: &mut Tick) {
        for fox in &mut self.foxes {
            fox.animator.advance(tick);
        }
    }

    fn draw(&self, frame: &mut Frame) {
        let camera = Camera3d::looking_at(vec3(0.0, 25.0, 50.0), vec3(0.0, 0.0, 8.0));
        let mut stage = lit_stage(frame, &camera, SHADOWED_SUN);
        self.floor.draw(&mut stage);
        stage.crowd(&self.foxes, |fox, _| (&fox.animator, fox.place));
    }
}
