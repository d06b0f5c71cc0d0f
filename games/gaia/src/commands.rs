//! The game's own console commands. Those that need the land wait for it.

use fusee::prelude::*;

use crate::{Gaia, Mode, journey::Journey};

pub fn declare(setup: &mut Setup<Gaia>) {
    setup.command("height", "Prints the ground's height at a place, in metres.", height);
    setup.command(
        "teleport",
        "Puts the player on the ground at a place; with y, in flight above it.",
        teleport,
    );
    setup.command("look", "Turns the view: yaw in degrees clockwise from north, pitch in degrees up.", look);
    setup.command("time", "Sets the time of day, from 0 to 24.", time);
    setup.command("photo on=on", "Shows the landscape alone.", |game, _, Photo { on }| game.is_photo = on);
}

#[derive(Deserialize)]
struct Height {
    x: f32,
    z: f32,
}

#[derive(Deserialize)]
struct Teleport {
    x: f32,
    z: f32,
    y: Option<f32>,
}

#[derive(Deserialize)]
struct Look {
    yaw: Option<f32>,
    pitch: Option<f32>,
}

#[derive(Deserialize)]
struct Time {
    hour: f32,
}

#[derive(Deserialize)]
struct Photo {
    on: bool,
}

fn height(game: &mut Gaia, tick: &mut Tick, Height { x, z }: Height) -> String {
    game.land.terrain.ground(&tick.assets).height(vec2(x, z)).to_string()
}

fn teleport(game: &mut Gaia, tick: &mut Tick, Teleport { x, z, y }: Teleport) {
    leave_title(game, tick);
    if let Some(journey) = &mut game.journey {
        journey.teleport(vec3(x, y.unwrap_or(f32::MIN), z), &mut game.land, &game.rules, &tick.assets);
    }
}

fn look(game: &mut Gaia, tick: &mut Tick, Look { yaw, pitch }: Look) -> Result {
    if pitch.is_some_and(|pitch| pitch.abs() > 90.0) || yaw.is_some_and(|yaw| yaw.abs() > 360.0) {
        return Err("give a yaw from -360 to 360 degrees, and a pitch from -90 to 90".into());
    }
    leave_title(game, tick);
    if let Some(Journey { camera, player, .. }) = &mut game.journey {
        let mut pivot = *camera.pivot;
        pivot.yaw = yaw.map_or(pivot.yaw, |yaw| -yaw.to_radians());
        pivot.pitch = pitch.map_or(pivot.pitch, f32::to_radians);
        camera.pivot.teleport(pivot);
        player.body.teleport(player.body.rotation(Quat::from_rotation_y(pivot.yaw)));
    }
    Ok(())
}

fn time(game: &mut Gaia, _: &mut Tick, Time { hour }: Time) -> Result {
    if !(0.0..=24.0).contains(&hour) {
        return Err(format!("{hour} is not an hour of the day; give 0 to 24, such as 6.5").into());
    }
    game.hour.teleport(hour);
    Ok(())
}

fn leave_title(game: &mut Gaia, tick: &Tick) {
    if matches!(game.mode, Mode::Title | Mode::Loading) {
        game.set_out(Mode::Playing, &tick.assets);
    }
}
