use fusee::prelude::*;
use gaia::{Mode, Motion};

use crate::support::{Game, SUMMITS};

/// Gives the mode and the control with the focus afterwards.
fn tap(game: &mut Game, keys: &str) -> Result<(Mode, String)> {
    keys.split(' ').try_for_each(|key| game.run(&format!("wait 1; key {key}; wait 2")).map(drop))?;
    Ok((game.harness.state().mode, game.harness.state().ui.focus().unwrap_or_default().to_owned()))
}

#[test]
fn the_pause_menu_holds_everything_and_frees_the_mouse() -> Result {
    let mut game = Game::on_hills(&[])?;
    game.run("press forward; wait 10")?;
    assert_eq!(game.harness.runner().window().cursor, Cursor::Grabbed);
    assert_eq!(tap(&mut game, "escape")?, (Mode::Paused, "Resume".into()));
    assert_eq!(game.harness.runner().window().cursor, Cursor::Free);
    let held = game.run("state journey; state hour")?;
    assert_eq!(game.run("wait 20; state journey; state hour")?, held);
    assert_eq!(tap(&mut game, "down down down enter")?, (Mode::Title, "Set out".into()));
    assert_eq!(tap(&mut game, "down enter escape")?, (Mode::Title, "Settings".into()));
    game.run("press start; wait 1")?;
    assert_eq!(game.harness.status()?["mode"], "playing");
    Ok(())
}

#[test]
fn a_rebound_key_takes_off() -> Result {
    let mut game = Game::on_hills(&["--set", "input.keys.fly=g"])?;
    for (key, motion) in [("f", Motion::Walking), ("g", Motion::Flying)] {
        tap(&mut game, key)?;
        assert_eq!(game.journey().player.motion, motion);
    }
    Ok(())
}

#[test]
fn a_gamepad_alone_pauses_flies_and_leaves_the_ending() -> Result {
    let mut game = Game::on_hills(&[])?;
    assert_eq!(tap(&mut game, "pad_start")?.0, Mode::Paused);
    assert_eq!(tap(&mut game, "pad_east pad_north")?.0, Mode::Playing);
    assert_eq!(game.journey().player.motion, Motion::Flying);
    for (at, _) in SUMMITS {
        game.run(&format!("teleport x={} z={}; wait 1", 10.0 * at.x, 10.0 * at.y))?;
    }
    assert_eq!(tap(&mut game, "pad_south")?.0, Mode::Won, "a last jump clicks nothing");
    game.run("wait 60")?;
    assert_eq!(tap(&mut game, "pad_south")?.0, Mode::Playing);
    assert_eq!(game.journey().found(), 3);
    Ok(())
}
