//! All of Freedoom's maps.

use std::collections::BTreeMap;

use doom::{Mode, level::Level};
use fusee::prelude::*;

use crate::support::*;

fn maps() -> Vec<String> {
    let episodes = (0..36).map(|index| format!("E{}M{}", index / 9 + 1, index % 9 + 1));
    episodes.chain((1..=32).map(|number| format!("MAP{number:02}"))).collect()
}

/// Returns all maps under `--full`, and otherwise a sample of them.
fn sample(step: usize) -> impl Iterator<Item = String> {
    maps().into_iter().step_by(if is_full() { 1 } else { step })
}

/// Finds a point's sector from the first line to its east, independently of the triangles.
fn sector_by_lines(level: &Level, point: Vec2) -> Option<usize> {
    let (from, far) = (point + 0.01, point + vec2(70_000.0, 0.01));
    let hits = level.lines.iter().filter_map(|line| Some((line.crossing(from, far)?, line)));
    Some(hits.min_by(|a, b| a.0.total_cmp(&b.0))?.1.side_at(from)?.sector)
}

/// Returns a sector's area by the shoelace formula, if its outline is closed.
fn area_if_closed(level: &Level, sector: usize) -> Option<f64> {
    let (mut ends, mut area) = (BTreeMap::<[i32; 2], i32>::new(), 0.0);
    for line in &level.lines {
        let sign = i32::from(line.front.sector == sector)
            - i32::from(line.back.is_some_and(|it| it.sector == sector));
        for (corner, sign) in [(line.from, sign), (line.to, -sign)].into_iter().filter(|_| sign != 0) {
            *ends.entry(corner.as_ivec2().into()).or_default() += sign;
        }
        area += f64::from(sign) * line.to.as_dvec2().perp_dot(line.from.as_dvec2()) / 2.0;
    }
    ends.values().all(|&count| count == 0).then_some(area)
}

#[test]
fn every_map_loads_whole_and_starts_on_the_floor() -> Result {
    let (mut game, mut faults, mut closed) = (Game::freedoom(&[])?, Vec::new(), 0);
    for map in maps() {
        let status = game.run(format!("map {map}"))?.harness.status()?;
        assert_eq!((&status["map"], &status["unsupported"]), (&map.as_str().into(), &fusee::json::json!([])));
        let level = game.level();
        let start = level.things.iter().rfind(|thing| thing.kind == 1).ok_or("no start")?;
        let floor = level.sectors[sector_by_lines(&level, start.position).ok_or("outside")?].floor;
        assert_eq!(*game.body().position, start.position.extend(floor), "{map}");
        assert_eq!(game.body().angle, start.angle, "{map}");
        for (sector, expected) in
            (0..level.sectors.len()).filter_map(|it| Some((it, area_if_closed(&level, it)?)))
        {
            let of_triangle = |[a, b, c]: &[Vec2; 3]| (b - a).as_dvec2().perp_dot((c - a).as_dvec2()) / 2.0;
            let area: f64 = level.areas[sector].triangles.iter().map(of_triangle).sum();
            faults.extend(
                ((area - expected).abs() > 0.01).then(|| format!("{map} {sector}: {area}, not {expected}")),
            );
            closed += 1;
        }
    }
    assert!(faults.is_empty() && closed > 20_000, "of {closed} sectors: {faults:#?}");
    Ok(())
}

#[test]
fn no_picture_from_a_start_has_a_hole() -> Result {
    let (mut game, mut faults) =
        (Game::freedoom(&["--size", "320x200", "--set", "render.msaa=false"])?, Vec::new());
    for map in sample(9) {
        let place = game.run(format!("map {map}; holes"))?.body().place();
        for way in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
            let picture = game.face(place + way)?.harness.picture()?;
            let is_wrong = |&&[r, g, b, _]: &&[u8; 4]| [r, g, b] == [0, 255, 255];
            let count = picture.pixels().iter().filter(is_wrong).count();
            faults.extend((count > 0).then(|| format!("{map} towards {way}: {count} pixels")));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
    let outside = game.run("noclip; warp x=0 y=0; press run; press back; wait 1500")?.harness.picture()?;
    assert!(outside.pixels().contains(&[0, 255, 255, 255]), "a hole would show");
    Ok(())
}

fn play_at_random(game: &mut Game, map: &str, ticks: u32, random: &mut Random) -> Result {
    let actions = [
        "forward",
        "forward",
        "back",
        "strafe_left",
        "strafe_right",
        "left",
        "right",
        "fire",
        "use",
        "run",
        "next_weapon",
    ];
    game.run(format!("map {map}; give all"))?.run(if random.chance(0.7) { "god" } else { "" })?;
    for _ in 0..ticks {
        if random.chance(0.2) {
            let verb = if random.chance(0.55) { "press" } else { "release" };
            game.run(format!("{verb} {}", actions[random.range(0..actions.len())]))?;
        }
        game.harness.tick()?;
        let (body, level) = (game.body(), game.level());
        let (place, feet) = (body.place(), *body.position);
        let floor = level.sector_at(place).map(|sector| game.world().gap_in(&level, sector, place).floor);
        assert!(floor.is_some_and(|floor| feet.z >= floor - 0.01), "{map}: the player is at {feet}");
        assert_ne!(game.mode(), Mode::Title);
    }
    Ok(())
}

#[test]
fn random_play_stays_inside_every_map() -> Result {
    let (mut game, mut random) = (Game::freedoom(&["--skill", "4"])?, Random::new(1));
    sample(6).try_for_each(|map| play_at_random(&mut game, &map, 2000, &mut random))
}

#[test]
fn a_restored_game_plays_as_the_one_that_was_not() -> Result {
    let (mut game, mut random) =
        (Game::freedoom(&["--sync-test", "--players", "2", "--skill", "5"])?, Random::new(2));
    let (step, ticks) = if is_full() { (9, 1000) } else { (40, 400) };
    maps().iter().step_by(step).try_for_each(|map| play_at_random(&mut game, map, ticks, &mut random))
}
