// A loading screen with progress, while jobs build pictures from recipes.

use fusee::prelude::*;

const TILES: u32 = 8;
const SIDE: u32 = 80;

/// One square of the Mandelbrot set.
#[derive(Serialize, Deserialize)]
struct Tile(UVec2);

impl Recipe for Tile {
    type Asset = Image;

    fn build(&self, _: &mut Builder) -> Result<Image> {
        Ok(Image::from_fn(SIDE, SIDE, |x, y| {
            let point =
                (self.0 * SIDE + uvec2(x, y)).as_vec2() / (TILES * SIDE) as f32 * 2.6 - vec2(2.05, 1.3);
            let mut orbit = std::iter::successors(Some(point), |z| Some(z.rotate(*z) + point)).take(1500);
            let escape = orbit.position(|z| z.length_squared() > 4.0);
            escape.map_or(Color::BLACK, |steps| {
                Color::hsv(210.0 + steps as f32 * 9.0, 0.7, (steps as f32 / 12.0).min(1.0))
            })
        }))
    }
}

#[derive(Serialize, Deserialize)]
struct Loading {
    tiles: Vec<(UVec2, Handle<Image>)>,
    progress: f32,
}

impl Application for Loading {
    fn new(setup: &mut Setup<Self>) -> Result<Self> {
        let places = (0..TILES * TILES).map(|index| uvec2(index % TILES, index / TILES));
        Ok(Self {
            tiles: places.map(|place| (place, setup.assets.generate(Tile(place)))).collect(),
            progress: 0.0,
        })
    }

    fn tick(&mut self, tick: &mut Tick) {
        self.progress = tick.progress().fraction();
    }

    fn draw(&self, frame: &mut Frame) {
        let mut canvas = frame.canvas();
        if self.progress < 1.0 {
            canvas.rect(Rect::new(-200.0, -10.0, 400.0 * self.progress, 20.0)).color(Color::SKY);
            canvas.rect(Rect::new(-206.0, -16.0, 412.0, 32.0)).outline(2.0);
            return;
        }
        for &(place, image) in &self.tiles {
            canvas
                .sprite(image, (place.as_vec2() + 0.5 - TILES as f32 / 2.0) * vec2(1.0, -1.0) * SIDE as f32);
        }
    }
}

fn main() -> ExitCode {
    run::<Loading>(Config::new("Loading"))
}
