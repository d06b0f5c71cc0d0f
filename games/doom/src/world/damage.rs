//! Pain and death.

use fusee::prelude::*;

use super::{Actor, Play};
use crate::{
    data::{Action, Kind, Power, SectorType, Stance, data},
    wad::Name,
};

/// The speed that a point of damage gives to a unit of mass.
const THRUST: f32 = 437.0;
/// More damage than armour or a cheat can stop.
const FATAL: i32 = 10_000;
/// Seconds for which a monster keeps an attacker as its target.
const GRUDGE: f32 = 8.0;

impl Play<'_, '_> {
    pub(super) fn has_power(&self, actor: &Actor, power: Power) -> bool {
        actor.player.is_some_and(|player| self.world.players[player].powers.contains_key(&power))
    }

    /// Damages an actor. `by` is the attacker, and `from` is the origin of the knockback.
    pub fn hurt(&mut self, mut id: Id<Actor>, mut damage: i32, by: Option<Id<Actor>>, from: Option<Vec2>) {
        let Some(victim) = self.world.actors.get_mut(id).filter(|victim| victim.is_alive() && damage > 0)
        else {
            return;
        };
        if std::mem::take(&mut victim.is_lunging) {
            victim.velocity = Vec3::ZERO;
        }
        let push = from.map_or(Vec2::ZERO, |from| (victim.place() - from).normalize_or_zero());
        victim.velocity += (push * damage as f32 * THRUST / victim.kind.mass).extend(0.0);
        if let Some(player) = victim.player {
            (id, damage) = (self.world.players[player].body, self.damage_to_player(player, damage));
        }
        let victim = &mut self.world.actors[id];
        if damage == 0 || !victim.is_alive() {
            return;
        }
        victim.health -= damage;
        if !victim.is_alive() {
            return self.kill(id, by);
        }
        let kind = victim.kind;
        if let Some(by) = by.filter(|&by| by != id && kind.is_monster()) {
            self.retaliate(id, by);
        }
        if self.actor(id).stance != Stance::Rise && self.tick.random.chance(kind.pain_chance) {
            if self.actor(id).stance != Stance::Pain {
                self.say(id, &kind.sounds.pain, false);
            }
            self.actor(id).rests_until = 0.0;
            self.take_stance(id, Stance::Pain);
        }
    }

    /// Returns the damage that is left after the skill level, power-ups and armour.
    fn damage_to_player(&mut self, index: usize, damage: i32) -> i32 {
        let (body, scale) = (self.world.body(index), self.world.rules().damage);
        let ends_map = SectorType::of(self.world.sectors[body.sector].kind).is_some_and(|kind| kind.ends_map);
        let most = if ends_map { body.health - 1 } else { i32::MAX };
        let player = &mut self.world.players[index];
        let is_immune =
            (player.kit.is_god && !ends_map) || player.powers.contains_key(&Power::Invulnerability);
        if is_immune && damage < FATAL {
            return 0;
        }
        let damage = (damage as f32 * scale).ceil() as i32;
        let absorbed = ((damage as f32 * player.kit.absorbs) as i32).min(player.kit.armor);
        player.kit.armor -= absorbed;
        player.pain = (player.pain + (damage - absorbed) as f32).min(100.0);
        (damage - absorbed).min(most)
    }

    fn retaliate(&mut self, id: Id<Actor>, by: Id<Actor>) {
        let now = self.world.seconds;
        let is_foe =
            self.world.actors.get(by).is_some_and(|other| other.is_alive() && other.kind.heal.is_empty());
        let actor = self.actor(id);
        if is_foe && now >= actor.hates_until && !actor.kind.walk.is_empty() {
            actor.hates_until = now + GRUDGE;
            self.wake(id, by);
        }
    }

    pub(super) fn kill(&mut self, id: Id<Actor>, by: Option<Id<Actor>>) {
        let killer = by.and_then(|by| self.world.actors.get(by)?.player);
        let victim = self.actor(id);
        (victim.owner, victim.health) = (by, victim.health.min(0));
        let (kind, place, player) = (victim.kind, *victim.position, victim.player);
        let is_mangled = victim.health < -kind.health && !kind.gib.is_empty();
        self.world.players[killer.unwrap_or(0)].score.kills += u32::from(kind.is_monster());
        if let Some(player) = player.filter(|_| self.world.is_deathmatch) {
            self.count_frag(player, killer);
        }
        let slop = [Name::new("SLOP")];
        self.say(id, if is_mangled { &slop } else { &kind.sounds.death }, kind.boss);
        self.take_stance(id, if is_mangled { Stance::Gib } else { Stance::Death });
        if let Some(drop) = &kind.drops {
            let drop = self.spawn(Kind::named(drop), place, 0.0);
            self.actor(drop).was_dropped = true;
        }
    }

    /// Kills whatever stands where an actor is about to appear.
    pub(super) fn telefrag(&mut self, id: Id<Actor>, place: Vec2) {
        let kind = self.actor(id).kind;
        for victim in self.in_the_way(kind, place, id).collect::<Vec<_>>() {
            self.hurt(victim, FATAL, Some(id), None);
        }
    }

    /// Runs the map's action for the death of the last monster of a kind, if the rules have one.
    pub(super) fn check_last_death(&mut self, kind: Kind) {
        let is_here = |map: Option<Name>| map.is_none_or(|map| map == self.level.name);
        let rule = data().rules.last_deaths.iter().find(|rule| rule.thing == kind.name && is_here(rule.map));
        let is_last = || !self.world.actors.values().any(|other| other.kind == kind && other.is_alive());
        if let Some((rule, action)) =
            rule.filter(|_| is_last()).and_then(|rule| Some((rule, Action::of(rule.kind)?)))
        {
            let sectors: Vec<_> = self.level.tagged(rule.tag).collect();
            self.perform(action.does, &sectors, None);
        }
    }
}
