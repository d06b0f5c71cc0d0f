//! All drawing. Every shape is a few points, and bloom makes them look like neon.

mod blasts;
mod craft;
mod screens;
mod sky;

pub use blasts::emit_debris;
use fusee::prelude::*;
pub use screens::theme;
pub use sky::Haze;

use crate::{Kind, Starship};

const SHIP: Color = Color::hex(0x5cf2ff);
const SHIPS: [Color; 4] = [SHIP, Color::hex(0xff7ad9), Color::hex(0xfff07a), Color::hex(0xf2f4ff)];
const BULLET: Color = Color::hex(0xfff3a8);
const SPACE: Color = Color::hex(0x04050d);
const LINE_WIDTH: f32 = 0.28;

fn color_of(kind: Kind) -> Color {
    match kind {
        Kind::Asteroid { .. } => Color::hex(0xb48cff),
        Kind::Beetle => Color::hex(0x62ff7a),
        Kind::Wasp => Color::hex(0xffb02e),
    }
}

pub fn everything(game: &Starship, frame: &mut Frame) {
    let (battle, rules) = (&game.battle, &game.rules);
    let time = frame.blend(&battle.time);
    let tremor = vec2(sin(time * 71.0) + sin(time * 113.0), sin(time * 83.0) + sin(time * 97.0));
    let camera = Camera2d::letterbox(rules.world);
    (frame.background, frame.look.bloom) = (SPACE, 2.0);

    let players = frame.players.clone();
    let canvas = &mut frame.canvas_through(&camera.at(tremor * battle.shake * battle.shake * 1.1));
    sky::draw(canvas, rules.arena(), game.haze, time);
    battle.enemies.values().for_each(|enemy| craft::enemy(canvas, enemy, rules, time));
    battle.bullets.values().for_each(|bullet| craft::bullet(canvas, bullet, rules));
    for (player, ship) in battle.ships() {
        craft::ship(canvas, player, players.is_online().then(|| players.name(player)), ship, time);
    }
    canvas.particles();
    battle.blasts.values().for_each(|blast| blasts::draw(canvas, blast, rules));

    screens::draw(game, frame, &camera);
}
