//! A simple game with physics, for many players.

use std::collections::BTreeMap;

use fusee::{json::Value, physics3d::*, prelude::*};

use super::{spoiled, summary};
use crate::{Request, measure::Stopwatch};

/// Each player rolls a ball in a pen.
#[derive(Serialize, Deserialize)]
struct Marbles {
    physics: Physics3d,
    balls: BTreeMap<u8, RigidBodyHandle>,
}

impl Application for Marbles {
    fn new(setup: &mut Setup<Self>) -> Result<Self> {
        setup.input.bind_axes("move", Axes::wasd_or_left_stick());
        setup.subscribe(|game: &mut Self, tick: &mut Tick, &PlayerJoined(player): &PlayerJoined| {
            let place = tick.random.direction2() * tick.random.range(0.0..9.0);
            let body =
                RigidBodyBuilder::dynamic().translation(vec3(place.x, 1.0, place.y)).linear_damping(0.5);
            game.balls.insert(player, game.physics.add_body(body, ColliderBuilder::ball(0.5)));
        });
        let mut physics = Physics3d::new();
        for side in [Vec3::NEG_Y * 0.5, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
            physics.add_collider(ColliderBuilder::cuboid(10.0, 10.0, 10.0).translation(side * 20.0));
        }
        Ok(Self { physics, balls: BTreeMap::new() })
    }

    fn tick(&mut self, tick: &mut Tick) {
        for (&player, &ball) in &self.balls {
            let push = tick.input.player(player).axes("move") * 3.0 * tick.dt;
            self.physics.edit_body(ball, |body| body.apply_impulse(vec3(push.x, 0.0, -push.y), true));
        }
        self.physics.step(tick);
    }
}

/// `count` players on a simulated network, each of whom steers anew three times a second.
pub fn measure(request: &Request) -> Result<Value> {
    let (players, ticks) = (u8::try_from(request.count)?, 1200);
    let mut game =
        Match::<Marbles>::new(spoiled(Config::new("Marbles").set("online.seats", players)), players)?;
    let (mut random, stopwatch) = (Random::new(1), Stopwatch::start());
    for _ in 0..ticks {
        for machine in 1..=players.into() {
            if random.chance(0.05) {
                let way = random.direction2();
                game.run(machine, &format!("axis move {} {}", way.x, way.y))?;
            }
        }
        game.wait(1)?;
    }
    summary(&mut game, players.into(), ticks, stopwatch.milliseconds())
}
