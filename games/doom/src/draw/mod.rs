//! All that is drawn. It reads the game and changes nothing.

mod art;
mod automap;
pub mod company;
mod hud;
mod pictures;
mod player_view;
mod screens;
mod surfaces;
mod view;

use fusee::{prelude::*, ui::Theme};

pub use self::{
    art::{Art, ArtOf},
    surfaces::{LevelShader, Surfaces, SurfacesOf},
};
use crate::{Doom, Mode, world::MOST_PLAYERS};

/// Metres in a map unit: along the ground, and up. The art was drawn for pixels that are a fifth taller than wide.
const UNIT: Vec2 = vec2(1.0 / 32.0, 1.2 / 32.0);
const SCREEN: Vec2 = vec2(1280.0, 720.0);
const INK: Color = Color::hex(0xffe6c0);
const ACCENT: Color = Color::hex(0xe8442c);
const PLAYER_COLORS: [Color; MOST_PLAYERS] = [
    Color::hex(0x70ff70),
    Color::hex(0x80b0ff),
    Color::hex(0xffd060),
    Color::hex(0xff8070),
    Color::hex(0xe090ff),
    Color::hex(0x60f0e0),
    Color::hex(0xffa0d0),
    Color::hex(0xe8e8e8),
];

pub fn theme() -> Theme {
    Theme::dark(ACCENT)
}

fn overlay(frame: &mut Frame) -> Canvas<'_> {
    frame.overlay_through(&Camera2d::new(Fit::Expand(SCREEN)))
}

pub fn everything(game: &Doom, frame: &mut Frame) {
    frame.look.tone_map = ToneMap::None;
    frame.background = if game.shows_holes { Color::hex(0x00ffff) } else { Color::BLACK };
    let art = frame.asset(game.content.art);
    let is_in_level = matches!(game.mode, Mode::Playing | Mode::Paused | Mode::Dead);
    match art.as_deref() {
        Some(art) if is_in_level && view::all(game, art, frame) => screens::over_level(game, frame),
        _ if is_in_level || game.mode == Mode::Loading => screens::loading(game, frame),
        art => screens::between_levels(game, art, frame),
    }
    game.ui.draw(frame);
}

/// Converts a point from the map's axes and units, where z is up, to the stage's.
fn to_stage(point: Vec3) -> Vec3 {
    vec3(point.x * UNIT.x, point.z * UNIT.y, -point.y * UNIT.x)
}

/// Returns the brightness of a thing at a distance, in a light level from 0 to 1. `level.wgsl` has the same formula.
fn brightness(light: f32, distance: f32) -> f32 {
    let shown = (2.0 * light - 0.85 + (70.0 / distance.max(1.0)).min(0.6)).clamp(0.09, 1.0);
    shown * shown * (0.8 + 0.2 * shown)
}
