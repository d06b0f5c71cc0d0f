use fusee::prelude::*;
use starship::{Kind, Mode, Starship, config};

const MINUTE: u32 = 3600;

fn game(arguments: &[&str]) -> Result<Harness<Starship>> {
    Harness::new(config().arguments(arguments))
}

fn play_out(game: &mut Harness<Starship>, minutes: u32) -> Result<Mode> {
    game.run("press start; wait 1")?;
    for _ in 0..minutes * MINUTE {
        if game.state().mode == Mode::Playing {
            game.tick()?;
        }
    }
    Ok(game.state().mode)
}

#[test]
fn the_pilot_wins_and_an_idle_ship_loses() -> Result {
    let seeds = if std::env::var_os("FUSEE_FULL_TESTS").is_some() { 100 } else { 10 };
    for seed in (0..seeds).map(|seed| seed.to_string()) {
        let mut piloted = game(&["--seed", &seed, "-c", "autoplay"])?;
        assert_eq!(play_out(&mut piloted, 10)?, Mode::Won, "seed {seed}");
        assert_eq!((piloted.state().battle.wave, piloted.state().high_score), (5, 0));

        let mut idle = game(&["--seed", &seed])?;
        assert_eq!(play_out(&mut idle, 2)?, Mode::Lost, "seed {seed}");
        assert_eq!(idle.status()?["lives"], 0);
    }
    Ok(())
}

#[test]
fn the_title_demo_plays_by_itself() -> Result {
    let mut game = game(&[])?;
    game.run("wait 900")?;
    assert!(game.state().mode == Mode::Title && game.state().battle.score > 0);
    game.run("press start; wait 1")?;
    let status = game.status()?;
    assert_eq!(status["mode"], "playing");
    assert_eq!(status["score"], 0);
    assert_eq!(status["lives"], 4);
    Ok(())
}

#[test]
fn a_whole_game_passes_the_sync_test() -> Result {
    let mut game = game(&["--sync-test", "-c", "wait 1; autoplay"])?;
    assert_eq!(play_out(&mut game, 10)?, Mode::Won);
    Ok(())
}

#[test]
fn the_ship_turns_and_speeds_up_as_the_rules_say_and_stays_inside() -> Result {
    let mut game = game(&[])?;
    game.run("press start; wait 1; press right; wait 18; release right; press thrust; wait 1")?;
    let ship = game.state().battle.ship(1).ok_or("no ship")?;
    assert!(ship.angle.abs() < 1e-4, "300° a second for 0.3 s leads from up to the right");
    assert!(ship.velocity.abs_diff_eq(vec2(30.0 / 60.0, 0.0), 0.01));
    let mut bounced = false;
    for _ in 0..240 {
        game.tick()?;
        let Some(ship) = game.state().battle.ship(1) else { break };
        assert!(ship.position.x <= 100.0 - 1.75);
        bounced |= ship.velocity.x < -30.0;
    }
    assert!(bounced);
    Ok(())
}

#[test]
fn fire_repeats_while_held_and_bullets_last_two_seconds() -> Result {
    let mut game = game(&[])?;
    game.run("press start; wait 1; press fire; wait 20; release fire")?;
    let speeds: Vec<_> =
        game.state().battle.bullets.values().map(|bullet| bullet.velocity.length().round()).collect();
    assert_eq!(speeds, [50.0; 3]);
    game.run("wait 122")?;
    assert_eq!(game.status()?["bullets"], 0);
    Ok(())
}

#[test]
fn asteroids_split_and_shooting_sets_the_high_score() -> Result {
    let mut game = game(&[])?;
    game.run("press start; wait 1; press fire; press left; wait 600")?;
    assert!(game.state().battle.score > 0);
    assert_eq!(game.state().high_score, game.state().battle.score);
    game.run("autoplay")?;
    let has_fragments =
        |game: &Starship| game.battle.enemies.values().any(|enemy| enemy.kind == Kind::Asteroid { size: 0 });
    assert!((0..MINUTE).any(|_| game.tick().is_ok() && has_fragments(game.state())));
    Ok(())
}

#[test]
fn the_pause_menu_holds_the_battle_and_can_quit() -> Result {
    let mut game = game(&[])?;
    game.run("key enter; wait 30; key escape; wait 1")?;
    let time = *game.state().battle.time;
    game.run("wait 60")?;
    assert_eq!((game.state().mode, *game.state().battle.time), (Mode::Paused, time));
    game.run("key up; wait 2; key enter; wait 1")?;
    assert!(game.has_quit());
    Ok(())
}

#[test]
fn the_title_screen_looks_as_it_should() -> Result {
    let mut game = game(&["--size", "480x240"])?;
    game.run("wait 420")?;
    game.assert_picture("tests/pictures/title.png");
    Ok(())
}
