//! The rules of one battle: waves, bullets, collisions and explosions.

use fusee::prelude::*;

use crate::{
    enemy::Enemy,
    rules::{Kind, Rules},
    ship::{Bullet, Controls, Ship},
};

/// Seconds until the last piece of an explosion has faded.
pub const BLAST_LIFE: f32 = 1.6;

/// An explosion, which is seen, heard and felt but does no damage.
#[derive(Serialize, Deserialize)]
pub struct Blast {
    pub cause: Cause,
    pub position: Vec2,
    pub velocity: Vec2,
    pub age: Smooth<f32>,
    /// Varies the pitch of its sound.
    pub seed: u32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Cause {
    Hit(Kind),
    Kill(Kind),
    Crash,
}

/// One game, from the first wave to the end.
#[derive(Default, Serialize, Deserialize)]
pub struct Battle {
    pub ship: Option<Ship>,
    pub enemies: Pool<Enemy>,
    pub bullets: Pool<Bullet>,
    pub blasts: Pool<Blast>,
    /// The number of the current wave, counted from 1.
    pub wave: usize,
    /// Seconds since this wave was announced. Its enemies come after the rules' delay.
    pub wave_age: f32,
    pub score: u32,
    pub lives: u32,
    pub won: bool,
    /// How hard the view shakes, from 0 to 1.
    pub shake: f32,
    /// The battle's own time, for animations. It stands still while the game is paused.
    pub time: Smooth<f32>,
    wave_has_come: bool,
    respawn_in: f32,
}

impl Battle {
    pub fn new(rules: &Rules, random: &mut Random) -> Self {
        let mut battle =
            Self { ship: Some(Ship::new(rules)), wave: 1, lives: rules.lives, ..Self::default() };
        battle.send_wave(rules, random);
        battle
    }

    pub fn is_over(&self) -> bool {
        self.won || self.lives == 0
    }

    /// Returns the explosions that began in the latest tick.
    pub fn new_blasts(&self) -> impl Iterator<Item = &Blast> {
        self.blasts.values().filter(|blast| *blast.age == 0.0)
    }

    pub fn tick(&mut self, controls: Controls, rules: &Rules, tick: &mut Tick) {
        *self.time.edit(tick) += tick.dt;
        self.shake = (self.shake - 1.6 * tick.dt).max(0.0);
        self.blasts.retain(|blast| {
            *blast.age.edit(tick) += tick.dt;
            *blast.age < BLAST_LIFE
        });
        self.bullets.retain(|bullet| {
            *bullet.position.edit(tick) += bullet.velocity * tick.dt;
            bullet.life -= tick.dt;
            bullet.life > 0.0
        });
        if let Some(bullet) = self.ship.as_mut().and_then(|ship| ship.fly(controls, rules, tick)) {
            self.bullets.insert(bullet);
        }
        let prey = self.ship.as_ref().map(|ship| *ship.position);
        self.enemies.values_mut().for_each(|enemy| enemy.advance(prey, rules, tick));
        self.land_bullets(rules, tick.random);
        self.crash_or_respawn(rules, tick);
        self.advance_wave(rules, tick);
    }

    fn land_bullets(&mut self, rules: &Rules, random: &mut Random) {
        let mut bullets = std::mem::take(&mut self.bullets);
        bullets.retain(|bullet| {
            let is_hit =
                |(_, enemy): &(_, &Enemy)| enemy.touches(*bullet.position, rules.bullet.radius, rules);
            let Some((id, _)) = self.enemies.iter().find(is_hit) else { return true };
            let enemy = &mut self.enemies[id];
            (enemy.health, enemy.flash) = (enemy.health - 1, 1.0);
            let (kind, survives) = (enemy.kind, enemy.health > 0);
            if survives {
                self.explode(Cause::Hit(kind), *bullet.position, -bullet.velocity * 0.15, random);
            } else if let Some(enemy) = self.enemies.remove(id) {
                self.score += if self.is_over() { 0 } else { rules.of(kind).score };
                self.shake = self.shake.max(0.2 + 0.05 * rules.of(kind).radius);
                self.explode(Cause::Kill(kind), *enemy.position, enemy.velocity * 0.5, random);
                self.enemies.extend(enemy.fragments(rules, random));
            }
            false
        });
        self.bullets = bullets;
    }

    fn crash_or_respawn(&mut self, rules: &Rules, tick: &mut Tick) {
        let crashes = |ship: &mut Ship| {
            ship.cover == 0.0
                && self.enemies.values().any(|enemy| enemy.touches(*ship.position, rules.ship.radius, rules))
        };
        if let Some(ship) = self.ship.take_if(crashes) {
            self.lives -= 1;
            self.respawn_in = rules.ship.respawn_delay;
            self.shake = 1.0;
            self.explode(Cause::Crash, *ship.position, ship.velocity * 0.5, tick.random);
        } else if self.ship.is_none() && self.lives > 0 {
            self.respawn_in -= tick.dt;
            self.ship = (self.respawn_in <= 0.0).then(|| Ship::new(rules));
        }
    }

    fn advance_wave(&mut self, rules: &Rules, tick: &mut Tick) {
        self.wave_age += tick.dt;
        if !self.enemies.is_empty() || self.is_over() {
            return;
        }
        if !self.wave_has_come {
            if self.wave_age >= rules.wave_delay {
                self.send_wave(rules, tick.random);
            }
        } else if self.wave == rules.waves.len() {
            self.won = true;
        } else {
            self.wave += 1;
            self.wave_age = 0.0;
            self.wave_has_come = false;
        }
    }

    /// Enemies enter from beyond the edges, never close to the ship.
    fn send_wave(&mut self, rules: &Rules, random: &mut Random) {
        const SAFE_DISTANCE: f32 = 40.0;
        let wave = &rules.waves[self.wave - 1];
        let ship = self.ship.as_ref().map_or(Vec2::ZERO, |ship| *ship.position);
        let largest = Kind::Asteroid { size: rules.asteroids.len() - 1 };
        let groups = [(largest, wave.asteroids), (Kind::Beetle, wave.beetles), (Kind::Wasp, wave.wasps)];
        for (kind, count) in groups {
            for index in 0..count {
                let straggle = if kind == largest { 0.0 } else { 9.0 * index as f32 };
                let edge = rules.arena().grown(rules.of(kind).radius + straggle);
                let entry = edge.nearest_point(random.direction2() * edge.size());
                let entry = if entry.distance(ship) < SAFE_DISTANCE { -entry } else { entry };
                let heading = (random.point_in(rules.arena().grown(-20.0)) - entry).normalize_or(Vec2::X);
                self.enemies.insert(Enemy::new(kind, entry, heading, rules, random));
            }
        }
        self.wave_has_come = true;
    }

    fn explode(&mut self, cause: Cause, position: Vec2, velocity: Vec2, random: &mut Random) {
        let seed = random.range(0..=u32::MAX);
        self.blasts.insert(Blast { cause, position, velocity, age: Smooth::new(0.0), seed });
    }
}
