//! What the player can choose on each screen. What is behind the menus is in `draw/screens.rs`.

use fusee::{
    prelude::*,
    ui::{Stroke, Widgets},
};

use crate::{Mode, campaign, controls, data::data, draw, wad::Name};

const WIDTH: f32 = 370.0;
pub const SLOT: &str = "quick";

#[derive(Clone, Copy)]
pub enum Choice {
    NewGame,
    Pause,
    Resume,
    Onward,
    Save,
    Load,
    Restart,
    Settings,
    CloseSettings,
    Title,
    Quit,
}

/// The options for the next new game.
#[derive(Serialize, Deserialize)]
pub struct Options {
    pub first_map: Name,
    pub beginnings: Vec<Name>,
    pub skill: usize,
    pub players: usize,
    #[serde(default)]
    pub is_deathmatch: bool,
}

pub fn new() -> Ui {
    Ui::new(draw::theme()).bind("start", Stroke::Accept)
}

pub fn of_mode(
    ui: &mut Widgets,
    mode: Mode,
    options: &mut Options,
    is_possible: impl Fn(Choice) -> bool,
) -> Option<Choice> {
    use Choice::{Load, NewGame, Onward, Quit, Restart, Resume, Save, Settings, Title};
    let buttons = |ui: &mut Widgets, lines: &[(&str, Choice)]| {
        let mut chosen = None;
        for &(label, choice) in lines {
            if ui.enabled(is_possible(choice)).button(label) {
                chosen = Some(choice);
            }
        }
        chosen
    };
    let mut below = |room: f32, name: &str, lines: &[(&str, Choice)]| {
        ui.space(room);
        ui.id(name).width(WIDTH).column(|ui| buttons(ui, lines))
    };
    match mode {
        Mode::Title => ui.id("title").anchor(Anchor::RIGHT).width(WIDTH).panel(|ui| {
            let new_game = buttons(ui, &[("New game", NewGame)]);
            new_game_options(ui, options);
            buttons(ui, &[("Load game", Load), ("Settings", Settings), ("Quit", Quit)]).or(new_game)
        }),
        Mode::Paused => {
            let lines = [
                ("Resume", Resume),
                ("Save game", Save),
                ("Load game", Load),
                ("Restart map", Restart),
                ("Settings", Settings),
                ("Title screen", Title),
                ("Quit", Quit),
            ];
            let chosen = below(100.0, "pause", &lines);
            preferences(ui);
            chosen.or(ui.back().then_some(Resume))
        }
        Mode::Tally => below(480.0, "tally", &[("Go on", Onward)]),
        Mode::Won => below(200.0, "ending", &[("Title screen", Title), ("Quit", Quit)]),
        Mode::Playing | Mode::Dead | Mode::Loading => None,
    }
}

pub fn preferences(ui: &mut Widgets) {
    ui.width(WIDTH).setting_slider("Mouse", controls::SENSITIVITY.key(), 0.1..=4.0);
    ui.width(WIDTH).setting_toggle("Always run", controls::ALWAYS_RUN.key());
}

/// Returns whether the player has closed the screen.
pub fn settings(ui: &mut Widgets, tick: &mut Tick) -> bool {
    ui.without(&["render.shadow_size", "render.global_illumination", "render.occlusion", "audio.music"])
        .settings(tick)
}

fn new_game_options(ui: &mut Widgets, options: &mut Options) {
    let labels: Vec<_> = options.beginnings.iter().map(|&map| campaign::label(map)).collect();
    let maps: Vec<_> = options.beginnings.iter().copied().zip(labels.iter().map(String::as_str)).collect();
    ui.choice("Play", &mut options.first_map, &maps);
    let skills: Vec<_> = (1..).zip(data().rules.skills.iter().map(|skill| skill.name.as_str())).collect();
    ui.choice("Skill", &mut options.skill, &skills);
    ui.choice("Players", &mut options.players, &[(1, "One"), (2, "Two")]);
}
