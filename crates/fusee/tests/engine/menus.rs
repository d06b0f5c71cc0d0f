use fusee::{input::InputEvent, prelude::*};

use crate::orchard::Scratch;

#[derive(Serialize, Deserialize)]
struct Options {
    ui: Ui,
    is_open: bool,
    jumps: u32,
}

impl Application for Options {
    fn new(setup: &mut Setup<Self>) -> Result<Self> {
        setup.input.bind("jump", Key::Space | Pad::South);
        Ok(Self { ui: Ui::default(), is_open: true, jumps: 0 })
    }

    fn tick(&mut self, tick: &mut Tick) {
        tick.clocks[ClockId::MAIN].paused = self.is_open;
        if self.is_open {
            self.is_open = !self.ui.show(tick, |ui, tick| ui.settings(tick));
        } else {
            self.jumps += u32::from(tick.input.pressed("jump"));
        }
    }

    fn draw(&self, frame: &mut Frame) {
        self.ui.draw(frame);
    }
}

fn start(arguments: &[&str]) -> Result<Harness<Options>> {
    Harness::new(Config::new("Options").size(640, 360).arguments(arguments))
}

fn tap(game: &mut Harness<Options>, keys: &str) -> Result {
    keys.split(' ').try_for_each(|key| game.run(&format!("wait 1; key {key}; wait 2")).map(drop))
}

fn click(game: &mut Harness<Options>, label: &str) -> Result {
    let rect = game.state().ui.find(label, View::new(640, 360)).ok_or("it is not in view")?;
    game.send(InputEvent::Pointer(rect.at(vec2(0.93, 0.5))));
    game.run("click; wait 3").map(drop)
}

fn values(game: &mut Harness<Options>, keys: &str) -> Result<String> {
    let values: Result<Vec<_>> = keys.split(' ').map(|key| game.run(&format!("get {key}"))).collect();
    Ok(values?.join(" "))
}

#[test]
fn every_row_of_the_settings_screen_changes_its_setting() -> Result {
    let mut game = start(&["--sync-test"])?;
    tap(&mut game, "down enter down enter down right down enter down enter down left down enter down enter")?;
    let display = "window.fullscreen window.vsync window.frame_cap render.msaa render.bloom render.shadow_size render.global_illumination render.occlusion";
    assert_eq!(values(&mut game, display)?, "true false 30 false false 1024 false false");
    tap(&mut game, "home up right down left down left left down left left left")?;
    assert_eq!(values(&mut game, "audio.volume audio.music audio.effects")?, "0.95 0.9 0.85");
    tap(&mut game, "home up right down down enter")?;
    assert_eq!(values(&mut game, "gamepad.rumble")?, "false");
    Ok(())
}

#[test]
fn a_binding_takes_the_next_control_of_its_device_unless_it_is_called_off() -> Result {
    let mut game = start(&["--sync-test"])?;
    tap(&mut game, "left down enter escape enter")?;
    game.run("wait 300")?;
    tap(&mut game, "k right enter k pad_north")?;
    assert_eq!(values(&mut game, "input.keys.jump input.pad.jump")?, "space pad_north");
    click(&mut game, "Reset controls")?;
    assert_eq!(values(&mut game, "input.pad.jump")?, "pad_south");
    Ok(())
}

#[test]
fn a_recording_of_it_replays_with_other_settings_at_another_size() -> Result {
    let scratch = Scratch::new();
    let file = scratch.path("run");
    let mut game = start(&["--record", &file])?;
    game.tick()?;
    click(&mut game, "Bloom")?;
    tap(&mut game, "left_shoulder")?;
    click(&mut game, "input.keys.jump")?;
    tap(&mut game, "j")?;
    click(&mut game, "Back")?;
    tap(&mut game, "j space j")?;
    assert_eq!((game.state().jumps, values(&mut game, "render.bloom")?), (2, "false".into()));
    let (ticks, hash) = (game.runner().tick(), game.runner().hash()?);
    drop(game);

    let others = ["--size", "300x500", "--set", "render.bloom=false", "--set", "input.keys.jump=x"];
    let mut replay = start(&[&["--replay", &file][..], &others].concat())?;
    replay.tick()?;
    let picture = replay.picture()?;
    let is_panel = |x| picture.pixel(x, 250)[2] > 0x20;
    assert_eq!(
        [60, 68, 232, 240].map(is_panel),
        [false, true, true, false],
        "720 of 1280 units, in 300 pixels"
    );
    (1..ticks).try_for_each(|_| replay.tick())?;
    assert_eq!((replay.runner().hash()?, replay.state().jumps), (hash, 2));
    assert_eq!(values(&mut replay, "render.bloom input.keys.jump")?, "false x");
    Ok(())
}

#[test]
fn it_shows_straight_after_a_load_or_a_rewind_with_the_present_values() -> Result {
    let scratch = Scratch::new();
    let file = scratch.quoted("save");
    let mut game = start(&[])?;
    game.run(&format!("wait 5; save {file}"))?;
    let open = game.picture()?;
    game.run("key escape; wait 5")?;
    assert!(game.picture()? != open);
    for line in ["rewind 5".to_owned(), format!("key escape; wait 5; load {file}")] {
        game.run(&line)?;
        assert!(game.picture()? == open, "{line}");
    }
    game.run("set window.vsync off")?;
    assert!(game.picture()? != open);
    Ok(())
}

#[derive(Serialize, Deserialize)]
struct Framed(Handle<Image>);

impl Application for Framed {
    fn new(setup: &mut Setup<Self>) -> Result<Self> {
        let color = |x: u32, y: u32| Color::from_srgb8([100 * (x / 2) as u8, 100 * (y / 2) as u8, 255, 255]);
        Ok(Self(setup.assets.add(Image::from_fn(6, 6, color))))
    }

    fn draw(&self, frame: &mut Frame) {
        let mut canvas = frame.canvas();
        let slices = NineSlice { scale: 4.0, ..NineSlice::new(self.0, 2) };
        canvas
            .clipped(Rect::new(-99.0, -99.0, 125.0, 200.0))
            .nine_slice(slices, Rect::new(-30.0, -20.0, 60.0, 40.0));
        canvas.nine_slice(NineSlice::new(self.0, 999), Rect::new(0.0, 0.0, f32::NAN, -1.0));
    }
}

#[test]
fn a_nine_slice_keeps_its_corners_and_a_clip_cuts_it_off() -> Result {
    let picture = Harness::<Framed>::new(Config::new("").size(64, 64))?.picture()?;
    let red = [2, 9, 10, 53, 54, 57].map(|x| picture.pixel(x, 32)[0]);
    let green = [12, 19, 20, 43, 44, 51].map(|y| picture.pixel(32, y)[1]);
    assert_eq!((red, green), ([0, 0, 100, 100, 200, 200], [0, 0, 100, 100, 200, 200]));
    assert_eq!([1, 2, 57, 58].map(|x| picture.pixel(x, 32)[2]), [0, 255, 255, 0]);
    Ok(())
}

/// Escape opens its menu, which leads to a form. With `has_hud`, the same `Ui` also shows in play.
#[derive(Default, Serialize, Deserialize)]
struct Pausing {
    ui: Ui,
    has_hud: bool,
    is_open: bool,
    in_form: bool,
    name: String,
    clicked: Vec<String>,
}

impl Application for Pausing {
    fn new(setup: &mut Setup<Self>) -> Result<Self> {
        setup.command("hud", "", |game, _, ()| game.has_hud = true);
        Ok(Self::default())
    }

    fn tick(&mut self, tick: &mut Tick) {
        self.is_open |= tick.input.pressed(Key::Escape);
        if !self.is_open && !self.has_hud {
            return;
        }
        self.ui.show(tick, |ui, _| {
            if !self.is_open {
                ui.label("Score");
            } else if self.in_form {
                ui.text_field("Name", &mut self.name, 20);
                if ui.enabled(!self.name.is_empty()).button("Done") {
                    self.clicked.push(self.name.clone());
                }
            } else {
                for label in ["1", "2", "3", "4", "5"] {
                    self.clicked.extend(ui.button(label).then(|| label.to_owned()));
                }
                self.in_form = ui.button("Form");
                self.is_open = !ui.back();
            }
        });
    }
}

fn paused() -> Result<Harness<Pausing>> {
    let mut game = Harness::new(Config::new("").arguments(["--sync-test"]))?;
    game.run("key escape; wait 2").map(|_| game)
}

/// The line that puts the pointer on a button.
fn point_at(game: &Harness<Pausing>, label: &str) -> Result<String> {
    let place =
        game.state().ui.find(label, game.runner().input().view()).ok_or("it is not in view")?.center();
    Ok(format!("pointer {} {}", place.x, place.y))
}

#[test]
fn the_escape_that_opens_a_menu_does_not_close_it() -> Result {
    for start in ["wait 2", "hud; wait 2"] {
        let mut game = Harness::<Pausing>::new(Config::new(""))?;
        game.run(start)?;
        for is_open in [true, false, true, false] {
            game.run("key escape; wait 2")?;
            assert_eq!(game.state().is_open, is_open, "{start}");
        }
    }
    Ok(())
}

#[test]
fn keys_and_text_reach_a_menu_in_order_however_close_they_come() -> Result {
    let many = format!("{}key enter", "key down; wait 1; ".repeat(20));
    for (lines, expected) in [
        ("key down; wait 1; key down; wait 1; key down; wait 1; key enter", &["4"][..]),
        ("key down; key down; key down; key enter", &["4"]),
        ("key enter; key down; key space; key up; key enter", &["1", "2", "1"]),
        ("key pad_down; wait 1; key pad_down; wait 1; key pad_down; wait 1; key pad_south", &["4"]),
        (&many, &["3"]),
        ("key up; key enter; type Ada; key backspace; type am; key down; key enter", &["Adam"]),
    ] {
        let mut game = paused()?;
        game.run(&format!("{lines}; wait 30"))?;
        assert_eq!(game.state().clicked, expected, "{lines}");
    }
    Ok(())
}

#[test]
fn clicks_land_where_they_were_made_however_close_they_come() -> Result {
    for gap in [";", "; wait 1;"] {
        let mut game = paused()?;
        let [two, four, one] = ["2", "4", "1"].map(|label| point_at(&game, label));
        let steps = [&two?, "click", &four?, "click", "key down", "key enter", &one?];
        game.run(&format!("{}; wait 30", steps.join(gap)))?;
        assert_eq!(game.state().clicked, ["2", "4", "5"], "{gap}");
    }
    Ok(())
}

#[test]
fn input_that_waits_its_turn_outlasts_a_rewind() -> Result {
    let mut game = paused()?;
    game.run("key down; key down; key enter; key down; key enter; wait 20; rewind 17; wait 20")?;
    assert_eq!(game.state().clicked, ["3", "4"]);
    Ok(())
}

#[test]
fn a_script_clicks_without_the_focus_but_losing_the_focus_is_no_click() -> Result {
    let mut game = paused()?;
    let point = point_at(&game, "3")?;
    game.run(&format!("{point}; wait 1"))?;
    game.send(InputEvent::Pressed(MouseButton::Left.into()));
    game.tick()?;
    game.send(InputEvent::Focus(false));
    game.run("wait 3")?;
    assert!(game.state().clicked.is_empty());
    game.run("click; wait 2")?;
    assert_eq!(game.state().clicked, ["3"]);
    Ok(())
}
