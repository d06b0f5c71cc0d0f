//! The rules of one battle: waves, bullets, collisions and explosions.

use fusee::prelude::*;

use crate::{
    enemy::Enemy,
    rules::{Kind, Rules},
    ship::{Bullet, Controls, MOST_SHIPS, Ship},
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

/// One player's place in a battle.
#[derive(Serialize, Deserialize)]
pub struct Berth {
    pub player: u8,
    pub ship: Option<Ship>,
    /// Whether its player has left the match. The berth stays, so that coming back earns no further lives.
    is_empty: bool,
    respawn_in: f32,
}

/// One game, from the first wave to the end.
#[derive(Default, Serialize, Deserialize)]
pub struct Battle {
    pub berths: Vec<Berth>,
    pub enemies: Pool<Enemy>,
    pub bullets: Pool<Bullet>,
    pub blasts: Pool<Blast>,
    /// The number of the current wave, counted from 1.
    pub wave: usize,
    /// Seconds since this wave was announced. Its enemies come after the rules' delay.
    pub wave_age: f32,
    pub score: u32,
    /// The ships that all players have left between them, with those in flight.
    pub lives: u32,
    pub won: bool,
    /// How hard the view shakes, from 0 to 1.
    pub shake: f32,
    /// The battle's own time, for animations. It stands still while the game is paused.
    pub time: Smooth<f32>,
    wave_has_come: bool,
}

impl Battle {
    pub fn new(players: impl IntoIterator<Item = u8>, rules: &Rules, random: &mut Random) -> Self {
        let mut battle = Self { wave: 1, ..Self::default() };
        players.into_iter().for_each(|player| battle.join(player, rules));
        battle.send_wave(rules, random);
        battle
    }

    /// Gives a player a ship, unless they have a place in the battle already.
    pub fn join(&mut self, player: u8, rules: &Rules) {
        if let Some(berth) = self.berths.iter_mut().find(|berth| berth.player == player) {
            berth.is_empty = false;
        } else if player <= MOST_SHIPS {
            self.lives += if self.berths.is_empty() { rules.lives } else { rules.lives_for_a_friend };
            let ship = Some(Ship::new(player, rules));
            self.berths.push(Berth { player, ship, is_empty: false, respawn_in: 0.0 });
        }
    }

    pub fn leave(&mut self, player: u8) {
        for berth in self.berths.iter_mut().filter(|berth| berth.player == player) {
            (berth.ship, berth.is_empty) = (None, true);
        }
    }

    /// The ships in flight, each with its player.
    pub fn ships(&self) -> impl Iterator<Item = (u8, &Ship)> {
        self.berths.iter().filter_map(|berth| Some((berth.player, berth.ship.as_ref()?)))
    }

    pub fn ship(&self, player: u8) -> Option<&Ship> {
        self.ships().find(|&(own, _)| own == player).map(|(_, ship)| ship)
    }

    /// Turns the one ship of a save from version 1 into a berth.
    pub fn migrate(battle: &mut Tree) -> Result {
        let mut berth = Tree::of(&Berth { player: 1, ship: None, is_empty: false, respawn_in: 0.0 })?;
        for field in ["ship", "respawn_in"] {
            *berth.at(field)? = battle.remove(field)?;
        }
        battle.insert("berths", &())?;
        *battle.at("berths")? = Tree::List(vec![berth]);
        Ok(())
    }

    pub fn is_over(&self) -> bool {
        self.won || self.lives == 0
    }

    /// Returns the explosions that began in the latest tick.
    pub fn new_blasts(&self) -> impl Iterator<Item = &Blast> {
        self.blasts.values().filter(|blast| *blast.age == 0.0)
    }

    /// `controls` has those of each player.
    pub fn tick(&mut self, controls: [Controls; MOST_SHIPS as usize], rules: &Rules, tick: &mut Tick) {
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
        for Berth { player, ship, .. } in &mut self.berths {
            let controls = controls[usize::from(*player - 1)];
            self.bullets.extend(ship.as_mut().and_then(|ship| ship.fly(controls, rules, tick)));
        }
        for enemy in self.enemies.values_mut() {
            let prey = nearest_ship(&self.berths, *enemy.position);
            enemy.advance(prey, rules, tick);
        }
        self.land_bullets(rules, tick.random);
        (0..self.berths.len()).for_each(|berth| self.crash_or_respawn(berth, rules, tick));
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

    fn crash_or_respawn(&mut self, index: usize, rules: &Rules, tick: &mut Tick) {
        let crashes = |ship: &mut Ship| {
            ship.cover == 0.0
                && self.enemies.values().any(|enemy| enemy.touches(*ship.position, rules.ship.radius, rules))
        };
        let has_spare = self.lives as usize > self.ships().count();
        let berth = &mut self.berths[index];
        if let Some(ship) = berth.ship.take_if(crashes) {
            self.lives -= 1;
            berth.respawn_in = rules.ship.respawn_delay;
            self.shake = 1.0;
            self.explode(Cause::Crash, *ship.position, ship.velocity * 0.5, tick.random);
        } else if berth.ship.is_none() && !berth.is_empty && has_spare {
            berth.respawn_in -= tick.dt;
            berth.ship = (berth.respawn_in <= 0.0).then(|| Ship::new(berth.player, rules));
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

    /// Enemies enter from beyond the edges, and away from the ships.
    fn send_wave(&mut self, rules: &Rules, random: &mut Random) {
        const SAFE_DISTANCE: f32 = 40.0;
        let wave = &rules.waves[self.wave - 1];
        let largest = Kind::Asteroid { size: rules.asteroids.len() - 1 };
        let groups = [(largest, wave.asteroids), (Kind::Beetle, wave.beetles), (Kind::Wasp, wave.wasps)];
        for (kind, count) in groups {
            for index in 0..count {
                let straggle = if kind == largest { 0.0 } else { 9.0 * index as f32 };
                let edge = rules.arena().grown(rules.of(kind).radius + straggle);
                let entry = edge.nearest_point(random.direction2() * edge.size());
                let ship = nearest_ship(&self.berths, entry).unwrap_or_default();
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

/// The position of the ship that is nearest to a point.
fn nearest_ship(berths: &[Berth], to: Vec2) -> Option<Vec2> {
    let positions = berths.iter().filter_map(|berth| Some(*berth.ship.as_ref()?.position));
    positions.min_by(|a, b| a.distance_squared(to).total_cmp(&b.distance_squared(to)))
}
