//! Runs every example, all in one binary.

use fusee::{input::InputEvent, prelude::*};

/// Runs a script under the sync test.
fn play<G: Application>(config: Config, script: &str) -> Result<Harness<G>> {
    let mut game = Harness::new(config.arguments(["--sync-test"]))?;
    game.run(script)?;
    assert_eq!(game.runner().faults(), [""; 0]);
    Ok(game)
}

/// Global illumination takes a software adapter seconds for each picture, so only a few examples have it here.
fn small() -> Config {
    traced().size(320, 180).set("render.global_illumination", false)
}

fn traced() -> Config {
    Config::new("").size(160, 90).set("render.shadow_size", 512)
}

fn rgb(picture: &Image, x: u32, y: u32) -> u32 {
    u32::from_be_bytes(picture.pixel(x, y)) >> 8
}

macro_rules! examples {
    ($($name:ident $test:block)*) => {
        $(mod $name {
            include!(concat!("../", stringify!($name), ".rs"));

            #[test]
            fn runs() -> Result {
                // Only the real program calls it, since it reads the command line.
                let _ = main;
                use super::*;
                $test
                Ok(())
            }
        })*

        #[test]
        fn every_example_is_run_here() -> Result {
            for entry in std::fs::read_dir(env!("CARGO_MANIFEST_DIR"))? {
                let file = entry?.file_name().to_string_lossy().into_owned();
                assert!(file.strip_suffix(".rs").is_none_or(|name| [$(stringify!($name)),*].contains(&name)), "{file}");
            }
            Ok(())
        }
    };
}

examples! {
    hello {
        let picture = play::<Hello>(Config::new(""), "axis move 0 1; wait 30")?.picture()?;
        assert_eq!((rgb(&picture, 640, 360 - 150), rgb(&picture, 640, 360)), (0xffa500, 0));
    }
    platformer {
        let place = |game: &Harness<Platformer>, body: RigidBodyHandle| game.state().physics[body].translation();
        let run_to = |game: &mut Harness<Platformer>, body, x: f32| {
            (0..600).try_for_each(|_| if place(game, body).x < x { game.tick() } else { Ok(()) })
        };
        let mut game = play::<Platformer>(small(), "wait 10; axis move 1 0")?;
        let (hero, lift) = (game.state().hero.body, game.state().lift.body);
        run_to(&mut game, hero, 232.0)?;
        assert!((place(&game, hero).y - (-144.0 + HERO.y / 2.0)).abs() < 0.5, "it walks up the slope");
        game.run("axis move 1 0; wait 90; axis move 0 0; wait 10")?;
        assert_eq!((game.state().coins, game.state().falls), (2, 1), "the spikes send it back");
        let picture = game.picture()?;
        assert_eq!((rgb(&picture, 250, 42), rgb(&picture, 160, 2)), (0xfffbe6, 0x4f9be8), "the sky stands still");

        game.run("axis move 1 0")?;
        for x in [348.0, 425.0, 625.0] {
            run_to(&mut game, hero, x)?;
            game.run("press jump; wait 25; release jump")?;
        }
        run_to(&mut game, hero, 690.0)?;
        // The lift comes by every six seconds.
        let wait = 360 - (game.status()?["tick"].as_u64().unwrap() + 10) % 360;
        game.run(&format!("axis move 0 0; wait {wait}; axis move 1 0; wait 22; axis move 0 0; wait 80"))?;
        run_to(&mut game, lift, 852.0)?;
        assert!(place(&game, hero).distance(place(&game, lift)) < 24.0, "the lift carries it");
        game.run("axis move 1 0")?;
        for x in [1000.0, 1078.0] {
            run_to(&mut game, hero, x)?;
            game.run("press jump; wait 20; release jump")?;
        }
        game.run("wait 90")?;
        let Platformer { has_won, falls, coins, .. } = *game.state();
        assert!(has_won && falls == 1 && coins > 8, "{falls} falls and {coins} coins at {}", place(&game, hero));
        game.run("axis move 0 0; press jump; wait 2")?;
        assert_eq!((game.state().has_won, &game.state().edits), (false, MapEdits::NONE));
    }
    shapes {
        let picture = play::<Shapes>(Config::new("").set("render.bloom", false), "wait 1")?.picture()?;
        assert_eq!((rgb(&picture, 190, 210), rgb(&picture, 870, 210)), (0xffa500, 0xffff00));
        assert!((200..1100).any(|x| rgb(&picture, x, 560) == 0xffffff), "the text is in front of the line");
    }
    sprites {
        let picture = play::<Sprites>(Config::new(""), "wait 108")?.picture()?;
        let colors = [-28, 0, 28].map(|x| picture.pixel((640 + 13 * (x + 1)) as u32, 295));
        assert_eq!(colors, [5.0, 1.0, 3.0].map(|cell| Color::hsv(cell * 55.0, 0.7, 1.0).to_srgb8()));
    }
    input {
        let script = "type héllo!; key backspace; pointer 960 180; click; wait 3";
        assert_eq!(play::<Stamps>(Config::new(""), script)?.state().stamps, [(vec2(40.0, 22.5), "héllo".into())]);
    }
    gamepads {
        let heights = |game: &Harness<Hoppers>| game.state().hoppers.each_ref().map(|hopper| hopper.position.y);
        // A jump takes 37 ticks, so the second press comes four ticks before the landing.
        let script = "key pad_south player=2; wait 33; key pad_south player=2; wait 20";
        let mut game = play::<Hoppers>(small(), script)?;
        assert!(heights(&game)[0] == 0.0 && heights(&game)[1] > 100.0, "{:?}", heights(&game));
        game.run("wait 40; key pad_start; wait 2; key space; wait 2; key escape; wait 5")?;
        assert_eq!((heights(&game), game.state().paused), ([0.0; 2], false));
    }
    sound {
        let mut game = play::<Garden>(Config::new(""), "")?;
        let on_the_right = game.listen("wait 30")?;
        game.run("wait 130")?;
        let on_the_left = game.listen("wait 30")?;
        assert!(on_the_right.right() > 2.0 * on_the_right.left() && on_the_left.left() > 2.0 * on_the_left.right());
        let bell = game.listen("pointer 1100 360; click; wait 15")?;
        assert!(bell.right() > 2.0 * on_the_right.right());
        game.run("press dive; wait 60")?;
        assert!(game.listen("click; wait 15")?.right() < bell.right() / 2.0);
    }
    menus {
        let keys = |keys: &str| keys.split(' ').map(|key| format!("key {key}; wait 2;")).collect::<String>();
        let mut game = play::<Menus>(small(), &format!("wait 1; {} type m; {}", keys("enter"), keys("down right down down space escape")))?;
        let Pilot { name, ships, inverts, .. } = &game.state().pilot;
        assert_eq!((name.as_str(), *ships, *inverts), ("Adam", 4, true));
        game.run(&keys("down enter end enter escape down down right"))?;
        assert_eq!((game.state().rival, game.state().style), (Some(4999), Style::Light));
        assert_eq!(rgb(&game.picture()?, 108, 90), 0xf8f9fc);
        game.run(&(keys("escape left") + "key enter; wait 1"))?;
        assert!(game.has_quit());
    }
    overlaps {
        let mut game = play::<Yard>(Config::new(""), "axis move 1 0; wait 60")?;
        assert!(game.state().position.abs_diff_eq(vec2(250.0 - 70.0 - RADIUS, 0.0), 1e-3));
        let picture = game.picture()?;
        assert_eq!((rgb(&picture, 640 + 280, 360), rgb(&picture, 100, 700)), (0xffff00, 0x808080), "only the disc is in view");
        game.run("axis move 0 -1; wait 90")?;
        assert_eq!(game.state().position.y, -280.0 + RADIUS);
    }
    hexes {
        let mut game = play::<Patrol>(Config::new(""), "")?;
        let is_open = |game: &Harness<Patrol>, hex| game.state().ground[hex].is_some();
        let goal = Hex::ZERO.ring(6).find(|&hex| is_open(&game, hex)).unwrap();
        let pixel = vec2(640.0, 360.0) + LAYOUT.center(goal) * vec2(1.0, -1.0);
        game.run(&format!("pointer {} {}; click; wait 1", pixel.x, pixel.y))?;
        let mut walk = vec![game.state().guard];
        for _ in 0..300 {
            game.tick()?;
            walk.extend(game.state().call.map(|_| game.state().guard));
        }
        walk.dedup();
        assert!(walk.windows(2).all(|step| step[0].distance(step[1]) == 1 && is_open(&game, step[1])));
        assert_eq!((walk.last(), game.state().call), (Some(&goal), None));

        let brain = &game.state().brain;
        assert_eq!(fusee::json::to_value(brain)?["selector"][0]["sequence"][0], fusee::json::json!({ "do": "is_called" }));
        let deep = format!("invert = {}{{ wait = 1 }}{}", "{ invert = ".repeat(32), " }".repeat(32));
        assert!(from_toml::<BehaviorTree<Task>>("deep", &deep).is_err_and(|error| error.to_string().contains("32 deep")));
    }
    stack {
        let mut game = play::<Stack>(Config::new(""), "wait 30")?;
        let picture = game.picture()?;
        assert!((598..602).any(|y| picture.pixel(200, y)[1] > 100), "the floor's top edge");
        let top = |game: &Harness<Stack>| game.state().physics[game.state().top].translation();
        assert!(top(&game).abs_diff_eq(vec2(3.85, 1.5), 0.05));
        game.run("key space; wait 300")?;
        assert!(top(&game).y < 0.0, "knocked down: {}", top(&game));
        assert!(game.run("state physics.world.bodies")?.contains("linvel"));
    }
    craters {
        let mut game = play::<Craters>(small(), "axis move 0 1; wait 40; axis move 0 0; pointer 160 70; wait 1")?;
        let ground = |game: &Harness<Craters>| game.state().terrain.ground(game.runner().assets());
        let place_of = |point: Vec3| point.xz();
        let (before, aim) = (ground(&game), place_of(game.state().aim.expect("the pointer is over the ground")));
        game.run("press dig; wait 60")?;
        let (after, Craters { physics, hero, balls, .. }) = (ground(&game), game.state());
        assert!((before.height(aim) - after.height(aim) - DEPTH).abs() < 0.1 && after.layer(aim) == Layer::DIRT);
        assert!(physics.character(*hero).unwrap().is_grounded() && physics[*hero].translation().z < -4.0);
        for position in balls.iter().map(|&ball| physics[ball].translation()) {
            assert!(position.y > after.height(place_of(position)) + 0.4, "a ball has sunk to {position}");
        }
        let plain = game.picture()?;
        game.run("key f1; wait 1")?;
        assert_ne!(game.picture()?, plain);
    }
    platformer3d {
        let hero = |game: &Harness<Platformer>| game.state().course.physics[game.state().hero].translation();
        let mut game = play::<Platformer>(small(), "axis move 0 1; wait 230; axis move 0 0; wait 120")?;
        assert!(hero(&game).abs_diff_eq(vec3(0.0, 3.92, -21.0), 0.3), "up the stairs and the ramp: {}", hero(&game));
        game.run("axis move 0 1; wait 25; axis move 0 0; wait 165")?;
        assert!(hero(&game).abs_diff_eq(vec3(0.0, 3.92, -30.4), 0.4), "on the ferry: {}", hero(&game));
        game.run("axis move 0 1; wait 150")?;
        assert!(hero(&game).abs_diff_eq(vec3(0.0, 3.92, -40.4), 0.1), "behind the crate: {}", hero(&game));
        let plain = game.picture()?;
        game.run("key f1; wait 1")?;
        assert_ne!(game.picture()?, plain);
        game.run("press jump; wait 45; release jump; wait 1; press jump; wait 90")?;
        assert_eq!((game.state().has_won, game.state().course.coins.len(), game.state().falls), (true, 2, 0));
        game.run("wait 120")?;
        assert_eq!((game.state().has_won, game.state().falls), (false, 1), "over the far edge");
    }
    clocks {
        let mut game = Harness::<Wanderer>::new(config())?;
        game.run("wait 432000")?;
        assert_eq!((game.state().moves, game.state().thoughts), (3600 * 120, 3600 * 10));
        let game = play::<Wanderer>(config(), "key p; wait 9; key n; wait 9; key n; wait 9")?;
        assert_eq!(game.state().moves, 1 + 2);
    }
    events {
        let mut game = play::<Primes>(Config::new(""), "wait 61")?;
        assert_eq!((game.state().below, game.state().found), (2000, 303));
        game.run("press hush; wait 120; release hush; wait 31")?;
        assert_eq!((game.state().below, game.state().found), (3000, 430));
    }
    loading {
        let mut game = play::<Loading>(Config::new(""), "")?;
        assert_eq!(rgb(&game.picture()?, 435, 360), 0xffffff, "the bar's frame");
        game.tick()?;
        assert!(game.state().progress == 1.0 && rgb(&game.picture()?, 400, 250) != 0);
    }
    meshes {
        let mut game = play::<Meshes>(Config::new("").size(320, 180), "wait 1")?;
        let picture = game.picture()?;
        assert!(picture.pixel(160, 83)[0] > 240, "the lantern's flame");
        game.run("key o; wait 1")?;
        assert_ne!(game.picture()?, picture);
    }
    plants {
        let mut game = play::<Ramble>(small(), "axis walk 0 1; wait 150")?;
        let birch = game.state().plants.kinds[2].within(FLOOR, FLOOR).next().expect("one is listed");
        let gap = game.state().place.distance(vec2(0.0, -12.0));
        assert!((gap - birch.trunk - SHOULDERS).abs() < 1e-3, "the first birch stops it, {gap} m away");
        let [red, green, blue, _] = game.picture()?.pixel(160, 90);
        assert!(red.abs_diff(green) < 25 && red.abs_diff(blue) < 40, "its grey bark fills the view");
    }
    scenery {
        let mut game = play::<Walk>(Config::new("").size(160, 90), "click; wait 1")?;
        game.send(InputEvent::Motion(vec2(-PI / 2.0 / RADIANS_PER_COUNT, 0.0)));
        let before_the_tick = game.picture()?;
        game.tick()?;
        assert_eq!((game.picture()?, game.runner().window().cursor), (before_the_tick, Cursor::Grabbed));
        game.run("axis walk 0 1; wait 60")?;
        assert!(game.state().position.abs_diff_eq(vec3(-12.0, 1.7, 0.0), 1e-3));
    }
    materials {
        let picture = play::<Samples>(small(), "")?.picture()?;
        let ([red, _, blue, _], gold) = (picture.pixel(160, 28), picture.pixel(160, 59));
        assert!(blue > 2 * red && gold[0] > 2 * gold[2] && picture.pixel(5, 5)[2] > 150, "paint, gold and the sky");
    }
    level {
        let mut flags = vec!["--sync-test".to_owned()];
        match std::env::var("FUSEE_TEST_DATA") {
            Ok(data) => {
                flags.extend(["--hero".into(), format!("{data}/kits/kaykit-knight/Knight.glb")]);
                flags.extend(["--hide", "2H_Sword", "--hide", "1H_Sword_Offhand"].map(String::from));
            }
            Err(_) => println!("the knight is left out: FUSEE_TEST_DATA does not name the folder of sample files"),
        }
        let mut game = Harness::<Courtyard>::new(config().size(320, 180).set("render.shadow_size", 512).arguments(flags))?;
        let feet = |game: &Harness<Courtyard>| game.state().physics[game.state().hero].translation() - Vec3::Y * HEIGHT / 2.0;
        let [red, green, blue, _] = game.picture()?.pixel(30, 170);
        assert!(green > red.max(blue), "the grass: {red} {green} {blue}");
        game.run("axis move 0 1; wait 200")?;
        assert!(feet(&game).distance(vec3(0.0, 0.0, -7.5)) < 0.05, "the door stops it at {}", feet(&game));
        assert_eq!((game.state().purse, game.state().has_won), (2, false));
        if let Some(Rigged { animator, .. }) = &game.state().rigged {
            assert!(animator.is_playing("Running_A"));
            let knight = game.runner().assets().get(animator.model());
            let names = knight.rig.pieces().iter().map(|piece| &knight.rig.nodes()[piece.node].name);
            assert!(names.filter(|name| name.contains("Sword")).eq(["1H_Sword"]));
        }
        // Up the stairs, whose collider is a ramp, to the coin that is worth three.
        game.run("axis move 0 -1; wait 114; axis move 1 0; wait 66; axis move 0 1; wait 90")?;
        assert!((feet(&game).y - 1.2).abs() < 0.05 && game.state().purse == 5, "{}", feet(&game));
        game.run("axis move -1 0; wait 66; axis move 0 1; wait 90")?;
        assert!(game.state().has_won && game.runner().faults().is_empty(), "{}", feet(&game));
    }
    lights {
        let mut game = play::<Temple>(small(), "wait 1")?;
        let picture = game.picture()?;
        let is_lit_in = |channel: usize| picture.pixels().iter().any(|pixel| pixel[channel] > 120 && pixel[(channel + 1) % 3] < 60);
        assert!((0..3).all(is_lit_in) && game.renderer()?.counts().instances > 200);
    }
    bounce {
        let mut game = play::<Parlour>(traced(), "")?;
        let [red, _, blue, _] = game.picture()?.pixel(120, 4);
        assert!(red > 60 && red > blue + 15, "the ceiling beside the red wall: {red} and {blue}");
        game.run("key space; key l; wait 80")?;
        let [red, _, blue, _] = game.picture()?.pixel(80, 80);
        assert!(blue > red, "the floor under the blue panel: {red} and {blue}");
    }
    shafts {
        let picture = play::<Cloister>(traced(), "wait 60")?.picture()?;
        assert!(picture.pixels().iter().any(|pixel| pixel[2] > pixel[0].saturating_add(40) && pixel[1] > 150), "the lamp's shaft");
    }
    decals {
        let mut game = play::<Yard>(small().size(160, 90), "wait 300")?;
        assert_eq!(game.state().splats.len(), MOST_SPLATS);
        assert!(game.picture()?.pixels().contains(&Color::YELLOW.to_srgb8()), "the outline");
    }
    lens {
        let mut game = play::<Avenue>(small().size(160, 90), "")?;
        let plain = game.picture()?.pixel(159, 89)[1];
        game.run("key 6; key 7; wait 3")?;
        assert!(game.picture()?.pixel(159, 89)[1] > plain && game.runner().faults().is_empty(), "the vignette is gone");
    }
    glass {
        let picture = play::<Shelf>(small().size(160, 90), "")?.picture()?;
        assert!((120..150).any(|x| matches!(picture.pixel(x, 40), [0..150, 170..=255, 0..150, _])), "blue glass before yellow is green");
    }
    mirror {
        let picture = play::<Room>(small(), "wait 100")?.picture()?;
        let flames = (0..320).filter(|&x| picture.pixel(x, 74)[2] > 150 && picture.pixel(x, 74)[0] > 240);
        assert!(flames.clone().count() > 2 && flames.min() > Some(170), "the flame in the mirror");
    }
    sea {
        let mut game = play::<Buoys>(small(), "wait 30")?;
        let heights = |game: &Harness<Buoys>| game.state().buoys.iter().map(|buoy| buoy.position.y.abs()).sum::<f32>();
        let ([red, _, blue, _], in_a_breeze) = (game.picture()?.pixel(20, 170), heights(&game));
        assert!(blue > red + 10 && in_a_breeze > 0.3, "blue water that lifts the buoys");
        game.run("axis wind 0 -1; wait 90")?;
        assert_eq!((game.state().sea.wind, heights(&game)), (Vec2::ZERO, 0.0));
    }
    sky {
        let mut game = play::<Henge>(small(), "wait 1")?;
        let mut top_row = |script| -> Result<Vec3> {
            game.run(script)?;
            let picture = game.picture()?;
            Ok((0..320).map(|x| picture.pixel(x, 0).map(f32::from)).map(|[r, g, b, _]| vec3(r, g, b) / 320.0).sum())
        };
        let (day, night) = (top_row("")?, top_row("axis move 1 0; wait 180")?);
        assert!(day.z > 130.0 && day.z > day.x + 15.0 && night.z < 0.6 * day.z, "{day} and {night}");
    }
    split_screen {
        let mut game = play::<Duel>(small(), "")?;
        let picture = game.picture()?;
        assert!(picture.pixel(80, 115)[0] > picture.pixel(80, 115)[2] && picture.pixel(240, 115)[2] > picture.pixel(240, 115)[0]);
        game.run("axis second 0 1; wait 60")?;
        assert_eq!(game.state().players.map(|player| player.position.with_y(0.0).length() > 3.0), [false, true]);
    }
    billboards {
        let picture = play::<Grove>(small(), "wait 100")?.picture()?;
        assert!((110..210).any(|x| picture.pixel(x, 38)[0] > 230), "the title");
    }
    flag {
        let mut game = play::<Banner>(small(), "wait 1")?;
        let first = game.picture()?;
        game.run("wait 10")?;
        assert!(first.pixel(95, 55)[0] > 120 && game.picture()? != first);
    }
    terrain {
        let mut game = play::<Hike>(small(), "axis walk 0 1; wait 30")?;
        let (Hike { terrain, eye }, assets) = (game.state(), game.runner().assets());
        let ground = terrain.ground(assets).height(eye.position.xz());
        assert!(eye.position.z > 2049.0 && (eye.position.y - ground - 1.7).abs() < 1e-3);
        let [red, green, blue, _] = game.picture()?.pixel(160, 175);
        assert!(green > red.max(blue), "{red} {green} {blue}");
    }
    text {
        let mut game = Harness::<Page>::new(config().arguments(["--font", "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"]))?;
        let picture = game.picture()?;
        // Left to right, each column's lines keep to its side and stay inside it.
        let inked = |from: u32, to: u32| (from..to).any(|x| (240..500).any(|y| picture.pixel(x, y)[0] > 200));
        assert!(inked(90, 94) && !inked(391, 489) && !inked(791, 889) && inked(1186, 1190) && !inked(1191, 1280));
    }
    particles {
        let mut game = play::<Camp>(small(), "wait 60")?;
        assert!(game.picture()?.pixel(160, 115)[0] > 200, "the flames");
        game.run("pointer 40 30; click; wait 3")?;
        assert!(game.picture()?.pixel(40, 30).iter().filter(|&&level| level > 200).count() > 1);
    }
    gpu_particles {
        let picture = play::<Fountain>(small(), "")?.picture()?;
        assert!(picture.pixel(160, 100)[0] > 200 && rgb(&picture, 10, 10) == 0x07080f);
    }
    ripples {
        let mut game = play::<Pond>(small(), "")?;
        let still = game.picture()?;
        game.run("wait 1; pointer 160 90; click; wait 12")?;
        let stirred = game.picture()?;
        assert!((130..190).filter(|&x| stirred.pixel(x, 90) != still.pixel(x, 90)).count() > 20);
        assert_eq!(game.runner().faults(), [""; 0]);
    }
    image_filter {
        let mut game = play::<Filters>(Config::new("").size(920, 480), "")?;
        assert_eq!(rgb(&game.picture()?, 1, 1), 0, "outside the tube");
        game.run("key e; wait 1")?;
        assert_eq!([675, 725].map(|x| game.picture().map(|picture| rgb(&picture, x, 240)).ok()), [Some(0), Some(0x00ffff)]);
    }
    raw_wgpu {
        let picture = play::<Direct>(small(), "")?.picture()?;
        let (tip, cube) = (picture.pixel(160, 42), picture.pixel(155, 105));
        assert!(tip[0] > 200 && tip[1] < 100 && cube[0].abs_diff(cube[1]) < 9 && cube[0] > 100, "{tip:?}, {cube:?}");
    }
    character {
        let mut game = play::<Character>(small(), "axis move 0.2 1; press run; wait 70")?;
        let running = game.state().animator.playing().and_then(|playing| playing.clip());
        game.run("release move; wait 120")?;
        let (character, moment) = (game.state(), math::Moment::default());
        assert_eq!((running, character.animator.playing().and_then(|playing| playing.clip())), (Some(2), Some(0)));
        let model = game.runner().assets().get(character.animator.model());
        let pose = character.animator.pose_at(&model, moment);
        let ankles = character.feet.map(|foot| (character.place.matrix() * pose.matrix(&model, foot)).w_axis.truncate());
        assert!((ankles[0].y - ankles[1].y).abs() > 0.01, "it stands on a slope");
        assert!(ankles.iter().all(|&ankle| (ankle.y - ground(ankle).y - ANKLE).abs() < 0.005), "{ankles:?}");
        assert!(game.picture()?.pixel(160, 78)[2] > game.picture()?.pixel(160, 78)[0], "its blue shirt");
    }
    scene_graph {
        let mut game = play::<Patrol>(small(), "wait 1")?;
        let start = *game.state().scene[game.state().tank].local;
        game.run("wait 120")?;
        assert!(game.state().scene[game.state().tank].local.position.distance(start.position) > 1.0);
        let followed = game.picture()?;
        game.run("key c; wait 1")?;
        assert_ne!(game.picture()?, followed);
    }
    picking {
        let mut game = play::<Pins>(small(), "pointer 2 2; wait 1")?;
        assert!(game.state().hovered.is_none());
        game.run("pointer 160 90; wait 1; key space; wait 1")?;
        assert!(game.state().hovered.is_some() && game.state().scene.find("pin").is_ok());
        game.picture()?;
    }
    quitting {
        let mut game = play::<Quitting>(Config::new(""), "")?;
        game.send(InputEvent::CloseRequested);
        game.run("wait 5")?;
        assert!(game.state().asking && !game.has_quit());
        game.run("key y; wait 1")?;
        assert!(game.has_quit());
    }
    commands {
        let mut game = play::<Balls>(Config::new(""), "key space; wait 1; set gravity 60; spawn; wait 60")?;
        assert_eq!(game.state().balls.values().last().map(|ball| ball.speed.round()), Some(-60.0));
        assert_eq!(game.run("spawn paint=blue 2; sweep; spawn")?, "8 balls, by order of Script\n1 balls, by order of Script");
    }
    chat {
        let [mut server, mut one, mut two] = [(); 3].map(|()| play::<Chat>(Config::new(""), "").unwrap());
        server.link(&mut one)?;
        server.link(&mut two)?;
        one.run(r#"set name "A\"; quit"; type "x=1; #2"; key enter; wait 1"#)?;
        for game in [&mut server, &mut one, &mut two] {
            game.tick()?;
            assert_eq!(game.state().lines.last().map(String::as_str), Some("A\"; quit: x=1; #2"));
        }
    }
    squares {
        let mut games = [(); 3].map(|()| play::<Squares>(config().set("net.mode", "none"), "").unwrap());
        let [server, one, two] = &mut games;
        server.link(one)?;
        server.link(two)?;
        one.run("axis move 1 0")?;
        two.run("axis move 0 -1; tell place owner=1 x=9 y=9")?;
        (0..100).try_for_each(|_| games.iter_mut().try_for_each(Harness::tick))?;
        for game in &games {
            assert!(game.state().squares.values().map(|square| *square.position).eq([vec2(300.0, 0.0), vec2(0.0, -200.0)]));
        }
    }
    tag {
        let mut game = Match::<Tag>::new(small().set("online.seats", 8).set("online.lag", 50), 3)?;
        game.wait(20)?;
        for _ in 0..60 {
            let Tag { runners, it: 1, .. } = game.machine(1).state() else { break };
            let Vec2 { x, y } = (*runners[&2] - *runners[&1]).normalize_or_zero();
            game.run(1, &format!("axis move {x} {y}; wait 4"))?;
        }
        game.wait(20)?;
        let chasers = [1, 2, 3].map(|machine| game.machine(machine).state().it);
        assert!(chasers[0] != 1 && chasers == [chasers[0]; 3], "{chasers:?}");
    }
    time_travel {
        let mut game = play::<Traveller>(Config::new(""), "axis move 1 0; wait 60; key f5; wait 61")?;
        assert_eq!((game.state().position.x.round(), game.state().notice.as_str()), (605.0, "Saved"));
        game.run("press rewind; wait 15; release rewind; release move; wait 1")?;
        assert_eq!((game.state().position.x.round(), game.state().ticks_undone), (455.0, 30));
        game.run("key f9; wait 1")?;
        assert_eq!((game.state().position.x.round(), game.state().notice.as_str()), (305.0, "Loaded"));
    }
    own_loop {
        // v² / 2g is 75, and stepping the speed first adds half a tick's way.
        let picture = highest_point()?;
        assert_eq!([9, 12, 33, 36].map(|y| rgb(&picture, 100, y)), [0, 0xff0000, 0xff0000, 0]);
    }
}
