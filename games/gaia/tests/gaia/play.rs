use fusee::{input::InputEvent, math::atan2, prelude::*};
use gaia::{Gaia, Journey, Mode, Motion, config};

use crate::support::{Game, whereabouts};

/// A map that is flat, and too high for plants.
fn plateau() -> Result<Game> {
    let mut game = Game::on(65, |_| 4000.0, &["--spacing", "100"])?;
    game.run("teleport x=3000 z=3000; look yaw=0")?;
    Ok(game)
}

#[test]
fn each_action_leads_its_way_at_the_speed_of_the_rules() -> Result {
    let mut game = plateau()?;
    for (lines, way) in [
        ("press forward", Vec3::NEG_Z),
        ("release forward; press back", Vec3::Z),
        ("release back; press strafe_left", Vec3::NEG_X),
        ("release strafe_left; press strafe_right; press sprint", Vec3::X * 2.0),
        ("release strafe_right; release sprint; look yaw=90; axis move 0 0.5", Vec3::X * 0.5),
    ] {
        let (from, to) = (game.after(&format!("{lines}; wait 30"))?.0, game.after("wait 30")?.0);
        assert!((to - from).distance(5.0 * way) < 0.02, "{lines}: {}", to - from);
    }
    Ok(())
}

#[test]
fn walking_keeps_to_the_ground_and_is_slower_uphill() -> Result {
    let mut game = Game::on(65, |sample| 4000.0 + 10.0 * sample.x, &["--spacing", "10"])?;
    let mut covered = Vec::new();
    for yaw in [90, 270] {
        game.run(&format!("teleport x=300 z=300; look yaw={yaw}; press forward"))?;
        for _ in 0..60 {
            let (feet, ground) = game.after("wait 1")?;
            assert!(feet.y == ground && (ground - 4000.0 - feet.x).abs() < 0.01, "{feet} over {ground}");
        }
        covered.push(game.after("")?.0.x - 300.0);
    }
    assert!((4.0..7.0).contains(&covered[0]) && covered[1] < -9.0, "{covered:?}");
    Ok(())
}

#[test]
fn a_jump_is_as_high_as_gravity_allows_and_lands() -> Result {
    let mut game = plateau()?;
    game.run("press jump")?;
    let heights: Vec<_> = (0..30).map(|_| Ok(game.after("wait 1")?.0.y - 4000.0)).collect::<Result<_>>()?;
    let top = heights.iter().copied().fold(0.0, f32::max);
    assert!((top - 7.0 * 7.0 / (2.0 * 18.0)).abs() < 0.15 && heights[29] == 0.0, "{heights:?}");
    Ok(())
}

#[test]
fn flight_holds_its_height_until_it_is_ended() -> Result {
    let mut game = plateau()?;
    let high = game.after("press fly; press jump; wait 90; release jump; release fly; wait 90")?.0.y;
    assert!(high > 4060.0 && (game.after("wait 60")?.0.y - high).abs() < 0.1, "{high}");
    assert_eq!(game.after("press fly; wait 200")?.0.y, 4000.0);
    assert_eq!(game.journey().player.motion, Motion::Walking);
    Ok(())
}

#[test]
fn flight_crosses_100_km_in_three_minutes_and_ends_at_the_edge() -> Result {
    let mut game = Game::on(11, |_| 100.0, &["--spacing", "10000"])?;
    game.run(
        "teleport x=0 z=30000; look yaw=90; press fly; press sprint; press jump; wait 120; release jump",
    )?;
    assert_eq!(game.after("press forward; wait 5280")?.0.x, 100_000.0);
    Ok(())
}

#[test]
fn the_fastest_flight_does_not_pass_through_a_thin_wall() -> Result {
    let mut game =
        Game::on(257, |sample| if sample.x == 200.0 { 9000.0 } else { 10.0 }, &["--spacing", "4"])?;
    game.run("teleport x=0 z=500 y=3000; look yaw=90; press sprint; press forward")?;
    for _ in 0..40 {
        let (feet, ground) = game.after("wait 1")?;
        assert!(feet.y >= ground && (feet.x <= 800.0 || feet.y >= 9000.0), "{feet} over {ground}");
    }
    assert!(game.after("")?.0.x > 796.0);
    Ok(())
}

#[test]
fn deep_water_is_swum_and_a_sea_without_depths_is_walked_on() -> Result {
    let coast = |sample: Vec2| 5.0 * (sample.x - 32.0);
    let mut flat = Game::on(65, coast, &["--spacing", "10"])?;
    assert_eq!(flat.after("teleport x=50 z=50; wait 5")?, (vec3(50.0, 0.0, 50.0), 0.0));
    assert_eq!(flat.harness.runner().assets().get(flat.harness.state().land.landmarks).sea_level, Some(0.0));

    // Raw files have no sign, so this is a tile with one rock in a deep sea.
    let tile = flat.folder.path().join("N00E000.hgt");
    let heights = (0..1201 * 1201).map(|index| if index == 0 { 50_i16 } else { -200 });
    std::fs::write(&tile, heights.flat_map(i16::to_be_bytes).collect::<Vec<_>>())?;
    let mut deep =
        Game { harness: Harness::new(gaia::config().arguments(["--heightmap".into(), tile]))?, ..flat };
    assert_eq!(deep.after("teleport x=320 z=50; wait 5")?, (vec3(320.0, -1.0, 50.0), -200.0));
    assert_eq!(deep.journey().player.motion, Motion::Swimming);
    Ok(())
}

#[test]
fn a_trunk_is_walked_round() -> Result {
    let mut game = Game::on(65, |_| 100.0, &["--spacing", "10"])?;
    let land = &game.harness.state().land;
    let ground = land.terrain.ground(game.harness.runner().assets());
    let tree = land.plants.trunks(&ground, ground.area().grown(-20.0)).next().ok_or("no tree")?;
    game.run(&format!(
        "teleport x={} z={}; look yaw=0; press forward",
        tree.position.x + 0.1,
        tree.position.z + 3.0
    ))?;
    let gaps: Vec<_> =
        (0..60).map(|_| Ok(game.after("wait 1")?.0.distance(tree.position))).collect::<Result<_>>()?;
    let nearest = gaps.iter().copied().fold(f32::MAX, f32::min);
    assert!((nearest - tree.trunk - 0.3).abs() < 0.02 && gaps[59] > 3.0, "{gaps:?}");
    Ok(())
}

#[test]
fn on_a_map_as_wide_as_the_earth_steps_are_still_even() -> Result {
    let mut game = Game::on(361, |_| 4000.0, &["--spacing", "111000"])?;
    let start = game.after("teleport x=39000000 z=20000000; look yaw=90")?.0;
    assert!(start.distance(vec3(39e6, 4000.0, 20e6)) < 0.01, "{start}");
    game.run("press forward; wait 30")?;
    let before = game.journey().player.body.position;
    game.run("wait 1")?;
    assert!((game.journey().player.body.position.x - before.x - 5.0 / 30.0).abs() < 0.01);
    assert!((game.after("wait 569")?.0.x - start.x - 100.0).abs() <= 4.0);
    Ok(())
}

#[test]
fn the_view_moves_evenly_between_ticks_and_follows_the_mouse_at_once() -> Result {
    let mut game = plateau()?;
    game.run("press forward; wait 30")?;
    let view = |game: &Game, fraction: f32, mouse: Vec2| {
        let (runner, Journey { camera, player, .. }) = (game.harness.runner(), game.journey());
        let moment = math::Moment { tick: math::Now(runner.tick()), fraction };
        camera.view(player, &game.harness.state().land.surface(runner.assets()), moment, mouse).transform
    };
    let mut eyes = Vec::new();
    for _ in 0..3 {
        game.run("wait 1")?;
        eyes.extend([0.0, 0.25, 0.5, 0.75].map(|fraction| view(&game, fraction, Vec2::ZERO).position.z));
    }
    assert!(eyes.windows(2).all(|pair| (pair[0] - pair[1] - 5.0 / 120.0).abs() < 0.002), "{eyes:?}");

    let early = view(&game, 1.0, vec2(200.0, -600.0));
    game.harness.send(InputEvent::Motion(vec2(200.0, -600.0)));
    game.run("wait 1")?;
    assert!(early.forward().y > 0.8);
    assert!(early.forward().distance(view(&game, 0.0, Vec2::ZERO).forward()) < 1e-4);
    assert!(early.position.y > 4000.3, "looking up keeps the camera out of the ground");
    Ok(())
}

/// Turns the view to the next beacon with the stick, and flies there.
fn steer(game: &mut Harness<Gaia>) -> Result {
    let feet = whereabouts(game)?.0;
    let journey = game.state().journey.as_ref().ok_or("no journey")?;
    let way = journey.beacons.iter().find(|beacon| !beacon.is_lit).ok_or("all are lit")?.position - feet;
    let right = (journey.camera.pivot.yaw - atan2(-way.x, -way.z) + PI).rem_euclid(TAU) - PI;
    let up = atan2(way.y, way.with_y(0.0).length()) - journey.camera.pivot.pitch;
    let stick = (vec2(right, up) * 4.0).clamp_length_max(1.0);
    game.run(&format!("axis look {} {}; wait 2", stick.x, stick.y)).map(drop)
}

#[test]
fn a_bot_flies_from_the_title_to_every_beacon_of_the_island() -> Result {
    let mut game = Harness::<Gaia>::new(config())?;
    assert_eq!(game.status()?["mode"], "title");
    game.run("press start; wait 2")?;
    let (start, ground) = whereabouts(&mut game)?;
    assert!(game.status()?["mode"] == "playing" && start.y == ground && ground > 1.0);

    let island = game.state().land.terrain.ground(game.runner().assets());
    let mut edge = (0..=100_u8).flat_map(|step| [0.0, 1.0].map(|end| vec2(f32::from(step) / 100.0, end)));
    assert!(
        edge.all(|at| [at, vec2(at.y, at.x)].iter().all(|&at| island.height(island.area().at(at)) < -80.0))
    );
    assert_eq!(game.status()?["beacons"].as_array().map(Vec::len), Some(6));

    game.run("release start; press fly; press forward")?;
    while game.state().mode == Mode::Playing && game.runner().tick() < 18_000 {
        steer(&mut game)?;
    }
    assert_eq!(game.status()?["mode"], "won");
    let best = game.state().best.ok_or("no record")?;
    assert!(u64::from(best).abs_diff(game.runner().tick() / 30) <= 1);

    game.run("press start; wait 1")?;
    assert_eq!((game.state().mode, whereabouts(&mut game)?.0), (Mode::Playing, start));
    Ok(())
}

#[test]
fn saves_rewinds_and_restored_copies_go_on_alike() -> Result {
    let mut game = Game::on_hills(&["--sync-test"])?;
    let file = quote(&game.folder.path().join("game.save").to_string_lossy()).to_string();
    game.run(&format!("press forward; axis look 0.3 0.1; wait 20; press jump; wait 5; save {file}"))?;
    let onwards = "wait 10; press fly; wait 30; hash";
    let hash = game.run(onwards)?;
    assert_eq!(game.run(&format!("load {file}; {onwards}"))?, hash);
    assert_eq!(game.run("wait 25; rewind 25; hash")?, hash);
    Ok(())
}

#[test]
fn time_runs_and_nights_are_short() -> Result {
    let mut game = plateau()?;
    for (from, to) in [(6.5, 6.6), (23.5, 0.3)] {
        game.run(&format!("time {from}; wait 180"))?;
        assert!((*game.harness.state().hour - to).abs() < 0.01);
    }
    for nonsense in ["time 25", "time -1", "time noon", "time nan", "time", "look pitch=100", "teleport x=1"]
    {
        assert!(game.run(nonsense).is_err(), "{nonsense}");
    }
    Ok(())
}

#[test]
fn wind_rises_with_speed() -> Result {
    let mut game = Game::on_hills(&["--set", "audio.music=0"])?;
    let calm = game.harness.listen("wait 30")?.rms();
    let rushing = game.harness.listen("teleport x=0 z=0 y=1500; look yaw=135; press forward; wait 60")?;
    assert!(calm > 0.001 && rushing.rms() > 3.0 * calm && rushing.peak() < 0.9, "{calm}, {}", rushing.rms());
    Ok(())
}
