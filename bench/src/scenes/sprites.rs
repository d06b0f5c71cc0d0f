use fusee::prelude::*;

use super::{BACKGROUND, count, palette, spread};

#[derive(Serialize, Deserialize)]
struct Mote {
    position: Smooth<Vec2>,
    velocity: Vec2,
}

#[derive(Serialize, Deserialize)]
pub struct Sprites {
    motes: Vec<Mote>,
    area: Rect,
    disc: Handle<Image>,
}

impl Application for Sprites {
    fn new(setup: &mut Setup<Self>) -> Result<Self> {
        let area = Rect::centered(Vec2::ZERO, setup.view.size.as_vec2());
        let mote = |[x, y, across, up]: [f32; 4]| Mote {
            position: Smooth::new(area.at(vec2(x, y))),
            velocity: (vec2(across, up) - 0.5) * 200.0,
        };
        let disc = Image::from_fn(16, 16, |x, y| {
            Color::WHITE.alpha((2.0 - (vec2(x as f32, y as f32) - 7.5).length() / 4.0).clamp(0.0, 1.0))
        });
        Ok(Self {
            motes: (0..count(setup)?).map(spread).map(mote).collect(),
            area,
            disc: setup.assets.add(disc),
        })
    }

    fn tick(&mut self, tick: &mut Tick) {
        for Mote { position, velocity } in &mut self.motes {
            *position.edit(tick) += *velocity * tick.dt;
            if !self.area.contains(**position) {
                position.teleport(self.area.wrap(**position));
            }
        }
    }

    fn draw(&self, frame: &mut Frame) {
        frame.background = BACKGROUND;
        let mut canvas = frame.canvas();
        for (mote, color) in self.motes.iter().zip(palette().into_iter().cycle()) {
            canvas.sprite(self.disc, canvas.blend(&mote.position)).size(Vec2::splat(6.0)).color(color);
        }
    }
}
