// The look of a camera. The keys 1 to 7 switch exposure, focus, motion blur, bloom, grading, a vignette and ink lines.

use fusee::prelude::*;

const SWITCHES: [(Key, &str); 7] = [
    (Key::Digit1, "Automatic exposure"),
    (Key::Digit2, "Depth of field"),
    (Key::Digit3, "Motion blur"),
    (Key::Digit4, "Bloom of highlights"),
    (Key::Digit5, "Grading"),
    (Key::Digit6, "Vignette"),
    (Key::Digit7, "Ink lines"),
];

#[derive(Serialize, Deserialize)]
struct Avenue {
    things: Handle<Scenery>,
    blade: (Handle<Mesh>, Handle<Material>),
    dusk: Handle<ColorTable>,
    ink: Handle<Shader>,
    switches: [bool; 7],
}

impl Application for Avenue {
    fn new(setup: &mut Setup<Self>) -> Result<Self> {
        let assets = &mut setup.assets;
        let (cube, ball) = (assets.add(Mesh::cube(1.0)), assets.add(Mesh::sphere(0.4)));
        let (paint, gold) =
            (assets.add(Material::default()), assets.add(Material::metal(Color::hex(0xffd38a), 0.2)));
        let mut things = Scenery::default();
        things.add(
            assets.add(Mesh::plane(Vec2::splat(400.0))),
            paint,
            Instance::new(Vec3::ZERO).tint(Color::GRAY),
        );
        for index in 0..40 {
            let place = vec3(if index % 2 == 0 { -1.8 } else { 1.8 }, 0.5, 3.0 - index as f32);
            things.add(cube, paint, Instance::new(place).tint(Color::hsv(37.0 * index as f32, 0.6, 0.8)));
            things.add(ball, gold, place + Vec3::Y * 0.9);
        }
        Ok(Self {
            things: assets.add(things),
            blade: (assets.add(Mesh::cuboid(vec3(1.8, 0.16, 0.05))), paint),
            dusk: assets.load("dusk.cube"),
            ink: assets.load("ink.wgsl"),
            switches: [true, true, true, true, true, true, false],
        })
    }

    fn tick(&mut self, tick: &mut Tick) {
        self.switches
            .iter_mut()
            .zip(SWITCHES)
            .for_each(|(is_on, (key, _))| *is_on ^= tick.input.pressed(key));
    }

    fn draw(&self, frame: &mut Frame) {
        let [adapts, focuses, smears, blooms, grades, darkens, inks] = self.switches;
        frame.look.auto_exposure = adapts.then(AutoExposure::default);
        frame.look.depth_of_field = focuses.then_some(DepthOfField::at(5.0));
        frame.look.motion_blur = if smears { 0.5 } else { 0.0 };
        frame.look.bloom_threshold = blooms.then_some(1.0);
        frame.look.grading.table = grades.then_some(self.dusk);
        frame.look.vignette = if darkens { 0.4 } else { 0.0 };

        frame.background = Color::hex(0x9ab8e0);
        let seconds = frame.seconds as f32;
        let mut stage = frame.stage(&Camera3d::looking_at(vec3(0.4, 1.6, 5.0), Vec3::Y));
        // Clouds come and go, and the exposure follows.
        stage.sun(Sun { lux: 9000.0 + 8000.0 * cos(0.5 * seconds), ..Sun::default() });
        stage.scenery(self.things);
        stage.mesh(
            self.blade.0,
            self.blade.1,
            Transform::at(Vec3::Y * 1.2).rotation(Quat::from_rotation_z(12.0 * seconds)),
        );
        if inks {
            stage.effect(self.ink, &());
        }
        let mut overlay = frame.overlay();
        let corner = overlay.bounds().grown(-16.0).at(Anchor::TOP_LEFT);
        for (row, ((_, name), is_on)) in SWITCHES.into_iter().zip(self.switches).enumerate() {
            let color = Color::WHITE.alpha(if is_on { 1.0 } else { 0.4 });
            overlay
                .text(name, corner - Vec2::Y * 24.0 * row as f32)
                .size(18.0)
                .anchor(Anchor::TOP_LEFT)
                .color(color);
        }
    }
}

fn main() -> ExitCode {
    run::<Avenue>(Config::new("Lens"))
}
