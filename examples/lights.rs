// A thousand fireflies, each a light, and a searchlight that casts shadows, in fog. Drag to orbit.

use fusee::prelude::*;

const FIREFLIES: u32 = 1000;
const NIGHT: Color = Color::hex(0x3a4058);

#[derive(Serialize, Deserialize)]
struct Firefly {
    center: Vec3,
    phase: f32,
    color: Color,
}

#[derive(Serialize, Deserialize)]
struct Temple {
    ruins: Handle<Scenery>,
    fireflies: Vec<Firefly>,
    body: (Handle<Mesh>, Handle<Material>),
    orbit: Smooth<Orbit>,
}

impl Application for Temple {
    fn new(setup: &mut Setup<Self>) -> Result<Self> {
        let (assets, random) = (&mut setup.assets, &mut *setup.random);
        let (pillar, stone) =
            (assets.add(Mesh::cylinder(0.45, 4.0)), assets.add(Material::new(Color::hex(0xc8c4bc))));
        let mut ruins = Scenery::default();
        ruins.add(assets.add(Mesh::plane(Vec2::splat(400.0))), stone, Vec3::ZERO);
        for index in 0..16 * 16 {
            let place = vec3((index % 16) as f32 - 7.5, 0.0, (index / 16) as f32 - 7.5) * 4.0;
            ruins.add(pillar, stone, place.with_y(random.range(0.0..2.0)));
        }
        let firefly = |_| Firefly {
            center: vec3(random.range(-32.0..32.0), random.range(0.4..1.2), random.range(-32.0..32.0)),
            phase: random.angle(),
            color: Color::hsv(random.range(0.0..360.0), 0.85, 1.0),
        };
        Ok(Self {
            fireflies: (0..FIREFLIES).map(firefly).collect(),
            ruins: assets.add(ruins),
            body: (assets.add(Mesh::sphere(0.05)), assets.add(Material::glowing(Color::WHITE, 8.0))),
            orbit: Smooth::new(Orbit { pitch: 0.42, ..Orbit::new(Vec3::ZERO, 24.0) }),
        })
    }

    fn tick(&mut self, tick: &mut Tick) {
        self.orbit.edit(tick).follow_mouse(tick.input);
    }

    fn draw(&self, frame: &mut Frame) {
        let seconds = frame.seconds as f32;
        let mut stage = frame.stage(&frame.blend(&self.orbit).camera());
        stage.sun(Sun::OFF);
        stage.ambient(Ambient::uniform(NIGHT, 2000.0));
        stage.fog(Fog::new(NIGHT, 130.0));
        stage.scenery(self.ruins);
        for firefly in &self.fireflies {
            let position = firefly.center + Quat::from_rotation_y(firefly.phase + seconds) * Vec3::X;
            stage.light(Light::point(position, 2.4).color(firefly.color));
            stage.mesh(self.body.0, self.body.1, Instance::new(position).tint(firefly.color));
        }
        let beam = Quat::from_rotation_y(0.4 * seconds) * vec3(-1.0, -0.6, -0.2);
        stage.light(Light::spot(Vec3::Y * 6.0, beam, 26.0, 0.5).with_shadows());
    }
}

fn main() -> ExitCode {
    run::<Temple>(Config::new("Lights"))
}
