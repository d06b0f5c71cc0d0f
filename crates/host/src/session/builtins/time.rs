//! The commands that pause, step, rewind, save and load the game.

use fusee_base::{Context, Result};
use serde::Deserialize;

use super::{Builtins, Call, File, Ticks};
use crate::player::read_save;

#[derive(Deserialize)]
struct Timescale {
    factor: f64,
}

#[derive(Deserialize)]
struct State {
    path: Option<String>,
}

pub fn declare(builtins: &mut Builtins) -> Result {
    builtins.action("pause", "Stops the ticks. Lines still run.", |call, ()| set_paused(call, true))?;
    builtins.action("resume", "Lets the ticks go on.", |call, ()| set_paused(call, false))?;
    let help = "Runs so many ticks at once, and pauses.";
    builtins.action("step ticks=1", help, |Call { session, script, .. }, Ticks { ticks }| {
        session.sim.pace.paused = true;
        session.sim.pace.steps = session.sim.pace.steps.max(ticks);
        script.waiting = ticks;
        script.is_stepping = true;
        Ok(())
    })?;
    let help = "Runs ticks so many times as often; each stays the same.";
    builtins.action("timescale", help, |call, Timescale { factor }| {
        if !(0.001..=1000.0).contains(&factor) {
            let cause = format!("factor takes a number from 0.001 to 1000, not {factor}; `pause` stops time");
            return Err(cause).about("timescale");
        }
        call.session.sim.pace.timescale = factor;
        Ok(())
    })?;
    builtins.action("rewind", "Goes back exactly so many ticks.", |call, Ticks { ticks }| {
        let (player, mut context) = call.session.player_and_context();
        player.rewind(ticks, call.script.origin, &mut context)
    })?;
    let help = "In a replay, goes to where so many ticks have been played.";
    builtins.action("seek", help, |Call { session, .. }, Ticks { ticks }| {
        let replay = session.sim.replay.as_mut().ok_or("seek: no recording is playing; try `rewind`")?;
        replay.seek(&mut session.sim.runner, ticks)
    })?;
    builtins.action("save", "Writes the whole state to a file.", |call, File { file }| {
        call.session.player.save_file(&file, call.script.origin, &call.session.sim)
    })?;
    builtins.action("load", "Goes on from a saved state.", |call, File { file }| {
        let (player, mut context) = call.session.player_and_context();
        player.load_file(&file, call.script.origin, &mut context)
    })?;
    let help = "Names the first field in which the state differs from a save.";
    builtins.query("diff", help, |call, File { file }| {
        let difference = read_save(&file).and_then(|save| call.session.sim.runner.difference_from(&save));
        let difference = difference.about(file.display())?;
        Ok(difference.map_or("no difference".into(), |(path, own, saved)| {
            format!("`{path}` is {own}, but {saved} in the save")
        }))
    })?;
    let help = "Prints the game's state, or the part at a dotted path, as JSON.";
    builtins.query("state", help, |call, State { path }| {
        let runner = &call.session.sim.runner;
        let mut state = runner.state_tree()?;
        runner.assets().write_references(&mut state);
        Ok(serde_json::to_string(state.at(&path.unwrap_or_default())?)?)
    })
}

fn set_paused(Call { session, .. }: Call, paused: bool) -> Result {
    session.sim.pace.paused = paused;
    session.sim.pace.steps = 0;
    Ok(())
}
