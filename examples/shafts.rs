// Shafts of light in volumetric fog, with soft shadows, contact shadows, and smoke that is lit and soft. Drag to orbit.

use fusee::prelude::*;

const SMOKE: Particles = Particles::new([4.0, 6.0], [0.3, 0.6])
    .spread(0.5)
    .sizes(&[0.6, 1.8, 2.6])
    .colors(&[Color::WHITE.alpha(0.0), Color::WHITE.alpha(0.35), Color::WHITE.alpha(0.0)])
    .lit()
    .soft();

#[derive(Serialize, Deserialize)]
struct Cloister {
    stones: Handle<Scenery>,
    orbit: Smooth<Orbit>,
}

impl Application for Cloister {
    fn new(setup: &mut Setup<Self>) -> Result<Self> {
        let (assets, random) = (&mut setup.assets, &mut *setup.random);
        let (cube, pillar) = (assets.add(Mesh::cube(1.0)), assets.add(Mesh::cylinder(0.5, 6.0)));
        let stone = assets.add(Material { roughness: 0.9, ..Material::new(Color::hex(0x968c7c)) });
        let mut stones = Scenery::default();
        stones.add(cube, stone, Transform::at(Vec3::NEG_Y * 0.5).scaled(vec3(400.0, 1.0, 400.0)));
        stones.add(cube, stone, Transform::at(Vec3::Y * 6.25).scaled(vec3(11.0, 0.5, 44.0)));
        stones.add(cube, stone, Transform::at(vec3(5.0, 3.0, 0.0)).scaled(vec3(1.0, 6.0, 44.0)));
        stones.add(cube, stone, Transform::at(vec3(0.0, 3.0, -21.5)).scaled(vec3(11.0, 6.0, 1.0)));
        for index in -10..=10 {
            stones.add(pillar, stone, vec3(-4.5, 3.0, 2.0 * index as f32));
        }
        for _ in 0..300 {
            let place = Transform::at(vec3(random.range(-4.0..4.0), 0.0, random.range(-12.0..8.0)));
            stones.add(
                cube,
                stone,
                place.rotation(Quat::from_rotation_y(random.angle())).scaled(random.range(0.04..0.16)),
            );
        }
        let orbit = Orbit { yaw: 0.3, pitch: -0.05, ..Orbit::new(Vec3::Y * 2.0, 8.0) };
        Ok(Self { stones: assets.add(stones), orbit: Smooth::new(orbit) })
    }

    fn tick(&mut self, tick: &mut Tick) {
        self.orbit.edit(tick).follow_mouse(tick.input);
        tick.particles.stream(&SMOKE, vec3(-1.5, 0.1, 1.0), 10.0);
    }

    fn draw(&self, frame: &mut Frame) {
        frame.background = Color::hex(0xb8cce8);
        let sweep = 0.5 * sin(0.7 * frame.seconds as f32);
        let mut stage = frame.stage(&frame.blend(&self.orbit).camera());
        stage.sun(Sun { lux: 14_000.0, color: Color::hex(0xffe4c0), ..Sun::along(vec3(1.0, -0.7, 0.45)) });
        stage.light(
            Light::spot(vec3(3.0, 5.8, -4.0), vec3(0.0, -1.0, sweep), 12.0, 0.25)
                .color(Color::CYAN)
                .candela(4e5)
                .with_shadows(),
        );
        stage.volumetric_fog(VolumetricFog { distance: 30.0, ..VolumetricFog::new(120.0) });
        stage.soft_shadows(SoftShadows::default());
        stage.contact_shadows(0.3);
        stage.scenery(self.stones);
        stage.particles();
    }
}

fn main() -> ExitCode {
    run::<Cloister>(Config::new("Shafts"))
}
