//! The computer's pilot, which flies the title screen's demo.

use fusee::prelude::*;

use crate::{
    battle::Battle,
    enemy::Enemy,
    rules::Rules,
    ship::{Controls, Ship},
};

/// The pilot closes in on a target that is further away than this.
const GOOD_RANGE: f32 = 38.0;
const CRUISING_SPEED: f32 = 11.0;

pub fn steer(battle: &Battle, player: u8, rules: &Rules, dt: f32) -> Controls {
    let Some(ship) = battle.ship(player) else { return Controls::default() };
    let urgency = |enemy: &&Enemy| seconds_to_spare(ship, enemy, rules);
    let target = battle.enemies.values().min_by(|a, b| urgency(a).total_cmp(&urgency(b)));
    // With nothing to shoot at, it heads for the middle, which is furthest from the next wave.
    let aim = target.map_or(-*ship.position - ship.velocity * 2.0, |enemy| lead(ship, enemy, rules));
    let error = ship.heading().angle_to(aim.normalize_or(ship.heading()));
    let has_room = target.is_none_or(|enemy| urgency(&enemy) > 3.0);
    let range = if target.is_some() { GOOD_RANGE } else { 10.0 };
    Controls {
        turn: (error / (rules.ship.turn_degrees.to_radians() * dt.max(1e-6))).clamp(-1.0, 1.0),
        thrust: has_room
            && error.abs() < 0.4
            && aim.length() > range
            && ship.velocity.dot(ship.heading()) < CRUISING_SPEED,
        fire: target.is_some() && error.abs() < 0.3,
    }
}

/// Estimates how long the enemy can be left alone, allowing for the time that it takes to turn to it.
fn seconds_to_spare(ship: &Ship, enemy: &Enemy, rules: &Rules) -> f32 {
    let (towards, distance) = (*enemy.position - *ship.position).normalize_and_length();
    let gap = distance - rules.of(enemy.kind).radius - rules.ship.radius;
    let closing =
        (ship.velocity - enemy.velocity).dot(towards).max(0.0) + rules.of(enemy.kind).acceleration * 0.5;
    gap / (closing + 3.0) + 0.12 * ship.heading().angle_to(towards).abs()
}

/// Leads the target: returns the offset from the ship to where a bullet would meet the enemy.
fn lead(ship: &Ship, enemy: &Enemy, rules: &Rules) -> Vec2 {
    let offset = *enemy.position - *ship.position;
    (0..3).fold(offset, |aim, _| offset + enemy.velocity * (aim.length() / rules.bullet.speed))
}
