// Brushed steel, an iridescent shell, a prism, a paper lantern, and glass behind glass. Drag to orbit.

use fusee::prelude::*;

#[derive(Serialize, Deserialize)]
struct Shelf {
    things: Handle<Scenery>,
    orbit: Smooth<Orbit>,
}

impl Application for Shelf {
    fn new(setup: &mut Setup<Self>) -> Result<Self> {
        let assets = &mut setup.assets;
        let (ball, pane) = (assets.add(Mesh::sphere(0.5)), assets.add(Mesh::cuboid(vec3(0.9, 1.2, 0.04))));
        let squares = assets.add(Image::from_fn(512, 512, |x, y| {
            if (x / 16 + y / 16) % 2 == 0 { Color::WHITE } else { Color::hex(0x404850) }
        }));
        let steel =
            Material { anisotropy: Anisotropy::new(0.9), ..Material::metal(Color::hex(0xd0d4d8), 0.2) };
        let shell = Material {
            iridescence: Iridescence { ior: 1.8, ..Iridescence::new(1.0) },
            ..Material::metal(Color::hex(0x707070), 0.2)
        };
        let prism = Material { dispersion: 4.0, ..Material::glass(Color::WHITE, 1.0) };
        let diffuse_transmission =
            DiffuseTransmission { color: Color::ORANGE, ..DiffuseTransmission::new(0.6) };
        let paper = Material { diffuse_transmission, double_sided: true, ..Material::default() };

        let mut things = Scenery::default();
        things.add(
            assets.add(Mesh::plane(Vec2::splat(12.0))),
            assets.add(Material::textured(squares)),
            Vec3::ZERO,
        );
        for (index, material) in [steel, shell, prism, paper].into_iter().enumerate() {
            things.add(ball, assets.add(material), vec3(1.2 * index as f32 - 2.6, 0.5, 0.0));
        }
        for (color, place) in [(0x70e8ff, vec3(2.1, 0.6, 0.3)), (0xfff060, vec3(2.7, 0.6, -0.1))] {
            things.add(pane, assets.add(Material::glass(Color::hex(color), 0.04)), place);
        }
        let orbit = Orbit { yaw: 0.0, pitch: 0.4, ..Orbit::new(Vec3::Y * 0.4, 4.4) };
        Ok(Self { things: assets.add(things), orbit: Smooth::new(orbit) })
    }

    fn tick(&mut self, tick: &mut Tick) {
        self.orbit.edit(tick).follow_mouse(tick.input);
    }

    fn draw(&self, frame: &mut Frame) {
        frame.background = Color::hex(0x8090a8);
        let mut stage = frame.stage(&frame.blend(&self.orbit).camera());
        stage.light(Light::point(vec3(1.0, 0.35, 0.0), 0.8).candela(1500.0));
        stage.scenery(self.things);
    }
}

fn main() -> ExitCode {
    run::<Shelf>(Config::new("Glass and other materials"))
}
