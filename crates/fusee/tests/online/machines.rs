//! What belongs to one machine: its keys, its local part, and the stock screen.

use std::{thread::sleep, time::Duration};

use fusee::{input::InputEvent, json, prelude::*};

use crate::arena::{Arena, Menu, config, lagging};

#[test]
fn without_a_local_part_the_first_players_keys_reach_the_game() -> Result {
    let mut game = Match::<Arena>::new(lagging(), 2)?;
    game.run(2, "key k; key space; wait 30")?;
    assert_eq!((game.machine(1).state().keys_seen, game.machine(1).state().pawns[&2].shots), (0, 1));
    game.run(1, "key k; wait 30")?;
    assert_eq!(game.machine(2).state().keys_seen, 1);
    game.machine(1).send(InputEvent::Pressed(Key::K.into()));
    game.wait(30)?;
    assert!(game.machine(2).state().holds_k);
    game.remove(1);
    game.wait(30)?;
    assert!(!game.machine(2).state().holds_k);
    Ok(())
}

#[test]
fn a_local_part_has_its_own_keys_and_settings_and_speaks_by_actions_and_commands() -> Result {
    let own = |taste: u32| lagging().set("taste", taste).arguments(["--menu"]);
    let mut game = Match::<Arena>::of([own(3).arguments(["--menu", "-c", "pointer 3 4"]), own(4)])?;
    game.run(1, "key k")?;
    game.run(2, "pointer 700.5 -20; key escape; wait 2; key space; type \"a; b\"; wait 40")?;
    for (machine, expected) in [(1, (false, 3, Some(1))), (2, (true, 4, Some(2)))] {
        let menu = game.machine(machine).runner().local::<Menu>().ok_or("no menu")?;
        assert_eq!((menu.is_open, menu.taste, menu.player), expected);
        let state = game.machine(machine).state();
        assert_eq!((state.pawns[&2].aim, state.pawns[&2].shots, state.keys_seen), (vec2(700.5, -20.0), 0, 0));
        assert_eq!(state.pawns[&1].aim, vec2(3.0, 4.0));
        assert_eq!(state.events().last(), Some(&"2: a; b"));
    }
    Ok(())
}

#[test]
fn what_a_local_part_does_at_one_screen_is_recorded_and_it_is_never_rewound() -> Result {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("run.replay").display().to_string();
    let mut game = Harness::<Arena>::new(config().arguments(["--menu", "--record", &file]))?;
    game.run("pointer 5 6; key escape; wait 2; type hello; wait 10; rewind 3")?;
    assert_eq!(game.runner().local::<Menu>().map(|menu| menu.ticks), Some(12));
    drop(game);
    let mut replay = Harness::<Arena>::new(config().arguments(["--replay", &file]))?;
    replay.run("wait 11")?;
    assert_eq!((replay.state().pawns[&1].aim, replay.state().events()), (vec2(5.0, 6.0), vec!["1: hello"]));
    Ok(())
}

fn figures(game: &mut Harness<Arena>) -> Result<json::Value> {
    Ok(json::from_str(&game.run("online")?)?)
}

/// Ticks real machines until each one's figures are as wanted.
fn until(games: &mut [&mut Harness<Arena>], is_done: impl Fn(&json::Value) -> bool) -> Result {
    for _ in 0..3000 {
        games.iter_mut().try_for_each(|game| game.tick())?;
        if games.iter_mut().all(|game| figures(game).is_ok_and(|figures| is_done(&figures))) {
            return Ok(());
        }
        sleep(Duration::from_millis(10));
    }
    Err(format!("it stays at {}", figures(games[0])?).into())
}

#[test]
fn the_stock_screen_joins_over_quic_and_no_secret_reaches_a_recording() -> Result {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("run.replay");
    let mut host =
        Harness::<Arena>::new(config().set("online.players", 2).arguments(["--host=127.0.0.1:0"]))?;
    until(&mut [&mut host], |figures| figures["state"] == "waiting")?;
    let invitation = figures(&mut host)?["invitation"].as_str().ok_or("no invitation")?.to_owned();
    (0..10).try_for_each(|_| host.tick())?;
    assert_eq!(host.runner().tick(), 0);

    let mut guest = Harness::<Arena>::new(config().arguments([format!("--record={}", file.display())]))?;
    guest.run("wait 3; key f2")?;
    // The name has the focus first, and then come the invitation, Paste and Join.
    guest.draw()?;
    guest.run(&format!("type Ada; key tab; type {invitation}; wait 3; key tab; key tab; key enter"))?;
    until(&mut [&mut host, &mut guest], |figures| {
        figures["confirmed"].as_u64() > Some(30) && figures["players"] == 2
    })?;
    assert_eq!(host.state().events(), ["Player 1 joins", "Ada joins"]);

    drop(host);
    until(&mut [&mut guest], |figures| figures["reason"] == "the host has ended the match")?;
    drop(guest);
    let mut replay = Harness::<Arena>::new(config().arguments([format!("--replay={}", file.display())]))?;
    while !replay.has_quit() {
        replay.tick()?;
        assert!(!replay.runner().input().events().iter().any(|event| matches!(event, InputEvent::Text(_))));
    }
    assert_eq!(replay.state().events()[..2], ["Player 1 joins", "Ada joins"]);
    Ok(())
}

#[test]
fn nobody_joins_without_the_secret_or_at_a_host_with_another_certificate() -> Result {
    let mut host = Harness::<Arena>::new(config().arguments(["--host=127.0.0.1:0"]))?;
    let invitation: fusee::online::Address =
        figures(&mut host)?["invitation"].as_str().unwrap_or_default().parse()?;
    let (mut guessed, mut impostor) = (invitation.clone(), invitation.clone());
    guessed.secret[15] ^= 1;
    impostor.certificate[0] ^= 1;
    for (flag, address, expected) in [
        ("join", guessed.to_string(), "no such match"),
        ("watch", impostor.to_string(), "not the host that the code names"),
        ("host-at", invitation.to_string(), "not this relay's address"),
        ("join", invitation.place.clone(), "copy all of it"),
    ] {
        let error = Harness::<Arena>::new(config().arguments([format!("--{flag}={address}")])).err();
        assert!(
            error.as_ref().is_some_and(|error| error.to_string().contains(expected)),
            "{flag}: {error:?}"
        );
    }
    Ok(())
}
