//! A game's own data files.

use std::{collections::BTreeMap, num::NonZeroU32, time::Duration};

use fusee::prelude::*;
use serde::de::DeserializeOwned;

use crate::support::{Folder, effort};

#[derive(Debug, PartialEq, Deserialize)]
struct Stats {
    name: String,
    speed: f32,
    start: Vec2,
    #[serde(default)]
    armour: u32,
    attacks: Vec<Attack>,
}

#[derive(Debug, PartialEq, Deserialize)]
enum Attack {
    Bite,
    Spit { range: u32 },
}

const TOML: &str = "name = \"Öx\"\nspeed = 3\nstart = [1, 2.5]\narmour = 4\nattacks = [\"Bite\", { Spit = { range = 7 } }]\n";
const JSON: &str = "{\"name\": \"Öx\",\n\"speed\": 3,\n\"start\": [1, 2.5],\n\"armour\": 4,\n\"attacks\": [\"Bite\", {\"Spit\": {\"range\": 7}}]}\n";
const RON: &str =
    "Stats(name: \"Öx\",\nspeed: 3,\nstart: (1, 2.5),\narmour: 4,\nattacks: [Bite, Spit(range: 7)])\n";

fn samples() -> impl Iterator<Item = (&'static str, &'static str)> {
    [("a.toml", TOML), ("a.JSON", JSON)].into_iter().chain(cfg!(feature = "ron").then_some(("a.ron", RON)))
}

fn faults_of<T: DeserializeOwned + Send + Sync + 'static>(name: &str, text: impl AsRef<[u8]>) -> String {
    let folder = Folder::with(name, text);
    folder.assets.get(folder.assets.load::<Data<T>>(name));
    folder.assets.faults().join("\n")
}

#[test]
fn every_format_reads_alike_however_it_was_saved() {
    let attacks = vec![Attack::Bite, Attack::Spit { range: 7 }];
    let right = Stats { name: "Öx".into(), speed: 3.0, start: vec2(1.0, 2.5), armour: 4, attacks };
    for (name, text) in samples() {
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let wide = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [text.into(), windows.into_bytes(), wide] {
            assert_eq!(**Folder::new().try_load::<Data<Stats>>(name, bytes).unwrap(), right);
        }
    }
}

#[test]
fn errors_give_the_file_the_line_and_near_names() {
    for (name, text) in samples() {
        for (from, to, line, words) in [
            ("speed", "sped", 2, r#"unknown field "sped" (did you mean "speed"?)"#),
            ("armour", "armor", 4, r#"unknown field "armor" (did you mean "armour"?)"#),
            // The TOML parser checks the fields of a variant itself.
            ("range", "rnage", 5, if text == TOML { "keys: range" } else { r#"did you mean "range"?"# }),
            ("Bite", "Byte", 5, r#"unknown variant "Byte" (did you mean "Bite"?)"#),
            ("Bite", "Trample", 5, r#"use one of ["Bite", "Spit"]"#),
            ("4", "-4", 4, ""),
            ("2.5", "2..5", 3, ""),
        ] {
            let faults = faults_of::<Stats>(name, text.replace(from, to));
            assert!(
                faults.contains(&format!("{name}: line {line}, column ")) && faults.contains(words),
                "{faults}"
            );
        }
    }
    let faults = faults_of::<BTreeMap<String, u32>>("a.json", "{\"éé\": x}");
    assert!(faults.contains("line 1, column 8: "), "{faults}");
    assert!(faults_of::<Stats>("a.toml", TOML.replace("speed = 3", "")).contains("missing field `speed`"));
    assert!(faults_of::<Stats>("a.yaml", "").contains(".toml, .json or .ron"));
}

#[test]
fn fields_that_are_no_misspellings_are_ignored() {
    assert_eq!(faults_of::<Stats>("a.toml", format!("speeds = 1\ncomment = \"\"\n{TOML}")), "");
}

#[test]
fn size_and_nesting_are_limited() {
    let deep = format!("{}{}", "[".repeat(100_000), "]".repeat(100_000));
    for (name, _) in samples() {
        let text = if name == "a.toml" { format!("a = {deep}") } else { deep.clone() };
        let faults = faults_of::<fusee::json::Value>(name, text);
        assert!(faults.contains("recurs"), "{faults}");
    }
    assert!(faults_of::<Stats>("a.json", vec![b' '; (16 << 20) + 1]).contains("limit of 16 MiB"));
}

#[test]
fn a_blank_value_stands_in_for_a_missing_file() {
    #[derive(Debug, PartialEq, Deserialize)]
    #[serde(tag = "kind")]
    enum Tagged {
        Ray { length: f32, from: Vec2, tint: Color, is_hot: bool },
    }
    #[derive(Debug, PartialEq, Deserialize)]
    enum Sum {
        Twice(Box<Sum>),
        One,
    }
    fn three() -> u8 {
        3
    }
    #[derive(Deserialize)]
    struct Odd {
        #[serde(flatten)]
        stats: Stats,
        count: NonZeroU32,
        tagged: Tagged,
        attack: Attack,
        wait: Duration,
        tint: Color,
        face: Handle<Image>,
        #[serde(default = "three")]
        lives: u8,
        #[expect(dead_code, reason = "it only has to end")]
        sum: Sum,
    }
    let assets = Folder::new().assets;
    let handle = assets.load::<Data<Odd>>("absent.toml");
    assert!(assets.try_get(handle).err().unwrap().to_string().contains("absent.toml"));
    let odd = assets.get(handle);
    assert_eq!(
        odd.stats,
        Stats { name: String::new(), speed: 0.0, start: Vec2::ZERO, armour: 0, attacks: vec![] }
    );
    assert_eq!((odd.count.get(), odd.lives, odd.wait, odd.tint), (1, 3, Duration::ZERO, Color::TRANSPARENT));
    assert_eq!(
        odd.tagged,
        Tagged::Ray { length: 0.0, from: Vec2::ZERO, tint: Color::TRANSPARENT, is_hot: false }
    );
    assert_eq!(odd.attack, Attack::Bite);
    assert!(assets.get(odd.face).size().x > 0);
    assert!(assets.get(assets.load::<Data<std::net::Ipv4Addr>>("absent.json")).value().is_none());
}

#[test]
fn a_changed_file_reloads_unless_it_is_bad() {
    let folder = Folder::with("a.toml", TOML);
    let handle = folder.assets.load::<Data<Stats>>("a.toml");
    assert_eq!(folder.assets.get(handle).speed, 3.0);
    for (speed, right) in [("= 12.5", 12.5), ("= very fast", 12.5), ("= 100", 100.0)] {
        folder.write("a.toml", TOML.replace("= 3", speed));
        folder.assets.rebuild_changed();
        folder.assets.swap_rebuilt();
        assert_eq!(folder.assets.get(handle).speed, right);
    }
}

#[derive(Deserialize)]
struct Hero {
    face: Handle<Image>,
    stats: Handle<Data<Stats>>,
}

#[derive(Deserialize)]
struct Named {
    name: String,
}

#[derive(Serialize, Deserialize)]
struct Game(Option<BothFiles>);

type BothFiles = (Handle<Data<Hero>>, Handle<Data<Named>>);

impl Application for Game {
    fn new(setup: &mut Setup<Self>) -> Result<Self> {
        setup.assets.register_file::<Data<Hero>>();
        setup.assets.register_file::<Data<Named>>();
        setup.assets.register_file::<Data<Stats>>();
        Ok(Self(None))
    }

    fn tick(&mut self, tick: &mut Tick) {
        self.0 = Some((tick.assets.load("cast/hero.json"), tick.assets.load("cast/ox.toml")));
    }
}

#[test]
fn handles_are_paths_and_saves_keep_types_apart() -> Result {
    let folder = Folder::with("cast/ox.toml", TOML);
    folder.write("cast/hero.json", r#"{"face": "face.png", "stats": "ox.toml"}"#);
    Image::from_fn(3, 2, |_, _| Color::RED).save(folder.root.path().join("cast/face.png"))?;
    let start = || Harness::<Game>::new(Config::new("data").assets(folder.root.path()));
    let (mut first, mut second) = (start()?, start()?);
    let path = folder.root.path().join("a.save").display().to_string();
    let save = quote(&path);
    first.tick()?;
    first.run(&format!("save {save}"))?;
    second.run(&format!("load {save}"))?;
    let ((hero, named), assets) = (second.state().0.unwrap(), second.runner().assets());
    let hero = assets.try_get(hero)?;
    assert_eq!(assets.try_get(hero.face)?.size(), uvec2(3, 2));
    assert_eq!((assets.try_get(hero.stats)?.speed, &*assets.try_get(named)?.name), (3.0, "Öx"));
    Ok(())
}

#[test]
fn no_mutation_panics() {
    let mut random = Random::new(5);
    for (name, text) in samples() {
        for _ in 0..effort(300, 20_000) {
            let mut bytes = text.as_bytes().to_vec();
            let place = random.range(0..bytes.len());
            bytes[place] = *random.pick("\"[]{}(),:=\n\\é0a#".as_bytes()).unwrap();
            bytes.truncate(random.range(0..4 * bytes.len()));
            assert!(!faults_of::<Stats>(name, &bytes).contains("panicked"), "{bytes:?}");
        }
    }
}
