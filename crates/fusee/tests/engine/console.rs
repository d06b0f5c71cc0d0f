use std::{borrow::Cow, fs};

use fusee::{prelude::*, sim::SettingChanged};

use crate::orchard::{Scratch, Words};

const SPEED: Setting<u32> = Setting::new("ship.speed", 1, "How fast.").range(0.0, 100.0);
const NAME: Setting<Cow<str>> = Setting::text("ship.name", "default", "");

#[derive(Default, Serialize, Deserialize)]
struct Desk {
    marks: Vec<String>,
    typed: String,
    fire_ticks: u32,
    clicks: u32,
}

impl Application for Desk {
    fn new(setup: &mut Setup<Self>) -> Result<Self> {
        setup.setting(&SPEED)?;
        setup.setting(&NAME)?;
        setup.input.bind("fire", [Key::Space]);
        setup.command("mark text...", "Notes.", |desk, tick, Words { text }| {
            desk.marks.push(format!("{:?} {text}", tick.origin))
        });
        setup.command("relay", "", |_, tick, ()| tick.run("mark later"));
        setup.command("breed", "", |desk, tick, ()| {
            desk.marks.push("bred".into());
            tick.run("breed");
            tick.run("breed");
        });
        setup.subscribe(|desk, tick, SettingChanged(key)| {
            desk.marks.push(format!("{key} {}", tick.settings.get(&SPEED)))
        });
        Ok(Self::default())
    }

    fn tick(&mut self, tick: &mut Tick) {
        self.typed += tick.input.text();
        self.fire_ticks += u32::from(tick.input.held("fire"));
        self.clicks += u32::from(tick.input.pressed(MouseButton::Left));
    }

    fn draw(&self, frame: &mut Frame) {
        frame.background = Color::GRAY;
    }
}

fn desk(script: &str) -> Result<Harness<Desk>> {
    let mut desk = Harness::new(Config::new(""))?;
    desk.run(script).map(|_| desk)
}

#[test]
fn each_line_knows_its_origin() -> Result {
    let script = "mark a; bind f5 \"mark b; mark c\"; key f5; wait 1; relay; wait 1; unbind f5; key f5; \
                  key backquote; type mark d; key enter; wait 2";
    assert_eq!(desk(script)?.state().marks, ["Script a", "Key b", "Key c", "Game later", "Console d"]);
    Ok(())
}

#[test]
fn while_the_console_is_open_the_game_gets_no_keys() -> Result {
    let mut desk = desk("")?;
    desk.send(fusee::input::InputEvent::Pressed(Key::Space.into()));
    desk.run("wait 3; key backquote; wait 1; key space; type abc; wait 5; key escape; type d; wait 1")?;
    assert_eq!((desk.state().fire_ticks, desk.state().typed.as_str()), (3, "d"));

    let mut released = Harness::<Desk>::new(Config::new("").console(false))?;
    released.run("key backquote; type abc; wait 1")?;
    assert_eq!(released.state().typed, "abc");
    Ok(())
}

#[test]
fn only_the_console_keys_own_text_is_dropped() -> Result {
    use fusee::input::InputEvent::{Pressed, Text};

    let mut desk = desk("")?;
    let held_over =
        [Pressed(Key::Backquote.into()), Text("`".into()), Pressed(Key::M.into()), Text("m".into())];
    held_over.into_iter().for_each(|event| desk.send(event));
    desk.run("type ark a; key enter; wait 1")?;
    assert_eq!(desk.state().marks, ["Console a"]);
    Ok(())
}

#[test]
fn lines_that_feed_themselves_are_stopped() -> Result {
    let scratch = Scratch::new();
    fs::write(scratch.path("again.cfg"), "mark x; key f6; key f6")?;
    let exec = format!("exec {}", scratch.quoted("again.cfg"));
    let loops =
        ["mark x; key f6", "mark x; key f6; key f6", "mark x; wait 1; key f6; key f6", &exec, "breed"];
    for lines in loops {
        let mut desk = desk(&format!("bind f6 {}; key f6; wait 20", quote(lines)))?;
        let count = desk.state().marks.len();
        desk.run("wait 20")?;
        assert!((1..1000).contains(&count) && desk.state().marks.len() == count, "{lines}: {count}");
    }
    Ok(())
}

#[test]
fn a_key_may_repeat_itself_after_a_wait_and_a_script_may_press_it_often() -> Result {
    assert_eq!(desk("bind f6 \"wait 1; mark x; key f6\"; key f6; wait 300")?.state().marks.len(), 300);
    assert_eq!(desk(&format!("bind f6 mark x; {} wait 1", "key f6;".repeat(500)))?.state().marks.len(), 500);
    Ok(())
}

#[test]
fn the_console_completes_and_recalls_lines() -> Result {
    let script = "key backquote; type set; key tab; type SH; key tab; type s; key tab; type 7; key enter; wait 1; \
                  key up; key backspace; type 9; key enter; wait 1; key up; key up; key down; key home; type \"mark \"; key enter; wait 1";
    assert_eq!(desk(script)?.state().marks, ["ship.speed 7", "ship.speed 9", "Console set ship.speed 9"]);
    Ok(())
}

#[test]
fn settings_come_in_layers() -> Result {
    let scratch = Scratch::new();
    let file = |name: &str, text: &str| fs::write(scratch.path(name), text).map(|()| scratch.path(name));
    file("settings.toml", "tick_rate = 30\n[ship]\nspeed = 2\nname = 'game'")?;
    let (first, second) =
        (file("a.toml", "ship.speed = 3\nship.name = 'first'")?, file("b.toml", "ship.speed = 4")?);
    let values = |arguments: &[&str]| {
        let config = Config::new("").tick_rate(120).assets(scratch.0.path()).arguments(arguments);
        Harness::<Desk>::new(config)?.run("get tick_rate; get ship.speed; get SHIP.NAME")
    };
    assert_eq!(values(&[])?, "30\n2\ngame");
    assert_eq!(values(&["--config", &first, "--config", &second])?, "30\n4\nfirst");
    assert_eq!(values(&["--set", "ship.speed=5", "--config", &first])?, "30\n5\nfirst");
    Ok(())
}

#[test]
fn help_follows_from_the_declarations() -> Result {
    let mut desk = desk("")?;
    assert_eq!(desk.run("help MARK")?, "mark TEXT...\n  Notes.\n  text: text");
    assert_eq!(
        desk.run("help ship.speed")?,
        "ship.speed = 1\n  How fast.\n  Takes a whole number from 0 to 100; the default is 1."
    );
    let all = desk.run("help")?;
    for part in ["mark TEXT...", "press ACTION [player=1]", "net.mode = none", "Actions: fire"] {
        assert!(all.contains(part), "{all}");
    }
    Ok(())
}

#[cfg(feature = "overlay")]
#[test]
fn the_overlay_times_the_passes_and_its_widgets_change_settings() -> Result {
    // So tall that all settings show without scrolling.
    let mut desk = Harness::<Desk>::new(Config::new("").size(1280, 1080))?;
    desk.run("key f3; wait 1")?;
    assert!(desk.picture()?.pixel(12, 40)[0] < 50);
    desk.picture()?;
    assert!(matches!(desk.renderer()?.pass_times()[..], [("canvas", time)] if time > 0.0));
    let row = desk
        .runner()
        .settings()
        .iter()
        .position(|(setting, _)| setting.key == "ship.speed")
        .ok_or("not listed")?;
    // The slider's track lies in the right half of the panel's rows, from 1109.6 to 1207.7.
    desk.run(&format!("pointer 1158.6 {}; click; wait 2; pointer 640 360; click; wait 2", 43 + 18 * row))?;
    assert_eq!((&desk.state().marks[..], desk.state().clicks), (&["ship.speed 50".to_owned()][..], 1));
    Ok(())
}
