use fusee_base::{Context, Result};
use fusee_console::{parse_lines, quote};
use fusee_input::{Control, Device, InputEvent, Key, MouseButton};
use fusee_math::{Vec2, vec2};
use serde::Deserialize;

use super::{Builtins, Call};

#[derive(Deserialize)]
struct Action {
    action: String,
    player: u8,
}

#[derive(Deserialize)]
struct Axis {
    action: String,
    x: f32,
    y: f32,
    player: u8,
}

#[derive(Deserialize)]
struct Pointer {
    x: f32,
    y: f32,
}

#[derive(Deserialize)]
struct Click {
    button: MouseButton,
}

#[derive(Deserialize)]
struct Tap {
    name: String,
    player: u8,
}

#[derive(Deserialize)]
struct Unbind {
    name: Key,
}

#[derive(Deserialize)]
struct Bind {
    key: Key,
    lines: String,
}

#[derive(Deserialize)]
struct Scroll {
    notches: f32,
}

#[derive(Deserialize)]
struct Type {
    text: String,
}

pub fn declare(builtins: &mut Builtins) -> Result {
    builtins.action("press player=1", "Holds an action.", |call, Action { action, player }| {
        act(call, &action, player, Vec2::X)
    })?;
    builtins.action("release player=1", "Lets go of an action.", |call, Action { action, player }| {
        act(call, &action, player, Vec2::ZERO)
    })?;
    let help = "Holds an action at a value, no longer than 1.";
    builtins.action("axis y=0 player=1", help, |call, axis: Axis| {
        act(call, &axis.action, axis.player, vec2(axis.x, axis.y))
    })?;
    let help = "Moves the pointer to a pixel, from the top left.";
    builtins.action("pointer", help, |call, Pointer { x, y }| send(call, InputEvent::Pointer(vec2(x, y))))?;
    let help = "Presses and releases a mouse button.";
    builtins.action("click button=left", help, |call, Click { button }| tap(call, button.into(), 1))?;
    let help = "Turns the wheel; positive is away from the player.";
    builtins.action("scroll", help, |call, Scroll { notches }| {
        send(call, InputEvent::Scroll(Vec2::Y * notches))
    })?;
    let help = "Presses and releases a key, or a button of a player's pad.";
    builtins.action("key player=1", help, |call, Tap { name, player }| {
        tap(call, name.parse().about("key")?, player)
    })?;
    let help = "Makes a key run lines; quote them if there are several.";
    builtins.action("bind lines...", help, |call, Bind { key, lines }| {
        parse_lines(&lines)?;
        call.session.sim.runner.bindings.bind_line(key, &lines);
        Ok(())
    })?;
    builtins.action("unbind", "Makes a key run no lines.", |call, Unbind { name }| {
        call.session.sim.runner.bindings.lines.remove(&name);
        Ok(())
    })?;
    builtins.query("binds", "Lists the keys that run lines.", |call, ()| {
        let bind = |(key, lines): (&Key, &String)| format!("bind {} {}", key.name(), quote(lines));
        Ok(call.session.sim.runner.bindings.lines.iter().map(bind).collect::<Vec<_>>().join("\n"))
    })?;
    builtins.action("type text...", "Types text.", |call, Type { text }| send(call, InputEvent::Text(text)))
}

fn act(call: Call, action: &str, player: u8, value: Vec2) -> Result {
    call.session.sim.refuse_in_replay()?;
    // In a match, this machine has one player.
    let player = if call.session.runner().is_in_match() { 1 } else { player };
    let event = call.session.sim.runner.bindings.action_event(action, player, value)?;
    send(call, event)
}

/// Presses and releases a control. A gamepad's button is pressed on this player's gamepad.
fn tap(call: Call, control: Control, player: u8) -> Result {
    let session = call.session;
    session.sim.runner.bindings.check_player(player)?;
    if player == 1 || control.device() == Device::Keys {
        session.receive(InputEvent::Pressed(control));
        session.receive(InputEvent::Released(control));
    } else if session.sim.replay.is_none() {
        for down in [true, false] {
            session.sim.runner.bindings.change_for(player, control, down, &mut session.sim.pending);
        }
    }
    Ok(())
}

fn send(call: Call, event: InputEvent) -> Result {
    call.session.receive(event);
    Ok(())
}
