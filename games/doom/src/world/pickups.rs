//! Health, armour, ammunition, weapons, keys and power-ups.

use super::{Actor, Play};
use crate::{
    data::{Gun, Kind, Pickup},
    wad::Name,
};

/// The share of damage that armour absorbs, if a pickup does not say.
const LEAST_ABSORBED: f32 = 0.334;

impl Play<'_, '_> {
    /// Collects the pickups that a player or their voodoo doll touches.
    pub(super) fn pick_up(&mut self, index: usize) {
        let actors = &self.world.actors;
        let mut touched = Vec::new();
        for taker in actors.values().filter(|actor| actor.player == Some(index)) {
            // The test is against a square, since maps put things where only its corner reaches.
            let touches = |item: &Actor| {
                (item.place() - taker.place()).abs().max_element() < item.kind.radius + taker.kind.radius
                    && (-8.0..=taker.height()).contains(&(item.position.z - taker.position.z))
            };
            let pickups = actors.iter().filter(|(_, item)| item.kind.gives.is_some() && touches(item));
            touched.extend(pickups.map(|(id, _)| id));
        }
        for id in touched {
            let Some(&Actor { kind, was_dropped, .. }) = self.world.actors.get(id) else { continue };
            let Some(gift) = &kind.get().gives else { continue };
            if !self.give(index, gift, was_dropped) {
                continue;
            }
            if let Some(item) = self.world.actors.remove(id) {
                self.note_taken(&item);
            }
            let player = &mut self.world.players[index];
            (player.joy, player.score.items) = (1.0, player.score.items + u32::from(gift.item));
            player.tell(format!("You got {}.", gift.says));
            self.sound(gift.sound.unwrap_or(Name::new("ITEMUP")), self.world.body(index).middle());
        }
    }

    /// Applies a pickup, and returns whether it was taken. One that a monster dropped has half the ammunition.
    fn give(&mut self, index: usize, gift: &Pickup, was_dropped: bool) -> bool {
        let plenty = self.world.rules().ammo;
        // All players share their keys.
        if let Some(key) = gift.key {
            for player in &mut self.world.players {
                player.keys.insert(key);
            }
        }
        let player = &mut self.world.players[index];
        let (kit, health) = (&mut player.kit, &mut self.world.actors[player.body].health);
        let mut is_taken = gift.item || gift.key.is_some() || gift.power.is_some() || gift.backpack;
        is_taken |= gift.health.is_some_and(|amount| top_up(health, amount));
        if gift.armor.is_some_and(|amount| top_up(&mut kit.armor, amount)) {
            let is_new = gift.armor.is_some_and(|[amount, _]| kit.armor == amount);
            kit.absorbs = gift.absorbs.unwrap_or(if is_new { LEAST_ABSORBED } else { kit.absorbs });
            is_taken = true;
        }
        kit.has_backpack |= gift.backpack;
        for (&ammo, &amount) in &gift.ammo {
            let amount = [amount * plenty / (1 + i32::from(was_dropped)), kit.most(ammo)];
            let was_helpless = player.hands.wanted.ammo.is_none() && kit.count(ammo) == 0;
            is_taken |= top_up(kit.ammo.entry(ammo).or_default(), amount);
            let loaded = Gun::all()
                .filter(|gun| kit.guns.contains(gun) && gun.ammo.is_some_and(|(own, _)| own == ammo));
            if let Some(gun) = loaded.last()
                && was_helpless
            {
                player.hands.wanted = gun;
            }
        }
        if let Some(gun) = gift.weapon.as_deref().map(Gun::named).filter(|gun| !kit.guns.contains(gun)) {
            kit.guns.push(gun);
            (player.hands.wanted, is_taken) = (gun, true);
        }
        if let Some((power, seconds)) = gift.power {
            player.powers.insert(power, seconds);
        }
        is_taken
    }

    /// Gives a player every weapon and key, full ammunition, and the best armour.
    pub fn give_all(&mut self, index: usize) {
        let wanted = self.world.players[index].hands.wanted;
        let gifts = Kind::all().filter_map(|kind| kind.get().gives.as_ref());
        for gift in gifts.filter(|gift| gift.power.is_none() && gift.health.is_none()) {
            self.give(index, gift, false);
        }
        let player = &mut self.world.players[index];
        player.hands.wanted = wanted;
        player.kit.ammo = player.kit.ammo.keys().map(|&ammo| (ammo, player.kit.most(ammo))).collect();
    }
}

/// Adds an amount up to a limit, and returns whether the value grew.
fn top_up(value: &mut i32, [amount, most]: [i32; 2]) -> bool {
    let grows = *value < most;
    *value = (*value + amount).min(most).max(*value);
    grows
}
