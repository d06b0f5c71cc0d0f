//! Plays the first map as a player would: by keys and the mouse, and with no cheats.

use doom::{Mode, data::By, world::Actor};
use fusee::{input::InputEvent, prelude::*};

use crate::support::*;

/// The route: up the lift, past the switch and to the blue key; back down; through the trench and three locked doors.
const ROUTE: [[i32; 2]; 28] = [
    [-40, 110],
    [600, 90],
    [960, 60],
    [960, -150],
    [1200, -320],
    [1440, -320],
    [1700, -320],
    [2080, -200],
    [2080, -100],
    [2400, -200],
    [2300, 60],
    [2272, 280],
    [2272, 440],
    [2192, 570],
    [2272, 440],
    [2272, 280],
    [2400, -250],
    [1700, -320],
    [1200, -320],
    [960, -150],
    [960, 80],
    [700, 250],
    [832, 400],
    [832, 1900],
    [-128, 1900],
    [-128, 1600],
    [-224, 1460],
    [-224, 1280],
];
const EXIT: [i32; 2] = [-400, 1280];
const RADIANS_PER_COUNT: f32 = 0.0022;

fn foe(game: &Game) -> Option<Vec2> {
    let (world, level, body) = (game.world(), game.level(), game.body());
    let distance = |monster: &&Actor| monster.place().distance(body.place()) as i32;
    let in_sight = world.monsters().filter(|it| {
        distance(it) < 600 && (it.position.z - body.position.z).abs() < distance(it) as f32 / 2.0
    });
    in_sight.filter(|it| world.sees(&level, body, it)).min_by_key(distance).map(Actor::place)
}

/// Whether a shut door, a raised lift or a switch is just ahead.
fn needs_a_push(game: &Game) -> bool {
    let (level, body) = (game.level(), game.body());
    level.crossed(body.place(), body.place() + body.facing() * 50.0).into_iter().any(|index| {
        let gap = game.world().gap_through(&level, &level.lines[index], body.place());
        level.actions[index].is_some_and(|action| matches!(action.trigger.by, By::Hand | By::Switch))
            && gap.is_none_or(|gap| gap.height() <= 0.0 || gap.floor > body.position.z + 24.0)
    })
}

#[test]
fn a_bot_fights_its_way_through_the_first_map() -> Result {
    let mut game = Game::freedoom(&["--map", "E1M1", "--skill", "1"])?;
    assert_eq!(game.body().place(), vec2(-160.0, 304.0), "the route is for Freedoom 0.12");
    let (mut heights, mut last_push) = (Vec::new(), 0.0);
    for goal in ROUTE.into_iter().chain([EXIT]).map(|goal| IVec2::from(goal).as_vec2()) {
        let deadline = game.world().seconds + 60.0;
        while game.body().place().distance(goal) > 14.0 && game.mode() == Mode::Playing {
            let (body, foe, now) = (game.body(), foe(&game), game.world().seconds);
            assert!(now < deadline, "stuck at {} on the way to {goal}", *body.position);
            let way = foe.unwrap_or(goal) - body.place();
            // It coasts the last part, so that it stops there.
            let walks = foe.is_none() && body.velocity.xy().dot(way.normalize()) * 0.25 < way.length();
            let (turn, pushes) = (body.facing().angle_to(way), now > last_push + 1.0 && needs_a_push(&game));
            heights.push(body.position.z);
            last_push = if pushes { now } else { last_push };
            game.harness.send(InputEvent::Motion(vec2(-turn / RADIANS_PER_COUNT, 0.0)));
            let [forward, fire, uses] =
                [walks, foe.is_some(), pushes].map(|is_down| if is_down { "press" } else { "release" });
            game.run(format!("{forward} forward; {fire} fire; {uses} use; wait 1"))?;
        }
    }
    assert_eq!((game.mode(), game.player().keys.len()), (Mode::Tally, 1), "at {}", *game.body().position);
    assert!(game.world().score().kills >= 10 && heights.iter().any(|&z| z > 100.0));
    let (guns, status) =
        (game.player().kit.guns.len(), game.run("release forward; press start; wait 3")?.harness.status()?);
    assert_eq!(status["mode"], "playing");
    assert_eq!(status["map"], "E1M2");
    assert_eq!(game.player().kit.guns.len(), guns);
    Ok(())
}
