use fusee::prelude::*;

use super::{Floor, count, grid, lit_stage, palette, spread};

const PILLARS: u32 = 1024;

#[derive(Serialize, Deserialize)]
struct Lamp {
    center: Vec3,
    angle: Smooth<f32>,
    color: Color,
}

#[derive(Serialize, Deserialize)]
pub struct Lights {
    lamps: Vec<Lamp>,
    pillars: Handle<Scenery>,
    floor: Floor,
}

impl Application for Lights {
    fn new(setup: &mut Setup<Self>) -> Result<Self> {
        let (pillar, white) =
            (setup.assets.add(Mesh::cuboid(vec3(1.0, 3.0, 1.0))), setup.assets.add(Material::default()));
        let mut pillars = Scenery::default();
        (0..PILLARS).for_each(|index| pillars.add(pillar, white, grid(index, PILLARS, 4.0).with_y(1.5)));
        let lamp = |(index, color)| {
            let [x, z, angle, _] = spread(index);
            Lamp {
                center: vec3(128.0 * (x - 0.5), 1.0, 128.0 * (z - 0.5)),
                angle: Smooth::new(TAU * angle),
                color,
            }
        };
        Ok(Self {
            lamps: (0..count(setup)?).zip(palette().into_iter().cycle()).map(lamp).collect(),
            pillars: setup.assets.add(pillars),
            floor: Floor::new(&mut setup.assets),
        })
    }

    fn tick(&mut self, tick: &mut Tick) {
        self.lamps.iter_mut().for_each(|lamp| *lamp.angle.edit(tick) += tick.dt);
    }

    fn draw(&self, frame: &mut Frame) {
        let camera = Camera3d::looking_at(vec3(0.0, 40.0, 80.0), vec3(0.0, 0.0, 15.0));
        let mut stage = lit_stage(frame, &camera, Sun::OFF);
        self.floor.draw(&mut stage);
        stage.scenery(self.pillars);
        for lamp in &self.lamps {
            let around = Vec2::from_angle(stage.blend(&lamp.angle));
            let position = lamp.center + vec3(around.x, 0.0, around.y);
            stage.light(Light::point(position, 3.0).color(lamp.color).candela(1900.0));
        }
    }
}
