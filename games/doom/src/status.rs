//! What the `status` command prints.

use fusee::prelude::*;

use crate::{
    Doom, Mode,
    data::{Gun, KeyColor},
    world::World,
};

#[derive(Serialize)]
struct PlayerStatus {
    player: usize,
    frags: i32,
    x: f32,
    y: f32,
    z: f32,
    angle: f32,
    health: i32,
    armor: i32,
    weapon: Gun,
    ammo: Option<i32>,
    keys: Vec<KeyColor>,
}

pub fn fill(game: &Doom, status: &mut Status) {
    let world = game.world.as_ref();
    let map = if matches!(game.mode, Mode::Tally | Mode::Won) { game.finished } else { game.place.name };
    status.add("mode", game.mode);
    status.add("map", map);
    status.add("players", world.map_or(Vec::new(), players));
    status.add("monsters", world.map_or(0, |world| world.monsters().count()));
    status.add("kills", world.map_or(0, |world| world.score().kills));
    status.add("secrets", world.map_or(0, |world| world.score().secrets));
    status.add("chat", game.chat.0.iter().map(|remark| (&remark.name, &remark.text)).collect::<Vec<_>>());
    status.add("unsupported", world.map_or(&[][..], |_| &game.unsupported));
}

fn players(world: &World) -> Vec<PlayerStatus> {
    let each = world.present().map(|index| {
        let player = &world.players[index];
        let (body, kit) = (&world.actors[player.body], &player.kit);
        PlayerStatus {
            player: index + 1,
            frags: player.score.frags,
            x: body.position.x,
            y: body.position.y,
            z: body.position.z,
            // Rounded, so that 90° is not 89.99999.
            angle: (body.angle.to_degrees() * 1000.0).round() / 1000.0 % 360.0,
            health: body.health.max(0),
            armor: kit.armor,
            weapon: kit.gun,
            ammo: kit.gun.ammo.map(|(ammo, _)| kit.count(ammo)),
            keys: player.keys.iter().copied().collect(),
        }
    });
    each.collect()
}
