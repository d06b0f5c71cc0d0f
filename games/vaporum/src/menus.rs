//! What the player can choose on each screen.

use fusee::{
    net::Mode,
    prelude::*,
    ui::{Stroke, Widgets},
};

use crate::{
    Screen, Vaporum, draw,
    news::LOST_MATCH,
    rules::{Outcome, PlayerOrder},
    sound,
    tactics::Strength,
};

const WIDTH: f32 = 340.0;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum Page {
    #[default]
    None,
    Pause,
    Settings,
}

#[derive(Clone, Copy)]
enum Choice {
    Play(Option<Strength>),
    Map(usize),
    Go(Screen),
    Open(Page),
    Connect(&'static str),
    Ready,
    Admit,
    EndMatch,
    Give(PlayerOrder),
    Quit,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Menus {
    pub ui: Ui,
    page: Page,
    strength: Strength,
    address: String,
    /// Whether the player has tried to open the link.
    has_tried: bool,
}

impl Menus {
    pub fn new() -> Self {
        let ui = Ui::new(draw::theme()).bind("start", Stroke::Accept);
        Self { ui, address: "127.0.0.1:23456".into(), ..Self::default() }
    }

    /// Whether the pause or settings menu is open.
    pub fn is_open(&self) -> bool {
        self.page != Page::None
    }

    pub fn close(&mut self) {
        self.page = Page::None;
    }
}

impl Vaporum {
    pub(crate) fn show_menus(&mut self, tick: &mut Tick) {
        let (mut ui, was_shown) = (std::mem::take(&mut self.menus.ui), (self.screen, self.menus.page));
        // This makes `start` work before any menu has been shown.
        let starts =
            tick.input.pressed("start") && ui.focus().is_none() && was_shown == (Screen::Title, Page::None);
        let choice = ui.show(tick, |ui, tick| self.menu(ui, tick)).or(starts.then_some(Choice::Play(None)));
        if let Some(feedback) = ui.feedback(tick) {
            sound::menu(feedback, tick);
        }
        if choice.is_some_and(|choice| self.choose(choice, tick).is_err()) {
            sound::refusal(tick);
        }
        // Lay the menu out again, so that no frame shows the old screen's menu over the new screen.
        if was_shown != (self.screen, self.menus.page) {
            ui.show(tick, |ui, tick| self.menu(ui, tick));
        }
        self.menus.ui = ui;
    }

    fn menu(&mut self, ui: &mut Widgets, tick: &mut Tick) -> Option<Choice> {
        match (self.menus.page, self.screen) {
            (Page::Settings, screen) => ui
                .settings(tick)
                .then_some(Choice::Open(if screen == Screen::Match { Page::Pause } else { Page::None })),
            (_, Screen::Title) => self.title(ui),
            (_, Screen::Lobby) => ui.id("lobby").width(560.0).panel(|ui| self.lobby(ui)),
            (_, Screen::Match) if self.board.outcome.is_some() && self.theatre.is_idle() => self.ending(ui),
            (Page::Pause, _) => self.pause(ui, tick),
            (Page::None, _) => self.buttons(ui, tick),
        }
    }

    fn title(&mut self, ui: &mut Widgets) -> Option<Choice> {
        ui.id("title").anchor(Anchor::BOTTOM_LEFT).width(WIDTH + 60.0).panel(|ui| {
            let ways = [
                ("Two players", Choice::Play(None)),
                ("Against the computer", Choice::Play(Some(self.menus.strength))),
            ];
            let way = ui.buttons(&ways).or(ui.buttons(&[("Over the network", Choice::Go(Screen::Lobby))]));
            let map = self.map_choice(ui);
            let strengths = [(Strength::Cadet, "Cadet"), (Strength::Colonel, "Colonel")];
            ui.choice("Computer", &mut self.menus.strength, &strengths);
            let rest = ui
                .row(|ui| ui.buttons(&[("Settings", Choice::Open(Page::Settings)), ("Quit", Choice::Quit)]));
            way.or(map).or(rest)
        })
    }

    fn map_choice(&self, ui: &mut Widgets) -> Option<Choice> {
        let (mut chosen, names) = (self.chosen, self.maps.iter().map(|(name, _)| name.as_str()).enumerate());
        ui.choice("Map", &mut chosen, &names.collect::<Vec<_>>()).then_some(Choice::Map(chosen))
    }

    fn lobby(&mut self, ui: &mut Widgets) -> Option<Choice> {
        ui.heading("Over the network");
        let choice = if self.link.mode == Mode::None {
            ui.label(if self.menus.has_tried {
                "That address cannot be used. Write it as HOST:PORT, with a port that is free."
            } else {
                "Host a match, or join one. To be reached from other machines, host at 0.0.0.0:23456."
            });
            ui.text_field("Address", &mut self.menus.address, 100);
            ui.row(|ui| {
                ui.buttons(&[("Host", Choice::Connect("server")), ("Join", Choice::Connect("client"))])
            })
        } else {
            if self.link.has_lost_match {
                ui.label(LOST_MATCH);
            }
            ui.label(&self.link.news);
            let ready = ui.enabled(!self.link.is_ready).button("Ready").then_some(Choice::Ready);
            let map = (self.link.mode == Mode::Server).then(|| self.map_choice(ui)).flatten();
            map.or(ready).or(ui.buttons(&[("Disconnect", Choice::Connect("none"))]))
        };
        let back = Choice::Go(Screen::Title);
        choice.or(ui.buttons(&[("Back", back)])).or(ui.back().then_some(back))
    }

    /// Returns the choices in a match that waits for the other side, or `None` if it is not waiting.
    fn ways_out(&self, tick: &Tick) -> Option<&'static [(&'static str, Choice)]> {
        const HOST: [(&str, Choice); 2] =
            [("Admit the newcomer", Choice::Admit), ("End the match", Choice::EndMatch)];
        if self.has_empty_seat(tick) {
            Some(if tick.net.peers().is_empty() { &HOST[1..] } else { &HOST })
        } else if self.link.mode == Mode::Client && self.link.awaits_board {
            Some(&[("Leave the match", Choice::Go(Screen::Title))])
        } else {
            None
        }
    }

    /// Shows the HUD's buttons, which are for the mouse. Keys and gamepads have actions that do the same.
    fn buttons(&self, ui: &mut Widgets, tick: &Tick) -> Option<Choice> {
        let pause = Choice::Open(Page::Pause);
        // The choices themselves are in the pause menu, or a click that was meant for the board could end the match.
        let wants_choices = self.ways_out(tick).is_some()
            && ui.id("waiting").anchor(Anchor::TOP).width(640.0).panel(|ui| {
                ui.label(&self.link.news);
                ui.pointer_only().button("Your choices")
            });
        let choice = ui.anchor(Anchor::BOTTOM_RIGHT).width(170.0).column(|ui| {
            let lines = [
                ("End turn", self.is_own_turn(), Choice::Give(PlayerOrder::EndTurn)),
                ("Undo", self.is_own_turn() && self.board.can_undo(), Choice::Give(PlayerOrder::Undo)),
                ("Menu", true, pause),
            ];
            let clicked = lines.map(|(label, is_on, choice)| {
                ui.pointer_only().enabled(is_on).button(label).then_some(choice)
            });
            clicked.into_iter().flatten().next()
        });
        choice.or((wants_choices || tick.input.pressed("pause")).then_some(pause))
    }

    fn pause(&self, ui: &mut Widgets, tick: &Tick) -> Option<Choice> {
        let resume = Choice::Open(Page::None);
        let lines = [
            ("Resume", resume),
            ("Settings", Choice::Open(Page::Settings)),
            ("Resign", Choice::Give(PlayerOrder::Resign)),
            ("Title screen", Choice::Go(Screen::Title)),
            ("Quit", Choice::Quit),
        ];
        ui.id("pause").width(WIDTH).dialog(|ui| {
            ui.heading("Paused");
            let choice = ui.buttons(&lines);
            let way_out = self.ways_out(tick).and_then(|ways| {
                ui.label(&self.link.news);
                ui.buttons(ways)
            });
            choice.or(way_out).or(ui.back().then_some(resume))
        })
    }

    fn ending(&self, ui: &mut Widgets) -> Option<Choice> {
        let again = if self.link.mode == Mode::None { Choice::Play(self.opponent) } else { Choice::Ready };
        ui.id("ending").width(WIDTH).panel(|ui| {
            match self.board.outcome {
                Some(Outcome::Won(player)) => {
                    ui.color(draw::color_of(player)).heading(format_args!("{} wins", draw::name_of(player)))
                }
                _ => ui.heading("A draw"),
            }
            if self.link.mode != Mode::None {
                ui.label(&self.link.news);
            }
            ui.buttons(&[("Play again", again), ("Title screen", Choice::Go(Screen::Title))])
        })
    }

    fn choose(&mut self, choice: Choice, tick: &mut Tick) -> Result {
        match choice {
            Choice::Play(opponent) => {
                (self.opponent, self.autoplay) = (opponent, false);
                self.begin(self.chosen_map(), tick);
            }
            Choice::Map(index) => {
                self.chosen = index;
                self.leave_match(self.screen, tick);
            }
            Choice::Go(screen) => {
                if self.link.mode != Mode::None {
                    // Leaving resigns the match, or the other player would wait for a return.
                    _ = self.obey(PlayerOrder::Resign, tick);
                    tick.run("set net.mode none");
                }
                self.menus.has_tried = false;
                self.leave_match(screen, tick);
            }
            Choice::Open(page) => self.menus.page = page,
            Choice::Connect(mode) => {
                self.menus.has_tried = mode != "none";
                let address = format!("set net.address {};", quote(self.menus.address.trim()));
                tick.run(format!("{} set net.mode {mode}", if self.menus.has_tried { &address } else { "" }));
            }
            Choice::Ready => self.ready(tick)?,
            Choice::Admit => {
                self.menus.close();
                self.admit(None, tick)?;
            }
            Choice::EndMatch => {
                self.menus.close();
                self.end_match(tick)?;
            }
            Choice::Give(order) => {
                self.menus.close();
                self.obey(order, tick)?;
            }
            Choice::Quit => tick.quit(),
        }
        Ok(())
    }
}
