// The built-in shapes, materials and a glTF model, with 2D labels. Drag to orbit; O switches the projection.

use fusee::prelude::*;

#[derive(Serialize, Deserialize)]
struct Meshes {
    things: Vec<(Handle<Mesh>, Handle<Material>, Vec3)>,
    lantern: Handle<Model>,
    orbit: Smooth<Orbit>,
    orthographic: bool,
}

impl Application for Meshes {
    fn new(setup: &mut Setup<Self>) -> Result<Self> {
        let squares = Image::from_fn(256, 256, |x, y| {
            Color::hex(if (x / 16 + y / 16) % 2 == 0 { 0x566070 } else { 0x3c4452 })
        });
        let things = [
            (Mesh::plane(Vec2::splat(12.0)), Material::textured(setup.assets.add(squares)), Vec3::ZERO),
            (Mesh::cube(1.0), Material::new(Color::ORANGE), vec3(-3.0, 0.5, -1.0)),
            (Mesh::sphere(0.6), Material::metal(Color::WHITE, 0.2), vec3(-1.8, 0.6, 1.6)),
            (Mesh::cylinder(0.5, 1.4), Material::new(Color::FOREST), vec3(-0.6, 0.7, -2.6)),
            (Mesh::cone(0.6, 1.4), Material::new(Color::PURPLE), vec3(2.0, 0.7, -2.0)),
            (Mesh::capsule(0.4, 1.6), Material::new(Color::SKY.alpha(0.5)), vec3(2.3, 0.8, 2.4)),
            (Mesh::torus(0.6, 0.25), Material::glowing(Color::CYAN, 3.0), vec3(3.2, 0.3, 0.4)),
        ];
        Ok(Self {
            things: things
                .map(|(mesh, material, at)| (setup.assets.add(mesh), setup.assets.add(material), at))
                .into(),
            lantern: setup.assets.load("lantern.gltf"),
            orbit: Smooth::new(Orbit::new(Vec3::Y * 0.5, 9.0)),
            orthographic: false,
        })
    }

    fn tick(&mut self, tick: &mut Tick) {
        self.orbit.edit(tick).follow_mouse(tick.input);
        self.orthographic ^= tick.input.pressed(Key::O);
    }

    fn draw(&self, frame: &mut Frame) {
        frame.background = Color::hex(0x1a1f2b);
        let camera = frame.blend(&self.orbit).camera();
        let camera = if self.orthographic { camera.orthographic(7.0) } else { camera };
        let spin = Quat::from_rotation_y(frame.seconds as f32);

        let mut stage = frame.stage(&camera);
        for &(mesh, material, position) in &self.things {
            stage.mesh(mesh, material, position);
        }
        stage.model(self.lantern, Transform::IDENTITY.rotation(spin));

        if let Some(pixel) = camera.world_to_screen(Vec3::Y * 1.9, frame.view) {
            let position = Camera2d::default().screen_to_world(pixel, frame.view);
            frame.overlay().text("lantern.gltf", position);
        }
    }
}

fn main() -> ExitCode {
    run::<Meshes>(Config::new("Meshes"))
}
