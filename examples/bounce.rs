// Global illumination: a room that the sun lights through one window. Space shuts it, and L lights a panel. Drag to orbit.

use fusee::prelude::*;

const PLASTER: Color = Color::hex(0xe4e0d8);
/// Each slab of the room: its two corners and its colour.
const SLABS: [(Vec3, Vec3, Color); 10] = [
    (vec3(-3.2, -0.2, -3.2), vec3(3.2, 0.0, 5.2), Color::hex(0xc8a880)),
    (vec3(-3.2, 3.0, -3.2), vec3(3.2, 3.2, 5.2), PLASTER),
    (vec3(-3.2, 0.0, -3.2), vec3(3.2, 3.0, -3.0), PLASTER),
    (vec3(-3.2, 0.0, 5.0), vec3(3.2, 3.0, 5.2), Color::hex(0x4878c0)),
    (vec3(3.0, 0.0, -3.0), vec3(3.2, 3.0, 5.0), Color::hex(0xc03828)),
    (vec3(-3.2, 0.0, -3.0), vec3(-3.0, 3.0, -2.2), PLASTER),
    (vec3(-3.2, 0.0, 0.8), vec3(-3.0, 3.0, 5.0), PLASTER),
    (vec3(-3.2, 0.0, -2.2), vec3(-3.0, 0.8, 0.8), PLASTER),
    (vec3(-3.2, 2.6, -2.2), vec3(-3.0, 3.0, 0.8), PLASTER),
    (vec3(-1.6, 0.0, -2.4), vec3(-0.6, 1.0, -1.4), Color::hex(0x50a048)),
];

#[derive(Serialize, Deserialize)]
struct Parlour {
    cube: Handle<Mesh>,
    ball: Handle<Mesh>,
    paint: Handle<Material>,
    chrome: Handle<Material>,
    panel: Handle<Material>,
    /// How far the shutter has slid aside, in metres.
    shutter: Smooth<f32>,
    is_shut: bool,
    has_panel: bool,
    orbit: Smooth<Orbit>,
}

impl Application for Parlour {
    fn new(setup: &mut Setup<Self>) -> Result<Self> {
        Ok(Self {
            cube: setup.assets.add(Mesh::cube(1.0)),
            ball: setup.assets.add(Mesh::sphere(0.6)),
            paint: setup.assets.add(Material { roughness: 0.8, ..Material::default() }),
            chrome: setup.assets.add(Material::metal(Color::WHITE, 0.05)),
            panel: setup.assets.add(Material::glowing(Color::hex(0x80d0ff), 1.5)),
            shutter: Smooth::new(3.4),
            is_shut: false,
            has_panel: false,
            orbit: Smooth::new(Orbit { yaw: 0.1, pitch: 0.08, ..Orbit::new(vec3(0.0, 1.2, 0.0), 3.8) }),
        })
    }

    fn tick(&mut self, tick: &mut Tick) {
        self.orbit.edit(tick).follow_mouse(tick.input);
        self.is_shut ^= tick.input.pressed(Key::Space);
        self.has_panel ^= tick.input.pressed(Key::L);
        let shutter = self.shutter.edit(tick);
        *shutter = (*shutter + if self.is_shut { -0.05 } else { 0.05 }).clamp(0.0, 3.4);
    }

    fn draw(&self, frame: &mut Frame) {
        (frame.look.exposure, frame.look.tone_map) = (6.0, ToneMap::Aces);
        frame.background = Color::hex(0xcfe4ff);
        let (shutter, swing) = (frame.blend(&self.shutter), sin(0.2 * frame.seconds as f32));
        let mut stage = frame.stage(&frame.blend(&self.orbit).camera());
        stage.sun(Sun::along(vec3(1.0, -0.55, 0.4 * swing - 0.1)));
        for (low, high, color) in SLABS {
            stage.mesh(
                self.cube,
                self.paint,
                Instance::new(Transform::at(low.midpoint(high)).scaled(high - low)).tint(color),
            );
        }
        stage.mesh(
            self.cube,
            self.paint,
            Transform::at(vec3(-3.22, 1.7, shutter - 0.7)).scaled(vec3(0.1, 2.2, 3.4)),
        );
        stage.mesh(self.ball, self.chrome, vec3(1.2, 0.6, -1.0));
        let panel = if self.has_panel { self.panel } else { self.paint };
        stage.mesh(self.cube, panel, Transform::at(vec3(1.0, 2.0, -3.0)).scaled(vec3(2.0, 0.7, 0.1)));
    }
}

fn main() -> ExitCode {
    run::<Parlour>(Config::new("Bounced light"))
}
