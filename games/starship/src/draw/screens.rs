//! The scores, the title, the pause menu and the endings.

use fusee::prelude::*;

use super::{LINE_WIDTH, SHIP, SPACE, craft::HULL};
use crate::{Mode, PauseItem, Starship};

const PINK: Color = Color::hex(0xff4f9a);
const GOLD: Color = Color::hex(0xffd75e);
const FAINT: Color = Color::hex(0x9aa6d6);

const fn spaced(size: f32) -> TextStyle {
    TextStyle { spacing: 0.16, ..TextStyle::new(size) }
}

pub fn draw(game: &Starship, frame: &mut Frame, camera: &Camera2d) {
    let pulse = 0.65 + 0.35 * sin((frame.seconds % 600.0) as f32 * 4.0);
    let canvas = &mut frame.canvas_through(camera);
    match game.mode {
        Mode::Title => title(canvas, game, pulse),
        Mode::Playing => wave_banner(canvas, game),
        Mode::Paused => pause_menu(canvas, game),
        Mode::Won => ending(canvas, game, "SECTOR CLEAR", SHIP, pulse),
        Mode::Lost => ending(canvas, game, "GAME OVER", PINK, pulse),
    }
    if game.mode != Mode::Title {
        scores(&mut frame.overlay_through(camera), game);
    }
}

fn dim(canvas: &mut Canvas, opacity: f32) {
    canvas.rect(canvas.bounds()).color(SPACE.alpha(opacity));
}

fn heading(canvas: &mut Canvas, text: impl std::fmt::Display, height: f32, size: f32, color: Color) {
    canvas
        .text(&text, Vec2::Y * height)
        .style(TextStyle { weight: 0.9, ..spaced(size) })
        .color(color)
        .glow(1.3);
    let core = Color::WHITE.alpha(color.a * 0.9);
    // The same advance for both, though the core is thinner.
    let style = TextStyle {
        weight: 0.3,
        spacing: spaced(size).spacing + 0.6 * fusee::scene::font::STROKE_RADIUS,
        ..spaced(size)
    };
    canvas.text(&text, Vec2::Y * height).style(style).color(core).glow(0.6);
}

fn title(canvas: &mut Canvas, game: &Starship, pulse: f32) {
    dim(canvas, 0.45);
    heading(canvas, "STARSHIP", 22.0, 22.0, SHIP);
    canvas.line(vec2(-62.0, 9.5), vec2(62.0, 9.5), 0.4).color(PINK).glow(4.0);
    canvas.text("PRESS ENTER", Vec2::Y * -20.0).style(spaced(5.5)).color(Color::WHITE.alpha(pulse)).glow(1.0);
    if game.high_score > 0 {
        canvas
            .text(format_args!("HIGH SCORE  {}", game.high_score), Vec2::Y * -29.0)
            .style(spaced(3.4))
            .color(GOLD);
    }
    for (x, keys, action) in [
        (-54.0, "W  ↑", "thrust"),
        (-18.0, "A D  ← →", "turn"),
        (18.0, "SPACE", "fire"),
        (54.0, "ESC", "pause"),
    ] {
        canvas.text(keys, vec2(x, -38.5)).style(spaced(3.0)).color(SHIP);
        canvas.text(action, vec2(x, -43.0)).size(3.0).color(FAINT);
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

fn pause_menu(canvas: &mut Canvas, game: &Starship) {
    dim(canvas, 0.85);
    heading(canvas, "PAUSED", 22.0, 12.0, SHIP);
    for (index, item) in PauseItem::ALL.into_iter().enumerate() {
        let label = match item {
            PauseItem::Resume => "RESUME",
            PauseItem::Restart => "RESTART",
            PauseItem::Title => "TITLE SCREEN",
            PauseItem::Quit => "QUIT",
        };
        let (position, chosen) = (Vec2::Y * (3.0 - 8.5 * index as f32), index == game.pause_item);
        canvas.text(label, position).style(spaced(4.4)).color(if chosen { Color::WHITE } else { FAINT });
        if chosen {
            canvas
                .rect(Rect::centered(position, vec2(52.0, 7.2)))
                .rounded(3.6)
                .outline(LINE_WIDTH)
                .color(PINK)
                .glow(3.0);
        }
    }
}

fn ending(canvas: &mut Canvas, game: &Starship, text: &str, color: Color, pulse: f32) {
    let shown = game.seconds_since_end.min(1.0);
    dim(canvas, 0.65 * shown);
    heading(canvas, text, 18.0, 15.0, color.alpha(shown));
    canvas
        .text(game.battle.score, Vec2::Y * -2.0)
        .style(spaced(9.0))
        .color(Color::WHITE.alpha(shown))
        .glow(0.8);
    if game.battle.score > 0 && game.battle.score == game.high_score {
        canvas.text("NEW HIGH SCORE", Vec2::Y * -12.0).style(spaced(3.6)).color(GOLD.alpha(shown)).glow(2.0);
    }
    let hint = "ENTER  play again      ESC  title screen";
    canvas.text(hint, Vec2::Y * -27.0).size(3.8).color(FAINT.alpha(shown * pulse));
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
