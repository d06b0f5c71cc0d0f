//! Starship: a neon vector shooter. This file holds the screens; `battle.rs` holds the game.

mod battle;
mod draw;
mod enemy;
mod pilot;
mod rules;
mod ship;
mod sound;

use fusee::prelude::*;

pub use crate::{battle::Battle, enemy::Kind};
use crate::{rules::Rules, ship::Controls};

const HIGH_SCORE: &str = "high_score";
/// Seconds for which a finished demo stays before the next begins.
const LINGER: f32 = 1.5;

pub fn config() -> Config {
    Config::new("Starship").about("A neon vector shooter.")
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

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum PauseItem {
    Resume,
    Restart,
    Title,
    Quit,
}

impl PauseItem {
    const ALL: [Self; 4] = [Self::Resume, Self::Restart, Self::Title, Self::Quit];
}

#[derive(Serialize, Deserialize)]
pub struct Starship {
    pub mode: Mode,
    /// On the title screen, the demo.
    pub battle: Battle,
    pub high_score: u32,
    rules: Rules,
    /// Whether the pilot flies for the player. Its scores are no records.
    autoplay: bool,
    pilot_has_flown: bool,
    seconds_since_end: f32,
    pause_item: usize,
    haze: Handle<Image>,
}

#[derive(Deserialize)]
struct Autoplay {
    on: bool,
}

impl Application for Starship {
    fn new(setup: &mut Setup<Self>) -> Result<Self> {
        setup.input.bind("start", [Key::Enter, Key::NumpadEnter]);
        setup.input.bind("thrust", [Key::W, Key::Up]);
        setup.input.bind("left", [Key::A, Key::Left]);
        setup.input.bind("right", [Key::D, Key::Right]);
        setup.input.bind("fire", [Key::Space]);
        setup.input.bind("pause", [Key::Escape, Key::P]);
        setup.input.bind("menu_up", [Key::W, Key::Up]);
        setup.input.bind("menu_down", [Key::S, Key::Down]);
        setup.command(
            "autoplay on=on",
            "Lets the demo's pilot fly the player's ship.",
            |game, _, Autoplay { on }| {
                game.autoplay = on;
            },
        );
        let rules = Rules::load()?;
        Ok(Self {
            mode: Mode::Title,
            battle: Battle::new(&rules, setup.random),
            high_score: setup.profile.get(HIGH_SCORE).unwrap_or(0),
            rules,
            autoplay: false,
            pilot_has_flown: false,
            seconds_since_end: 0.0,
            pause_item: 0,
            haze: setup.assets.generate(draw::Haze),
        })
    }

    fn tick(&mut self, tick: &mut Tick) {
        let (start, pause) = (tick.input.pressed("start"), tick.input.pressed("pause"));
        match self.mode {
            Mode::Title | Mode::Won | Mode::Lost if start => self.begin(Mode::Playing, tick),
            Mode::Title if self.seconds_since_end > LINGER => self.begin(Mode::Title, tick),
            Mode::Won | Mode::Lost if pause => self.begin(Mode::Title, tick),
            Mode::Playing if pause => (self.mode, self.pause_item) = (Mode::Paused, 0),
            Mode::Paused if pause => self.mode = Mode::Playing,
            Mode::Paused => self.run_pause_menu(tick),
            _ => self.fight(tick),
        }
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
        status.add("enemies", self.battle.enemies.len());
        status.add("bullets", self.battle.bullets.len());
        status.add("high_score", self.high_score);
    }
}

impl Starship {
    fn begin(&mut self, mode: Mode, tick: &mut Tick) {
        self.battle = Battle::new(&self.rules, tick.random);
        (self.mode, self.seconds_since_end, self.pilot_has_flown) = (mode, 0.0, false);
        sound::announce(mode, tick);
    }

    fn fight(&mut self, tick: &mut Tick) {
        let by_pilot = self.mode == Mode::Title || self.autoplay;
        let controls = if by_pilot {
            pilot::steer(&self.battle, &self.rules, tick.dt)
        } else {
            Controls::of_player(tick.input)
        };
        self.battle.tick(controls, &self.rules, tick);
        if self.mode != Mode::Title {
            sound::battle(&self.battle, &self.rules, tick);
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

    fn run_pause_menu(&mut self, tick: &mut Tick) {
        let count = PauseItem::ALL.len();
        let [up, down] = ["menu_up", "menu_down"].map(|action| usize::from(tick.input.pressed(action)));
        self.pause_item = (self.pause_item + count + down - up) % count;
        if tick.input.pressed("start") {
            match PauseItem::ALL[self.pause_item] {
                PauseItem::Resume => self.mode = Mode::Playing,
                PauseItem::Restart => self.begin(Mode::Playing, tick),
                PauseItem::Title => self.begin(Mode::Title, tick),
                PauseItem::Quit => tick.quit(),
            }
        }
    }
}
