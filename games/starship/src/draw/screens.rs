//! The scores, the look of the menus, and what is shown around them.

use fusee::{
    draw::DrawText,
    input::{Device, Keymap},
    prelude::*,
    ui::{Skin, Theme},
};

use super::{LINE_WIDTH, SHIP, SPACE, craft::HULL};
use crate::{LINGER, Mode, Starship};

const PINK: Color = Color::hex(0xff4f9a);
const GOLD: Color = Color::hex(0xffd75e);
const FAINT: Color = Color::hex(0x9aa6d6);

const fn spaced(size: f32) -> TextStyle {
    TextStyle { spacing: 0.16, ..TextStyle::new(size) }
}

pub fn theme() -> Theme {
    let control = Skin { border: FAINT.alpha(0.3), ..Skin::flat(SPACE.alpha(0.85), 24.0) };
    let focused =
        Skin { fill: Color::hex(0x2a0a22).alpha(0.85), border: PINK, halo: PINK.alpha(0.55), ..control };
    Theme {
        // The world's aspect ratio, so that the menus keep their place under the headings in any window.
        screen: vec2(1280.0, 640.0),
        text: TextStyle { spacing: 0.1, ..TextStyle::new(22.0) },
        heading: spaced(40.0),
        faint: FAINT,
        backdrop: SPACE.alpha(0.5),
        panel: Skin { border: SHIP, halo: SHIP.alpha(0.16), ..Skin::flat(Color::hex(0x080a1c), 28.0) },
        control,
        focused,
        pressed: Skin { fill: PINK.alpha(0.4), ..focused },
        gap: 8.0,
        padding: 22.0,
        ..Theme::dark(SHIP)
    }
}

pub fn draw(game: &Starship, frame: &mut Frame, camera: &Camera2d) {
    let keymap = frame.keymap.clone();
    let is_online = frame.players.is_online();
    let canvas = &mut frame.canvas_through(camera);
    match game.mode {
        _ if game.in_settings => dim(canvas, 0.5),
        Mode::Title => title(canvas, game, &keymap),
        Mode::Playing => wave_banner(canvas, game),
        Mode::Paused => {
            dim(canvas, 0.85);
            heading(canvas, "PAUSED", 27.0, 12.0, SHIP);
        }
        Mode::Won => ending(canvas, game, "SECTOR CLEAR", SHIP),
        Mode::Lost => ending(canvas, game, "GAME OVER", PINK),
    }
    if is_online
        && matches!(game.mode, Mode::Won | Mode::Lost)
        && game.seconds_since_end > LINGER
        && let Some(control) = keymap.prompt(1, "start", Device::Keys)
    {
        caption(canvas, format_args!("{control} PLAYS AGAIN"), -24.0, 3.6).color(FAINT);
    }
    if game.mode != Mode::Title && !game.in_settings {
        scores(&mut frame.overlay_through(camera), game);
    }
    game.ui.draw(frame);
}

fn dim(canvas: &mut Canvas, opacity: f32) {
    canvas.rect(canvas.bounds()).color(SPACE.alpha(opacity));
}

/// Draws a line of spaced text, midway between the sides.
fn caption<'a>(canvas: &'a mut Canvas, text: impl std::fmt::Display, height: f32, size: f32) -> DrawText<'a> {
    canvas.text(text, Vec2::Y * height).style(spaced(size))
}

fn heading(canvas: &mut Canvas, text: impl std::fmt::Display, height: f32, size: f32, color: Color) {
    canvas
        .text(&text, Vec2::Y * height)
        .style(TextStyle { weight: 0.9, ..spaced(size) })
        .color(color)
        .glow(1.3);
    let core = Color::WHITE.alpha(color.a * 0.9);
    // Extra spacing gives the thinner core the same letter advance as the outline.
    let style = TextStyle {
        weight: 0.3,
        spacing: spaced(size).spacing + 0.6 * fusee::scene::font::STROKE_RADIUS,
        ..spaced(size)
    };
    canvas.text(&text, Vec2::Y * height).style(style).color(core).glow(0.6);
}

fn title(canvas: &mut Canvas, game: &Starship, keymap: &Keymap) {
    dim(canvas, 0.45);
    heading(canvas, "STARSHIP", 22.0, 22.0, SHIP);
    canvas.line(vec2(-62.0, 9.5), vec2(62.0, 9.5), 0.4).color(PINK).glow(4.0);
    if game.high_score > 0 {
        caption(canvas, format_args!("HIGH SCORE  {}", game.high_score), 4.0, 3.4).color(GOLD);
    }
    let corner = canvas.bounds().grown(-3.0).at(Anchor::TOP_RIGHT);
    canvas.text("F2  ONLINE", corner).anchor(Anchor::TOP_RIGHT).size(2.3).color(FAINT);
    for (action, place) in ["thrust", "left", "right", "fire", "pause"].into_iter().zip(-2_i8..) {
        let x = 34.0 * f32::from(place);
        canvas.text(action, vec2(x, -35.0)).size(3.0).color(FAINT);
        for (device, y, size) in [(Device::Keys, -40.0, 3.0), (Device::Pad, -44.5, 2.3)] {
            if let Some(control) = keymap.prompt(1, action, device) {
                canvas.text(control, vec2(x, y)).size(size).color(SHIP);
            }
        }
    }
}

fn wave_banner(canvas: &mut Canvas, game: &Starship) {
    let (battle, rules) = (&game.battle, &game.rules);
    let opacity = (battle.wave_age * 4.0).min((rules.wave_delay - battle.wave_age) * 2.0).min(1.0);
    if opacity > 0.0 && battle.wave == rules.waves.len() {
        heading(canvas, "FINAL WAVE", 24.0, 10.0, PINK.alpha(opacity));
    } else if opacity > 0.0 {
        heading(canvas, format_args!("WAVE {}", battle.wave), 24.0, 10.0, SHIP.alpha(opacity));
    }
}

fn ending(canvas: &mut Canvas, game: &Starship, text: &str, color: Color) {
    let shown = game.seconds_since_end.min(1.0);
    dim(canvas, 0.65 * shown);
    heading(canvas, text, 18.0, 15.0, color.alpha(shown));
    caption(canvas, game.battle.score, -2.0, 9.0).color(Color::WHITE.alpha(shown)).glow(0.8);
    if game.battle.score > 0 && game.battle.score == game.high_score {
        caption(canvas, "NEW HIGH SCORE", -12.0, 3.6).color(GOLD.alpha(shown)).glow(2.0);
    }
}

fn scores(canvas: &mut Canvas, game: &Starship) {
    let (battle, area) = (&game.battle, canvas.bounds().grown(-3.5));
    let corner = area.at(Anchor::TOP_LEFT);
    canvas.text(format_args!("{:06}", battle.score), corner).anchor(Anchor::TOP_LEFT).style(spaced(4.8));
    let best = corner - Vec2::Y * 5.5;
    canvas
        .text(format_args!("BEST {}", game.high_score), best)
        .anchor(Anchor::TOP_LEFT)
        .style(spaced(2.3))
        .color(FAINT);
    let wave = format_args!("WAVE {} / {}", battle.wave, game.rules.waves.len());
    canvas.text(wave, area.at(Anchor::TOP)).anchor(Anchor::TOP).style(spaced(3.0)).color(FAINT);
    for life in 0..battle.lives {
        let position = area.at(Anchor::TOP_RIGHT) - vec2(1.6 + 4.4 * life as f32, 2.0);
        canvas
            .polygon(&HULL)
            .at(position)
            .rotation(PI / 2.0)
            .scale(0.8)
            .outline(LINE_WIDTH * 0.8)
            .color(SHIP);
    }
}
