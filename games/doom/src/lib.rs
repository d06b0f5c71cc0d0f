//! A first-person shooter that plays Doom-format WAD files. This file holds the screens; `world` holds the game.

mod campaign;
mod chat;
mod commands;
mod content;
mod controls;
pub mod data;
mod draw;
pub mod level;
mod machine;
mod menus;
mod status;
pub mod wad;
pub mod world;

use fusee::{prelude::*, sim::SlotAction};

use crate::{
    chat::Chat,
    content::{Content, Place},
    machine::Machine,
    menus::{Choice, Options},
    wad::{Name, Phase, WadFiles, WadSound},
    world::{Controls, Kit, MOST_PLAYERS, Play, World},
};

/// Seconds for which the tally and the ending take no input, since the player may still be firing.
const LINGER: f32 = 0.4;

pub fn config() -> Config {
    // The only files that it loads are the player's, which are named from the working directory.
    let config = Config::new("Doom")
        .id("doom")
        .about("A first-person shooter that plays Doom-format WAD files.")
        .assets("");
    // Square texels have no edges to smooth.
    let config = config.set("render.msaa", false);
    // The mouse must turn the view at once, however slow the connection.
    let config = config.set("online.seats", MOST_PLAYERS).set("online.delay", 0);
    content::FLAGS.into_iter().fold(config, Config::flag)
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Title,
    Loading,
    Playing,
    Paused,
    /// All players are dead.
    Dead,
    Tally,
    Won,
}

#[derive(Serialize, Deserialize)]
pub struct Doom {
    pub mode: Mode,
    /// The world of the current map, or of the one that has just ended.
    pub world: Option<World>,
    pub ui: Ui,
    content: Content,
    options: Options,
    /// The map that is being played or loaded.
    place: Place,
    /// The map whose results the tally screen shows.
    finished: Name,
    /// The inventories with which the players entered this map.
    kits: Vec<Kit>,
    /// The map's unsupported types, copied here since `status` cannot read assets.
    unsupported: Vec<u16>,
    progress: f32,
    seconds_on_screen: f32,
    /// The seconds by which the last tick advanced the world.
    tick_seconds: f32,
    /// The error message of the last menu choice that failed.
    notice: Option<String>,
    in_settings: bool,
    shows_holes: bool,
    #[serde(default)]
    chat: Chat,
    /// In a match, what each player's action `aim` was in the last tick.
    #[serde(default)]
    aims: [Vec2; MOST_PLAYERS],
}

impl Application for Doom {
    fn new(setup: &mut Setup<Self>) -> Result<Self> {
        data::check()?;
        controls::bind(setup)?;
        commands::declare(setup);
        setup.subscribe(Self::slot_done);
        setup.subscribe(|game: &mut Self, tick: &mut Tick, &PlayerJoined(player): &PlayerJoined| {
            game.chat.add(player, "(joins)", tick)
        });
        setup.subscribe(|game: &mut Self, tick: &mut Tick, &PlayerLeft(player): &PlayerLeft| {
            game.chat.add(player, "(leaves)", tick)
        });
        setup.local(Machine::new());
        setup.assets.register::<WadSound>();
        let (skill, players) =
            (content::number_flag(setup, "skill", 3, 5)?, content::number_flag(setup, "players", 1, 2)?);
        let map = setup.flags.get::<String>("map")?.map(|map| map.parse::<Name>()).transpose()?;
        let files =
            WadFiles { paths: setup.flags.all("wad")?, phase: map.map_or(Phase::One, Phase::with_map) };
        let mut content = Content::open(files, &mut setup.assets)?;
        let first_map = setup.assets.get(content.wad).first_map();
        let first_map = first_map.ok_or("these files have no maps; add one that does with --wad")?;
        let mut game = Self {
            mode: Mode::Title,
            world: None,
            ui: menus::new(),
            options: Options {
                first_map,
                beginnings: content.beginnings(&setup.assets),
                skill,
                players,
                is_deathmatch: setup.flags.has("deathmatch"),
            },
            place: content.choose(map.unwrap_or(first_map), &mut setup.assets)?,
            content,
            finished: Name::default(),
            kits: Vec::new(),
            unsupported: Vec::new(),
            progress: 0.0,
            seconds_on_screen: 0.0,
            tick_seconds: 0.0,
            notice: None,
            in_settings: false,
            shows_holes: false,
            chat: Chat::default(),
            aims: Default::default(),
        };
        if let Some(map) = map {
            game.start_at_once(map, &mut setup.assets)?;
        }
        Ok(game)
    }

    fn tick(&mut self, tick: &mut Tick) {
        let screen = (self.mode, self.in_settings);
        self.seconds_on_screen += tick.dt;
        (self.progress, self.tick_seconds) = (tick.progress().fraction(), 0.0);
        self.chat.fade(tick.dt);
        let (controls, choice) = if tick.players.is_online() {
            (controls::read_online(tick, &mut self.aims), self.choice_of_match(tick))
        } else {
            (controls::read(tick, self.options.players), self.shortcut(tick).or_else(|| self.show_menu(tick)))
        };
        if self.ui.feedback(tick).is_some() {
            tick.sound.play(WadSound(self.content.wad, Name::new("PSTOP"))).volume(0.5);
        }
        let outcome = match (choice, self.mode) {
            (Some(choice), _) => self.choose(choice, tick),
            (None, Mode::Playing | Mode::Dead) => self.play(&controls, tick),
            (None, _) => Ok(()),
        };
        if let Err(error) = outcome.and_then(|()| self.finish_loading(tick)) {
            (self.mode, self.world) = (Mode::Title, None);
            self.notice = Some(error.to_string());
        }
        // Lay the menu out again, so that no frame shows the old screen's menu under the new heading.
        if screen != (self.mode, self.in_settings) {
            self.seconds_on_screen = 0.0;
            self.show_menu(tick);
        }
        let has_mouse = matches!(self.mode, Mode::Playing | Mode::Dead | Mode::Loading);
        tick.window.cursor = if has_mouse { Cursor::Grabbed } else { Cursor::Free };
    }

    fn draw(&self, frame: &mut Frame) {
        draw::everything(self, frame);
    }

    fn status(&self, status: &mut Status) {
        status::fill(self, status);
    }
}

impl Doom {
    /// Returns the choice that an action such as `pause` makes directly, wherever the menu's focus is.
    fn shortcut(&self, tick: &Tick) -> Option<Choice> {
        let pressed = |action| [1, 2].iter().any(|&player| tick.input.player(player).pressed(action));
        let start = tick.input.pressed("start") && !self.ui.takes_enter(tick);
        let has_lingered = self.seconds_on_screen >= LINGER;
        match self.mode {
            _ if self.in_settings => None,
            Mode::Title if start => Some(Choice::NewGame),
            Mode::Tally if start || (has_lingered && (pressed("use") || pressed("fire"))) => {
                Some(Choice::Onward)
            }
            Mode::Won if start => Some(Choice::Title),
            Mode::Playing | Mode::Dead if pressed("pause") => Some(Choice::Pause),
            Mode::Dead if start => Some(Choice::Restart),
            Mode::Paused if pressed("pause") => Some(Choice::Resume),
            Mode::Playing if tick.input.pressed("quick_save") => Some(Choice::Save),
            _ => tick.input.pressed("quick_load").then_some(Choice::Load),
        }
    }

    /// A match has no menus and no pause in its state, since each [`Machine`] has its own.
    fn choice_of_match(&mut self, tick: &Tick) -> Option<Choice> {
        self.in_settings = false;
        let pressed = |action| tick.players.iter().any(|player| tick.input.player(player).pressed(action));
        let goes_on = self.seconds_on_screen >= LINGER && (pressed("use") || pressed("start"));
        match self.mode {
            // After a failure, starting again by itself would only fail again.
            Mode::Title if goes_on || self.notice.is_none() => Some(Choice::NewGame),
            Mode::Won if goes_on => Some(Choice::NewGame),
            Mode::Tally if goes_on => Some(Choice::Onward),
            Mode::Paused => Some(Choice::Resume),
            _ => None,
        }
    }

    fn show_menu(&mut self, tick: &mut Tick) -> Option<Choice> {
        let has_just_ended = matches!(self.mode, Mode::Tally | Mode::Won) && self.seconds_on_screen < LINGER;
        let is_in_play = matches!(self.mode, Mode::Playing | Mode::Dead | Mode::Loading);
        if is_in_play || has_just_ended || tick.players.is_online() {
            self.ui.hide();
            return None;
        }
        self.ui.show(tick, |ui, tick| {
            if self.in_settings {
                return menus::settings(ui, tick).then_some(Choice::CloseSettings);
            }
            if let Some(notice) = &self.notice {
                ui.anchor(Anchor::BOTTOM_LEFT).width(860.0).panel(|ui| ui.label(notice));
            }
            menus::of_mode(ui, self.mode, &mut self.options, |choice| match choice {
                Choice::Load => tick.slots.names().iter().any(|name| name == menus::SLOT),
                // A save with all players dead would replace one that can still be played.
                Choice::Save => self.world.as_ref().is_some_and(World::is_anyone_alive),
                _ => true,
            })
        })
    }

    fn choose(&mut self, choice: Choice, tick: &mut Tick) -> Result {
        self.notice = None;
        match choice {
            Choice::NewGame => {
                self.place = self.content.choose(self.options.first_map, &mut tick.assets)?;
                (self.mode, self.kits) = (Mode::Loading, vec![Kit::default(); self.options.players]);
            }
            Choice::Onward if self.place.name == self.finished => self.mode = Mode::Won,
            Choice::Onward => self.mode = Mode::Loading,
            Choice::Restart => self.restart(),
            Choice::Pause => self.mode = Mode::Paused,
            Choice::Resume => self.mode = Mode::Playing,
            Choice::Save => {
                self.mode = Mode::Playing;
                tick.slots.label(self.place.name).save(menus::SLOT);
            }
            Choice::Load => tick.slots.load(menus::SLOT),
            Choice::Title => (self.mode, self.world) = (Mode::Title, None),
            Choice::Settings => self.in_settings = true,
            Choice::CloseSettings => self.in_settings = false,
            Choice::Quit => tick.quit(),
        }
        Ok(())
    }

    fn slot_done(&mut self, _: &mut Tick, done: &SlotDone) {
        let success = if done.action == SlotAction::Save { "Saved." } else { "Loaded." };
        self.notice = done.error.clone();
        if let Some(world) = &mut self.world {
            world.players[0].tell(done.error.as_deref().unwrap_or(success));
        }
    }

    /// Restarts the map with the inventories that the players entered it with, and at least full health.
    fn restart(&mut self) {
        self.kits.iter_mut().for_each(|kit| kit.health = kit.health.max(Kit::default().health));
        self.mode = Mode::Loading;
    }

    /// Starts a map and blocks until it is loaded, so that a script's next line finds the players in it.
    fn start_at_once(&mut self, map: Name, assets: &mut Loader) -> Result {
        let mut content = self.content.clone();
        let place = content.choose(map, assets)?;
        assets.try_get(place.level)?;
        (self.content, self.place) = (content, place);
        self.kits = vec![Kit::default(); self.options.players];
        self.enter(assets)
    }

    fn finish_loading(&mut self, tick: &Tick) -> Result {
        let assets = &tick.assets;
        let is_ready = assets.is_ready(self.place.surfaces) && assets.is_ready(self.content.art);
        if self.mode == Mode::Loading && is_ready { self.enter(assets) } else { Ok(()) }
    }

    fn enter(&mut self, assets: &Loader) -> Result {
        let level = assets.try_get(self.place.level)?;
        self.unsupported = level.unsupported().into_iter().collect();
        self.world = Some(World::new(
            self.content.wad,
            (self.place.level, &level),
            (self.options.skill, self.options.is_deathmatch),
            self.kits.clone(),
        ));
        self.mode = Mode::Playing;
        self.in_settings = false;
        self.notice = None;
        Ok(())
    }

    fn play(&mut self, controls: &[Controls], tick: &mut Tick) -> Result {
        let Some(world) = &mut self.world else { return Ok(()) };
        let level = tick.assets.try_get(world.level)?;
        if !world.fits(&level) {
            log::warn!("map {} has changed in its file, and starts again", self.place.name);
            self.restart();
            return Ok(());
        }
        let (players, dt, at_screen) = (tick.players, tick.dt, self.options.players);
        let mut play = Play { world, level: &level, tick };
        play.seat_players(|index| {
            if players.is_online() { players.contains(index as u8 + 1) } else { index < at_screen }
        });
        play.advance(controls);
        let is_alone = !players.is_online() && at_screen == 1;
        self.tick_seconds = dt;
        let returning = play.world.present().find(|&player| play.world.players[player].wants_to_return);
        if let Some(player) = returning
            && !is_alone
        {
            play.respawn(player);
        }
        self.mode = if world.is_anyone_alive() { Mode::Playing } else { Mode::Dead };
        if let Some(exit) = world.exit {
            self.kits = (0..world.players.len()).map(|player| world.kit_to_take(player)).collect();
            (self.mode, self.finished) = (Mode::Tally, self.place.name);
            let wad = tick.assets.get(self.content.wad);
            if let Some(next) = campaign::after(self.finished, exit).into_iter().find(|&map| wad.has_map(map))
            {
                self.place = self.content.choose(next, &mut tick.assets)?;
            }
        } else if is_alone && returning.is_some() {
            self.restart();
        }
        Ok(())
    }
}
