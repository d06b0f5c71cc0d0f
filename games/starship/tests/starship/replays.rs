use std::{env, fs, process::Command, thread, time::Duration};

use fusee::prelude::*;

use crate::process::{Finished, Guarded, finish, headless, starship};

fn is_full() -> bool {
    env::var_os("FUSEE_FULL_TESTS").is_some()
}

/// A busy player, who changes a key about six times a second and starts anew when the game is over.
fn random_play(seed: u64, ticks: u32) -> Vec<String> {
    let (mut random, mut held, mut lines, mut left) = (Random::new(seed), [false; 5], Vec::new(), ticks);
    while left > 0 {
        let (key, wait) = (random.range(0..held.len()), left.min(random.range(1..20)));
        held[key] ^= true;
        let action = ["thrust", "left", "right", "fire", "start"][key];
        lines.extend([
            format!("{} {action}", if held[key] { "press" } else { "release" }),
            format!("wait {wait}"),
        ]);
        left -= wait;
    }
    lines
}

#[test]
fn ten_minutes_fit_in_100_kb_and_replay_alike_with_any_workers_and_build() -> Result {
    let home = tempfile::tempdir()?;
    fs::write(home.path().join("play.cfg"), random_play(1, 36_000).join("\n"))?;
    let Finished { output: recorded, errors, .. } =
        headless(home.path(), &["--seed", "5", "--exec", "play.cfg", "--ticks", "36000", "--record", "run"]);
    let bytes = home.path().join("run").metadata()?.len();
    assert!(recorded.starts_with("tick=36000 ") && bytes < 100_000, "{bytes} bytes; {errors}");
    fs::write(home.path().join("hashes.cfg"), "wait 1; hash\n".repeat(36_000))?;
    let flags = ["--headless", "--replay", "run", "--exec", "hashes.cfg"];
    let [none, one, seven] =
        ["0", "1", "7"].map(|workers| finish(starship(home.path(), &flags).args(["--workers", workers])));
    assert!(
        none.errors.is_empty() && none.output.lines().count() == 36_001 && none.output.ends_with(&recorded)
    );
    assert!(none.output == one.output && none.output == seven.output);

    let Some(release) = env::var_os("STARSHIP_RELEASE") else {
        eprintln!("left out: the release build, which `cargo xtask test --full` makes");
        return Ok(());
    };
    let other = finish(Command::new(release).current_dir(home.path()).args(flags));
    assert!(other.output == none.output && other.errors.contains("another build"), "{}", other.errors);
    Ok(())
}

#[cfg(target_os = "linux")]
#[test]
fn a_window_at_any_frame_rate_and_a_headless_run_replay_each_other() -> Result {
    let desktop = crate::desktop::Desktop::start();
    let home = desktop.home.path();
    let ticks = if is_full() { 36_000 } else { 1500 };
    fs::write(home.join("play.cfg"), random_play(2, ticks).join("\n"))?;
    fs::write(home.join("hashes.cfg"), "wait 1; hash\n".repeat(ticks as usize))?;
    headless(home, &["--exec", "play.cfg", "--ticks", &ticks.to_string(), "--record", "run"]);
    let expected = headless(home, &["--replay", "run", "--exec", "hashes.cfg"]).output;
    let flags = ["--replay", "run", "--size", "160x90", "-c", "timescale 60", "--exec", "hashes.cfg"];
    for cap in ["window.frame_cap=7", "window.frame_cap=144"] {
        let Finished { status, output, .. } = finish(desktop.command(&flags).args(["--set", cap]));
        assert!(status == 0 && output.lines().count() == ticks as usize && expected.starts_with(&output));
    }
    assert!(!home.join("data").exists(), "a replay writes no player's file");
    assert!(!home.join("config/fusee").exists(), "a replay writes no player's file");

    let mut game = desktop.play(&["--record", "played"]);
    desktop.xdotool("key Return keydown space keydown Left mousemove 300 200 click 1");
    game.until("bullets", |report| report["mode"] == "playing" && report["bullets"].as_u64() > Some(4));
    game.process.interrupt();
    let replayed = headless(home, &["--replay", "played"]);
    assert!(replayed.status == 0 && replayed.errors.is_empty(), "{}", replayed.errors);
    Ok(())
}

#[test]
fn a_save_loaded_in_a_new_process_ends_like_the_unbroken_run() -> Result {
    let home = tempfile::tempdir()?;
    for seed in 0..if is_full() { 100 } else { 12 } {
        let script = random_play(seed, 2000);
        let (before, after) = script.split_at(Random::new(seed).range(0..script.len()));
        let (before, after) = (before.join(";"), after.join(";"));
        let unbroken =
            headless(home.path(), &["--seed", "4", "-c", &format!("{before}; save a; {after}; quit")]);
        let loaded = headless(home.path(), &["-c", &format!("load a; {after}; quit")]);
        assert!(loaded.status == 0 && loaded.output == unbroken.output, "seed {seed}: {}", loaded.errors);
    }
    Ok(())
}

#[test]
fn being_killed_while_saving_never_loses_the_previous_save() -> Result {
    let (home, mut random) = (tempfile::tempdir()?, Random::new(1));
    fs::write(
        home.path().join("saving.cfg"),
        format!("echo saving\n{}", "wait 1; save saves/a\n".repeat(3000)),
    )?;
    headless(home.path(), &["-c", "save saves/a; quit"]);
    let mut saver = starship(home.path(), &["--headless", "--exec", "saving.cfg"]);
    let mut caught_writing = 0;
    for _ in 0..200 {
        let (mut game, mut printed) = Guarded::reading(&mut saver);
        printed.next().ok_or("no output")??;
        thread::sleep(Duration::from_micros(random.range(500..6000)));
        game.0.kill().and_then(|()| game.0.wait())?;
        caught_writing += u32::from(home.path().join("saves").read_dir()?.count() > 1);
        assert_eq!(headless(home.path(), &["-c", "load saves/a; quit"]).errors, "");
    }
    headless(home.path(), &["-c", "save saves/a; quit"]);
    assert!(caught_writing > 0, "no kill came during a write");
    assert_eq!(home.path().join("saves").read_dir()?.count(), 1, "drafts are cleared away");
    Ok(())
}

#[test]
fn a_killed_run_leaves_a_recording_up_to_its_last_second() -> Result {
    let home = tempfile::tempdir()?;
    let flags = ["--headless", "--record", "run", "-c", "press start; press fire; wait 1000; echo late"];
    let (mut game, mut printed) = Guarded::reading(&mut starship(home.path(), &flags));
    printed.next().ok_or("no output")??;
    game.0.kill().and_then(|()| game.0.wait())?;
    let Finished { status, output, errors } = headless(home.path(), &["--replay", "run"]);
    let tick: u32 = output.trim_start_matches("tick=").split(' ').next().unwrap_or_default().parse()?;
    assert!(status == 0 && tick >= 940 && errors.contains("killed"), "{tick}; {errors}");
    Ok(())
}

#[cfg(target_os = "linux")]
#[test]
fn a_save_that_cannot_be_written_is_an_error_and_the_previous_one_is_intact() -> Result {
    let home = tempfile::tempdir()?;
    headless(home.path(), &["-c", "save a; quit"]);
    let previous = fs::read(home.path().join("a"))?;
    // A limit on the size of files stops a write halfway, as a full disk does.
    let script = "trap '' XFSZ; ulimit -f 1; exec \"$0\" --headless -c 'wait 600; save a; quit'";
    let program = env!("CARGO_BIN_EXE_starship");
    let full = finish(Command::new("sh").current_dir(home.path()).args(["-c", script, program]));
    assert!(full.status == 1 && full.errors.contains("a: cannot write"), "{}", full.errors);
    assert!(fs::read(home.path().join("a"))? == previous && home.path().read_dir()?.count() == 1);
    for flags in [["-c", "save /proc/a"], ["--record", "/dev/full"], ["-c", "pause"], ["-c", "pause; wait 1"]]
    {
        assert_eq!(headless(home.path(), &flags).status, 1, "{flags:?}");
    }
    Ok(())
}
