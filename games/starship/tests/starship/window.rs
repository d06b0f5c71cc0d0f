use std::process::Command;

use fusee::json::{self, Value};

use crate::{
    desktop::{Desktop, Served, Weston, start_weston, wait_until},
    process::{finish, starship},
};

fn number(report: &Value, field: &str) -> u64 {
    report[field].as_u64().unwrap()
}

#[test]
fn it_plays_by_keyboard_and_keeps_the_high_score_after_closing() {
    let desktop = Desktop::start();
    let mut game = desktop.play(&[]);
    desktop.xdotool("key Return keydown space keydown Left");
    game.until("a score", |report| report["mode"] == "playing" && number(report, "score") > 0);
    desktop.xdotool("keyup space keyup Left key Escape");
    let score = number(&game.until("the pause menu", |report| report["mode"] == "paused"), "score");
    desktop.xdotool("key alt+F4");
    while game.report().is_some() {}
    assert_eq!(game.process.0.wait().unwrap().code(), Some(0));
    assert_eq!(number(&desktop.play(&[]).until("a report", |_| true), "high_score"), score);
}

#[test]
fn a_minimised_server_ticks_on_lets_go_of_its_keys_draws_nothing_and_sleeps() {
    let desktop = Desktop::start();
    let mut game = desktop.play(&["--set", "net.address=127.0.0.1:0", "--set", "net.mode=server"]);
    desktop.xdotool("key Return keydown space");
    game.until("bullets", |report| report["mode"] == "playing" && number(report, "bullets") > 2);
    desktop.xdotool(&format!("windowminimize {}", game.window));
    let hidden = game.until("the firing to stop", |report| number(report, "bullets") == 0);
    assert_eq!(hidden["lives"], 4);
    let later =
        game.until("a second to pass", |report| number(report, "tick") >= number(&hidden, "tick") + 60);
    assert_eq!(later["frames"], hidden["frames"]);
    assert!(number(&later, "wakes") - number(&hidden, "wakes") < 200, "{hidden} then {later}");
    desktop.xdotool(&format!("keyup space windowactivate {}", game.window));
    game.until("frames again", |report| report["frames"] != hidden["frames"]);
}

#[test]
fn a_game_of_one_player_pauses_while_it_is_minimised() {
    let desktop = Desktop::start();
    let mut game = Served::start(&mut desktop.command(&[]));
    let window = desktop.activate();
    desktop.xdotool(&format!("windowminimize {window}"));
    wait_until("the pause", || game.report()["paused"] == true);
    let hidden = game.report();
    for _ in 0..30 {
        let wakes = number(&game.report(), "wakes");
        wait_until("the loop", || number(&game.report(), "wakes") > wakes + 20);
    }
    assert_eq!(game.report()["tick"], hidden["tick"]);
    desktop.activate();
    wait_until("ticks again", || number(&game.report(), "tick") > number(&hidden, "tick") + 10);

    game.ask("pause");
    desktop.xdotool(&format!("windowminimize --sync {window}"));
    desktop.activate();
    let frames = number(&game.report(), "frames");
    wait_until("frames again", || number(&game.report(), "frames") > frames + 2);
    assert_eq!(game.report()["paused"], true, "a pause by a command outlasts it");
}

#[test]
fn f11_and_alt_enter_switch_full_screen_unless_the_game_binds_them() {
    let desktop = Desktop::start();
    let mut game = Served::start(&mut desktop.command(&[]));
    desktop.activate();
    for (key, width) in [("F11", 640), ("F11", 320), ("alt+Return", 640), ("alt+Return", 320)] {
        desktop.xdotool(&format!("key {key}"));
        wait_until(key, || game.report()["width"] == width);
    }
    game.ask("wait 5");
    assert_eq!(game.report()["mode"], "title", "Enter did not start the game");

    game.ask("set input.keys.start alt+enter; set input.keys.pause f11");
    for (key, mode) in [("alt+Return", "playing"), ("F11", "paused")] {
        desktop.xdotool(&format!("key {key}"));
        wait_until(mode, || game.report()["mode"] == mode);
        assert_eq!(game.ask("get window.fullscreen"), "false");
    }
}

#[test]
fn a_console_key_that_is_a_dead_key_spoils_no_letter() {
    let desktop = Desktop::start();
    desktop.setxkbmap("de");
    let mut game = Served::start(desktop.command(&[]).env("LC_ALL", "C.UTF-8"));
    desktop.activate();
    // Keycode 49 opens the console, and is a dead circumflex in this layout, which would combine with `s` into one
    // letter.
    desktop.xdotool("key 49 s e t space t i c k Tab space 3 0 Return");
    wait_until("the line", || game.ask("get tick_rate") == "30");
}

/// The paused title screen, whose hints name the keys for thrust and for turning left.
fn hints(desktop: &Desktop, game: &mut Served) -> Vec<u8> {
    game.ask("screenshot hints.png");
    std::fs::read(desktop.home.path().join("hints.png")).unwrap()
}

/// The hints for W and A, and those for Z and Q, from a game with a US layout.
fn both_hints(desktop: &Desktop, game: &mut Served) -> [Vec<u8>; 2] {
    let usual = hints(desktop, game);
    game.ask("set input.keys.thrust z; set input.keys.left q");
    let rebound = hints(desktop, game);
    game.ask("set input default");
    assert!(usual != rebound);
    [usual, rebound]
}

#[test]
fn hints_name_keys_as_the_layout_does_before_any_press_and_follow_a_change() {
    let desktop = Desktop::start();
    let start = || Served::start(&mut desktop.command(&["-c", "pause"]));
    let mut game = start();
    let [us, french] = both_hints(&desktop, &mut game);
    desktop.setxkbmap("fr");
    wait_until("Z and Q", || hints(&desktop, &mut game) == french);
    assert_eq!(game.ask("get input.keys.thrust"), "w, up");
    drop(game);

    let mut game = start();
    assert!(hints(&desktop, &mut game) == french);
    desktop.setxkbmap("us,fr");
    wait_until("W and A", || hints(&desktop, &mut game) == us);
    desktop.use_second_layout();
    wait_until("the second layout", || hints(&desktop, &mut game) == french);
}

#[test]
fn hints_follow_the_layout_on_wayland() {
    let desktop = Desktop::start();
    let home = desktop.home.path();
    desktop.setxkbmap("us,fr");
    // In a window of the X server's, Weston takes its keyboard and its layouts from there.
    let mut weston = Command::new("weston");
    weston.args(["--backend=x11-backend.so", "--width=600", "--height=400"]).env("DISPLAY", &desktop.display);
    let _compositor = start_weston(&mut weston, home);
    let start = || Served::start(starship(home, &["-c", "pause"]).env("WAYLAND_DISPLAY", "test"));
    let mut game = start();
    let [_, french] = both_hints(&desktop, &mut game);
    desktop.use_second_layout();
    wait_until("the second layout", || hints(&desktop, &mut game) == french);
    drop(game);
    let mut game = start();
    wait_until("the same in a new game", || hints(&desktop, &mut game) == french);
}

#[test]
fn ticks_and_frames_go_on_between_the_costly_lines_of_a_client_but_not_of_the_command_line() {
    let desktop = Desktop::start();
    let lines = format!("status; stats; {} status; stats", "screenshot a.png;".repeat(100));
    let growth = |printed: &str| {
        let reports: Vec<Value> = printed.lines().map(|line| json::from_str(line).unwrap()).collect();
        [(0, "tick"), (1, "frames")]
            .map(|(at, field)| number(&reports[at + 2], field) - number(&reports[at], field))
    };
    let [ticks, frames] = growth(&Served::start(&mut desktop.command(&[])).ask(&lines));
    assert!(ticks > 0 && frames > 0, "{ticks} ticks, {frames} frames");
    let run = finish(&mut desktop.command(&["--size", "320x200", "-c", &format!("wait 2; {lines}; quit")]));
    assert_eq!(growth(&run.output), [0, 0]);
}

#[test]
fn it_follows_the_windows_size_and_obeys_a_frame_cap() {
    let desktop = Desktop::start();
    let mut game = desktop.play(&["--set", "window.frame_cap=10"]);
    for (width, height) in [(1, 1), (500, 111)] {
        desktop.xdotool(&format!("windowsize {} {width} {height}", game.window));
        let resized =
            game.until("the new size", |report| report["width"] == width && report["height"] == height);
        let later =
            game.until("two seconds", |report| number(report, "tick") >= number(&resized, "tick") + 120);
        assert!(
            (1..40).contains(&(number(&later, "frames") - number(&resized, "frames"))),
            "{resized} then {later}"
        );
    }
}

#[test]
fn full_screen_fills_the_listed_display_in_either_mode() {
    let desktop = Desktop::start();
    let listed = finish(&mut desktop.command(&["--headless", "-c", "displays; quit"])).output;
    let displays: Value = json::from_str(listed.lines().next().unwrap()).unwrap();
    assert_eq!((number(&displays[0], "width"), number(&displays[0]["modes"][0], "height")), (640, 480));
    for mode in ["window.display_mode=borderless", "window.display_mode=640x480"] {
        let mut game =
            desktop.play(&["--set", "window.fullscreen=on", "--set", "window.monitor=0", "--set", mode]);
        game.until("full screen", |report| report["width"] == 640 && report["height"] == 480);
    }
    let refused =
        finish(&mut desktop.command(&["-c", "set window.display_mode 123x45; set window.fullscreen on"]));
    assert!(refused.status == 1 && refused.errors.contains("no mode is \"123x45\""), "{}", refused.errors);
}

#[test]
fn the_game_goes_on_with_a_new_surface_and_device_on_a_dense_display() {
    let desktop = Desktop::start();
    let script = "wait 20; set render.adapter 0; set window.vsync off; stats; wait 60; stats; quit";
    let run =
        finish(desktop.command(&["--size", "300x200", "-c", script]).env("WINIT_X11_SCALE_FACTOR", "2"));
    let stats: Vec<Value> = run.output.lines().map(|line| json::from_str(line).unwrap()).collect();
    assert!(run.status == 0 && number(&stats[1], "frames") > number(&stats[0], "frames"), "{}", run.errors);
    assert_eq!((stats[1]["scale"].as_f64(), number(&stats[1], "width")), (Some(2.0), 300));
}

#[test]
fn parts_stop_in_reverse_order_also_when_the_start_fails_halfway() {
    let desktop = Desktop::start();
    let parts = |flags: &[&str]| {
        let errors = finish(desktop.command(flags).env("FUSEE_LOG", "debug")).errors;
        let is_part = |line: &&str| line.starts_with("started ") || line.starts_with("stopped ");
        let notes = errors.lines().filter_map(|line| line.strip_prefix("debug: "));
        notes.filter(is_part).collect::<Vec<_>>().join(", ")
    };
    let whole = "started jobs, started network, started window, started renderer, started game, \
                 stopped game, stopped renderer, stopped window, stopped network, stopped jobs";
    assert_eq!(parts(&["--ticks", "1"]), whole);
    assert_eq!(
        parts(&["--set", "render.adapter=abacus"]),
        "started jobs, started network, started window, stopped window, stopped network, stopped jobs"
    );
}

#[test]
fn it_draws_on_wayland() {
    let weston = Weston::start(&[]);
    let flags = ["--size", "320x200", "-c", "wait 90; stats; set window.fullscreen on; wait 90; stats; quit"];
    let run = finish(&mut weston.command(&flags));
    let stats: Vec<Value> = run.output.lines().map(|line| json::from_str(line).unwrap()).collect();
    assert!(run.status == 0 && number(&stats[0], "frames") > 0, "{}", run.errors);
    assert!(number(&stats[0], "width") == 320 && number(&stats[1], "width") > 320, "{stats:?}");
}

#[test]
fn the_console_takes_typing_and_the_clipboard_and_its_history_and_settings_are_kept() {
    let desktop = Desktop::start();
    let settings = desktop.home.path().join("config/fusee/starship/settings.toml");
    let saved = || std::fs::read_to_string(&settings).unwrap_or_default();
    let mut game = desktop.play(&[]);
    desktop.xdotool("key grave 2 5 ctrl+x s e t space w i n Tab f r Tab ctrl+v Return");
    wait_until("the setting", || saved().contains("\"window.frame_cap\" = 25"));
    assert_eq!(game.until("a report", |_| true)["mode"], "title", "Enter went to the console");
    drop(game);

    let get =
        |flags: &[&str]| finish(desktop.command(flags).args(["-c", "get window.frame_cap; quit"])).output;
    assert_eq!(get(&[]), "25\n");
    assert!(get(&["--headless"]).starts_with("0\n"));
    assert_eq!(get(&["--set", "window.frame_cap=9"]), "9\n");
    let _game = desktop.play(&[]);
    desktop.xdotool("key grave Up BackSpace 7 Return");
    wait_until("the line from the history", || saved().contains("= 27"));
}

#[test]
fn a_name_of_any_text_is_saved_and_a_broken_settings_file_is_left_alone() {
    let desktop = Desktop::start();
    let run = |lines: &str| finish(&mut desktop.command(&["--size", "64x64", "-c", lines]));
    run(r#"set window.title "a\"; quit\n\0#"; quit"#);
    assert_eq!(run("get window.title; quit").output, "a\"; quit\n\0#\n");

    let settings = desktop.home.path().join("config/fusee/starship/settings.toml");
    std::fs::write(&settings, "[window]\nvsync = = 1").unwrap();
    let ended = run("set window.frame_cap 30; get window.frame_cap; quit");
    assert!(ended.output == "30\n" && ended.errors.contains("settings.toml:2:9"), "{}", ended.errors);
    assert_eq!(std::fs::read_to_string(settings).unwrap(), "[window]\nvsync = = 1");
}

#[test]
fn bindings_are_saved_and_bad_ones_are_named_and_kept() {
    let desktop = Desktop::start();
    let run = |lines: &str| finish(&mut desktop.command(&["--size", "64x64", "-c", lines]));
    let settings = desktop.home.path().join("config/fusee/starship/settings.toml");
    let bad = "[input.keys]\nteleport = 't'\nleft = 'no_such_key'\n";
    std::fs::create_dir_all(settings.parent().unwrap()).unwrap();
    std::fs::write(&settings, bad).unwrap();
    let errors = run("set input.keys.fire control+x; quit").errors;
    assert!(errors.contains("input.keys.teleport") && errors.contains("no_such_key"), "{errors}");
    let lines = "get input.keys.fire; get input.keys.left; set input default; quit";
    assert_eq!(run(lines).output, "control+x\na, left\n");
    assert_eq!(
        std::fs::read_to_string(settings).unwrap(),
        format!("\"input.keys.fire\" = \"default\"\n{bad}")
    );
}
