use std::collections::{BTreeMap, BTreeSet};

use fusee::prelude::*;

use super::{Actor, Controls, Kit, Play, Score, weapons::Hands};
use crate::data::{Exit, KeyColor, Power, SectorType, Stance, data};

pub const STEEPEST_VIEW: f32 = 1.2;
const MESSAGE_SECONDS: f32 = 4.0;
const BURNS_A_SECOND: f32 = 1.1;
/// Seconds before a dead player can respawn, so that a held button does not skip the death.
const RESPAWN_DELAY: f32 = 1.0;
const AUTOMAP_RAYS: u64 = 4;

#[derive(Serialize, Deserialize)]
pub struct Player {
    pub body: Id<Actor>,
    pub kit: Kit,
    pub hands: Hands,
    pub keys: BTreeSet<KeyColor>,
    /// The active power-ups, each with its remaining seconds.
    pub powers: BTreeMap<Power, f32>,
    pub score: Score,
    /// The view's pitch, in radians upwards.
    pub pitch: f32,
    /// The total turn of the view by keys and sticks. Only this part is interpolated between ticks, so that the mouse
    /// has no lag.
    pub swing: Smooth<Vec2>,
    /// The height of the eyes above the feet. It lags behind on stairs.
    pub eye: Smooth<f32>,
    /// The strength of view and weapon bobbing, from 0 to 1.
    pub sway: Smooth<f32>,
    /// The screen flashes from recent damage and from pickups. Both fade.
    pub pain: f32,
    pub joy: f32,
    pub message: Option<(String, f32)>,
    pub shows_map: bool,
    /// Whether `noclip` is on.
    pub is_ghost: bool,
    /// Whether the player is dead and has asked to respawn.
    pub wants_to_return: bool,
    /// Whether nobody has this number now, as after leaving an online match.
    #[serde(default)]
    pub is_absent: bool,
    pub(super) dazed_until: f32,
    pub(super) seconds_dead: f32,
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
            is_absent: false,
            dazed_until: 0.0,
            seconds_dead: 0.0,
        }
    }

    pub fn tell(&mut self, message: impl Into<String>) {
        self.message = Some((message.into(), MESSAGE_SECONDS));
    }

    /// Returns the pitch after a further turn, within its limits.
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
            player.wants_to_return |= controls.uses && player.seconds_dead > RESPAWN_DELAY;
            return;
        }
        self.steer_player(index, controls);
        if controls.uses {
            self.use_lines(self.world.players[index].body);
        }
        self.pick_up(index);
        self.feel_floor(index);
        let (place, angle) = (self.world.body(index).place(), self.world.body(index).angle);
        for ray in 0..AUTOMAP_RAYS {
            let across = ((self.tick.now.0 * AUTOMAP_RAYS + ray) % 4181) as f32 * 0.618_034 % 1.0 - 0.5;
            self.reveal_lines(place, place + Vec2::from_angle(angle + 2.0 * across) * 2048.0);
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
            // Add what the drag will take from that speed in this tick, so that it is the top speed.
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
    pub fn respawn(&mut self, index: usize) {
        let (kit, old) = (Kit::default(), self.world.players[index].body);
        self.actor(old).player = None;
        let body = self.world.spawn_body(self.level, index, kit.health);
        let player = &mut self.world.players[index];
        *player =
            Player { keys: std::mem::take(&mut player.keys), score: player.score, ..Player::new(body, kit) };
        self.show("fog", *self.world.body(index).position);
    }
}
