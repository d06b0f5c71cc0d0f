use std::{borrow::Cow, fs, path::Path};

use fusee_base::{Result, UsageError};
use fusee_console::{Layer, Setting, Settings, Strictness, Value, save_setting};
use serde::{Deserialize, Serialize};

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum Level {
    Easy,
    Hard,
}

const SPEED: Setting<f32> = Setting::new("ship.speed", 0.1, "").range(0.0, 100.0);
const LIVES: Setting<u32> = Setting::new("ship.lives", 4, "").range(1.0, 9.0);
const LEVEL: Setting<Level> = Setting::new("level", Level::Easy, "");
const NAME: Setting<Cow<str>> = Setting::text("name", "pilot", "").local();

fn declared(layers: Vec<Layer>) -> Result<Settings> {
    let mut settings = Settings::new(layers);
    settings.declare(&SPEED)?;
    settings.declare(&LIVES)?;
    settings.declare(&LEVEL)?;
    settings.declare(&NAME)?;
    settings.finish().map(|()| settings)
}

fn file(text: &str, strictness: Strictness) -> Result<Layer> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("my.toml"), text)?;
    Layer::read(&folder.path().join("my.toml"), strictness)
}

#[test]
fn later_layers_override_key_by_key() {
    let first =
        file("\u{feff}level = \"HARD\"\r\n\r\n[Ship]\r\nspeed = 5\r\nlives = 2\r\n", Strictness::Failure);
    let second = file("ship.lives = 0x3", Strictness::Failure);
    let flags = Layer::from_pairs("--set", Strictness::Usage, [("NAME", "a b")]);
    let settings = declared(vec![first.unwrap(), second.unwrap(), flags]).unwrap();
    let values = settings.values();
    assert_eq!((values.get(&SPEED), values.get(&LIVES), values.get(&LEVEL)), (5.0, 3, Level::Hard));
    assert_eq!(values.get(&NAME), "a b");
    assert_eq!(settings.affecting_play().iter().count(), 3);
    assert_eq!(declared(vec![]).unwrap().find("ship.speed").unwrap().1.to_string(), "0.1");
}

#[test]
fn faults_give_file_line_and_column() {
    for (text, expected) in [
        ("\n[ship]\n  lives = 10", "my.toml:3:3: ship.lives takes a whole number from 1 to 9, not \"10\""),
        ("ship.sped = 1", "my.toml:1:6: unknown setting \"ship.sped\" (did you mean \"ship.speed\"?)"),
        ("level = 'easy'\nname = = 1", "my.toml:2:8: "),
        ("name = 'a'\nNAME = 'b'", "my.toml:2:1: name is set already"),
        ("name = [1]", "my.toml:1:8: name takes one"),
    ] {
        let error = file(text, Strictness::Failure).and_then(|layer| declared(vec![layer])).unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
    let flags = Layer::from_pairs("--set", Strictness::Usage, [("level", "mild")]);
    assert!(declared(vec![flags]).unwrap_err().is::<UsageError>());
}

#[test]
fn a_players_file_with_stale_values_still_gives_the_rest() {
    let layer = file("gone = 1\nship.lives = 99\nship.speed = 7.5", Strictness::Warning).unwrap();
    let settings = declared(vec![layer]).unwrap();
    assert_eq!((settings.values().get(&LIVES), settings.values().get(&SPEED)), (4, 7.5));
}

#[test]
fn saving_keeps_the_rest_of_the_file_and_never_touches_a_broken_one() {
    let folder = tempfile::tempdir().unwrap();
    let path: &Path = &folder.path().join("settings.toml");
    fs::write(path, "[ship] # mine\nlives = 2 # few\n").unwrap();
    let name = "a\"\n[x]\0\\";
    save_setting(path, "ship.lives", &Value::Integer(7)).unwrap();
    save_setting(path, "ship.speed", &Value::Number(2.0)).unwrap();
    save_setting(path, "name", &Value::Text(name.into())).unwrap();
    assert!(fs::read_to_string(path).unwrap().ends_with("[ship] # mine\nlives = 7 # few\n"));
    let settings = declared(vec![Layer::read(path, Strictness::Failure).unwrap()]).unwrap();
    assert_eq!((settings.values().get(&SPEED), settings.values().get(&NAME)), (2.0, name.into()));

    fs::write(path, "lives = = 2").unwrap();
    assert!(
        save_setting(path, "name", &Value::Bool(true)).unwrap_err().to_string().contains("settings.toml:1:9")
    );
    assert_eq!(fs::read_to_string(path).unwrap(), "lives = = 2");
}
