//! The game's own console commands.

use fusee::prelude::*;

use crate::{Doom, Mode, data::Kind, wad::Name, world::Play};

pub fn declare(setup: &mut Setup<Doom>) {
    setup.command("map", "Starts a map, such as E1M1 or MAP01, with the first weapons.", map);
    setup.command(
        "warp player=1",
        "Puts a player on the floor at a place; the angle is in degrees from east.",
        warp,
    );
    setup.command("god player=1", "Makes a player proof against harm, or no longer.", god);
    setup.command("noclip player=1", "Lets a player through walls, or no longer.", noclip);
    setup.command("give player=1", "With `all`: every weapon and key, ammunition and armour.", give);
    setup.command(
        "summon distance=128",
        "Puts a thing from the data files in front of the first player.",
        summon,
    );
    setup.command("wake", "Sets all monsters on the first player.", |game, tick, ()| {
        with_player(game, tick, 1, |play, player| {
            play.wake_all(player);
            Ok(())
        })
    });
    setup.command("holes on=on", "Shows holes in the level in cyan.", |game, _, Switch { on }| {
        game.shows_holes = on
    });
    setup.command("deathmatch on=on", "Starts the map again as a deathmatch, or in co-op.", deathmatch);
    let say = |game: &mut Doom, tick: &mut Tick, Say { text }| game.chat.add(tick.sender, &text, tick);
    setup.command("say text...", "Says something to all players.", say).open_to_players();
}

#[derive(Deserialize)]
struct Map {
    name: String,
}

#[derive(Deserialize)]
struct Warp {
    x: f32,
    y: f32,
    angle: Option<f32>,
    player: usize,
}

#[derive(Deserialize)]
struct Who {
    player: usize,
}

#[derive(Deserialize)]
struct Give {
    what: Gifts,
    player: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Gifts {
    All,
}

#[derive(Deserialize)]
struct Summon {
    thing: String,
    distance: f32,
}

#[derive(Deserialize)]
struct Say {
    text: String,
}

#[derive(Deserialize)]
struct Switch {
    on: bool,
}

/// Runs `act` on the map in play. `player` counts from 1, and `act` gets it counted from 0.
fn with_player<T>(
    game: &mut Doom,
    tick: &mut Tick,
    player: usize,
    act: impl FnOnce(&mut Play, usize) -> Result<T>,
) -> Result<T> {
    let is_in_level = matches!(game.mode, Mode::Playing | Mode::Paused | Mode::Dead);
    let Some(world) = game.world.as_mut().filter(|_| is_in_level) else {
        return Err("no map is being played; start one, as with `map E1M1`".into());
    };
    if !(1..=world.players.len()).contains(&player) {
        return Err(format!("there is no player {player}; give 1 to {}", world.players.len()).into());
    }
    let level = tick.assets.try_get(world.level)?;
    if !world.fits(&level) {
        return Err("the map's file has changed; start it again with `map`".into());
    }
    act(&mut Play { world, level: &level, tick }, player - 1)
}

fn map(game: &mut Doom, tick: &mut Tick, Map { name }: Map) -> Result {
    game.start_at_once(name.parse::<Name>()?, &mut tick.assets)
}

fn deathmatch(game: &mut Doom, tick: &mut Tick, Switch { on }: Switch) -> Result {
    game.options.is_deathmatch = on;
    game.start_at_once(game.place.name, &mut tick.assets)
}

fn warp(game: &mut Doom, tick: &mut Tick, Warp { x, y, angle, player }: Warp) -> Result {
    with_player(game, tick, player, |play, player| {
        let (body, place) = (play.world.players[player].body, vec2(x, y));
        let is_ghost = play.world.players[player].is_ghost && play.level.bounds.contains(place);
        if !is_ghost && play.level.sector_at(place).is_none() {
            return Err(format!("({x}, {y}) is outside the level; give a place on one of its floors").into());
        }
        let angle = angle.map_or(play.world.actors[body].angle, |angle| angle.rem_euclid(360.0).to_radians());
        play.warp(body, place, angle);
        Ok(())
    })
}

fn god(game: &mut Doom, tick: &mut Tick, Who { player }: Who) -> Result {
    with_player(game, tick, player, |play, player| {
        let player = &mut play.world.players[player];
        player.kit.is_god ^= true;
        player.tell(if player.kit.is_god { "Nothing can hurt you." } else { "You can be hurt again." });
        Ok(())
    })
}

fn noclip(game: &mut Doom, tick: &mut Tick, Who { player }: Who) -> Result {
    with_player(game, tick, player, |play, player| {
        let player = &mut play.world.players[player];
        player.is_ghost ^= true;
        player.tell(if player.is_ghost { "Walls let you through." } else { "Walls stop you again." });
        Ok(())
    })
}

fn give(game: &mut Doom, tick: &mut Tick, Give { what: Gifts::All, player }: Give) -> Result {
    with_player(game, tick, player, |play, player| {
        play.give_all(player);
        Ok(())
    })
}

fn summon(game: &mut Doom, tick: &mut Tick, Summon { thing, distance }: Summon) -> Result {
    let placeable = || Kind::all().filter(|kind| kind.number.is_some());
    let kind = placeable().find(|kind| kind.name.eq_ignore_ascii_case(&thing)).ok_or_else(|| {
        let names: Vec<_> = placeable().map(|kind| kind.get().name.as_str()).collect();
        format!("there is no thing {thing:?}; choose one of: {}", names.join(" "))
    })?;
    with_player(game, tick, 1, |play, player| {
        let body = play.world.body(player);
        let (place, angle) = (body.place() + body.facing() * distance, body.angle + PI);
        play.level.sector_at(place).ok_or("that is outside the level; turn, or give a shorter distance")?;
        let id = play.spawn(kind, place.extend(0.0), angle);
        play.warp(id, place, angle);
        play.world.totals.kills += u32::from(kind.is_monster());
        Ok(())
    })
}
