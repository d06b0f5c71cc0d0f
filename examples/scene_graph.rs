// A tank on a route, whose turret tracks a drone. C switches between a follow, a mounted and a fly camera.
// Flying is by WASD, Q and E, and by the mouse with its right button held.

use fusee::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Eye {
    Follow,
    Mounted,
    Fly,
}

#[derive(Serialize, Deserialize)]
struct Patrol {
    scene: Scene,
    tank: Id<Node>,
    mounted: Id<Node>,
    follow: Smooth<Follow>,
    fly: Smooth<Fly>,
    eye: Eye,
    grabbed: bool,
}

impl Application for Patrol {
    fn new(setup: &mut Setup<Self>) -> Result<Self> {
        setup.input.bind_axes("fly", Axes::wasd());
        setup.input.bind_axis("rise", Key::Q, Key::E);
        let paint = setup.assets.add(Material::new(Color::WHITE));
        let mut shape = |mesh: Mesh| Node::mesh(setup.assets.add(mesh), paint);

        let mut scene = Scene::new();
        scene.add(shape(Mesh::plane(Vec2::splat(40.0))).tint(Color::GRAY));
        let corners =
            [vec2(-10.0, 8.0), vec2(9.0, 10.0), vec2(3.0, 0.0), vec2(11.0, -9.0), vec2(-8.0, -10.0)];
        let road = Curve::closed_catmull_rom(corners.map(|corner| vec3(corner.x, 0.4, corner.y)));
        for metre in 0..road.length() as u32 {
            scene.add(shape(Mesh::cube(0.2)).at(road.point_along(metre as f32).with_y(0.0)));
        }

        let flight = Curve::bezier([vec3(-9.0, 3.0, 0.0), vec3(0.0, 8.0, -6.0), vec3(9.0, 3.0, 0.0)]);
        let flight = Route::new(flight, 3.0).repeat(Repeat::PingPong);
        let drone = scene.add(shape(Mesh::sphere(0.4)).tint(Color::ORANGE).route(flight));
        scene.add_to(drone, Node::light(Light::point(Vec3::NEG_Y, 12.0).color(Color::ORANGE)));

        let hull = shape(Mesh::cuboid(vec3(1.6, 0.8, 2.6))).tint(Color::FOREST);
        let tank = scene.add(hull.route(Route::new(road, 4.0)));
        let turret = shape(Mesh::cylinder(0.6, 0.5)).at(Vec3::Y * 0.65);
        let turret = scene.add_to(tank, turret.look_at(LookAt::new(drone).upright().speed(2.5)));
        scene.add_to(turret, shape(Mesh::cuboid(vec3(0.15, 0.15, 1.6))).at(Vec3::NEG_Z * 1.2));
        let mounted = Node::camera(Camera3d::default()).at(vec3(0.0, 1.0, 1.5)).look_at(drone);
        let mounted = scene.add_to(turret, mounted);

        let follow = Smooth::new(Follow::new(*scene[tank].local, vec3(0.0, 4.0, 8.0)).aim(Vec3::Y));
        let fly = Smooth::new(Fly::looking_at(vec3(0.0, 12.0, 24.0), Vec3::ZERO));
        Ok(Self { scene, tank, mounted, follow, fly, eye: Eye::Follow, grabbed: false })
    }

    fn tick(&mut self, tick: &mut Tick) {
        self.scene.advance(tick);
        if let Some(tank) = self.scene.world(self.tank) {
            self.follow.edit(tick).chase(tank, tick.dt);
        }
        if self.eye == Eye::Fly {
            let fly = self.fly.edit(tick);
            fly.look(tick.input.mouse_motion() * f32::from(self.grabbed));
            fly.travel(tick.input.axes("fly"), tick.input.axis("rise"), tick.dt);
        }
        if tick.input.pressed(Key::C) {
            self.eye = match self.eye {
                Eye::Follow => Eye::Mounted,
                Eye::Mounted => Eye::Fly,
                Eye::Fly => Eye::Follow,
            };
        }
        self.grabbed = self.eye == Eye::Fly && tick.input.held(MouseButton::Right);
        tick.window.cursor = if self.grabbed { Cursor::Grabbed } else { Cursor::Free };
    }

    fn draw(&self, frame: &mut Frame) {
        frame.background = Color::hex(0x9cc4ec);
        let camera = match self.eye {
            Eye::Follow => frame.blend(&self.follow).camera(),
            Eye::Mounted => self.scene.camera(self.mounted, frame.moment),
            Eye::Fly => frame.blend(&self.fly).camera_after(frame.mouse_motion * f32::from(self.grabbed)),
        };
        frame.stage(&camera).scene(&self.scene);

        let mut overlay = frame.overlay();
        let corner = overlay.bounds().grown(-16.0).at(Anchor::TOP_LEFT);
        overlay.text(format_args!("{:?} camera (C)", self.eye), corner).anchor(Anchor::TOP_LEFT);
    }
}

fn main() -> ExitCode {
    run::<Patrol>(Config::new("Scene graph"))
}
