// Tag for up to eight players online. F2 hosts or joins a match, and WASD runs.

use std::collections::BTreeMap;

use fusee::prelude::*;

const FIELD: Vec2 = vec2(640.0, 360.0);
const RADIUS: f32 = 16.0;

#[derive(Default, Serialize, Deserialize)]
struct Tag {
    runners: BTreeMap<u8, Smooth<Vec2>>,
    it: u8,
    /// The seconds until whoever is it can tag another.
    truce: f32,
}

impl Application for Tag {
    fn new(setup: &mut Setup<Self>) -> Result<Self> {
        setup.input.bind_axes("move", Axes::wasd_or_left_stick());
        setup.input.player(2).bind_axes("move", Axes::arrows());
        Ok(Self::default())
    }

    fn tick(&mut self, tick: &mut Tick) {
        let field = Rect::centered(Vec2::ZERO, FIELD).grown(-2.0 * RADIUS);
        self.runners.retain(|&player, _| tick.players.contains(player));
        if !tick.players.contains(self.it) {
            self.it = tick.players.first().unwrap_or(1);
        }
        for player in tick.players.iter() {
            let runner =
                self.runners.entry(player).or_insert_with(|| Smooth::new(tick.random.point_in(field)));
            let speed = if player == self.it { 230.0 } else { 200.0 };
            let step = tick.input.player(player).axes("move") * speed * tick.dt;
            *runner.edit(tick) = field.nearest_point(**runner + step);
        }
        self.truce -= tick.dt;
        let Some(chaser) = self.runners.get(&self.it).filter(|_| self.truce < 0.0) else { return };
        let is_caught = |(player, runner): &(&u8, &Smooth<Vec2>)| {
            **player != self.it && runner.distance(**chaser) < 2.0 * RADIUS
        };
        if let Some((&player, _)) = self.runners.iter().find(is_caught) {
            (self.it, self.truce) = (player, 1.5);
            tick.sound.play(Synth::tone(Waveform::Triangle, 600.0, 0.15).sweep(1200.0));
        }
    }

    fn draw(&self, frame: &mut Frame) {
        frame.background = Color::hex(0x1b2233);
        let (players, own) = (frame.players.clone(), frame.local_player);
        let mut canvas = frame.canvas_through(&Camera2d::letterbox(FIELD));
        for (&player, runner) in &self.runners {
            let position = canvas.glide(player, runner, 80.0);
            canvas.circle(position, RADIUS).color(if player == self.it { Color::ORANGE } else { Color::SKY });
            let name = if own == Some(player) { "You" } else { players.name(player) };
            canvas.text(name, position + Vec2::Y * 28.0).size(14.0);
        }
    }
}

fn main() -> ExitCode {
    run::<Tag>(Config::new("Tag").set("online.seats", 8))
}
