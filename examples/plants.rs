// Walk through woods and meadows on a flat floor, with WASD. The trunks are in the way.

use fusee::{prelude::*, terrain::Rule};

const FLOOR: Rect = Rect::new(-1000.0, -1000.0, 2000.0, 2000.0);
const SHOULDERS: f32 = 0.4;

#[derive(Serialize, Deserialize)]
struct Ramble {
    plants: Plants,
    floor: (Handle<Mesh>, Handle<Material>),
    place: Smooth<Vec2>,
}

impl Application for Ramble {
    fn new(setup: &mut Setup<Self>) -> Result<Self> {
        setup.input.bind_axes("walk", Axes::wasd());
        let plants = Plants::new([
            Plant::new(Species::Grass).distance(30.0),
            Plant::new(Species::Spruce).by_rule(Rule::EVERYWHERE.in_patches(0.4)).distance(600.0),
            Plant::new(Species::Birch).at((1..9).map(|step| vec3(0.0, 0.0, -12.0 * step as f32))),
        ]);
        let turf = Material { roughness: 1.0, ..Material::new(Color::hex(0x506a2a)) };
        let floor = (setup.assets.add(Mesh::plane(FLOOR.size())), setup.assets.add(turf));
        Ok(Self { plants, floor, place: Smooth::new(Vec2::ZERO) })
    }

    fn tick(&mut self, tick: &mut Tick) {
        let mut place = *self.place + tick.input.axes("walk") * vec2(6.0, -6.0) * tick.dt;
        for tree in self.plants.trunks(FLOOR, Rect::centered(place, Vec2::splat(3.0))) {
            let root = tree.position.xz();
            place = root + (place - root).clamp_length_min(tree.trunk + SHOULDERS);
        }
        *self.place.edit(tick) = place;
    }

    fn draw(&self, frame: &mut Frame) {
        frame.background = Color::hex(0x9cc4ec);
        let place = frame.blend(&self.place);
        let mut stage = frame.stage(&Camera3d::new(Transform::at(vec3(place.x, 1.7, place.y))));
        stage.mesh(self.floor.0, self.floor.1, Vec3::ZERO);
        stage.plants_on(FLOOR, &self.plants);
    }
}

fn main() -> ExitCode {
    run::<Ramble>(Config::new("Plants"))
}
