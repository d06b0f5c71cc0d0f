use fusee_base::{Result, unknown_name};
use fusee_console::{Declared, quote};
use fusee_input::{Keymap, Rebinding};
use fusee_sim::{Origin, Status};
use serde::Deserialize;

use super::{Builtins, Call, File, Ticks};

/// The prefix of the keys of the bindings' settings. `set input default` resets them all.
const ALL_BINDINGS: &str = "input";

#[derive(Deserialize)]
struct Help {
    name: Option<String>,
}

#[derive(Deserialize)]
struct Echo {
    text: Option<String>,
}

#[derive(Deserialize)]
struct Get {
    key: String,
}

#[derive(Deserialize)]
struct Set {
    key: String,
    value: String,
}

pub fn declare(builtins: &mut Builtins) -> Result {
    builtins.query("help", "Lists the commands and settings, or explains one.", help)?;
    builtins.query("echo text...", "Prints its text.", |_, Echo { text }| Ok(text.unwrap_or_default()))?;
    builtins.action("exec", "Runs the lines of a file.", |call, File { file }| {
        call.script.exec(&file, call.step.file.clone())
    })?;
    builtins.action(
        "wait",
        "Holds the rest of this script for so many ticks.",
        |call, Ticks { ticks }| {
            call.script.waiting = ticks;
            Ok(())
        },
    )?;
    builtins.action("quit", "Ends the game.", |call, ()| {
        call.session.sim.quitting = true;
        Ok(())
    })?;
    builtins.action("clear", "Empties the drop-down console.", |call, ()| {
        call.session.tools.console.clear();
        Ok(())
    })?;
    builtins.query("status", "Prints the tick and the game's own figures, as JSON.", status)?;
    builtins.query("hash", "Prints the tick and a hash of the whole state.", |call, ()| {
        call.session.sim.hash_line()
    })?;
    builtins.query("get", "Prints a setting's value.", |call, Get { key }| {
        Ok(call.session.sim.runner.settings().find(&key)?.1.to_string())
    })?;
    builtins.action("set value...", "Changes a setting.", |call, Set { key, value }| {
        let (player, mut context) = call.session.player_and_context();
        if key.eq_ignore_ascii_case(ALL_BINDINGS) && value.eq_ignore_ascii_case(Keymap::DEFAULT) {
            return player.rebind(&Rebinding::Reset, &mut context);
        }
        player.set(&key, &value, call.script.origin == Origin::Game, &mut context)
    })
}

fn status(call: Call, (): ()) -> Result<String> {
    let (sim, link) = (&call.session.sim, &call.session.network.link);
    let mut status = Status::default();
    status.add("tick", sim.runner.shown_tick());
    status.add("paused", sim.pace.is_paused());
    status.add("net", if sim.replay.is_some() { sim.runner.link().state } else { link.state() });
    if let Some(address) = link.address() {
        status.add("net_address", address);
    }
    sim.runner.status(&mut status);
    Ok(status.to_string())
}

fn help(Call { session, .. }: Call, Help { name }: Help) -> Result<String> {
    let (runner, settings) = (session.runner(), session.runner().settings());
    let signatures = || session.builtins.signatures(runner);
    let Some(name) = name else {
        let row = |left: String, help: &str| format!("  {left:<34} {help}");
        let mut lines = vec!["Commands:".to_owned()];
        lines.extend(signatures().map(|signature| row(signature.to_string(), &signature.help)));
        lines.push("Settings:".to_owned());
        for (setting, value) in settings.iter() {
            lines.push(row(format!("{} = {}", setting.key, quote(&value.to_string())), setting.help));
        }
        lines.push(format!("Actions: {}", runner.bindings.actions().collect::<Vec<_>>().join(", ")));
        return Ok(lines.join("\n"));
    };
    if let Some(signature) = signatures().find(|signature| signature.name == name.to_lowercase()) {
        return Ok(signature.describe());
    }
    let Ok((Declared { key, help, kind, default, .. }, value)) = settings.find(&name) else {
        let commands = signatures().map(|signature| signature.name.as_str());
        let keys = settings.iter().map(|(setting, _)| setting.key);
        return Err(unknown_name("command or setting", &name, commands.chain(keys)).into());
    };
    Ok(format!("{key} = {value}\n  {help}\n  Takes {kind}; the default is {}.", quote(&default.to_string())))
}
