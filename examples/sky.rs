// A day in two minutes, over a ring of standing stones. Drag to look around; A and D turn the clock.

use fusee::prelude::*;

const STONES: usize = 12;
const HOURS_A_SECOND: f32 = 0.2;

#[derive(Serialize, Deserialize)]
struct Henge {
    cube: Handle<Mesh>,
    ball: Handle<Mesh>,
    field: Handle<Mesh>,
    stone: Handle<Material>,
    grass: Handle<Material>,
    silver: Handle<Material>,
    hour: Smooth<f32>,
    orbit: Smooth<Orbit>,
}

impl Application for Henge {
    fn new(setup: &mut Setup<Self>) -> Result<Self> {
        setup.input.bind_axes("move", Axes::wasd_or_left_stick());
        let assets = &mut setup.assets;
        let matte = |color| Material { roughness: 0.9, ..Material::new(Color::hex(color)) };
        Ok(Self {
            cube: assets.add(Mesh::cube(1.0)),
            ball: assets.add(Mesh::sphere(1.5)),
            field: assets.add(Mesh::plane(Vec2::splat(100_000.0))),
            stone: assets.add(matte(0xa8a298)),
            grass: assets.add(matte(0x6b8a45)),
            silver: assets.add(Material::metal(Color::WHITE, 0.05)),
            hour: Smooth::new(16.0),
            orbit: Smooth::new(Orbit { pitch: -0.15, yaw: 1.4, ..Orbit::new(Vec3::Y * 5.0, 22.0) }),
        })
    }

    fn tick(&mut self, tick: &mut Tick) {
        self.orbit.edit(tick).follow_mouse(tick.input);
        *self.hour.edit(tick) += HOURS_A_SECOND * (1.0 + 12.0 * tick.input.axes("move").x) * tick.dt;
    }

    fn draw(&self, frame: &mut Frame) {
        let mut stage = frame.stage(&frame.blend(&self.orbit).camera());
        stage.sky(Sky::at(stage.blend(&self.hour)));
        stage.mesh(self.field, self.grass, Vec3::ZERO);
        stage.mesh(self.ball, self.silver, Vec3::Y * 1.5);
        for index in 0..STONES {
            let turn = Quat::from_rotation_y(index as f32 * TAU / STONES as f32);
            let place = Transform::at(turn * vec3(9.0, 2.0, 0.0)).rotation(turn);
            stage.mesh(self.cube, self.stone, place.scaled(vec3(0.8, 4.0, 1.6)));
        }
    }
}

fn main() -> ExitCode {
    run::<Henge>(Config::new("Sky"))
}
