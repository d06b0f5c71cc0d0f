//! Gamepad rumble for a battle.

use fusee::prelude::*;

use crate::{Battle, battle::Cause};

/// Rumbles for the latest tick's explosions. A new rumble replaces the last, so none starts while a player's ship is
/// destroyed.
pub fn battle(battle: &Battle, tick: &mut Tick) {
    for blast in battle.new_blasts() {
        for berth in &battle.berths {
            let rumble = match (blast.cause, &berth.ship) {
                (Cause::Crash, None) => Rumble { heavy: 1.0, light: 0.6, seconds: 0.5 },
                (_, None) => continue,
                (Cause::Kill(_) | Cause::Crash, _) => Rumble::heavy(0.35, 0.12),
                (Cause::Hit(_), _) => Rumble::light(0.3, 0.06),
            };
            tick.rumble(berth.player, rumble);
        }
    }
}
