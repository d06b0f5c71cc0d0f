//! What the player can choose on each screen. The headings above the menus are in `draw/screens.rs`.

use fusee::{
    prelude::*,
    ui::{Stroke, Widgets},
};

use crate::{Mode, draw};

const WIDTH: f32 = 340.0;

#[derive(Clone, Copy)]
pub enum Choice {
    Play,
    Resume,
    Settings,
    CloseSettings,
    Title,
    Quit,
}

pub fn new() -> Ui {
    Ui::new(draw::theme())
        .bind("start", Stroke::Accept)
        .bind("menu_up", Stroke::Up)
        .bind("menu_down", Stroke::Down)
}

pub fn of_mode(ui: &mut Widgets, mode: Mode) -> Option<Choice> {
    use Choice::{Play, Quit, Resume, Settings, Title};
    match mode {
        Mode::Title => below(ui, 176.0, "title", &[("PLAY", Play), ("SETTINGS", Settings), ("QUIT", Quit)]),
        Mode::Paused => {
            let lines = [
                ("RESUME", Resume),
                ("RESTART", Play),
                ("SETTINGS", Settings),
                ("TITLE SCREEN", Title),
                ("QUIT", Quit),
            ];
            below(ui, 90.0, "pause", &lines).or(ui.back().then_some(Resume))
        }
        Mode::Won | Mode::Lost => {
            below(ui, 390.0, "ending", &[("PLAY AGAIN", Play), ("TITLE SCREEN", Title)])
                .or(ui.back().then_some(Title))
        }
        Mode::Playing => None,
    }
}

pub fn settings(ui: &mut Widgets, tick: &mut Tick) -> Option<Choice> {
    let only_for_3d = ["render.shadow_size", "render.global_illumination", "render.occlusion"];
    ui.without(&only_for_3d).settings(tick).then_some(Choice::CloseSettings)
}

/// Shows a column of buttons, leaving `room` above it for the heading.
fn below(ui: &mut Widgets, room: f32, name: &str, lines: &[(&str, Choice)]) -> Option<Choice> {
    ui.space(room);
    ui.id(name).width(WIDTH).column(|ui| ui.buttons(lines))
}
