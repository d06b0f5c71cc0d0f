//! Every monster, weapon and pick-up.

use std::collections::BTreeSet;

use doom::{
    Mode,
    data::{Ammo, Gun, KeyColor, Kind, Power, Stance},
};
use fusee::prelude::*;

use crate::support::*;

fn arena(things: &[[i32; 4]]) -> Plan {
    Plan::new(
        [Room { ceiling: 256, ..Room::new([-700, -700], [700, 700]) }],
        [&[[0, 0, 0, 1]], things].concat(),
    )
}

#[test]
fn every_monster_wakes_attacks_and_dies() -> Result {
    // Its number and health; what its attack brings into the world; what it drops.
    let table = [
        (3004, 20, "blood", Some("clip")),
        (9, 30, "blood", Some("shotgun")),
        (65, 70, "blood", Some("minigun")),
        (84, 50, "blood", Some("clip")),
        (3001, 60, "fireball", None),
        (3002, 150, "worm", None),
        (58, 150, "stealth_worm", None),
        (3006, 100, "hatchling", None),
        (3005, 400, "trilobite_ball", None),
        (69, 500, "green_ball", None),
        (3003, 1000, "green_ball", None),
        (68, 500, "spider_plasma", None),
        (71, 400, "hatchling", None),
        (66, 300, "seeker", None),
        (67, 600, "slug_ball", None),
        (64, 700, "flame", None),
        (16, 4000, "rocket", None),
        (7, 3000, "blood", None),
    ];
    assert_eq!(Kind::all().filter(|kind| kind.is_monster() && kind.speed > 0.0).count(), table.len());
    let mut game = Game::of(table.map(|row| arena(&[[520, 0, 180, row.0]])), &[])?;
    for (index, (number, health, sign, drop)) in table.into_iter().enumerate() {
        game.run(format!("map t{index}; give all; key 6"))?;
        let (id, monster) =
            game.world().actors.iter().find(|(_, it)| it.kind.is_monster()).ok_or("no monster")?;
        assert_eq!((monster.health, monster.stance), (health, Stance::Stand), "{number}");
        let mut has_shown = false;
        let has_struck = game.until(60.0, |game| {
            has_shown |= game.find(sign).is_some();
            has_shown && game.body().health < 100
        })?;
        assert!(has_struck, "{number} does no harm, or makes no {sign}");

        game.run(format!("map t{index}; god; give all; key 6; wait 35; press fire"))?;
        for _ in 0..3000 {
            let Some(place) = game.world().actors.get(id).filter(|it| it.is_alive()).map(|it| it.place())
            else {
                break;
            };
            game.face(place)?.run("wait 1")?;
        }
        game.run("release fire")?;
        assert!(game.world().actors.get(id).is_none_or(|it| !it.is_alive()), "{number}");
        assert!(game.world().score().kills >= 1, "{number}");
        let dropped =
            game.world().actors.values().find(|it| it.was_dropped).map(|it| it.kind.get().name.as_str());
        assert_eq!(dropped, drop, "{number}");
    }
    Ok(())
}

#[test]
fn every_weapon_costs_and_hurts_as_it_should() -> Result {
    // Its keys; what one pull of the trigger costs; its least and most damage from close by; shots in five seconds.
    let table = [
        ("fist", "key 1; wait 1; key 1", None, 2..=20, 10..=11),
        ("saw", "key 1", None, 4..=40, 44..=47),
        ("pistol", "key 2", Some((Ammo::Bullets, 1)), 5..=15, 13..=14),
        ("shotgun", "key 3; wait 1; key 3", Some((Ammo::Shells, 1)), 35..=105, 5..=5),
        ("double_shotgun", "key 3", Some((Ammo::Shells, 2)), 100..=300, 4..=5),
        ("minigun", "key 4", Some((Ammo::Bullets, 2)), 10..=30, 43..=44),
        ("launcher", "key 5", Some((Ammo::Rockets, 1)), 20..=160, 9..=9),
        ("plasma_gun", "key 6", Some((Ammo::Cells, 1)), 5..=40, 57..=60),
        ("great_gun", "key 7", Some((Ammo::Cells, 40)), 700..=4000, 4..=4),
    ];
    assert_eq!(Gun::all().count(), table.len());
    // A target that blasts do not hurt, and that looks away.
    let mut game = Game::of([arena(&[[70, 0, 0, 16]]), arena(&[])], &[])?;
    for (name, keys, cost, damage, shots) in table {
        let before = game.run(format!("map t0; god; give all; {keys}; wait 35"))?.player().kit.clone();
        let lost = |game: &Game| 4000 - game.find("assault_tripod").map_or(0, |it| it.health);
        game.run(ONE_SHOT)?.run(if name == "great_gun" { "wait 100" } else { "wait 20" })?;
        assert!(before.gun.name == name && damage.contains(&lost(&game)), "{name} took {}", lost(&game));
        if let Some((ammo, cost)) = cost {
            assert_eq!(before.count(ammo) - game.player().kit.count(ammo), cost, "{name}");
        }

        game.run(format!("map t1; god; give all; {keys}; wait 35; press fire"))?;
        let (mut count, mut last) = (0, None);
        game.until(5.0, |game| {
            let step = game.player().hands.step(before.gun);
            let now = (step.map(std::ptr::from_ref), game.player().kit.ammo.clone());
            let attacks = step.is_some_and(|step| step.attack.is_some());
            count += u32::from(last.replace(now.clone()) != Some(now) && attacks);
            false
        })?;
        assert!(shots.contains(&count), "{name} fired {count} times");
        game.run("release fire")?;
    }
    Ok(())
}

#[test]
fn every_pickup_gives_what_it_should() -> Result {
    let key = |color| format!("{:?}", BTreeSet::<KeyColor>::from([color]));
    let power = |power: Power| format!("{power:?}");
    // What is new about a player who had 50 bullets and 75 health.
    let table = [
        (2014, "health+1".into()),
        (2011, "health+10".into()),
        (2012, "health+25".into()),
        (2013, "health+100".into()),
        (83, "health+125 armor+200".into()),
        (2015, "armor+1".into()),
        (2018, "armor+100".into()),
        (2019, "armor+200".into()),
        (2007, "Bullets+10".into()),
        (2048, "Bullets+50".into()),
        (2008, "Shells+4".into()),
        (2049, "Shells+20".into()),
        (2010, "Rockets+1".into()),
        (2046, "Rockets+5".into()),
        (2047, "Cells+20".into()),
        (17, "Cells+100".into()),
        (8, "Bullets+10 Shells+4 Rockets+1 Cells+20 room+200".into()),
        (2005, "saw".into()),
        (2001, "Shells+8 shotgun".into()),
        (82, "Shells+8 double_shotgun".into()),
        (2002, "Bullets+20 minigun".into()),
        (2003, "Rockets+2 launcher".into()),
        (2004, "Cells+40 plasma_gun".into()),
        (2006, "Cells+40 great_gun".into()),
        (5, key(KeyColor::Blue)),
        (40, key(KeyColor::Blue)),
        (6, key(KeyColor::Yellow)),
        (39, key(KeyColor::Yellow)),
        (13, key(KeyColor::Red)),
        (38, key(KeyColor::Red)),
        (2022, power(Power::Invulnerability)),
        (2023, format!("health+25 {}", power(Power::Strength))),
        (2024, power(Power::Invisibility)),
        (2025, power(Power::Suit)),
        (2026, power(Power::Map)),
        (2045, power(Power::Goggles)),
    ];
    assert_eq!(Kind::all().filter(|kind| kind.gives.is_some()).count(), table.len());
    let rooms = [Room { kind: 7, ..Room::new([0, 0], [128, 128]) }, Room::new([128, 0], [512, 128])];
    let plan = |number| Plan::new(rooms, [[64, 64, 0, 1], [300, 64, 0, number]]);
    let mut game = Game::of(table.iter().map(|row| plan(row.0)), &[])?;
    for (index, (number, expected)) in table.iter().enumerate() {
        game.run(format!("map t{index}"))?.until(10.0, |game| game.body().health == 75)?;
        game.run("warp x=300 y=64; wait 40")?;
        let player = game.player();
        let kit = &player.kit;
        let mut gains = vec![("health".to_owned(), game.body().health - 75), ("armor".into(), kit.armor)];
        for (&ammo, count) in &kit.ammo {
            gains.push((format!("{ammo:?}"), count - 50 * i32::from(ammo == Ammo::Bullets)));
        }
        gains.push(("room".into(), kit.most(Ammo::Bullets) - 200));
        gains.retain(|(_, gain)| *gain != 0);
        let mut news: Vec<_> = gains.iter().map(|(name, gain)| format!("{name}+{gain}")).collect();
        news.extend((kit.gun.name != "pistol").then(|| kit.gun.name.clone()));
        news.extend((!player.keys.is_empty()).then(|| format!("{:?}", player.keys)));
        news.extend(player.powers.keys().map(|&it| power(it)));
        assert_eq!((&news.join(" "), game.world().actors.len()), (expected, 1), "{number}");
    }
    Ok(())
}

#[test]
fn armour_and_powers_change_what_harm_does() -> Result {
    let mut game =
        Game::of([Plan::new([Room { kind: 5, ..Room::new([0, 0], [512, 128]) }], [[64, 64, 0, 1]])], &[])?;
    // Health and armour after the first 10 points of damage, or after two seconds.
    for (thing, expected) in [
        ("light_armor", (93, 97)),
        ("heavy_armor", (95, 195)),
        ("suit", (100, 0)),
        ("invulnerability", (100, 0)),
    ] {
        game.run(format!("map t0; summon {thing} 0; wait 1"))?;
        game.until(2.0, |game| game.body().health < 100)?;
        assert_eq!((game.body().health, game.player().kit.armor), expected, "{thing}");
    }
    assert!(game.run("map t0; god; summon medikit 0; wait 5")?.find("medikit").is_some(), "it is of no use");
    game.run(format!(
        "map t0; god; summon strength 0; key 1; wait 40; summon pain_lord 50; {ONE_SHOT}; wait 10"
    ))?;
    let lost = 1000 - game.find("pain_lord").map_or(0, |it| it.health);
    assert!(lost >= 20 && lost % 20 == 0, "{lost}");
    Ok(())
}

#[test]
fn monsters_hear_through_one_muffling_line_and_see_only_ahead() -> Result {
    let rooms = [0, 1, 2, 3].map(|index| Room::new([256 * index, 0], [256 * index + 256, 128]));
    let muffles = Mark { flags: 64, ..Mark::PLAIN };
    let plan = Plan::new(rooms, [[64, 64, 180, 1], [384, 64, 0, 3004], [640, 64, 0, 9], [900, 64, 0, 3001]]);
    let mut game = Game::of([plan.with([512, 64], muffles).with([768, 64], muffles)], &[])?;
    let awake = |game: &Game| game.world().monsters().map(|it| it.target.is_some()).collect::<Vec<_>>();
    assert_eq!(awake(game.run("wait 120")?), [false; 3]);
    assert_eq!(awake(game.run(format!("{ONE_SHOT}; wait 30"))?), [true, true, false]);
    assert_eq!(awake(game.run("god; warp x=1000 y=64; wait 30")?), [true; 3]);
    Ok(())
}

#[test]
fn blasts_spread_from_barrel_to_barrel_and_fade_with_distance() -> Result {
    let mut game = Game::of(
        [arena(&[[300, 0, 0, 2035], [360, 0, 0, 2035], [360, 100, 0, 3003], [360, -300, 0, 69]])],
        &[],
    )?;
    game.run("god; press fire")?.until(5.0, |game| game.find("barrel").is_some_and(|it| !it.is_alive()))?;
    game.run("release fire; wait 150")?;
    let [near, far] = ["pain_lord", "pain_bringer"].map(|kind| game.find(kind).map_or(0, |it| it.health));
    assert!(game.find("barrel").is_none() && (800..1000).contains(&near) && far == 500);
    Ok(())
}

#[test]
fn a_necromancer_raises_the_dead_and_monsters_avenge_themselves() -> Result {
    let mut game =
        Game::of([arena(&[[200, 0, 180, 3004]]), arena(&[[60, 0, 180, 3003], [600, 0, 180, 65]])], &[])?;
    game.run("god; press fire")?.until(10.0, |game| game.world().monsters().count() == 0)?;
    let corpse = game.run("release fire; wait 60")?.find("zombie").ok_or("no corpse")?.place();
    game.face(corpse)?.run(format!("summon necromancer {}", corpse.length() + 55.0))?;
    assert!(game.until(3.0, |game| game.find("zombie").is_some_and(|it| it.health == 20))?);

    let hates_a_monster = |game: &Game| {
        game.find("pain_lord").is_some_and(|it| it.target.is_some_and(|id| id != game.player().body))
    };
    assert!(game.run("map t1; god")?.until(30.0, hates_a_monster)?);
    Ok(())
}

#[test]
fn the_last_of_a_boss_opens_the_way() -> Result {
    // The map and its boss; then the floor and ceiling of the sectors tagged 666 and 667, or `None` for an exit.
    let table = [
        ("E1M8", 3003, Some([0, 100, 64, 100])),
        ("E2M8", 16, None),
        ("E3M8", 7, None),
        ("E4M6", 16, Some([64, 252, 64, 100])),
        ("E4M8", 7, Some([0, 100, 64, 100])),
        ("E1M7", 3003, Some([64, 100, 64, 100])),
        ("MAP07", 67, Some([0, 100, 64, 100])),
        ("MAP07", 68, Some([64, 100, 192, 100])),
        ("MAP32", 72, Some([64, 252, 64, 100])),
        ("MAP30", 88, None),
    ];
    for (map, boss, expected) in table {
        let mut plan = arena(&[[300, 0, 180, boss]]);
        let closet =
            |tag, left| Room { floor: 64, ceiling: 100, tag, ..Room::new([left, -700], [left + 64, 700]) };
        plan.rooms.extend([closet(666, 700), closet(667, -764)]);
        let mut game = Game::of_file(&wad(&plan.lumps(map)), &["--map", map])?;
        game.run("god; give all; key 6; press fire")?;
        let boss_in = |game: &Game| {
            game.world().actors.values().find(|it| it.is_alive() && it.player.is_none()).map(|it| it.place())
        };
        while let Some(place) = boss_in(&game) {
            assert!(game.face(place)?.run("wait 1")?.world().seconds < 50.0, "{boss} lives");
        }
        let sectors = &game.run("release fire; wait 480")?.world().sectors;
        let heights = [*sectors[1].floor, *sectors[1].ceiling, *sectors[2].floor, *sectors[2].ceiling]
            .map(|it| it as i32);
        assert_eq!((game.mode() == Mode::Playing).then_some(heights), expected, "{map}");
    }
    Ok(())
}

#[test]
fn a_summoner_sends_monsters_to_its_spots() -> Result {
    let mut game = Game::of([arena(&[[600, 0, 180, 89], [-400, 300, 0, 87]])], &[])?;
    assert!(game.run("god")?.until(8.0, |game| game.find("cube").is_some())?);
    assert!(game.until(4.0, |game| {
        game.world().monsters().any(|it| it.place().distance(vec2(-400.0, 300.0)) < 10.0)
    })?);
    Ok(())
}

#[test]
fn aim_is_helped_up_and_down_unless_it_is_true() -> Result {
    let rooms = [
        Room::new([-64, -64], [100, 64]),
        Room { floor: -64, ..Room::new([100, -64], [400, 64]) },
        Room::new([400, -64], [700, 64]),
    ];
    let barrel_and =
        |more: &[[i32; 4]]| Plan::new(rooms, [&[[0, 0, 0, 1], [300, 0, 0, 2035]], more].concat());
    let mut game = Game::of([barrel_and(&[]), barrel_and(&[[560, 0, 0, 3003]])], &[])?;
    for (map, is_hit) in [("t0", true), ("t1", false)] {
        game.run(format!("map {map}; {ONE_SHOT}; wait 10"))?;
        assert_eq!(game.find("barrel").is_some_and(|it| it.health < 20), is_hit);
        assert!(game.find("pain_lord").is_none_or(|it| it.health < 1000));
    }
    Ok(())
}
