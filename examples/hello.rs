// A first program: a circle that WASD or a gamepad's left stick moves.

use fusee::prelude::*;

#[derive(Serialize, Deserialize)]
struct Hello {
    position: Smooth<Vec2>,
}

impl Application for Hello {
    fn new(setup: &mut Setup<Self>) -> Result<Self> {
        setup.input.bind_axes("move", Axes::wasd_or_left_stick());
        Ok(Self { position: Smooth::new(Vec2::ZERO) })
    }

    fn tick(&mut self, tick: &mut Tick) {
        let step = tick.input.axes("move") * 300.0 * tick.dt;
        *self.position.edit(tick) += step;
    }

    fn draw(&self, frame: &mut Frame) {
        let position = frame.blend(&self.position);
        frame.canvas().circle(position, 24.0).color(Color::ORANGE);
    }
}

fn main() -> ExitCode {
    run::<Hello>(Config::new("Hello"))
}
