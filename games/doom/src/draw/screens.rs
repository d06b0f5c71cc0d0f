//! What is behind the menus: the title, the loading screen, the tally and the ending.

use fusee::prelude::*;

use super::{ACCENT, Art, INK, art::Cell, overlay};
use crate::{Doom, Mode, campaign, wad::Name, world::World};

/// Seconds that each figure of the tally takes to count up.
const COUNTING: f32 = 0.5;

fn heading(canvas: &mut Canvas, text: impl std::fmt::Display, y: f32) {
    canvas.text(text, vec2(0.0, y)).size(64.0).bold().color(INK);
}

pub fn over_level(game: &Doom, frame: &mut Frame) {
    if game.mode == Mode::Paused {
        let mut canvas = overlay(frame);
        canvas.rect(canvas.bounds()).color(Color::BLACK.alpha(0.8));
        heading(&mut canvas, if game.in_settings { "" } else { "Paused" }, 270.0);
    }
}

pub fn loading(game: &Doom, frame: &mut Frame) {
    let mut canvas = overlay(frame);
    heading(&mut canvas, format_args!("Loading {}", game.place.name), 50.0);
    canvas.rect(Rect::new(-300.0, -40.0, 600.0, 14.0)).color(Color::hex(0x302824));
    canvas.rect(Rect::new(-300.0, -40.0, 600.0 * game.progress, 14.0)).color(ACCENT);
}

pub fn between_levels(game: &Doom, art: Option<&Art>, frame: &mut Frame) {
    let picture = |name| art.and_then(|art| art.picture(name));
    let is_title = game.mode == Mode::Title;
    let backdrop = picture(Name::new(if is_title { "TITLEPIC" } else { "INTERPIC" }));
    let camera = super::hud::Screen::camera(Rect::UNIT, frame);
    let mut canvas = frame.overlay_through(&camera);
    if let Some(Cell { sprite, size, .. }) = backdrop {
        let (shape, bounds) = (size * vec2(1.0, 1.2), canvas.bounds());
        let fits = bounds.size() / shape;
        // The title shows whole, beside the menu.
        let (scale, anchor) =
            if is_title { (fits.min_element(), Anchor::LEFT) } else { (fits.max_element(), Anchor::CENTER) };
        let shade = if is_title && !game.in_settings { 1.0 } else { 0.2 };
        canvas
            .sprite(sprite, bounds.at(anchor))
            .anchor(anchor)
            .size(shape * scale)
            .color(Color::WHITE.times(shade));
    }
    let is_company = |world: &&World| frame.players.is_online() || world.is_deathmatch;
    if let Some(world) = game.world.as_ref().filter(is_company).filter(|_| game.mode == Mode::Tally) {
        heading(&mut overlay(frame), format_args!("{} is finished", game.finished), 270.0);
        super::company::scoreboard(world, 200.0, frame);
        return prompt_to_go_on(frame);
    }
    if matches!(game.mode, Mode::Title | Mode::Won) {
        prompt_to_go_on(frame);
    }
    let mut canvas = overlay(frame);
    match (game.mode, &game.world) {
        (Mode::Tally, Some(world)) => {
            tally(game, world, picture(campaign::title_picture(game.finished)), &mut canvas)
        }
        (Mode::Won, _) if !game.in_settings => {
            heading(&mut canvas, "Victory", 230.0);
            let words = "The last gate grinds shut behind you, and for the first time it is quiet.\n\
                         Whatever came through will not come through again. You go home.";
            canvas.text(words, vec2(0.0, 140.0)).size(28.0).color(INK);
        }
        _ => {}
    }
}

/// In a match there is no menu with a button for that.
fn prompt_to_go_on(frame: &mut Frame) {
    let (keymap, is_online) = (frame.keymap.clone(), frame.players.is_online());
    if let Some(key) = keymap.prompt(1, "use", fusee::input::Device::Keys).filter(|_| is_online) {
        overlay(frame).text(format_args!("Press {key} to go on."), vec2(0.0, -260.0)).size(28.0).color(INK);
    }
}

fn tally(game: &Doom, world: &World, title: Option<Cell>, canvas: &mut Canvas) {
    if let Some(title) = title {
        canvas.sprite(title.sprite, vec2(0.0, 280.0)).size(title.size * 3.0);
    }
    canvas.text(format_args!("{} is finished", game.finished), vec2(0.0, 205.0)).size(30.0).color(INK);
    let totals = [world.totals.kills, world.totals.items, world.totals.secrets];
    for (row, label) in ["Kills", "Items", "Secrets", "Time"].into_iter().enumerate() {
        let y = 120.0 - 70.0 * row as f32;
        let counted = (game.seconds_on_screen / COUNTING - row as f32).clamp(0.0, 1.0);
        canvas.text(label, vec2(-300.0, y)).anchor(Anchor::LEFT).size(48.0).bold().color(ACCENT);
        let mut figure = |text: std::fmt::Arguments, x| {
            canvas.text(text, vec2(x, y)).anchor(Anchor::RIGHT).size(48.0).color(INK);
        };
        let Some(&total) = totals.get(row) else {
            let seconds = (world.seconds * counted) as u32;
            figure(format_args!("{}:{:02}", seconds / 60, seconds % 60), 300.0);
            continue;
        };
        for (player, x) in world.players.iter().filter(|player| !player.is_absent).rev().zip([300.0, 100.0]) {
            let found = [player.score.kills, player.score.items, player.score.secrets][row];
            let share = if total == 0 { 1.0 } else { found as f32 / total as f32 };
            figure(format_args!("{}%", (100.0 * share * counted) as u32), x);
        }
    }
}
