//! The automap: the lines that the players have seen, from above.

use fusee::prelude::*;

use super::{PLAYER_COLORS, player_view::PlayerView};
use crate::{
    data::{KeyColor, Power, Special},
    level::Level,
    wad::map::Line,
};

/// The height of the view, in map units.
const SPAN: f32 = 2800.0;
const ARROW: [Vec2; 4] = [vec2(34.0, 0.0), vec2(-22.0, 22.0), vec2(-10.0, 0.0), vec2(-22.0, -22.0)];

pub fn draw(view: &PlayerView, level: &Level, frame: &mut Frame) {
    let camera = Camera2d { viewport: view.viewport, ..Camera2d::new(Fit::Expand(vec2(SPAN / 2.0, SPAN))) };
    let width = (SPAN / frame.view.size.y.max(1) as f32 * 1.5).max(4.0);
    let mut canvas = frame.canvas_through(&camera.at(view.eye.xy()));
    let bounds = canvas.bounds();
    canvas.rect(bounds).color(Color::hex(0x0c0a08));
    for (index, line) in level.lines.iter().enumerate() {
        if bounds.overlaps(Rect { min: line.from.min(line.to), max: line.from.max(line.to) })
            && let Some(color) = color_of(view, level, index)
        {
            canvas.line(line.from, line.to, width).color(color);
        }
    }
    for player in view.world.present().filter(|&player| player == view.player || !view.world.is_deathmatch) {
        let (body, color) = (view.world.body(player), PLAYER_COLORS[player]);
        let (place, angle) =
            (canvas.blend(&body.position).xy(), if player == view.player { view.look.x } else { body.angle });
        canvas.polygon(&ARROW).at(place).rotation(angle).color(color);
    }
    let (score, totals, corner) =
        (view.world.score(), view.world.totals, bounds.grown(-SPAN / 60.0).at(Anchor::TOP_RIGHT));
    let text = format_args!(
        "{}\nKills {}/{}\nSecrets {}/{}",
        level.name, score.kills, totals.kills, score.secrets, totals.secrets
    );
    canvas.text(text, corner).anchor(Anchor::TOP_RIGHT).size(SPAN / 32.0).color(Color::hex(0xffe6c0));
}

fn color_of(view: &PlayerView, level: &Level, index: usize) -> Option<Color> {
    let (world, line, action) = (view.world, &level.lines[index], level.actions[index]);
    let heights = |sector: usize| (*world.sectors[sector].floor, *world.sectors[sector].ceiling);
    let (front, back) = (heights(line.front.sector), line.back.map(|back| heights(back.sector)));
    let hex = match (back, action.and_then(|action| action.key)) {
        _ if line.has(Line::UNMAPPED) => return None,
        _ if !world.has_seen(index) && !line.has(Line::MAPPED) => {
            world.players[view.player].powers.contains_key(&Power::Map).then_some(0x505050)?
        }
        (_, Some(KeyColor::Blue)) => 0x4070ff,
        (_, Some(KeyColor::Yellow)) => 0xffff30,
        (_, Some(KeyColor::Red)) => 0xff3090,
        _ if action.is_some_and(|action| matches!(action.does, Special::Exit(_)))
            && !line.has(Line::SECRET) =>
        {
            0xffffff
        }
        (Some(back), _) if !line.has(Line::SECRET) && back.0 != front.0 => 0x9a6a40,
        (Some(back), _) if !line.has(Line::SECRET) => (back.1 != front.1).then_some(0x8c8450)?,
        _ => 0xe03820,
    };
    Some(Color::hex(hex))
}
