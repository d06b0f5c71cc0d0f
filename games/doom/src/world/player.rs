use std::collections::{BTreeMap, BTreeSet};

use fusee::prelude::*;

use super::{Actor, Play, Score, weapons::Hands};
use crate::data::{Ammo, Exit, Gun, KeyColor, Power, SectorType, Stance, data};

pub const STEEPEST_VIEW: f32 = 1.2;
const MESSAGE_SECONDS: f32 = 4.0;
const BURNS_A_SECOND: f32 = 1.1;
/// Seconds before a dead player can go on, so that the trigger that was held does not skip the fall.
const MOURNING: f32 = 1.0;
const SURVEY_RAYS: u64 = 4;

/// What a player asks for in one tick.
#[derive(Clone, Copy, Default)]
pub struct Controls {
    /// To the right and ahead, each from −1 to 1.
    pub travel: Vec2,
    /// To the left and up, each from −1 to 1.
    pub turn: Vec2,
    /// The same in radians, from the mouse.
    pub look: Vec2,
    pub run: bool,
    pub fire: bool,
    pub uses: bool,
    pub slot: Option<u8>,
    /// To the next weapon, or the one before.
    pub cycle: i32,
    pub toggles_map: bool,
}

/// What a player takes along to the next map.
#[derive(Clone, Serialize, Deserialize)]
pub struct Kit {
    /// On arrival. In play, the body has it.
    pub health: i32,
    pub armor: i32,
    pub absorbs: f32,
    pub guns: Vec<Gun>,
    pub gun: Gun,
    pub ammo: BTreeMap<Ammo, i32>,
    pub has_backpack: bool,
    pub is_god: bool,
}

impl Default for Kit {
    fn default() -> Self {
        let rules = &data().rules.player;
        let guns: Vec<_> = rules.weapons.iter().map(|name| Gun::named(name)).collect();
        let (gun, ammo) = (*guns.last().expect("a player starts with a weapon"), rules.ammo.clone());
        Self { health: 100, armor: 0, absorbs: 0.0, guns, gun, ammo, has_backpack: false, is_god: false }
    }
}

impl Kit {
    pub fn count(&self, ammo: Ammo) -> i32 {
        self.ammo.get(&ammo).copied().unwrap_or(0)
    }

    pub fn most(&self, ammo: Ammo) -> i32 {
        data().rules.player.most_ammo.get(&ammo).copied().unwrap_or(0) * (1 + i32::from(self.has_backpack))
    }

    pub fn can_fire(&self, gun: Gun) -> bool {
        gun.ammo.is_none_or(|(ammo, cost)| self.count(ammo) >= cost)
    }
}

#[derive(Serialize, Deserialize)]
pub struct Player {
    pub body: Id<Actor>,
    pub kit: Kit,
    pub hands: Hands,
    pub keys: BTreeSet<KeyColor>,
    /// With their seconds left.
    pub powers: BTreeMap<Power, f32>,
    pub score: Score,
    /// Radians up.
    pub pitch: f32,
    /// How far keys and sticks have turned the view in all. Only this part is blended between ticks.
    pub swing: Smooth<Vec2>,
    /// Its height over the feet. It lags behind on stairs.
    pub eye: Smooth<f32>,
    /// How much the view and the weapon sway, from 0 to 1.
    pub sway: Smooth<f32>,
    /// Recent damage, and a glow from what was picked up. Both fade.
    pub pain: f32,
    pub joy: f32,
    pub message: Option<(String, f32)>,
    pub shows_map: bool,
    pub is_ghost: bool,
    /// Dead, and ready to go on.
    pub wants_to_return: bool,
    pub(super) dazed_until: f32,
    seconds_dead: f32,
}

impl Player {
    pub(super) fn new(body: Id<Actor>, kit: Kit) -> Self {
        Self {
            body,
            hands: Hands::new(kit.gun),
            kit,
            keys: BTreeSet::new(),
            powers: BTreeMap::new(),
            score: Score::default(),
            pitch: 0.0,
            swing: Smooth::default(),
            eye: Smooth::new(data().rules.player.eye),
            sway: Smooth::default(),
            pain: 0.0,
            joy: 0.0,
            message: None,
            shows_map: false,
            is_ghost: false,
            wants_to_return: false,
            dazed_until: 0.0,
            seconds_dead: 0.0,
        }
    }

    pub fn tell(&mut self, message: impl Into<String>) {
        self.message = Some((message.into(), MESSAGE_SECONDS));
    }

    /// The pitch after a further turn.
    pub fn pitch_after(&self, turn: f32) -> f32 {
        (self.pitch + turn).clamp(-STEEPEST_VIEW, STEEPEST_VIEW)
    }

    fn fade(&mut self, dt: f32) {
        (self.pain, self.joy) = ((self.pain - 35.0 * dt).max(0.0), (self.joy - 4.0 * dt).max(0.0));
        let is_left = |seconds: &mut f32| {
            *seconds -= dt;
            *seconds > 0.0
        };
        self.powers.retain(|_, seconds| is_left(seconds));
        self.message.take_if(|(_, seconds)| !is_left(seconds));
    }
}

impl Play<'_, '_> {
    pub(super) fn control(&mut self, index: usize, controls: &Controls) {
        let (dt, is_alive) = (self.tick.dt, self.world.body(index).is_alive());
        let player = &mut self.world.players[index];
        player.fade(dt);
        player.shows_map = is_alive && player.shows_map != controls.toggles_map;
        self.handle_weapon(index, controls);
        if !is_alive {
            let player = &mut self.world.players[index];
            player.seconds_dead += dt;
            *player.eye.edit(self.tick) = (*player.eye - 50.0 * dt).max(8.0);
            player.wants_to_return |= controls.uses && player.seconds_dead > MOURNING;
            return;
        }
        self.steer_player(index, controls);
        if controls.uses {
            self.use_lines(self.world.players[index].body);
        }
        self.pick_up(index);
        self.feel_floor(index);
        let (place, angle) = (self.world.body(index).place(), self.world.body(index).angle);
        for ray in 0..SURVEY_RAYS {
            let across = ((self.tick.now.0 * SURVEY_RAYS + ray) % 4181) as f32 * 0.618_034 % 1.0 - 0.5;
            self.survey(place, place + Vec2::from_angle(angle + 2.0 * across) * 2048.0);
        }
    }

    fn steer_player(&mut self, index: usize, controls: &Controls) {
        let (rules, dt, gait) = (&data().rules, self.tick.dt, usize::from(controls.run));
        let player = &mut self.world.players[index];
        let body = &mut self.world.actors[player.body];
        let swing = controls.turn * rules.player.turn[gait].to_radians() * vec2(dt, dt / 2.0);
        let swing = swing.with_y(player.pitch_after(swing.y) - player.pitch);
        *player.swing.edit(self.tick) += swing;
        player.pitch = player.pitch_after(swing.y + controls.look.y);
        body.angle = (body.angle + swing.x + controls.look.x).rem_euclid(TAU);
        if body.is_on_ground() && self.world.seconds >= player.dazed_until {
            let wish = body.facing() * controls.travel.y * rules.player.speed[gait]
                - body.facing().perp() * controls.travel.x * rules.player.strafe[gait];
            // What the drag will take from that speed in this tick.
            body.velocity += (wish * (1.0 - math::exp(-rules.drag * dt))).extend(0.0);
        }
        let eye = player.eye.edit(self.tick);
        *eye += (rules.player.eye - *eye) * (1.0 - math::exp(-12.0 * dt));
        *player.sway.edit(self.tick) = (body.velocity.xy().length() / rules.player.speed[0]).min(1.0);
        let stance = if body.velocity.xy().length() > 30.0 { Stance::Walk } else { Stance::Stand };
        if matches!(body.stance, Stance::Stand | Stance::Walk) && body.stance != stance {
            let id = player.body;
            self.take_stance(id, stance);
        }
    }

    fn feel_floor(&mut self, index: usize) {
        let (id, body) = (self.world.players[index].body, self.world.body(index));
        let (sector, has_suit) = (body.sector, self.has_power(body, Power::Suit));
        if body.position.z > self.world.gap_in(self.level, sector, body.place()).floor {
            return;
        }
        if std::mem::take(&mut self.world.sectors[sector].is_secret) {
            self.world.players[index].score.secrets += 1;
            self.world.players[index].tell("You found a secret!");
        }
        let kind = SectorType::of(self.world.sectors[sector].kind).unwrap_or_default();
        for _ in self.tick.every(BURNS_A_SECOND) {
            if kind.hurts > 0 && (!has_suit || self.tick.random.chance(kind.leaks)) {
                self.hurt(id, kind.hurts, None, None);
            }
        }
        if kind.ends_map && self.actor(id).health <= 10 {
            self.world.exit = Some(Exit::Usual);
        }
    }

    /// Gives a dead player a new body at the start, with the keys and the score of the old one.
    pub fn bring_back(&mut self, index: usize) {
        let (kit, old) = (Kit::default(), self.world.players[index].body);
        self.actor(old).player = None;
        let body = self.world.spawn_body(self.level, index, kit.health);
        let player = &mut self.world.players[index];
        *player =
            Player { keys: std::mem::take(&mut player.keys), score: player.score, ..Player::new(body, kit) };
        self.show("fog", *self.world.body(index).position);
    }
}
