use fusee::prelude::*;

use super::{SUN, count, lit_stage, palette, spread};

fn place(index: u32) -> Vec3 {
    let [height, angle, distance, _] = spread(index);
    let y = 1.0 - 2.0 * height;
    let around = Vec2::from_angle(TAU * angle) * (1.0 - y * y).sqrt();
    vec3(around.x, y, around.y) * (300.0 + 200.0 * distance)
}

fn sunlit_stage(frame: &mut Frame) -> Stage<'_> {
    let turn = Quat::from_rotation_y(0.15 * frame.seconds as f32);
    lit_stage(frame, &Camera3d::new(Transform::IDENTITY.rotation(turn)), SUN)
}

#[derive(Serialize, Deserialize)]
struct Shell {
    count: u32,
}

impl Recipe for Shell {
    type Asset = Scenery;

    fn build(&self, builder: &mut Builder) -> Result<Scenery> {
        let (cube, white) = (builder.add(Mesh::cube(1.0)), builder.add(Material::default()));
        let mut scenery = Scenery::default();
        for (index, color) in (0..self.count).zip(palette().into_iter().cycle()) {
            scenery.add(cube, white, Instance::new(place(index)).tint(color));
        }
        Ok(scenery)
    }
}

#[derive(Serialize, Deserialize)]
pub struct Cubes(Handle<Scenery>);

impl Application for Cubes {
    fn new(setup: &mut Setup<Self>) -> Result<Self> {
        let count = count(setup)?;
        Ok(Self(setup.assets.generate(Shell { count })))
    }

    fn draw(&self, frame: &mut Frame) {
        sunlit_stage(frame).scenery(self.0);
    }
}

#[derive(Serialize, Deserialize)]
struct Cube {
    position: Vec3,
    rotation: Smooth<Quat>,
    hue: u8,
}

#[derive(Serialize, Deserialize)]
pub struct MovingCubes {
    cubes: Vec<Cube>,
    mesh: Handle<Mesh>,
    white: Handle<Material>,
}

impl Application for MovingCubes {
    fn new(setup: &mut Setup<Self>) -> Result<Self> {
        let cube = |index| Cube {
            position: place(index),
            rotation: Smooth::new(Quat::IDENTITY),
            hue: (index % 16) as u8,
        };
        let cubes = (0..count(setup)?).map(cube).collect();
        Ok(Self {
            cubes,
            mesh: setup.assets.add(Mesh::cube(1.0)),
            white: setup.assets.add(Material::default()),
        })
    }

    fn tick(&mut self, tick: &mut Tick) {
        let (now, turn) = (tick.now, Quat::from_rotation_y(tick.dt));
        tick.jobs.for_each(&mut self.cubes, |_, cube| *cube.rotation.edit(&now) = turn * *cube.rotation);
    }

    fn draw(&self, frame: &mut Frame) {
        let palette = palette();
        sunlit_stage(frame).meshes(self.mesh, self.white, &self.cubes, |cube, moment| {
            let transform = Transform::at(cube.position).rotation(moment.blend(&cube.rotation));
            Instance::new(transform).tint(palette[usize::from(cube.hue)])
        });
    }
}
