//! Starship: a neon vector shooter. This file holds the screens; `battle.rs` holds the game.

mod battle;
mod draw;
mod enemy;
mod match_menu;
mod menus;
mod pilot;
mod rules;
mod rumble;
mod ship;
mod sound;

use fusee::prelude::*;

pub use crate::{battle::Battle, rules::Kind};
use crate::{
    match_menu::MatchMenu,
    menus::Choice,
    rules::Rules,
    ship::{Controls, MOST_SHIPS},
};

const HIGH_SCORE: &str = "high_score";
/// Seconds for which a finished battle stays before the next demo begins, or the ending's menu comes.
const LINGER: f32 = 1.5;

pub fn config() -> Config {
    Config::new("Starship").id("starship").about("A neon vector shooter.")
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Title,
    Playing,
    Paused,
    Won,
    Lost,
}

#[derive(Serialize, Deserialize)]
pub struct Starship {
    pub mode: Mode,
    /// The current battle. On the title screen, it is the demo.
    pub battle: Battle,
    pub high_score: u32,
    /// Saves leave the rules out, so that a loaded game plays by the rules of this build.
    #[serde(skip, default = "Rules::checked")]
    rules: Rules,
    /// Whether the computer's pilot flies for the players. Its scores never count as high scores.
    autoplay: bool,
    pilot_has_flown: bool,
    seconds_since_end: f32,
    haze: Handle<Image>,
    #[serde(default = "menus::new")]
    pub ui: Ui,
    #[serde(default)]
    in_settings: bool,
}

#[derive(Deserialize)]
struct Autoplay {
    on: bool,
}

impl Application for Starship {
    const VERSION: u32 = 2;

    fn new(setup: &mut Setup<Self>) -> Result<Self> {
        bind_controls(setup);
        let autoplay = |game: &mut Self, _: &mut Tick, Autoplay { on }| game.autoplay = on;
        setup.command("autoplay on=on", "Lets the demo's pilot fly the players' ships.", autoplay);
        setup.local(MatchMenu::new());
        setup.subscribe(Self::welcome);
        setup.subscribe(|game: &mut Self, _: &mut Tick, &PlayerLeft(player): &PlayerLeft| {
            game.battle.leave(player)
        });
        let rules = Rules::load()?;
        Ok(Self {
            mode: Mode::Title,
            battle: Battle::new([1], &rules, setup.random),
            high_score: setup.profile.get(HIGH_SCORE).unwrap_or(0),
            rules,
            autoplay: false,
            pilot_has_flown: false,
            seconds_since_end: 0.0,
            haze: setup.assets.generate(draw::Haze),
            ui: menus::new(),
            in_settings: false,
        })
    }

    fn tick(&mut self, tick: &mut Tick) {
        if tick.players.is_online() {
            return self.tick_online(tick);
        }
        let screen = (self.mode, self.in_settings);
        let choice = self.shortcut(tick).or_else(|| self.show_menu(tick));
        if let Some(feedback) = self.ui.feedback(tick) {
            sound::menu(feedback, tick);
        }
        match choice {
            Some(choice) => self.choose(choice, tick),
            None if self.mode == Mode::Paused => {}
            None if self.mode == Mode::Playing && anyone_pressed(tick, "pause") => self.mode = Mode::Paused,
            None if self.mode == Mode::Title && self.seconds_since_end > LINGER => {
                self.begin(Mode::Title, tick)
            }
            None => self.fight(tick),
        }
        // Lay the menu out again, so that no frame shows the old screen's menu under the new heading.
        if screen != (self.mode, self.in_settings) {
            self.show_menu(tick);
        }
        // Particles follow the main clock, so this freezes them with the battle.
        tick.clocks[ClockId::MAIN].paused = self.mode == Mode::Paused;
        sound::music(self.mode, tick);
    }

    fn draw(&self, frame: &mut Frame) {
        draw::everything(self, frame);
    }

    fn status(&self, status: &mut Status) {
        status.add("mode", self.mode);
        status.add("wave", self.battle.wave);
        status.add("score", self.battle.score);
        status.add("lives", self.battle.lives);
        status.add("ships", self.battle.ships().count());
        status.add("enemies", self.battle.enemies.len());
        status.add("bullets", self.battle.bullets.len());
        status.add("high_score", self.high_score);
    }

    fn migrate(_: u32, state: &mut Tree) -> Result {
        Battle::migrate(state.at("battle")?)
    }
}

fn anyone_pressed(tick: &Tick, action: &str) -> bool {
    tick.players.iter().any(|player| tick.input.player(player).pressed(action))
}

fn bind_controls(setup: &mut Setup<Starship>) {
    let input = &mut setup.input;
    input.bind("thrust", Key::W | Key::Up | Pad::RightTrigger);
    input.bind("left", Key::A | Key::Left | Pad::LeftStickLeft);
    input.bind("right", Key::D | Key::Right | Pad::LeftStickRight);
    input.bind("left", [Pad::Left]);
    input.bind("right", [Pad::Right]);
    input.bind("fire", Key::Space | Pad::South);
    input.bind("pause", Key::Escape | Key::P | Pad::Start);
    input.bind("start", Key::Enter | Key::NumpadEnter | Pad::Start);
    input.bind("menu_up", [Key::W, Key::Up]);
    input.bind("menu_down", [Key::S, Key::Down]);
    // Thrust, left, right and fire. The fourth player has only a gamepad.
    let keys = [[Key::I, Key::J, Key::L, Key::K], [Key::Numpad8, Key::Numpad4, Key::Numpad6, Key::Numpad5]];
    for player in 2..=MOST_SHIPS {
        let mut input = input.player(player);
        let buttons = [Pad::RightTrigger, Pad::LeftStickLeft, Pad::LeftStickRight, Pad::South];
        for (index, action) in ["thrust", "left", "right", "fire"].into_iter().enumerate() {
            input.bind(action, keys.get(usize::from(player - 2)).map(|keys| keys[index]));
            input.bind(action, [buttons[index]]);
        }
        input.bind("left", [Pad::Left]);
        input.bind("right", [Pad::Right]);
        input.bind("pause", [Pad::Start]);
    }
    // Both contexts are always active. Keeping them apart lets one key be bound both for flight and in the menus.
    input.context("flight", &["thrust", "left", "right", "fire"]);
    input.context("menus", &["start", "menu_up", "menu_down"]);
}

impl Starship {
    /// A match has no menus and no pause in its state, since each machine has a [`MatchMenu`] of its own.
    fn tick_online(&mut self, tick: &mut Tick) {
        if self.seconds_since_end > LINGER && anyone_pressed(tick, "start") {
            self.begin(Mode::Playing, tick);
        }
        self.fight(tick);
        sound::music(self.mode, tick);
    }

    fn welcome(&mut self, tick: &mut Tick, &PlayerJoined(player): &PlayerJoined) {
        if tick.players.iter().len() == 1 {
            (self.in_settings, tick.clocks[ClockId::MAIN].paused) = (false, false);
            self.begin(Mode::Playing, tick);
        } else if self.mode == Mode::Playing {
            self.battle.join(player, &self.rules);
        }
    }

    /// Returns the choice that `start` or `pause` makes directly, wherever the menu's focus is.
    fn shortcut(&self, tick: &Tick) -> Option<Choice> {
        let start = tick.input.pressed("start") && !self.ui.takes_enter(tick);
        let pause = anyone_pressed(tick, "pause");
        match self.mode {
            _ if self.in_settings => None,
            Mode::Title | Mode::Won | Mode::Lost if start => Some(Choice::Play),
            Mode::Won | Mode::Lost if pause => Some(Choice::Title),
            Mode::Paused if pause => Some(Choice::Resume),
            _ => None,
        }
    }

    fn show_menu(&mut self, tick: &mut Tick) -> Option<Choice> {
        // Just after the end, the player may still be firing with a button that would also click.
        let has_just_ended = matches!(self.mode, Mode::Won | Mode::Lost) && self.seconds_since_end < LINGER;
        if self.mode == Mode::Playing || has_just_ended {
            self.ui.hide();
            None
        } else if self.in_settings {
            self.ui.show(tick, menus::settings)
        } else {
            self.ui.show(tick, |ui, _| menus::of_mode(ui, self.mode))
        }
    }

    fn choose(&mut self, choice: Choice, tick: &mut Tick) {
        match choice {
            Choice::Play => self.begin(Mode::Playing, tick),
            Choice::Resume => self.mode = Mode::Playing,
            Choice::Settings => self.in_settings = true,
            Choice::CloseSettings => self.in_settings = false,
            Choice::Title => self.begin(Mode::Title, tick),
            Choice::Quit => tick.quit(),
        }
    }

    fn begin(&mut self, mode: Mode, tick: &mut Tick) {
        // At one screen, further players join by firing.
        let players = tick.players.iter().filter(|&player| player == 1 || tick.players.is_online());
        self.battle = Battle::new(players, &self.rules, tick.random);
        self.mode = mode;
        self.seconds_since_end = 0.0;
        self.pilot_has_flown = false;
        tick.particles.clear();
        sound::announce(mode, tick);
    }

    fn fight(&mut self, tick: &mut Tick) {
        let by_pilot = self.mode == Mode::Title || self.autoplay;
        let mut controls = [Controls::default(); MOST_SHIPS as usize];
        for (player, controls) in (1..).zip(&mut controls) {
            let input = tick.input.player(player);
            if self.mode == Mode::Playing && input.pressed("fire") && tick.players.contains(player) {
                self.battle.join(player, &self.rules);
            }
            *controls = if by_pilot {
                pilot::steer(&self.battle, player, &self.rules, tick.dt)
            } else {
                Controls::of_player(input)
            };
        }
        self.battle.tick(controls, &self.rules, tick);
        for blast in self.battle.new_blasts() {
            draw::emit_debris(blast, &self.rules, tick);
        }
        if self.mode != Mode::Title {
            sound::battle(&self.battle, &self.rules, tick);
        }
        if !by_pilot {
            rumble::battle(&self.battle, tick);
        }
        self.pilot_has_flown |= by_pilot;
        if !self.pilot_has_flown && self.battle.score > self.high_score {
            self.high_score = self.battle.score;
            tick.profile.raise(HIGH_SCORE, self.high_score);
        }
        if self.battle.is_over() {
            self.seconds_since_end += tick.dt;
            if self.mode == Mode::Playing {
                self.mode = if self.battle.won { Mode::Won } else { Mode::Lost };
                sound::announce(self.mode, tick);
            }
        }
    }
}
