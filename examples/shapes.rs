// Shapes, thick lines, vertex lists, text, layers and glow.

use fusee::prelude::*;

#[derive(Serialize, Deserialize)]
struct Shapes;

impl Application for Shapes {
    fn new(_: &mut Setup<Self>) -> Result<Self> {
        Ok(Self)
    }

    fn draw(&self, frame: &mut Frame) {
        frame.background = Color::hex(0x161a24);
        let time = frame.seconds as f32;
        let mut canvas = frame.canvas();

        canvas.circle(vec2(-450.0, 150.0), 80.0).color(Color::ORANGE);
        canvas.circle(vec2(-230.0, 150.0), 80.0).outline(6.0).color(Color::CYAN).glow(3.0);
        canvas
            .rect(Rect::centered(vec2(0.0, 150.0), vec2(150.0, 110.0)))
            .rounded(20.0)
            .rotation(time)
            .color(Color::SKY);
        let star: [Vec2; 10] = std::array::from_fn(|i| {
            Vec2::from_angle(i as f32 * TAU / 10.0) * if i % 2 == 0 { 90.0 } else { 38.0 }
        });
        canvas.polygon(&star).at(vec2(230.0, 150.0)).rotation(-time).color(Color::YELLOW);
        let corner = |x, y, color| Vertex2d::new(vec2(x, y), color);
        let corners = [
            corner(370.0, 80.0, Color::RED),
            corner(530.0, 80.0, Color::GREEN),
            corner(450.0, 225.0, Color::BLUE),
        ];
        canvas.triangles(&corners, &[0, 1, 2]);

        let wave: [Vec2; 100] =
            std::array::from_fn(|i| vec2(i as f32 * 10.0 - 495.0, 40.0 * sin(i as f32 * 0.2 + time) - 50.0));
        canvas.polyline(&wave, 12.0).color(Color::PINK);
        canvas.text("Text in the built-in font: ¿Qué tal? 3 × 4 €", vec2(0.0, -200.0)).size(44.0);

        // Drawn last, but on a lower layer, so it lies behind the text.
        canvas.set_layer(-1);
        canvas.line(vec2(-470.0, -200.0), vec2(470.0, -200.0), 90.0).color(Color::hex(0x2d3a66));
    }
}

fn main() -> ExitCode {
    run::<Shapes>(Config::new("Shapes"))
}
