//! A small game that touches all that a match must keep in step.

use std::collections::BTreeMap;

use fusee::prelude::*;

pub const SPEED: Setting<f32> = Setting::new("speed", 60.0, "");
pub const TASTE: Setting<u32> = Setting::new("taste", 1, "").preference();
const SPARKS: Particles = Particles::new([5.0, 5.0], [0.0, 0.0]).sizes(&[40.0]);

#[derive(Default, Serialize, Deserialize)]
pub struct Pawn {
    pub position: Smooth<Vec2>,
    pub shots: u32,
    pub aim: Vec2,
}

#[derive(Serialize, Deserialize)]
pub struct Arena {
    pub pawns: BTreeMap<u8, Pawn>,
    /// What has happened, each with its tick.
    pub log: Vec<(u64, String)>,
    /// The players who have rung the bell. It sounds only while nobody holds `mute`.
    pub rung_by: Vec<u8>,
    pub luck: u64,
    pub keys_seen: u32,
    pub holds_k: bool,
    /// A handle of a type that `new` has not registered, which no save can hold.
    unsendable: Option<Handle<Image>>,
    rules: Option<Handle<Data<BTreeMap<String, u64>>>>,
}

#[derive(Serialize, Deserialize)]
struct Sum(u64);

impl Job for Sum {
    type Output = u64;

    fn run(self, _: &JobContext) -> u64 {
        (1..=self.0).sum()
    }
}

#[derive(Serialize, Deserialize)]
struct Unregistered;

impl Recipe for Unregistered {
    type Asset = Image;

    fn build(&self, _: &mut Builder) -> Result<Image> {
        Ok(Image::from_fn(1, 1, |_, _| Color::RED))
    }
}

#[derive(Deserialize)]
struct Text {
    text: String,
}

pub fn config() -> Config {
    Config::new("Arena")
        .id("arena")
        .set("online.seats", 4)
        .flag(Flag::switch("rules", ""))
        .flag(Flag::switch("menu", ""))
}

/// With a round trip of 150 ms.
pub fn lagging() -> Config {
    config().set("online.lag", 75)
}

pub fn spoiled() -> Config {
    lagging().set("online.jitter", 15).set("online.loss", 0.05)
}

impl Arena {
    pub fn events(&self) -> Vec<&str> {
        self.log.iter().map(|(_, event)| event.as_str()).collect()
    }

    fn note(&mut self, tick: &Tick, event: String) {
        self.log.push((tick.now.0, event));
    }
}

impl Application for Arena {
    fn new(setup: &mut Setup<Self>) -> Result<Self> {
        setup.input.bind_axes("move", Axes::wasd_or_left_stick());
        setup.input.bind_axes("aim", Axes::default());
        for (action, key) in [("fire", Key::Space), ("ring", Key::R), ("mute", Key::M)] {
            setup.input.bind(action, [key]);
        }
        setup.setting(&SPEED)?;
        setup.setting(&TASTE)?;
        setup.subscribe(|game: &mut Self, tick: &mut Tick, &PlayerJoined(player): &PlayerJoined| {
            game.note(tick, format!("{} joins", tick.players.name(player)));
        });
        setup.subscribe(|game: &mut Self, tick: &mut Tick, &PlayerLeft(player): &PlayerLeft| {
            game.note(tick, format!("{} leaves", tick.players.name(player)));
        });
        setup.subscribe(|game: &mut Self, tick: &mut Tick, done: &SlotDone| {
            game.note(tick, format!("saved {}", done.slot))
        });
        let say = |game: &mut Self, tick: &mut Tick, Text { text }| {
            game.note(tick, format!("{}: {text}", tick.sender))
        };
        setup.command("say text...", "", say).open_to_players();
        setup.command("work", "", |_, tick, ()| _ = tick.jobs.start(Sum(100)));
        setup.on_finished(|game: &mut Self, tick, sum: Finished<Sum>| {
            game.note(tick, format!("{:?}", sum.result.ok()))
        });
        setup.command("spoil", "", |game, tick, ()| {
            game.unsendable = Some(tick.assets.generate(Unregistered))
        });
        // A fault: the handler captures what differs between machines.
        let seed = setup.random.bits();
        setup.command("stray", "", move |game, _, ()| game.luck = seed);
        if setup.flags.has("menu") {
            setup.local(Menu::default());
        }
        let rules = setup.flags.has("rules").then(|| setup.assets.load("rules.toml"));
        let luck = setup.random.bits();
        Ok(Self {
            pawns: BTreeMap::new(),
            log: Vec::new(),
            rung_by: Vec::new(),
            luck,
            keys_seen: 0,
            rules,
            holds_k: false,
            unsendable: None,
        })
    }

    fn tick(&mut self, tick: &mut Tick) {
        let step = self.rules.map_or(1, |rules| tick.assets.get(rules)["step"]);
        self.luck = self.luck.wrapping_add(step * u64::from(tick.settings.get(&TASTE))) ^ tick.random.bits();
        self.luck ^= u64::from(tick.input.view().size.x);
        self.keys_seen += u32::from(tick.input.pressed(Key::K));
        self.holds_k = tick.input.held(Key::K);
        let is_muted = tick.players.iter().any(|player| tick.input.player(player).held("mute"));
        for player in tick.players.iter() {
            let (input, pawn) = (tick.input.player(player), self.pawns.entry(player).or_default());
            *pawn.position.edit(tick) += input.axes("move") * tick.settings.get(&SPEED) * tick.dt;
            pawn.aim = input.axes("aim");
            if input.pressed("fire") {
                pawn.shots += 1;
                tick.sound.play(Synth::tone(Waveform::Sine, 440.0, 0.05).volume(0.2));
                tick.particles.burst(&SPARKS, Vec2::ZERO, 1).tint(Color::RED.alpha(0.5));
            }
            if input.pressed("ring") && !is_muted {
                self.rung_by.push(player);
                tick.sound.play(Synth::tone(Waveform::Sine, 220.0, 3.0).volume(0.2));
                tick.particles.burst(&SPARKS, Vec2::ZERO, 1).tint(Color::RED.alpha(0.5));
                tick.rumble(player, Rumble::heavy(1.0, 0.1));
                tick.slots.save("bell");
            }
        }
    }

    fn draw(&self, frame: &mut Frame) {
        frame.canvas().particles();
    }
}

/// A menu that Escape opens, and that aims with the pointer.
#[derive(Default)]
pub struct Menu {
    pub is_open: bool,
    pub taste: u32,
    pub player: Option<u8>,
    pub ticks: u64,
}

impl Local<Arena> for Menu {
    fn tick(&mut self, _: &Arena, tick: &mut LocalTick) {
        self.is_open ^= tick.input.pressed(Key::Escape);
        (self.taste, self.player, self.ticks) = (tick.settings.get(&TASTE), tick.player, self.ticks + 1);
        let pointer = tick.input.pointer();
        tick.set_action("aim", pointer);
        if self.is_open {
            tick.mute_actions();
            if !tick.input.text().is_empty() {
                let line = format!("say text={}", quote(tick.input.text()));
                tick.run(line);
            }
        }
    }
}
