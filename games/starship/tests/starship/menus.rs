use fusee::{
    input::{PadEvent, PadId},
    prelude::*,
};
use starship::{Mode, Starship, config};

fn game() -> Result<Harness<Starship>> {
    Harness::new(config().arguments(["--sync-test", "--size", "640x320", "-c", "wait 1"]))
}

/// Gives the mode and the control with the focus afterwards.
fn tap(game: &mut Harness<Starship>, keys: &str) -> Result<(Mode, String)> {
    keys.split(' ').try_for_each(|key| game.run(&format!("wait 1; key {key}; wait 2")).map(drop))?;
    Ok((game.state().mode, game.state().ui.focus().unwrap_or_default().to_owned()))
}

#[test]
fn start_begins_a_game_wherever_the_focus_is_and_enter_follows_it() -> Result {
    let mut game = game()?;
    assert_eq!(tap(&mut game, "s enter escape")?, (Mode::Title, "SETTINGS".into()));
    game.run("press start; wait 1")?;
    assert_eq!(game.state().mode, Mode::Playing);
    game.run("release start; press pause; wait 1; press menu_down; wait 1")?;
    assert_eq!(game.state().ui.focus(), Some("RESTART"));
    Ok(())
}

#[test]
fn a_key_is_rebound_from_the_pause_menu() -> Result {
    let mut game = game()?;
    tap(&mut game, "enter escape down down enter left down down down down enter p")?;
    assert_eq!(game.run("get input.keys.fire; get input.keys.pause")?, "p\nescape");
    game.assert_picture("tests/pictures/controls.png");
    assert_eq!(tap(&mut game, "escape")?, (Mode::Paused, "SETTINGS".into()));
    assert_eq!(tap(&mut game, "escape space")?.0, Mode::Playing);
    assert_eq!(game.status()?["bullets"], 0);
    tap(&mut game, "p")?;
    assert_eq!(game.status()?["bullets"], 1);
    Ok(())
}

#[test]
fn a_gamepad_alone_plays_from_the_title_to_the_ending_and_back() -> Result {
    let mut game = game()?;
    assert_eq!(tap(&mut game, "pad_south pad_start")?, (Mode::Paused, "RESUME".into()));
    assert_eq!(tap(&mut game, "pad_east right_trigger pad_south")?.0, Mode::Playing);
    let battle = &game.state().battle;
    assert!(battle.bullets.len() == 1 && battle.ship(1).is_some_and(|ship| ship.velocity.y > 0.0));
    assert!((0..7200).any(|_| game.tick().is_ok() && game.state().mode == Mode::Lost));
    assert_eq!(tap(&mut game, "pad_south")?.0, Mode::Lost, "a last shot clicks nothing");
    game.run("wait 90")?;
    assert_eq!(tap(&mut game, "pad_down pad_south")?, (Mode::Title, "PLAY".into()));
    Ok(())
}

#[test]
fn a_crash_shakes_the_gamepad_and_the_demo_does_not() -> Result {
    let mut game = Harness::<Starship>::new(config())?;
    game.send_from_pad(PadId(0), PadEvent::Connected { model: "pad".into(), unit: String::new() });
    game.run("wait 900")?;
    assert!(game.state().battle.score > 0 && game.take_rumbles().is_empty());
    game.run("press start; wait 1")?;
    assert!((0..7200).any(|_| game.tick().is_ok() && game.state().battle.lives == 3));
    game.run("wait 1")?;
    assert_eq!(game.take_rumbles()[&PadId(0)].heavy, 1.0);
    Ok(())
}

#[test]
fn a_game_plays_as_it_did_in_the_first_release() -> Result {
    let mut game = Harness::<Starship>::new(config())?;
    game.run(
        "wait 50; key enter; wait 5; press fire; press left; wait 400; key escape; wait 20; key escape",
    )?;
    let expected = r#"{"tick":3575,"paused":false,"net":"off","mode":"playing","wave":2,"score":3320,"lives":2,"ships":1,"enemies":6,"bullets":14,"high_score":3320}"#;
    assert_eq!(game.run("wait 3000; press start; wait 100; status")?, expected);
    assert_eq!(game.run("state battle.berths.0.ship.angle.value")?, "37.786407");
    Ok(())
}
