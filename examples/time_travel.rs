// Rewinding as a mechanic, and a save slot. Move with WASD, hold R to go back, F5 saves and F9 loads.

use fusee::{prelude::*, sim::SlotAction};

const TICKS_BACK: u64 = 2;

#[derive(Default, Serialize, Deserialize)]
struct Traveller {
    position: Smooth<Vec2>,
    trail: Vec<Vec2>,
    ticks_undone: u64,
    notice: String,
}

impl Application for Traveller {
    fn new(setup: &mut Setup<Self>) -> Result<Self> {
        setup.input.bind_axes("move", Axes::wasd());
        setup.input.bind("rewind", [Key::R]);
        setup.subscribe(|game, _, done: &SlotDone| {
            let success = if done.action == SlotAction::Save { "Saved" } else { "Loaded" };
            game.notice = done.error.as_deref().unwrap_or(success).to_owned();
        });
        Ok(Self::default())
    }

    fn tick(&mut self, tick: &mut Tick) {
        *self.position.edit(tick) += tick.input.axes("move") * 300.0 * tick.dt;
        if self.trail.last().is_none_or(|last| last.distance(*self.position) > 10.0) {
            self.trail.push(*self.position);
        }
        if tick.input.held("rewind") {
            self.ticks_undone += TICKS_BACK;
            tick.rewind(TICKS_BACK);
        } else if tick.input.pressed(Key::F5) {
            tick.slots.save("quick");
        } else if tick.input.pressed(Key::F9) {
            tick.slots.load("quick");
        }
    }

    fn rewound(&mut self, abandoned: &Self) {
        self.ticks_undone = abandoned.ticks_undone;
    }

    fn draw(&self, frame: &mut Frame) {
        let mut canvas = frame.canvas();
        canvas.polyline(&self.trail, 4.0).color(Color::GRAY);
        canvas.circle(canvas.blend(&self.position), 16.0).color(Color::ORANGE);
        canvas.text(format_args!("{} ticks undone\n{}", self.ticks_undone, self.notice), vec2(0.0, 300.0));
    }
}

fn main() -> ExitCode {
    run::<Traveller>(Config::new("Time travel"))
}
