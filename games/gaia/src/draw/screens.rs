//! The look of the menus, and the headings above them.

use fusee::{
    prelude::*,
    ui::{Skin, Theme},
};

use super::{
    GOLD, SCREEN, SHADE,
    hud::{caption, clock},
};
use crate::{Gaia, Mode};

pub fn theme() -> Theme {
    let control = Skin { border: Color::WHITE.alpha(0.15), ..Skin::flat(SHADE.alpha(0.65), 22.0) };
    let focused = Skin { fill: SHADE.alpha(0.85), border: GOLD, halo: GOLD.alpha(0.3), ..control };
    Theme {
        screen: SCREEN,
        panel: Skin::flat(Color::hex(0x16242f).alpha(0.96), 22.0),
        control,
        focused,
        pressed: Skin { fill: GOLD.alpha(0.4), ..focused },
        ..Theme::dark(GOLD)
    }
}

pub fn draw(canvas: &mut Canvas, game: &Gaia) {
    match game.mode {
        _ if game.in_settings => {}
        Mode::Playing => {}
        Mode::Title | Mode::Loading => title(canvas, game),
        Mode::Paused => {
            canvas.rect(canvas.bounds()).color(SHADE.alpha(0.5));
            heading(canvas, "PAUSED", 160.0, 60.0, 1.0);
        }
        Mode::Won => ending(canvas, game),
    }
}

fn heading(canvas: &mut Canvas, text: &str, height: f32, size: f32, opacity: f32) {
    let style = TextStyle { spacing: 0.25, ..TextStyle::new(size) };
    canvas.text(text, vec2(2.0, height - 3.0)).style(style).color(SHADE.alpha(0.45 * opacity));
    canvas.text(text, Vec2::Y * height).style(style).color(Color::WHITE.alpha(opacity));
}

fn title(canvas: &mut Canvas, game: &Gaia) {
    heading(canvas, "GAIA", 230.0, 150.0, 1.0);
    caption(canvas, "Light the beacons on the peaks", Vec2::Y * 135.0, 26.0, Color::WHITE);
    if game.journey.is_none() {
        caption(canvas, "The island is rising...", Vec2::Y * -30.0, 22.0, GOLD);
    } else if let Some(best) = game.best {
        caption(canvas, format_args!("Best time {}", clock(best)), Vec2::Y * -300.0, 22.0, GOLD);
    }
}

fn ending(canvas: &mut Canvas, game: &Gaia) {
    let shown = game.seconds_since_end.min(1.0);
    let seconds = game.journey.as_ref().map_or(0, |journey| journey.seconds as u32);
    canvas.rect(canvas.bounds()).color(SHADE.alpha(0.3 * shown));
    heading(canvas, "ALL BEACONS BURN", 240.0, 64.0, shown);
    caption(canvas, clock(seconds), Vec2::Y * 160.0, 54.0, GOLD.alpha(shown));
    let (below, white) = (Vec2::Y * 110.0, Color::WHITE.alpha(shown));
    match game.best {
        Some(best) if best == seconds => caption(canvas, "Your best time", below, 24.0, white),
        Some(best) => caption(canvas, format_args!("Best time {}", clock(best)), below, 24.0, white),
        None => {}
    }
}
