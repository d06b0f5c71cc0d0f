// Buoys that ride the waves. Drag to orbit; W and S change the wind.

use fusee::prelude::*;

#[derive(Serialize, Deserialize)]
struct Buoys {
    sea: Sea,
    buoys: Vec<Smooth<Transform>>,
    hull: Handle<Mesh>,
    paint: Handle<Material>,
    orbit: Smooth<Orbit>,
}

impl Application for Buoys {
    fn new(setup: &mut Setup<Self>) -> Result<Self> {
        setup.input.bind_axes("wind", Axes::wasd_or_left_stick());
        let buoy = |index| Smooth::new(Transform::at(vec3(index as f32 * 4.0, 0.0, index as f32 * -3.0)));
        Ok(Self {
            sea: Sea::default(),
            buoys: (-2..6).map(buoy).collect(),
            hull: setup.assets.add(Mesh::cube(1.0)),
            paint: setup.assets.add(Material::new(Color::ORANGE)),
            orbit: Smooth::new(Orbit { pitch: 0.25, ..Orbit::new(Vec3::Y, 18.0) }),
        })
    }

    fn tick(&mut self, tick: &mut Tick) {
        self.orbit.edit(tick).follow_mouse(tick.input);
        let speed = self.sea.wind.length() + 5.0 * tick.input.axes("wind").y * tick.dt;
        self.sea.wind = vec2(0.8, 0.6) * speed.clamp(0.0, 25.0);
        for buoy in &mut self.buoys {
            let place = buoy.position.xz();
            let [here, east, south] =
                [Vec2::ZERO, Vec2::X, Vec2::Y].map(|step| self.sea.height(place + step, tick.seconds()));
            let up = vec3(here - east, 1.0, here - south).normalize();
            *buoy.edit(tick) =
                Transform::at(buoy.position.with_y(here)).rotation(Quat::from_rotation_arc(Vec3::Y, up));
        }
    }

    fn draw(&self, frame: &mut Frame) {
        let mut stage = frame.stage(&frame.blend(&self.orbit).camera());
        stage.sky(Sky::at(16.0));
        stage.sea(self.sea);
        for buoy in &self.buoys {
            stage.mesh(self.hull, self.paint, stage.blend(buoy));
        }
    }
}

fn main() -> ExitCode {
    run::<Buoys>(Config::new("Sea"))
}
