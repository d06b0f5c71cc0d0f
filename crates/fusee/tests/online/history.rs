//! All machines come to one history, whatever the network does.

use std::path::Path;

use fusee::prelude::*;

use crate::arena::{Arena, config, lagging, spoiled};

fn hash_at(recording: &Path, tick: u64) -> Result<String> {
    let flags = ["--replay".to_owned(), recording.display().to_string(), format!("--ticks={tick}")];
    let mut replay = Harness::<Arena>::new(config().arguments(flags))?;
    while !replay.has_quit() {
        replay.tick()?;
    }
    assert_eq!(replay.runner().tick(), tick);
    Ok(format!("{:x}", replay.runner().hash()?))
}

#[test]
fn machines_that_differ_in_every_way_record_one_history_and_lose_no_press() -> Result {
    for seed in 0..if std::env::var_os("FUSEE_FULL_TESTS").is_some() { 20 } else { 3 } {
        let folder = tempfile::tempdir()?;
        let file = |machine: usize| folder.path().join(format!("{machine}.replay"));
        let own = |machine: usize| {
            let (size, seed) =
                (format!("--size={}x90", 100 + machine), format!("--seed={}", 10 * seed + machine));
            let flags = [size, seed, format!("--record={}", file(machine).display())];
            spoiled()
                .set("taste", machine)
                .set("speed", 10 * machine)
                .set("online.lag", 25 * machine)
                .arguments(flags)
        };
        let mut game = Match::<Arena>::of((1..=3).map(own))?;
        let (mut random, mut shots) = (Random::new(seed as u64), [0; 4]);
        for round in 0..400 {
            if round == 150 {
                game.join(own(4))?;
            }
            let machine = random.range(1..=if round < 150 { 3 } else { 4 });
            let way = random.direction2();
            game.run(machine, &format!("axis move {} {}; press fire; release fire; wait 3", way.x, way.y))?;
            shots[machine - 1] += 1;
        }
        game.wait(90)?;
        for machine in 1..=4 {
            assert_eq!(
                game.machine(machine).state().pawns.values().map(|pawn| pawn.shots).collect::<Vec<_>>(),
                shots
            );
            let figures = game.figures(machine)?;
            assert!(
                figures["rollbacks"].as_u64() > Some(50) && figures["stalls"].as_u64() < Some(3),
                "{figures}"
            );
            let ping = figures["ping_ms"].as_f64().unwrap_or_default();
            assert!((ping - 50.0 * machine as f64).abs() < 35.0, "{figures}");
        }
        (1..=4).for_each(|machine| game.remove(machine));
        let hashes = (1..=4).map(|machine| hash_at(&file(machine), 1200)).collect::<Result<Vec<_>>>()?;
        assert!(hashes.iter().all(|hash| *hash == hashes[0]), "{hashes:?}");
        assert_ne!(hash_at(&file(1), 1199)?, hashes[0]);
    }
    Ok(())
}

#[test]
fn the_same_test_gives_the_same_match() -> Result {
    let play = || -> Result<_> {
        let mut game = Match::<Arena>::new(spoiled(), 2)?;
        for _ in 0..20 {
            game.run(2, "axis move 1; wait 3; axis move 0 1; wait 4")?;
        }
        Ok((game.run(1, "hash")?, game.figures(1)?["rollbacks"].clone()))
    };
    assert_eq!(play()?, play()?);
    Ok(())
}

#[test]
fn own_input_shows_at_once_or_after_a_delay_that_follows_the_ping() -> Result {
    for (config, delay) in
        [(config(), 0), (lagging().set("online.delay", 0), 0), (lagging().set("online.lag", 120), 3)]
    {
        let mut game = Match::<Arena>::new(config, 2)?;
        game.wait(180)?;
        assert_eq!(game.figures(2)?["delay"], delay);
        game.run(2, &format!("press fire; wait {delay}"))?;
        assert_eq!(game.machine(2).state().pawns[&2].shots, 0);
        game.run(2, "wait 1")?;
        assert_eq!(game.machine(2).state().pawns[&2].shots, 1);
        let rollbacks = game.figures(2)?["rollbacks"].clone();
        game.wait(60)?;
        assert_eq!(game.figures(2)?["rollbacks"], rollbacks, "own input came in time");
        assert_eq!(game.machine(1).state().pawns[&2].shots, 1);
    }
    Ok(())
}

#[test]
fn commands_and_jobs_come_in_one_order_and_only_the_first_player_rules() -> Result {
    let mut game =
        Match::<Arena>::of([spoiled(), config(), spoiled().set("online.name", " <b>Zoë\u{1b}; quit ")])?;
    game.wait(30)?;
    game.run(1, "say slow; work; set speed 5")?;
    game.run(2, "say \"fast; quit\"; set taste 7")?;
    for line in ["work", "set speed 9", "rewind 1", "load nothing.save"] {
        assert!(game.run(2, line).is_err(), "{line}");
    }
    assert!(game.run(1, "set tick_rate 30").is_err());
    game.wait(90)?;
    let log = game.machine(1).state().log.clone();
    let events = game.machine(1).state().events().join(", ");
    assert!(events.ends_with("<b>Zoë; quit joins, 2: fast; quit, 1: slow, Some(5050)"), "{events}");
    for machine in 2..=3 {
        assert_eq!(game.machine(machine).state().log, log);
        assert_eq!(game.run(machine, "get speed")?, "5");
    }
    assert_eq!([game.run(1, "get taste")?, game.run(2, "get taste")?], ["1", "7"]);
    Ok(())
}

#[test]
fn a_machine_that_diverges_is_put_right_and_names_the_field() -> Result {
    let seeded = |seed: u8| lagging().arguments([format!("--seed={seed}")]);
    // The host is the one that is outvoted.
    let mut game = Match::<Arena>::of([seeded(1), seeded(2), seeded(2)])?;
    let error = game.run(1, "stray; wait 200").unwrap_err().to_string();
    assert!(error.starts_with("machine 1: desync") && error.contains("`luck` is"), "{error}");
    game.run(2, "press fire; wait 300")?;
    let desyncs =
        (1..=3).map(|machine| Ok(game.figures(machine)?["desyncs"].clone())).collect::<Result<Vec<_>>>()?;
    assert_eq!(desyncs, [1, 0, 0]);
    assert_eq!(game.machine(1).state().pawns[&2].shots, 1);
    Ok(())
}

#[test]
fn another_build_or_another_file_is_refused_by_name() -> Result {
    let folders = [1, 1, 2].map(|step| {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("rules.toml"), format!("step = {step}")).unwrap();
        folder
    });
    let with = |index: usize| {
        config().set("online.build", "1.0").assets(folders[index].path()).arguments(["--rules"])
    };
    let mut game = Match::<Arena>::new(with(0), 1)?;
    for (config, expected) in [
        (with(2), "rules.toml differs"),
        (with(1).set("online.build", "1.1"), "`online.build` is 1.1 here, but 1.0 in the match"),
        (with(1).id("other"), "the game is other here, but arena"),
    ] {
        let error = game.join(config).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
    let machine = game.join(with(1))?;
    game.wait(90)?;
    assert_eq!(game.machine(machine).state().events(), ["Player 1 joins", "Player 2 joins"]);
    Ok(())
}

#[test]
fn a_save_from_a_match_plays_on_at_one_screen() -> Result {
    let file = tempfile::tempdir()?;
    let file = quote(&file.path().join("match.save").display().to_string()).into_owned();
    let mut game = Match::<Arena>::new(config(), 2)?;
    game.run(2, &format!("press fire; wait 30; save {file}"))?;
    let mut alone = Harness::<Arena>::new(config())?;
    alone.run(&format!("load {file}; press fire; wait 5; rewind 2; wait 2"))?;
    assert_eq!(alone.state().events()[2..], ["Player 2 leaves", "Player 1 leaves"]);
    assert_eq!([1, 2].map(|player| alone.state().pawns[&player].shots), [1, 1]);
    Ok(())
}
