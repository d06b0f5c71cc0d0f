//! What shows of the other players: the scoreboard and the chat.

use fusee::prelude::*;

use super::{ACCENT, INK, PLAYER_COLORS, overlay};
use crate::{
    chat::Chat,
    world::{FRAG_LIMIT, MOST_PLAYERS, World},
};

const ROW: f32 = 32.0;

fn color_of(player: u8) -> Color {
    PLAYER_COLORS[usize::from(player.saturating_sub(1)) % MOST_PLAYERS]
}

/// Draws a row for each player, the best first, downwards from `top`.
pub fn scoreboard(world: &World, top: f32, frame: &mut Frame) {
    let (players, viewer) = (frame.players.clone(), frame.local_player);
    let points = |index: usize| {
        let score = world.players[index].score;
        if world.is_deathmatch { score.frags } else { score.kills as i32 }
    };
    let mut order: [usize; MOST_PLAYERS] = std::array::from_fn(|index| index);
    let order = &mut order[..world.players.len()];
    order.sort_by_key(|&index| (world.players[index].is_absent, -points(index)));
    let count = world.present().count();
    let mut canvas = overlay(frame);
    let height = ROW * (count + 1) as f32 + 16.0;
    canvas.rect(Rect::new(-330.0, top - height, 660.0, height)).rounded(8.0).color(Color::BLACK.alpha(0.8));
    let mut cell = |text: &dyn std::fmt::Display, x: f32, row: usize, color| {
        let anchor = if x < 0.0 { Anchor::LEFT } else { Anchor::RIGHT };
        canvas
            .text(text, vec2(x, top - 8.0 - ROW * (row as f32 + 0.5)))
            .anchor(anchor)
            .size(22.0)
            .color(color);
    };
    if world.is_deathmatch {
        cell(&format_args!("First to {FRAG_LIMIT}"), -290.0, 0, ACCENT);
        cell(&"Frags", 310.0, 0, ACCENT);
    } else {
        [("Kills", 110.0), ("Items", 205.0), ("Secrets", 310.0)]
            .iter()
            .for_each(|(name, x)| cell(name, *x, 0, ACCENT));
    }
    for (row, &index) in (1..).zip(&order[..count]) {
        let (player, score) = (index as u8 + 1, world.players[index].score);
        cell(&if viewer == Some(player) { ">" } else { "" }, -315.0, row, INK);
        cell(&players.name(player), -290.0, row, color_of(player));
        if world.is_deathmatch {
            cell(&score.frags, 310.0, row, INK);
        } else {
            for (figure, x) in [(score.kills, 110.0), (score.items, 205.0), (score.secrets, 310.0)] {
                cell(&figure, x, row, INK);
            }
        }
    }
}

/// Draws the latest remarks, and under them the line that is being typed.
pub fn chat(chat: &Chat, typed: Option<&str>, frame: &mut Frame) {
    if chat.0.is_empty() && typed.is_none() {
        return;
    }
    let mut canvas = overlay(frame);
    let mut place = canvas.bounds().at(Anchor::LEFT) + vec2(14.0, -20.0);
    let mut write = |text: std::fmt::Arguments, color: Color| {
        for (shift, color) in [(1.5, Color::BLACK.alpha(color.a)), (0.0, color)] {
            canvas
                .text(text, place + vec2(shift, -shift))
                .anchor(Anchor::LEFT)
                .size(21.0)
                .bold()
                .color(color);
        }
        place.y -= 27.0;
    };
    for remark in &chat.0 {
        write(
            format_args!("{}: {}", remark.name, remark.text),
            color_of(remark.player).alpha(remark.seconds_left.min(1.0)),
        );
    }
    if let Some(typed) = typed {
        write(format_args!("Say: {typed}_"), INK);
    }
}
