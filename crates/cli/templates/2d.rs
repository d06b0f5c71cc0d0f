// Gather the coins. One player moves with WASD and the other with the arrows, or each with a gamepad.

use fusee::prelude::*;

const FIELD: Vec2 = vec2(640.0, 360.0);
const SPEED: f32 = 240.0;
const REACH: f32 = 26.0;
const TINTS: [Color; 2] = [Color::WHITE, Color::hex(0xff9a70)];

#[derive(Serialize, Deserialize)]
struct Game {
    players: [Smooth<Vec2>; 2],
    coin: Vec2,
    score: u32,
    face: Handle<Image>,
}

impl Application for Game {
    fn new(setup: &mut Setup<Self>) -> Result<Self> {
        setup.input.bind_axes("move", Axes::wasd_or_left_stick());
        let second = Axes::arrows().or(Axes::left_stick());
        setup.input.player(2).bind_axes("move", second);
        Ok(Self {
            players: [Vec2::ZERO, vec2(-80.0, 0.0)].map(Smooth::new),
            coin: vec2(160.0, 0.0),
            score: 0,
            face: setup.assets.load("player.png"),
        })
    }

    fn tick(&mut self, tick: &mut Tick) {
        let field = Rect::centered(Vec2::ZERO, FIELD).grown(-REACH);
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
        frame.background = Color::hex(0x1b2233);
        let mut canvas = frame.canvas_through(&Camera2d::letterbox(FIELD));
        canvas
            .circle(self.coin, 10.0)
            .color(Color::YELLOW)
            .glow(1.0);
        for (player, tint) in self.players.iter().zip(TINTS) {
            let (place, size) = (canvas.blend(player), Vec2::splat(36.0));
            canvas.sprite(self.face, place).size(size).color(tint);
        }
        let corner = canvas.bounds().grown(-12.0).at(Anchor::TOP_LEFT);
        let score = format_args!("Coins {}", self.score);
        canvas.text(score, corner).anchor(Anchor::TOP_LEFT);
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
