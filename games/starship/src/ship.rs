//! The players' ships and their bullets.

use fusee::{input::Actions, prelude::*};

use crate::rules::Rules;

pub const MOST_SHIPS: u8 = 4;
/// Where the ship of each player appears.
const STARTS: [Vec2; MOST_SHIPS as usize] = [Vec2::ZERO, vec2(12.0, 0.0), vec2(-12.0, 0.0), vec2(0.0, -12.0)];

/// What the player, or the pilot, asks of the ship.
#[derive(Clone, Copy, Default)]
pub struct Controls {
    /// The turn, from −1 for right to 1 for left.
    pub turn: f32,
    pub thrust: bool,
    pub fire: bool,
}

impl Controls {
    pub fn of_player(input: &Actions) -> Self {
        let turn = input.axes("left").length() - input.axes("right").length();
        Self { turn, thrust: input.held("thrust"), fire: input.held("fire") }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Ship {
    pub position: Smooth<Vec2>,
    pub angle: Smooth<f32>,
    pub velocity: Vec2,
    /// The size of the engine's flame, from 0 to 1.
    pub flame: f32,
    /// The seconds of invulnerability that are left.
    pub cover: f32,
    reload: f32,
}

#[derive(Serialize, Deserialize)]
pub struct Bullet {
    pub position: Smooth<Vec2>,
    pub velocity: Vec2,
    pub life: f32,
}

impl Ship {
    pub fn new(player: u8, rules: &Rules) -> Self {
        let (position, angle) = (Smooth::new(STARTS[usize::from(player - 1)]), Smooth::new(PI / 2.0));
        Self { position, angle, velocity: Vec2::ZERO, flame: 0.0, cover: rules.ship.cover, reload: 0.0 }
    }

    pub fn heading(&self) -> Vec2 {
        Vec2::from_angle(*self.angle)
    }

    /// Moves the ship for one tick, and returns the bullet that it fired, if any.
    pub fn fly(&mut self, controls: Controls, rules: &Rules, tick: &Tick) -> Option<Bullet> {
        *self.angle.edit(tick) += controls.turn * rules.ship.turn_degrees.to_radians() * tick.dt;
        if controls.thrust {
            self.velocity += self.heading() * rules.ship.acceleration * tick.dt;
        }
        self.velocity *= 1.0 - rules.ship.drag * tick.dt;
        self.flame = self.flame.blend(controls.thrust.into(), (14.0 * tick.dt).min(1.0));
        self.cover = (self.cover - tick.dt).max(0.0);

        let wanted = *self.position + self.velocity * tick.dt;
        let allowed = rules.arena().grown(-rules.ship.radius).nearest_point(wanted);
        self.velocity = Vec2::select(wanted.cmpne(allowed), -self.velocity, self.velocity);
        *self.position.edit(tick) = allowed;

        self.reload = (self.reload - tick.dt).max(0.0);
        if !controls.fire || self.reload > 0.0 {
            return None;
        }
        self.reload = rules.bullet.reload;
        let position = Smooth::new(*self.position + self.heading() * rules.ship.radius);
        Some(Bullet { position, velocity: self.heading() * rules.bullet.speed, life: rules.bullet.life })
    }
}
