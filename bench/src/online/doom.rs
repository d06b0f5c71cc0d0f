//! Freedoom's largest map with all its monsters awake, played online.

use std::{thread, time::Duration};

use doom::Doom;
use fusee::{
    input::InputEvent,
    json::{self, Value, json},
    prelude::*,
    sim::{MatchOperation, Operation, Origin, Runner, Start, TickInput},
};

use super::{spoiled, summary, wrong_guess};
use crate::{
    Request,
    measure::{Stopwatch, percentile, timed},
};

const MAP: [&str; 2] = ["--map=MAP12", "--skill=4"];

/// Makes the players proof against harm, and spreads them over the map.
fn scatter(game: &Doom, players: usize) -> Result<String> {
    let actors = game.world.as_ref().ok_or("no map")?.actors.values();
    let mut places: Vec<_> =
        actors.filter(|actor| actor.kind.gives.is_some()).map(|item| item.place()).collect();
    Random::new(0).shuffle(&mut places);
    let each =
        (1..=players).zip(places).map(|(n, at)| format!("god {n}; warp x={} y={} player={n}; ", at.x, at.y));
    Ok(each.collect::<String>() + "wake")
}

/// A player who changes a key three times a second, and moves the mouse with this chance in each tick.
fn fidget(game: &mut Harness<Doom>, random: &mut Random, mouse: f32) -> Result {
    if random.chance(0.05) {
        let action = ["forward", "forward", "strafe_left", "strafe_right", "fire", "use"][random.range(0..6)];
        game.run(&format!("{} {action}", if random.chance(0.6) { "press" } else { "release" }))?;
    }
    if random.chance(mouse) {
        game.send(InputEvent::Motion(vec2(random.range(-40.0..40.0), random.range(-4.0..4.0))));
    }
    Ok(())
}

/// Eight players on a simulated network, for `count` seconds.
pub fn endurance(request: &Request) -> Result<Value> {
    let mut game = Match::<Doom>::new(spoiled(doom::config().arguments(MAP)), 8)?;
    game.wait(30)?;
    let lines = scatter(game.machine(1).state(), 8)?;
    game.run(1, &lines)?;
    let (ticks, mut random, stopwatch) = (60 * u64::from(request.count), Random::new(1), Stopwatch::start());
    for _ in 0..ticks {
        (1..=8).try_for_each(|machine| fidget(game.machine(machine), &mut random, 0.02))?;
        game.wait(1)?;
    }
    let mut report = summary(&mut game, 8, ticks, stopwatch.milliseconds())?;
    let status = game.machine(1).status()?;
    for field in ["map", "monsters"] {
        report[field] = status[field].clone();
    }
    Ok(report)
}

/// The time of a rollback that runs `count` ticks again, with eight players.
pub fn rollback(request: &Request) -> Result<Value> {
    let mut start = Start::default();
    start.flags.insert("map", ["MAP12".into()]);
    start.flags.insert("skill", ["4".into()]);
    let mut runner = Runner::new::<Doom>(start)?;
    let joins = (1..=8).map(|player| Operation::Match(MatchOperation::Join(player, String::new())));
    runner.step(&TickInput { operations: joins.collect(), ..TickInput::default() })?;
    for (_, line) in fusee::console::parse_lines(&scatter(runner.state(), 8)?)? {
        runner.apply(&Operation::Command(Origin::Script, line))?;
    }
    runner.enter_match();
    let (mut times, mut copies) = (Vec::new(), Vec::new());
    for _ in 0..1200 {
        runner.confirm(&wrong_guess())?;
        let first = timed(|| runner.predict(runner.tick() + 1, |_, _| {}))?;
        times.push(first + timed(|| runner.predict(runner.tick() + u64::from(request.count), |_, _| {}))?);
        copies.push(first);
        runner.effects.sound.clear();
    }
    Ok(json!({
        "ticks": request.count,
        "median_ms": percentile(&mut times, 0.5),
        "p99_ms": percentile(&mut times, 0.99),
        "copy_and_first_tick_ms": percentile(&mut copies, 0.5),
        "state_bytes": runner.snapshot()?.bytes(),
        "join_bytes": runner.save_for_match()?.len(),
    }))
}

fn figures(game: &mut Harness<Doom>) -> Result<Value> {
    Ok(json::from_str(&game.run("online")?)?)
}

/// Ticks all machines at 60 Hz for as long as `goes_on` says.
fn play(games: &mut [Harness<Doom>], mouse: f32, mut goes_on: impl FnMut(u32) -> bool) -> Result {
    let (stopwatch, mut random) = (Stopwatch::start(), Random::new(1));
    for tick in (0..).take_while(|&tick| goes_on(tick)) {
        thread::sleep(Duration::from_secs_f64(
            (f64::from(tick) / 60.0 - stopwatch.milliseconds() / 1e3).max(0.0),
        ));
        games.iter_mut().try_for_each(|game| fidget(game, &mut random, mouse).and_then(|()| game.tick()))?;
    }
    Ok(())
}

/// The traffic of `count` players over QUIC, who move their mice in every tick, and how long one more takes to join.
pub fn loopback(request: &Request) -> Result<Value> {
    const SECONDS: u32 = 20;
    let mut games =
        vec![Harness::<Doom>::new(doom::config().arguments([MAP[0], MAP[1], "--host=127.0.0.1:0"]))?];
    let flag = format!("--join={}", figures(&mut games[0])?["invitation"].as_str().ok_or("no invitation")?);
    for _ in 1..request.count {
        games.push(Harness::new(doom::config().arguments([&flag]))?);
    }
    play(&mut games, 0.0, |tick| tick < 180)?;
    let lines = scatter(games[0].state(), request.count as usize)?;
    games[0].run(&lines)?;

    let mut report = json!({ "players": request.count });
    for (name, mouse) in [("keys", 0.0), ("mouse", 1.0)] {
        let before = games.iter_mut().map(figures).collect::<Result<Vec<_>>>()?;
        let stopwatch = Stopwatch::start();
        play(&mut games, mouse, |tick| tick < 60 * SECONDS)?;
        let (after, seconds) =
            (games.iter_mut().map(figures).collect::<Result<Vec<_>>>()?, stopwatch.milliseconds() / 1e3);
        report[name] = json!({ "seconds": seconds });
        for way in ["sent_bytes", "received_bytes"] {
            let each = before
                .iter()
                .zip(&after)
                .filter_map(|(before, after)| Some(after[way].as_u64()? - before[way].as_u64()?));
            report[name][format!("{way}_a_second")] =
                json!(each.max().map(|bytes| (bytes as f64 / seconds).round()));
        }
    }
    for (name, config) in
        [("join_ms", doom::config()), ("join_with_lag_and_loss_ms", spoiled(doom::config()))]
    {
        let config = config.arguments([&flag]);
        // From before the game starts until a confirmed tick has its player.
        let joiner = thread::spawn(move || {
            let join = || -> Result<f64> {
                let (stopwatch, mut game) = (Stopwatch::start(), Harness::<Doom>::new(config)?);
                while game.runner().local_player().is_none_or(|own| {
                    !game.runner().players().contains(own) || !game.runner().players().is_online()
                }) {
                    game.run("wait 1")?;
                }
                Ok(stopwatch.milliseconds())
            };
            join().map_err(|error| error.to_string())
        });
        play(&mut games, 0.0, |_| !joiner.is_finished())?;
        report[name] = json!(joiner.join().map_err(|_| "the joiner panicked")??);
    }
    Ok(report)
}
