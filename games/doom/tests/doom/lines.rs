//! Every type of line and of sector, in one small map:
//!
//! ```text
//!                  pit
//!     start  hall  target  beyond
//! ```

use std::collections::BTreeSet;

use doom::{
    Mode,
    data::{Action, Exit, SectorType},
};
use fusee::prelude::*;

use crate::support::*;

const TARGET: usize = 2;
const BEYOND: usize = 3;
const PIT: usize = 4;

fn plan(floor: i32, ceiling: i32) -> Plan {
    let rooms = [
        Room::new([0, 0], [128, 128]),
        Room::new([128, 0], [256, 128]),
        Room {
            floor,
            ceiling,
            flat: "FLAT1",
            light: 120,
            kind: 7,
            tag: 1,
            ..Room::new([256, 0], [384, 128])
        },
        Room { floor: 56, ceiling: 200, flat: "FLAT1", light: 60, ..Room::new([384, 0], [512, 128]) },
        Room {
            floor: -40,
            ceiling: 144,
            flat: "NUKAGE1",
            light: 240,
            kind: 5,
            ..Room::new([256, 128], [384, 256])
        },
    ];
    Plan::new(rooms, [[64, 64, 0, 1], [320, 64, 90, 14]])
}

#[derive(Clone, Copy)]
enum Expect {
    /// The plane moves from the first height through the others, at a speed, and waits for some seconds at the first
    /// turn.
    Floor(&'static [i32], f32, f32),
    Ceiling(&'static [i32], f32, f32),
    /// The floor goes from 32 to a height, and then has this flat and type.
    Changed(i32, &'static str, u16),
    Stairs(f32),
    Donut,
    /// The mover that a line of this type has started stands still.
    Halts(i32),
    Light(f32),
    Blinks,
    Teleports,
    Leaves(Exit),
}
use Expect::*;

const OPENS_A_WHILE: &[i32] = &[32, 140, 32];

/// `S1 29` is a switch that works once. A colour is the key that it needs.
const TABLE: &[(&str, Expect)] = &[
    (
        "DR 1, W1 4, S1 29, SR 63, WR 90, DR 26 blue, DR 27 yellow, DR 28 red",
        Ceiling(OPENS_A_WHILE, 70.0, 4.3),
    ),
    ("DR 117, WR 105, W1 108, S1 111, SR 114", Ceiling(OPENS_A_WHILE, 280.0, 4.3)),
    ("WR 15889", Ceiling(OPENS_A_WHILE, 280.0, 8.6)),
    (
        "D1 31, W1 2, GR 46, SR 61, WR 86, S1 103, D1 32 blue, D1 33 red, D1 34 yellow",
        Ceiling(&[32, 140], 70.0, 0.0),
    ),
    ("D1 118, WR 106, W1 109, S1 112, SR 115", Ceiling(&[32, 140], 280.0, 0.0)),
    (
        "SR 99 blue, S1 133 blue, SR 134 red, S1 135 red, SR 136 yellow, S1 137 yellow",
        Ceiling(&[32, 140], 280.0, 0.0),
    ),
    ("W1 3, SR 42, S1 50, WR 75", Ceiling(&[128, 32], 70.0, 0.0)),
    ("WR 107, W1 110, S1 113, SR 116", Ceiling(&[128, 32], 280.0, 0.0)),
    ("W1 16, WR 76, S1 175, SR 196", Ceiling(&[128, 32, 128], 70.0, 30.0)),
    ("W1 10, S1 21, SR 62, WR 88", Floor(&[32, -40, 32], 140.0, 3.0)),
    ("WR 120, W1 121, S1 122, SR 123", Floor(&[32, -40, 32], 280.0, 3.0)),
    ("SR 13331", Floor(&[32, -40, 32], 280.0, 1.0)),
    ("W1 53, WR 87, S1 162, SR 181", Floor(&[32, -40, 56, -40, 56], 35.0, 3.0)),
    ("W1 54, WR 89, S1 163, SR 182", Halts(181)),
    ("S1 23, W1 38, SR 60, WR 82", Floor(&[32, -40], 35.0, 0.0)),
    ("W1 19, SR 45, WR 83, S1 102", Floor(&[100, 56], 35.0, 0.0)),
    ("W1 36, SR 70, S1 71, WR 98", Floor(&[120, 64], 140.0, 0.0)),
    ("W1 5, G1 24, SR 64, WR 91, S1 101", Floor(&[32, 128], 35.0, 0.0)),
    ("S1 55, W1 56, SR 65, WR 94", Floor(&[32, 120], 35.0, 0.0)),
    ("S1 18, SR 69, W1 119, WR 128", Floor(&[32, 56], 35.0, 0.0)),
    ("WR 129, W1 130, S1 131, SR 132", Floor(&[1, 56], 140.0, 0.0)),
    ("W1 219, WR 220, S1 221, SR 222", Floor(&[32, 0], 35.0, 0.0)),
    ("W1 58, WR 92, S1 161, SR 180", Floor(&[10, 34], 35.0, 0.0)),
    ("S1 140, W1 142, WR 147, SR 178", Floor(&[32, 544], 35.0, 0.0)),
    ("W1 30, WR 96, S1 158, SR 176", Floor(&[-20, 108], 35.0, 0.0)),
    ("W1 37, WR 84, S1 159, SR 177", Changed(-40, "NUKAGE1", 5)),
    ("S1 20, W1 22, G1 47, SR 68, WR 95", Changed(56, "FLOOR0_1", 0)),
    ("W1 59, WR 93, S1 160, SR 179", Changed(56, "FLOOR0_1", 0)),
    ("S1 15, SR 66, W1 143, WR 148", Changed(56, "FLOOR0_1", 7)),
    ("S1 14, SR 67, W1 144, WR 149", Changed(64, "FLOOR0_1", 7)),
    ("S1 7, W1 8, WR 256, SR 258", Stairs(8.0)),
    ("W1 100, S1 127, WR 257, SR 259", Stairs(16.0)),
    ("S1 9, W1 146, WR 155, SR 191", Donut),
    ("W1 40, WR 151, S1 166, SR 186", Ceiling(&[128, 200], 35.0, 0.0)),
    ("S1 41, SR 43, W1 145, WR 152", Ceiling(&[128, 32], 35.0, 0.0)),
    ("W1 44, WR 72, S1 167, SR 187", Ceiling(&[128, 40], 35.0, 0.0)),
    (
        "W1 25, S1 49, WR 73, SR 184, W1 141, WR 150, S1 165, SR 185",
        Ceiling(&[128, 40, 128, 40, 128], 35.0, 0.0),
    ),
    ("W1 6, WR 77, S1 164, SR 183", Ceiling(&[128, 40, 128, 40, 128], 70.0, 0.0)),
    ("W1 57, WR 74, S1 168, SR 188", Halts(184)),
    ("W1 35, WR 79, SR 139, S1 170", Light(35.0)),
    ("W1 13, WR 81, SR 138, S1 171", Light(255.0)),
    ("W1 12, WR 80, S1 169, SR 192", Light(240.0)),
    ("W1 104, WR 157, S1 173, SR 194", Light(60.0)),
    ("W1 17, WR 156, S1 172, SR 193", Blinks),
    ("W1 39, WR 97, S1 174, SR 195", Teleports),
    ("S1 11, W1 52, G1 197", Leaves(Exit::Usual)),
    ("S1 51, W1 124, G1 198", Leaves(Exit::Secret)),
];

/// The types that have tests of their own, here and in `looks.rs`.
const OTHERS: [u16; 11] = [125, 126, 243, 244, 48, 85, 213, 261, 252, 260, 340];

struct Case {
    trigger: &'static str,
    kind: i32,
    key: Option<&'static str>,
    expect: Expect,
}

fn cases() -> Vec<Case> {
    let each = TABLE.iter().flat_map(|&(types, expect)| {
        types.split(", ").map(move |text| {
            let words: Vec<_> = text.split(' ').collect();
            Case { trigger: words[0], kind: words[1].parse().unwrap(), key: words.get(2).copied(), expect }
        })
    });
    each.collect()
}

impl Case {
    fn plan(&self) -> Plan {
        let mut plan = match self.expect {
            Floor(heights, ..) => plan(heights[0], 128),
            Ceiling(heights, ..) => plan(32, heights[0]),
            _ => plan(32, 128),
        };
        if let Halts(starter) = self.expect {
            plan = plan.with([64, 0], Mark::action(starter, 1));
        }
        if let Donut = self.expect {
            // Its first neighbour is the hall, whose other neighbour is the start.
            (plan.rooms[0].floor, plan.rooms[0].flat) = (16, "FLAT5");
        }
        let (middle, tag) = match &self.trigger[..1] {
            "W" => ([128, 64], 1),
            "D" => ([256, 64], 0),
            _ => ([64, 128], 1),
        };
        plan.with(middle, Mark::action(self.kind, tag))
    }

    fn set_off(&self, game: &mut Game) -> Result {
        game.run(match &self.trigger[..1] {
            "W" => "warp x=127.9 y=64 angle=0; press forward; wait 1; release forward; wait 1".into(),
            "D" => format!("warp x=220 y=64 angle=0; {TAP_USE}"),
            "S" => format!("warp x=64 y=90 angle=90; {TAP_USE}"),
            _ => format!("warp x=64 y=20 angle=90; {ONE_SHOT}; wait 5"),
        })?;
        Ok(())
    }

    fn check(&self, game: &mut Game) -> Result {
        let (kind, floor) = (self.kind, |game: &Game, sector: usize| *game.world().sectors[sector].floor);
        let heights = |game: &Game| (floor(game, TARGET), *game.world().sectors[TARGET].ceiling);
        if let Halts(_) = self.expect {
            game.run(format!("warp x=64 y=40 angle=270; {TAP_USE}; wait 20"))?;
            assert_ne!(heights(game), (32.0, 128.0));
        }
        if let Some(key) = self.key {
            self.set_off(game)?;
            assert_eq!(heights(game.run("wait 10")?), (32.0, 32.0), "{kind} opens with no key");
            game.run(format!("warp x=64 y=64; summon {key}_card 0; wait 1"))?;
        }
        self.set_off(game)?;
        match self.expect {
            Floor(stops, speed, wait) => follow(game, kind, |game| heights(game).0, stops, speed, wait)?,
            Ceiling(stops, speed, wait) => follow(game, kind, |game| heights(game).1, stops, speed, wait)?,
            Changed(height, flat, sector_kind) => {
                let sector = &game.run("wait 150")?.world().sectors[TARGET];
                assert_eq!(*sector.floor, height as f32, "{kind}");
                assert_eq!(sector.flat.as_str(), flat, "{kind}");
                assert_eq!(sector.kind, sector_kind, "{kind}");
            }
            Stairs(step) => {
                let floors = [TARGET, BEYOND, PIT].map(|sector| floor(game.run("wait 60").unwrap(), sector));
                assert_eq!(floors, [32.0 + step, 32.0 + 2.0 * step, -40.0], "{kind}");
            }
            Donut => {
                let pool = &game.run("wait 90")?.world().sectors[1];
                assert_eq!((*pool.floor, pool.flat.as_str()), (16.0, "FLAT5"), "{kind}");
                assert_eq!(floor(game, TARGET), 16.0, "{kind}");
            }
            Halts(_) => assert_eq!(heights(game.run("wait 2")?), heights(game.run("wait 60")?), "{kind}"),
            Light(level) => assert_eq!(game.world().sectors[TARGET].lamp.at(0.0, TARGET), level, "{kind}"),
            Blinks => assert_eq!(levels(game), [60, 120].into(), "{kind}"),
            Teleports => {
                assert_eq!(*game.body().position, vec3(320.0, 64.0, 32.0), "{kind}");
                assert_eq!(game.body().angle, PI / 2.0, "{kind}");
                assert!(game.find("fog").is_some());
            }
            Leaves(exit) => assert_eq!((game.mode(), game.world().exit), (Mode::Tally, Some(exit)), "{kind}"),
        }
        let is_spent = game.harness.run("state world.spent")?.trim() != "[]";
        assert_eq!(is_spent, self.trigger.ends_with('1'), "{kind}");
        Ok(())
    }
}

fn follow(
    game: &mut Game,
    kind: i32,
    height: impl Fn(&Game) -> f32,
    stops: &[i32],
    speed: f32,
    wait: f32,
) -> Result {
    let start = game.world().seconds;
    let mut expected = -wait;
    for leg in stops.windows(2) {
        expected += wait + leg[0].abs_diff(leg[1]) as f32 / speed;
        let has_arrived = game.until(40.0, |game| height(game) == leg[1] as f32)?;
        let taken = game.world().seconds - start;
        assert!(
            has_arrived && (taken - expected).abs() < 0.12,
            "{kind}: at {} after {taken} s, not {leg:?} after {expected}",
            height(game)
        );
    }
    if stops.len() < 4 {
        assert!(!game.until(6.0, |game| height(game) != stops[stops.len() - 1] as f32)?, "{kind} moves on");
    }
    Ok(())
}

/// Returns the light levels that the target sector shows in ten seconds.
fn levels(game: &Game) -> BTreeSet<i32> {
    (0..600).map(|tick| game.world().sectors[TARGET].lamp.at(tick as f32 / 60.0, TARGET) as i32).collect()
}

#[test]
fn every_type_of_line_does_its_job() -> Result {
    let cases = cases();
    let tested: BTreeSet<_> =
        cases.iter().map(|case| case.kind as u16).chain(OTHERS).filter(|&kind| kind < 1000).collect();
    assert_eq!(tested, (1..1000).filter(|&kind| Action::of(kind).is_some()).collect());
    let mut game = Game::of(cases.iter().map(Case::plan), &[])?;
    for (index, case) in cases.iter().enumerate() {
        case.check(game.run(format!("map t{index}; god"))?)?;
    }
    Ok(())
}

#[test]
fn every_type_of_sector_does_its_job() -> Result {
    // The type; the damage in 4.6 s; the darkest light, and how many levels there are at least.
    let table = [
        (0, 0, 120, 1),
        (1, 0, 60, 2),
        (2, 0, 60, 2),
        (3, 0, 60, 2),
        (4, 100, 60, 2),
        (5, 50, 120, 1),
        (7, 25, 120, 1),
        (8, 0, 60, 10),
        (9, 0, 120, 1),
        (10, 0, 120, 1),
        (11, 99, 120, 1),
        (12, 0, 60, 2),
        (13, 0, 60, 2),
        (14, 0, 120, 1),
        (16, 100, 120, 1),
        (17, 0, 72, 10),
        (72, 50, 60, 10),
        (77, 50, 60, 2),
        (128, 0, 120, 1),
    ];
    assert!((0..32).all(|kind| SectorType::of(kind).is_some() == table.iter().any(|row| row.0 == kind)));
    let with_kind = |kind: u16| {
        let mut plan = plan(32, 128);
        plan.rooms[TARGET].kind = kind.into();
        plan
    };
    let mut game = Game::of(table.map(|row| with_kind(row.0)), &[])?;
    for (index, (kind, damage, darkest, steps)) in table.into_iter().enumerate() {
        // 600 ticks are a whole number of the beats that hurt, so every row has five in its 273.
        let rest = 600 - game.harness.status()?["tick"].as_u64().unwrap_or(0) % 600;
        game.run(format!("wait {rest}; map t{index}; wait 10; warp x=320 y=64; wait 273"))?;
        let levels = levels(&game);
        assert_eq!(100 - game.body().health, damage, "{kind}");
        assert!(levels.len() >= steps, "{kind}: {levels:?}");
        assert!(levels.first().is_some_and(|low| low.abs_diff(darkest) < 4), "{kind}: {levels:?}");
        assert_eq!(game.world().score().secrets, u32::from(kind == 9 || kind == 128), "{kind}");
        assert_eq!(game.mode() == Mode::Tally, kind == 11, "{kind}");
        if let Some((_, after, height)) =
            [(10, 30.0, 32.0), (14, 300.0, 140.0)].into_iter().find(|row| row.0 == kind)
        {
            game.run("warp x=64 y=64")?
                .until(310.0, |game| *game.world().sectors[TARGET].ceiling == height)?;
            assert!((after..after + 1.6).contains(&game.world().seconds), "{kind}");
        }
    }
    Ok(())
}

#[test]
fn doors_and_lifts_give_way_and_crushers_do_not() -> Result {
    let switched = |kind, floor, ceiling| plan(floor, ceiling).with([64, 128], Mark::action(kind, 1));
    let mut game = Game::of([switched(63, 0, 0), switched(184, 0, 128), switched(62, 100, 128)], &[])?;
    let press = format!("warp x=64 y=90 angle=90; {TAP_USE}");
    game.run(format!("god; {press}; wait 130; warp x=320 y=64"))?;
    assert!(!game.until(15.0, |game| game.body().room.height() < 56.0)?);
    game.run(format!("map t1; {press}; warp x=320 y=64"))?;
    assert!(game.until(10.0, |game| game.mode() == Mode::Dead)?);
    game.run(format!("map t2; god; {press}; wait 70; warp x=320 y=64"))?;
    let mut highest = f32::MIN;
    game.until(12.0, |game| {
        highest = highest.max(game.body().position.z);
        false
    })?;
    assert!((68.0..=72.0).contains(&highest), "the lift took the player to {highest}");
    Ok(())
}

#[test]
fn some_teleporters_are_for_monsters_alone() -> Result {
    let with = |kind| {
        let mut plan = plan(32, 128).with([128, 64], Mark::action(kind, 1));
        plan.things = vec![[230, 64, 0, 1], [320, 64, 90, 14], [40, 64, 0, 3002]];
        plan
    };
    let mut game = Game::of([with(125), with(126)], &[])?;
    for map in ["t0", "t1"] {
        game.run(format!(
            "map {map}; god; warp x=120 y=100 angle=0; press forward; wait 15; release forward"
        ))?;
        assert!(game.body().position.x > 128.0 && game.find("fog").is_none());
        assert!(
            game.run("warp x=230 y=64")?
                .until(5.0, |game| game.find("worm").is_some_and(|worm| worm.sector == TARGET))?
        );
    }
    Ok(())
}

#[test]
fn a_line_teleporter_keeps_speed_and_turns_the_player_with_it() -> Result {
    let with =
        |kind| plan(-40, 128).with([128, 64], Mark::action(kind, 9)).with([320, 128], Mark::action(0, 9));
    let mut game = Game::of([with(243), with(244)], &[])?;
    for map in ["t0", "t1"] {
        game.run(format!("map {map}; warp x=40 y=40 angle=0; press forward"))?;
        assert!(game.until(2.0, |game| game.body().position.x > 128.0)?);
        let body = game.run("release forward")?.body();
        assert!(body.place().distance(vec2(296.0, 127.0)) < 4.0, "{}", body.place());
        assert!(body.velocity.y < -200.0, "{}", body.place());
        assert!(body.facing().distance(Vec2::NEG_Y) < 1e-4 && game.find("fog").is_none());
    }
    Ok(())
}

#[test]
fn a_conveyor_carries_and_a_slope_is_walked_up() -> Result {
    let conveyor = plan(0, 128).with([64, 128], Mark::action(252, 1));
    let slope = plan(60, 160).with([256, 64], Mark::action(340, 0));
    let mut game = Game::of([conveyor, slope], &[])?;
    let carried = game.run("warp x=280 y=64; wait 30")?.body().position.x - 280.0;
    assert!((carried - 128.0 * 35.0 / 32.0 / 2.0).abs() < 1.0, "{carried}");
    assert_eq!(game.run("map t1; warp x=192 y=64")?.body().position.z, 30.0);
    assert!(
        game.run("warp x=64 y=64 angle=0; press forward")?.until(3.0, |game| game.body().sector == TARGET)?
    );
    Ok(())
}
