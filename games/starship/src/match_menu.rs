//! The menu of one machine in an online match, which goes on behind it.

use fusee::prelude::*;

use crate::{Starship, menus, sound};

#[derive(Clone, Copy, PartialEq)]
enum Page {
    Closed,
    Main,
    Settings,
}

pub struct MatchMenu {
    pub ui: Ui,
    page: Page,
}

impl MatchMenu {
    pub fn new() -> Self {
        Self { ui: Ui::new(crate::draw::theme()), page: Page::Closed }
    }
}

impl Local<Starship> for MatchMenu {
    fn tick(&mut self, _: &Starship, tick: &mut LocalTick) {
        if !tick.players.is_online() {
            self.page = Page::Closed;
        } else if self.page == Page::Closed && tick.input.pressed("pause") {
            self.page = Page::Main;
        }
        if self.page == Page::Closed {
            return;
        }
        tick.mute_actions();
        self.page = self.ui.show(tick, |ui, tick| {
            if self.page == Page::Settings {
                return menus::settings(ui, tick).map_or(Page::Settings, |_| Page::Main);
            }
            let lines = [
                ("RESUME", (Page::Closed, "")),
                ("PLAYERS", (Page::Closed, "online screen")),
                ("SETTINGS", (Page::Settings, "")),
                ("LEAVE", (Page::Closed, "online leave")),
                ("QUIT", (Page::Closed, "quit")),
            ];
            let chosen = ui
                .id("match")
                .width(400.0)
                .dialog(|ui| ui.buttons(&lines).or(ui.back().then_some(lines[0].1)));
            let (page, line) = chosen.unwrap_or((Page::Main, ""));
            if !line.is_empty() {
                tick.run(line);
            }
            page
        });
        if let Some(feedback) = self.ui.feedback(tick) {
            sound::menu(feedback, tick);
        }
    }

    fn draw(&self, _: &Starship, frame: &mut Frame) {
        self.ui.draw(frame);
    }
}
