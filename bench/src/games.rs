//! Three of the games, in play. Doom has a benchmark of its own.

use fusee::{json::Value, prelude::*};

use crate::{
    Request,
    measure::{start, time_drawing},
};

pub fn starship(request: &Request) -> Result<Value> {
    play::<starship::Starship>(request, starship::config(), "press start; wait 1; press fire; press thrust")
}

pub fn vaporum(request: &Request) -> Result<Value> {
    play::<vaporum::Vaporum>(request, vaporum::config(), "ready; wait 100")
}

pub fn gaia(request: &Request) -> Result<Value> {
    play::<gaia::Gaia>(request, gaia::config(), "press start; wait 5; press forward")
}

fn play<G: Application>(request: &Request, config: Config, script: &str) -> Result<Value> {
    let mut game = start::<G>(request, config, &[])?;
    game.run(script)?;
    time_drawing(request, &mut game, Harness::draw_live)
}
