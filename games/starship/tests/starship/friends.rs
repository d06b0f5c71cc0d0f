//! Several ships, at one screen and online.

use fusee::prelude::*;
use starship::{Mode, Starship, config};

#[test]
fn at_one_screen_friends_join_by_firing_and_share_the_lives() -> Result {
    let mut game = Harness::<Starship>::new(config().arguments(["--sync-test"]))?;
    game.run("press start; wait 5; key k; press fire player=4; wait 5; press thrust player=2; wait 30")?;
    let battle = &game.state().battle;
    assert_eq!(
        (battle.ships().map(|(player, _)| player).collect::<Vec<_>>(), battle.lives),
        (vec![1, 2, 4], 8)
    );
    assert_eq!(
        [1, 2].map(|player| battle.ship(player).is_some_and(|ship| ship.velocity.y > 0.0)),
        [false, true]
    );
    game.run("release thrust player=2; release fire player=4")?;
    for _ in 0..60_000 {
        game.tick()?;
        let battle = &game.state().battle;
        assert!(battle.ships().count() <= battle.lives as usize);
        if game.state().mode == Mode::Lost {
            return Ok(());
        }
    }
    Err("ships that do nothing never lose".into())
}

#[test]
fn a_save_with_one_ship_from_version_1_plays_on() -> Result {
    let mut game = Harness::<Starship>::new(config())?;
    game.run(&format!(
        "load {}",
        quote(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/version-1.save"))
    ))?;
    let battle = &game.state().battle;
    assert_eq!(
        (battle.ship(1).map(|ship| ship.position.y), battle.bullets.len(), battle.lives),
        (Some(35.734295), 13, 4)
    );
    game.run("wait 60").map(drop)
}

#[test]
fn four_pilots_win_a_match_and_one_machines_menu_stops_nobody() -> Result {
    let config = || config().set("online.lag", 60).set("online.loss", 0.05);
    let mut game = Match::<Starship>::new(config(), 3)?;
    game.run(2, "key escape; wait 5; key a; wait 30")?;
    let state = game.machine(1).state();
    assert_eq!((state.mode, state.battle.ship(2).map(|ship| *ship.angle)), (Mode::Playing, Some(PI / 2.0)));
    game.run(2, "key escape; wait 5; key space; wait 20")?;
    assert_eq!(game.machine(1).state().battle.bullets.len(), 1);
    game.join(config())?;
    game.run(1, "autoplay; wait 30")?;
    assert_eq!(game.machine(3).state().battle.ships().count(), 4);
    for _ in 0..100 {
        if game.machine(4).state().mode == Mode::Playing {
            game.wait(200)?;
        }
    }
    game.wait(120)?;
    assert!((1..=4).all(|machine| game.machine(machine).state().mode == Mode::Won));
    game.run(3, "press start; wait 30")?;
    assert_eq!((game.machine(1).state().mode, game.machine(1).state().battle.wave), (Mode::Playing, 1));
    Ok(())
}
