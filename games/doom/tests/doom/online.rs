//! Co-op and deathmatch in a simulated match.

use doom::{Doom, Mode, config, world::World};
use fusee::{input::InputEvent, prelude::*};

fn lagging(flags: &[&str]) -> Config {
    config().set("online.lag", 50).set("online.loss", 0.03).arguments(flags.to_vec())
}

fn world(game: &mut Match<Doom>, machine: usize) -> &World {
    game.machine(machine).state().world.as_ref().expect("a map is being played")
}

#[test]
fn eight_players_start_apart_and_one_who_leaves_vanishes() -> Result {
    let mut game = Match::<Doom>::new(config(), 8)?;
    game.wait(30)?;
    let seen = world(&mut game, 8);
    let places: Vec<_> = seen.present().map(|player| seen.body(player).place()).collect();
    assert_eq!(places.len(), 8);
    for (index, place) in places.iter().enumerate() {
        assert!(places[..index].iter().all(|other| other.distance(*place) >= 32.0), "{places:?}");
    }
    game.remove(3);
    game.wait(30)?;
    assert_eq!(world(&mut game, 1).present().collect::<Vec<_>>(), [0, 1, 3, 4, 5, 6, 7]);
    let back = game.join(config())?;
    game.wait(60)?;
    assert!(world(&mut game, back).body(2).is_alive());
    Ok(())
}

#[test]
fn each_machine_has_its_own_mouse_menu_and_line_of_chat() -> Result {
    let flags = ["--map=E1M1", "--skill=1"];
    let mut game = Match::<Doom>::of([
        lagging(&flags),
        lagging(&[]).set("mouse.sensitivity", 2).set("online.name", "Ada"),
    ])?;
    game.wait(30)?;
    let angles = |game: &mut Match<Doom>| [0, 1].map(|player| world(game, 1).body(player).angle);
    let before = angles(&mut game);
    for _ in 0..40 {
        (1..=2).for_each(|machine| game.machine(machine).send(InputEvent::Motion(vec2(-25.0, 0.0))));
        game.wait(1)?;
    }
    game.wait(40)?;
    for ((before, after), expected) in before.into_iter().zip(angles(&mut game)).zip([2.2, 4.4]) {
        assert!(((after - before).rem_euclid(TAU) - expected).abs() < 1e-3, "{before} {after}");
    }

    game.run(2, "key t; wait 3; key w; type \"go; quit \\\"now\\\"\"; wait 2; key enter; wait 30")?;
    assert_eq!(
        game.machine(1).status()?["chat"].as_array().and_then(|chat| chat.last()),
        Some(&fusee::json::json!(["Ada", "go; quit \"now\""]))
    );
    assert_eq!(world(&mut game, 1).body(1).velocity, Vec3::ZERO);
    let seconds = world(&mut game, 2).seconds;
    game.run(2, "key escape; wait 60")?;
    assert!(world(&mut game, 2).seconds > seconds + 0.9 && game.run(2, "god").is_err());
    Ok(())
}

#[test]
fn a_deathmatch_counts_frags_and_brings_back_players_and_pickups() -> Result {
    let mut game = Match::<Doom>::of([lagging(&["--map=E1M1", "--deathmatch"]), lagging(&[])])?;
    game.run(1, "wait 30; warp x=-160 y=304 angle=0; warp x=-60 y=304 player=2; wait 60; press fire")?;
    assert_eq!(world(&mut game, 2).monsters().count(), 0);
    game.run(1, "wait 500; release fire")?;
    let seen = world(&mut game, 2);
    assert!(!seen.body(1).is_alive() && seen.players[0].keys.len() == 3);
    assert_eq!([0, 1].map(|player| seen.players[player].score.frags), [1, 0]);
    game.run(2, "wait 60; key e; wait 40")?;
    let seen = world(&mut game, 1);
    assert!(seen.body(1).is_alive() && seen.body(1).place().distance(seen.body(0).place()) > 500.0);

    let gifts = |world: &World| world.actors.values().filter(|actor| actor.kind.gives.is_some()).count();
    let (before, bonus) =
        (gifts(seen), seen.actors.values().find(|it| it.kind.gives.as_ref().is_some_and(|gift| gift.item)));
    let [x, y] = bonus.ok_or("no bonus")?.place().to_array();
    game.run(1, &format!("warp x={x} y={y}; wait 40; warp x=-160 y=304; wait 20"))?;
    assert!(gifts(world(&mut game, 2)) < before);
    game.wait(1830)?;
    assert!(gifts(world(&mut game, 2)) >= before && game.machine(2).state().mode == Mode::Playing);
    Ok(())
}
