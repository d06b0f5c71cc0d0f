// Keys, the mouse and typed text: type a word, then click to stamp it on a letterboxed world.

use fusee::prelude::*;

const WORLD: Vec2 = vec2(160.0, 90.0);

#[derive(Serialize, Deserialize)]
struct Stamps {
    camera: Smooth<Camera2d>,
    word: String,
    pointer: Vec2,
    stamps: Vec<(Vec2, String)>,
}

impl Application for Stamps {
    fn new(setup: &mut Setup<Self>) -> Result<Self> {
        setup.input.bind("stamp", [MouseButton::Left]);
        setup.input.bind_axes("pan", Axes::arrows());
        let camera = Smooth::new(Camera2d::letterbox(WORLD));
        Ok(Self { camera, word: String::new(), pointer: Vec2::ZERO, stamps: Vec::new() })
    }

    fn tick(&mut self, tick: &mut Tick) {
        let camera = self.camera.edit(tick);
        camera.center += tick.input.axes("pan") * 60.0 * tick.dt;
        camera.zoom *= math::exp2(tick.input.scroll().y / 4.0);
        self.pointer = camera.pointer(tick.input);
        self.word += tick.input.text();
        if tick.input.pressed(Key::Backspace) {
            self.word.pop();
        }
        if tick.input.pressed("stamp") {
            self.stamps.push((self.pointer, self.word.clone()));
        }
    }

    fn draw(&self, frame: &mut Frame) {
        frame.background = Color::hex(0x1d2a2a);
        let camera = frame.blend(&self.camera);
        let mut canvas = frame.canvas_through(&camera);
        for (position, word) in &self.stamps {
            canvas.text(word, *position).size(6.0).color(Color::YELLOW);
        }
        canvas.text(format_args!("{}_", self.word), self.pointer).size(6.0);

        let mut overlay = frame.overlay();
        let corner = overlay.bounds().grown(-16.0).at(Anchor::TOP_LEFT);
        overlay.text("Type, click, scroll, and pan with the arrows", corner).anchor(Anchor::TOP_LEFT);
    }
}

fn main() -> ExitCode {
    run::<Stamps>(Config::new("Input"))
}
