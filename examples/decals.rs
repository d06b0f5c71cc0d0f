// Decals, an outline, a trail and a ribbon: a ball on a tether bounces about, and leaves paint where it lands. Drag to orbit.

use fusee::prelude::*;

const POST_TOP: Vec3 = vec3(0.0, 3.0, 0.0);
const TICKS_A_HOP: u64 = 20;
const MOST_SPLATS: usize = 12;

fn splat(x: u32, y: u32) -> Color {
    let from_middle = uvec2(x, y).as_vec2() / 64.0 - 1.0;
    let edge = 0.7 + 0.14 * sin(7.0 * from_middle.to_angle()) + 0.1 * sin(12.0 * from_middle.to_angle());
    Color::WHITE.alpha((30.0 * (edge - from_middle.length())).clamp(0.0, 1.0))
}

#[derive(Serialize, Deserialize)]
struct Yard {
    things: Handle<Scenery>,
    sphere: Handle<Mesh>,
    white: Handle<Material>,
    paint: Handle<Material>,
    flame: Handle<Material>,
    ball: Smooth<Vec3>,
    trail: MotionTrail,
    splats: Vec<(Vec3, Color)>,
    orbit: Smooth<Orbit>,
}

impl Application for Yard {
    fn new(setup: &mut Setup<Self>) -> Result<Self> {
        let assets = &mut setup.assets;
        let (sphere, white) =
            (assets.add(Mesh::sphere(0.3)), assets.add(Material::new(Color::hex(0xb8b4ac))));
        let mut things = Scenery::default();
        things.add(assets.add(Mesh::plane(Vec2::splat(200.0))), white, Vec3::ZERO);
        things.add(assets.add(Mesh::cylinder(0.5, POST_TOP.y)), white, POST_TOP / 2.0);
        for _ in 0..60 {
            let place = Quat::from_rotation_y(setup.random.angle()) * Vec3::X * setup.random.range(2.0..4.0);
            things.add(sphere, white, Transform::at(place).scaled(setup.random.range(0.4..1.1)));
        }
        let splat = assets.add(Image::from_fn(128, 128, splat));
        Ok(Self {
            things: assets.add(things),
            sphere,
            white,
            paint: assets.add(Material { roughness: 0.3, ..Material::blended(splat) }),
            flame: assets.add(Material { alpha: Alpha::Blend, unlit: true, ..Material::new(Color::ORANGE) }),
            ball: Smooth::new(vec3(3.0, 0.3, 0.0)),
            trail: MotionTrail::new(30),
            splats: Vec::new(),
            orbit: Smooth::new(Orbit { yaw: 0.0, pitch: 0.5, ..Orbit::new(Vec3::Y * 0.8, 8.0) }),
        })
    }

    fn tick(&mut self, tick: &mut Tick) {
        self.orbit.edit(tick).follow_mouse(tick.input);
        let hops = tick.now.0 as f32 / TICKS_A_HOP as f32;
        let ground = Quat::from_rotation_y(-0.55 * hops) * Vec3::X * 3.0;
        *self.ball.edit(tick) = ground.with_y(0.3 + 1.2 * sin(PI * hops).abs());
        self.trail.follow(*self.ball, tick);
        if tick.now.0.is_multiple_of(TICKS_A_HOP) {
            self.splats.push((ground, Color::hsv(tick.random.range(0.0..360.0), 0.9, 0.8)));
            self.splats.drain(..self.splats.len().saturating_sub(MOST_SPLATS));
        }
    }

    fn draw(&self, frame: &mut Frame) {
        let ball = frame.blend(&self.ball);
        let mut stage = frame.stage(&frame.blend(&self.orbit).camera());
        stage.scenery(self.things);
        for &(place, color) in &self.splats {
            let upwards = Transform::at(place).rotation(Quat::from_rotation_arc(Vec3::Z, Vec3::Y));
            stage.decal(self.paint, Instance::new(upwards.scaled(1.8)).tint(color));
        }
        stage.outlined(OutlineStyle { x_ray: true, ..Color::YELLOW.into() }, |stage| {
            stage.mesh(self.sphere, self.white, ball)
        });
        stage.trail(self.flame, &self.trail, 0.4);
        let tether: [Vec3; 9] = std::array::from_fn(|index| {
            let along = index as f32 / 8.0;
            POST_TOP.lerp(ball, along) - Vec3::Y * along * (1.0 - along)
        });
        stage.ribbon(self.white, &tether, 0.04);
    }
}

fn main() -> ExitCode {
    run::<Yard>(Config::new("Decals"))
}
