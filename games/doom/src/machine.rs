//! What belongs to one machine in an online match: its menu, the line of chat being typed, and its mouse.

use fusee::prelude::*;

use crate::{Doom, Mode, chat, controls, draw, menus};

#[derive(Clone, Copy, Default, PartialEq)]
enum Page {
    #[default]
    Closed,
    Main,
    Settings,
}

#[derive(Default)]
pub struct Machine {
    ui: Ui,
    page: Page,
    typed: Option<String>,
    shows_scores: bool,
    aim: Vec2,
}

impl Machine {
    pub fn new() -> Self {
        Self { ui: Ui::new(draw::theme()), ..Self::default() }
    }

    fn has_mouse(&self) -> bool {
        self.page == Page::Closed && self.typed.is_none()
    }

    fn show_menu(&mut self, tick: &mut Tick) {
        tick.window.cursor = Cursor::Free;
        self.page = self.ui.show(tick, |ui, tick| {
            if self.page == Page::Settings {
                return if menus::settings(ui, tick) { Page::Main } else { Page::Settings };
            }
            let lines = [
                ("Resume", (Page::Closed, "")),
                ("Players", (Page::Closed, "online screen")),
                ("Settings", (Page::Settings, "")),
                ("Leave the match", (Page::Closed, "online leave")),
                ("Quit", (Page::Closed, "quit")),
            ];
            let chosen = ui.id("match").dialog(|ui| {
                let chosen = ui.buttons(&lines);
                menus::preferences(ui);
                chosen.or(ui.back().then_some(lines[0].1))
            });
            let (page, line) = chosen.unwrap_or((Page::Main, ""));
            if !line.is_empty() {
                tick.run(line);
            }
            page
        });
    }

    fn type_chat(&mut self, tick: &mut Tick) {
        let Some(typed) = &mut self.typed else { return };
        let room = chat::LONGEST.saturating_sub(typed.chars().count());
        typed.extend(tick.input.text().chars().filter(|letter| !letter.is_control()).take(room));
        if tick.input.pressed(Key::Backspace) {
            typed.pop();
        }
        let sends = tick.input.pressed(Key::Enter) || tick.input.pressed(Key::NumpadEnter);
        if sends && !typed.trim().is_empty() {
            tick.run(format!("say text={}", quote(typed)));
        }
        self.typed.take_if(|_| sends || tick.input.pressed(Key::Escape));
    }
}

impl Local<Doom> for Machine {
    fn tick(&mut self, game: &Doom, tick: &mut LocalTick) {
        if !tick.players.is_online() {
            (self.page, self.typed, self.shows_scores, self.aim) = Default::default();
            return;
        }
        if self.typed.is_some() {
            self.type_chat(tick);
        } else if self.page != Page::Closed {
            self.show_menu(tick);
        } else if tick.input.pressed("pause") {
            self.page = Page::Main;
        } else if tick.input.pressed("chat") && tick.player.is_some() {
            self.typed = Some(String::new());
        }
        if !self.has_mouse() {
            tick.mute_actions();
        }
        let own =
            game.world.as_ref().zip(tick.player).map(|(world, player)| (world, usize::from(player - 1)));
        let is_dead =
            own.is_some_and(|(world, own)| own < world.players.len() && !world.body(own).is_alive());
        let is_in_level = matches!(game.mode, Mode::Playing | Mode::Dead);
        self.shows_scores =
            is_in_level && self.page == Page::Closed && (is_dead || tick.input.held("scores"));
        controls::share(self.has_mouse(), &mut self.aim, tick);
    }

    fn before_draw(&self, _: &Doom, frame: &mut Frame) {
        if !self.has_mouse() {
            frame.mouse_motion = Vec2::ZERO;
        }
    }

    fn draw(&self, game: &Doom, frame: &mut Frame) {
        draw::company::chat(&game.chat, self.typed.as_deref(), frame);
        if let Some(world) = game.world.as_ref().filter(|_| self.shows_scores) {
            draw::company::scoreboard(world, 340.0, frame);
        }
        self.ui.draw(frame);
    }
}
