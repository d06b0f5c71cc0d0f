//! Menus, the way from map to map, saves and sound.

use doom::Mode;
use fusee::prelude::*;

use crate::support::*;

fn click(game: &mut Game, label: &str) -> Result {
    let ui = &game.run("wait 30")?.harness.state().ui;
    let place = ui.find(label, View::new(1280, 720)).ok_or(format!("no {label}"))?.center();
    game.run(format!("pointer {} {}; wait 1; click; wait 3", place.x, place.y)).map(drop)
}

#[test]
fn a_game_is_chosen_paused_saved_and_loaded_by_the_menus() -> Result {
    let mut game = Game::freedoom(&[])?;
    game.run("wait 2; key down; wait 2; key left; wait 2; key down; wait 2; key right; wait 2")?;
    click(&mut game, "New game")?;
    assert_eq!((game.mode(), game.level().name.as_str(), game.world().skill), (Mode::Playing, "MAP01", 4));
    let seconds =
        game.run("press forward; wait 30; release forward; wait 200; key escape; wait 1")?.world().seconds;
    assert_eq!(game.run("wait 30")?.world().seconds, seconds);
    click(&mut game, "Save game")?;
    let place = game.body().place();
    game.run("map e2m2; key escape")?;
    click(&mut game, "Load game")?;
    assert_eq!(game.mode(), Mode::Playing);
    assert_eq!(game.level().name.as_str(), "MAP01");
    assert_eq!(game.body().place(), place);
    Ok(())
}

#[test]
fn a_save_goes_on_alike_in_another_run() -> Result {
    let mut game = Game::freedoom(&["--map", "map03"])?;
    let file = quote(game.folder.path().join("my save").to_str().ok_or("an odd path")?).to_string();
    let hash = game
        .harness
        .run(&format!("wake; press forward; press fire; wait 200; save {file}; wait 200; hash"))?;
    assert_eq!(
        Game::freedoom(&[])?.harness.run(&format!("load {file}; wait 200; hash"))?.lines().last(),
        hash.lines().last()
    );
    Ok(())
}

#[test]
fn exits_lead_through_the_campaign_to_its_end() -> Result {
    let table = [
        ("E1M1", 11, Some("E1M2")),
        ("E2M5", 51, Some("E2M9")),
        ("E2M9", 11, Some("E2M6")),
        ("E1M8", 11, None),
        ("MAP15", 51, Some("MAP31")),
        ("MAP31", 11, Some("MAP16")),
        ("MAP30", 11, None),
        ("MINE", 11, None),
    ];
    for (map, exit, next) in table {
        let plan = Plan::new([Room::new([0, 0], [128, 128])], [[90, 64, 0, 1]])
            .with([128, 64], Mark::action(exit, 0));
        let mut game = Game::of_file(&wad(&plan.lumps(map)), &[])?;
        assert_eq!(
            game.run(format!("press start; wait 2; give all; {TAP_USE}"))?.mode(),
            Mode::Tally,
            "{map}"
        );
        game.run(format!("wait 30; {TAP_USE}; wait 2"))?;
        assert_eq!(game.mode(), if next.is_some() { Mode::Playing } else { Mode::Won }, "{map}");
        if let Some(next) = next {
            assert_eq!(game.level().name.as_str(), next);
            assert_eq!(game.player().kit.guns.len(), 9);
            assert_eq!(game.player().keys.len(), 0);
        }
    }
    Ok(())
}

#[test]
fn the_dead_start_the_map_again_or_rejoin_their_friend() -> Result {
    let rooms = [Room::new([0, 0], [256, 128]), Room { kind: 16, ..Room::new([256, 0], [512, 128]) }];
    let plan = Plan::new(rooms, [[64, 64, 0, 1], [128, 64, 0, 2]]);
    for (players, mode) in [("1", Mode::Dead), ("2", Mode::Playing)] {
        let mut game = Game::of([plan.clone()], &["--players", players])?;
        assert_eq!((game.run("warp x=400 y=64; wait 400")?.mode(), game.body().health), (mode, 0));
        game.run(format!("{TAP_USE}; wait 1"))?;
        assert_eq!(game.mode(), Mode::Playing);
        assert_eq!(game.body().health, 100);
        assert_eq!(game.body().place(), vec2(64.0, 64.0));
        assert_eq!(game.world().seconds > 6.0, players == "2");
    }
    Ok(())
}

#[test]
fn skills_choose_things_and_a_deathmatch_start_will_do() -> Result {
    let mut lumps = Plan::new([Room::new([0, 0], [512, 128])], []).lumps("MAP01");
    let zombies = [1, 2, 2, 4, 4, 4, 7 | 16].map(|flags| [400, 64, 0, 3004, flags]);
    lumps[1].1 = words(&[zombies.concat(), vec![64, 64, 0, 11, 7, 9, 9, 0, 777, 7]].concat());
    for (skill, players, monsters) in
        [("1", "1", 1), ("2", "1", 1), ("3", "1", 2), ("4", "1", 3), ("5", "2", 4)]
    {
        let status =
            Game::of_file(&wad(&lumps), &["--map", "MAP01", "--skill", skill, "--players", players])?
                .harness
                .status()?;
        assert_eq!(status["monsters"], monsters);
        assert_eq!(status["players"][0]["x"], 64.0);
        assert_eq!(status["unsupported"][0], 777);
    }
    Ok(())
}

#[test]
fn a_sound_comes_from_its_side_of_the_nearest_player() -> Result {
    // A zombie wakes to the north of where the players are sent.
    let plan = Plan::new(
        [Room::new([-4000, -500], [500, 500])],
        [[0, 0, 0, 1], [-3900, 0, 0, 2], [0, 300, 270, 3004]],
    );
    let mut game = Game::of([plan], &["--players", "2"])?;
    let mut listen = |lines: &str| {
        game.harness.listen("warp x=-3900 y=-200; warp x=-3900 y=-300 player=2; wait 120")?;
        game.harness.listen(&format!("map t0; {lines}; wait 28")).map(|mix| (mix.left(), mix.right()))
    };
    let (left, right) = listen("god")?;
    assert!(left > 2.0 * right && left > 0.005, "{left} {right}");
    let (left, right) = listen("warp x=-3900 y=200; warp x=0 y=0 angle=180 player=2")?;
    assert!(right > 2.0 * left && right > 0.005, "{left} {right}");
    Ok(())
}

#[test]
fn a_patch_with_no_maps_fits_both_campaigns() -> Result {
    let mut game = Game::of_file(&wad(&crate::looks::own_art()), &["--map", "e1m1"])?;
    assert_eq!(game.run("map map02")?.level().name.as_str(), "MAP02");
    Ok(())
}
