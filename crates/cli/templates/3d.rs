// Gather the coins. One player moves with WASD and the other with the arrows, or each with a gamepad.

use fusee::prelude::*;

const FIELD: Vec2 = vec2(16.0, 10.0);
const SPEED: f32 = 6.0;
const REACH: f32 = 0.9;
const TINTS: [Color; 2] = [Color::WHITE, Color::hex(0xff9a70)];

#[derive(Serialize, Deserialize)]
struct Game {
    players: [Smooth<Vec2>; 2],
    coin: Vec2,
    score: u32,
    cube: Handle<Mesh>,
    ball: Handle<Mesh>,
    face: Handle<Material>,
    gold: Handle<Material>,
    grass: Handle<Material>,
}

/// Converts a place on the field, where +Y is away from the camera, to the world.
fn above(place: Vec2, height: f32) -> Vec3 {
    vec3(place.x, height, -place.y)
}

impl Application for Game {
    fn new(setup: &mut Setup<Self>) -> Result<Self> {
        setup.input.bind_axes("move", Axes::wasd_or_left_stick());
        let second = Axes::arrows().or(Axes::left_stick());
        setup.input.player(2).bind_axes("move", second);
        let face = setup.assets.load("player.png");
        Ok(Self {
            players: [Vec2::ZERO, vec2(-2.0, 0.0)].map(Smooth::new),
            coin: vec2(4.0, 0.0),
            score: 0,
            cube: setup.assets.add(Mesh::cube(1.0)),
            ball: setup.assets.add(Mesh::sphere(0.3)),
            face: setup.assets.add(Material::textured(face)),
            gold: setup.assets.add(Material::new(Color::YELLOW)),
            grass: setup.assets.add(Material::new(Color::hex(0x4f8a4b))),
        })
    }

    fn tick(&mut self, tick: &mut Tick) {
        let field = Rect::centered(Vec2::ZERO, FIELD).grown(-0.5);
        for (number, player) in (1..).zip(&mut self.players) {
            let step = tick.input.player(number).axes("move") * SPEED * tick.dt;
            *player.edit(tick) = field.nearest_point(**player + step);
            if player.distance(self.coin) < REACH {
                self.score += 1;
                self.coin = tick.random.point_in(field);
            }
        }
    }

    fn draw(&self, frame: &mut Frame) {
        frame.background = Color::hex(0x8fb8de);
        let camera = Camera3d::looking_at(vec3(0.0, 7.0, 10.0), Vec3::Z);
        let mut stage = frame.stage(&camera);
        let lawn = Transform::at(Vec3::NEG_Y * 0.5).scaled(vec3(FIELD.x, 1.0, FIELD.y));
        stage.mesh(self.cube, self.grass, lawn);
        for (player, tint) in self.players.iter().zip(TINTS) {
            let place = above(stage.blend(player), 0.5);
            stage.mesh(self.cube, self.face, Instance::from(place).tint(tint));
        }
        stage.mesh(self.ball, self.gold, above(self.coin, 0.6));

        let mut overlay = frame.overlay();
        let corner = overlay.bounds().grown(-16.0).at(Anchor::TOP_LEFT);
        let score = format_args!("Coins {}", self.score);
        overlay.text(score, corner).anchor(Anchor::TOP_LEFT);
    }

    fn status(&self, status: &mut Status) {
        status.add("score", self.score);
    }
}

fn config() -> Config {
    // The id names the players' folders. The title can change; the id must not.
    Config::new("NAME").id("NAME")
}

fn main() -> ExitCode {
    run::<Game>(config())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn walking_onto_a_coin_gathers_it() -> Result {
        let mut game = Harness::<Game>::new(config().arguments(["--sync-test"]))?;
        game.run("wait 40")?;
        assert_eq!(game.state().score, 0);
        game.run("axis move 1 0; wait 40")?;
        assert_eq!(game.state().score, 1);
        Ok(())
    }
}
