//! `fusee dev` on a new game, in a real window.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::Path,
    process::{Command, Stdio},
    sync::mpsc,
    thread,
    time::{Duration, Instant},
};

use serde_json::Value;

use super::{Running, Sandbox, free_address};
use crate::shell::{Result, command, ensure, output, run};

/// This timeout is long enough for a first build.
const TIMEOUT: Duration = Duration::from_secs(1200);

/// A display of its own, with a window manager.
pub struct Desktop {
    pub display: String,
    _programs: [Running; 2],
}

impl Desktop {
    pub fn start() -> Result<Self> {
        let mut server =
            Running(command("Xvfb -displayfd 1 -screen 0 800x600x24").stdout(Stdio::piped()).spawn()?);
        let printed = BufReader::new(server.0.stdout.as_mut().ok_or("no output")?);
        let number = printed.lines().next().ok_or("Xvfb failed")??;
        let display = format!(":{number}");
        let manager =
            Running(Command::new("openbox").env("DISPLAY", &display).stderr(Stdio::null()).spawn()?);
        Ok(Self { display, _programs: [manager, server] })
    }

    /// Runs xdotool's commands on the window with this title, once there is one.
    pub fn on_window(&self, title: &str, commands: &str) -> Result<String> {
        let mut tool = command("timeout 60 xdotool search --sync --onlyvisible --name");
        tool.arg(title).args(commands.split(' ')).env("DISPLAY", &self.display);
        Ok(output(&mut tool).ok_or_else(|| format!("no window is called {title}"))?)
    }
}

pub fn check(sandbox: &Sandbox, tool: &Path, game: &Path) -> Result {
    let (desktop, address) = (Desktop::start()?, free_address()?);
    let command = || {
        let mut command = sandbox.command(tool, game);
        command.env("DISPLAY", &desktop.display).env_remove("WAYLAND_DISPLAY");
        command
    };
    let script = "axis move 1 0; wait 40; axis move 0 0; echo walked";
    let flags = ["dev", "--", "--size", "320x180", "--console", &address, "-c", script];
    let (reader, writer) = std::io::pipe()?;
    let mut dev = Running(command().args(flags).stdout(writer.try_clone()?).stderr(writer).spawn()?);
    let (said, heard) = mpsc::channel();
    let lines = BufReader::new(reader).lines().map_while(|line| line.ok());
    thread::spawn(move || lines.inspect(|line| eprintln!("{line}")).try_for_each(|line| said.send(line)));
    let wait_for = |words: &str| {
        let mut lines = std::iter::from_fn(|| heard.recv_timeout(TIMEOUT).ok());
        ensure(lines.any(|line| line.contains(words)), format!("`fusee dev` never said {words:?}"))
    };
    let ask = |lines: &str| -> Result<Value> {
        let answer = output(command().args(["console", &address, "-c", lines]));
        Ok(serde_json::from_str(&answer.ok_or("the game does not answer")?)?)
    };
    let (code, original) = (game.join("src/main.rs"), fs::read_to_string(game.join("src/main.rs"))?);
    let edit = |old: &str, new: &str| fs::write(&code, fs::read_to_string(&code)?.replace(old, new));
    let place = || -> Result<String> {
        Ok(desktop.on_window("first-game", "getwindowgeometry")?.lines().skip(1).collect())
    };

    wait_for("walked")?;
    desktop.on_window("first-game", "windowmove --sync 150 90")?;
    let (moment, window) = (ask("pause; status")?, place()?);
    let state = ask("state")?;
    ensure(moment["score"] == 1, format!("the game is at {moment}"))?;
    let mut seconds = Vec::new();
    for (old, new) in [("1b2233", "33221b"), ("Coins {}", "Gold {}"), ("10.0).color", "12.0).color")] {
        #[expect(clippy::disallowed_methods, reason = "it is measured, and no game's")]
        let start = Instant::now();
        edit(old, new)?;
        wait_for("carrying on")?;
        while ask("stats")?["frames"] == 0 {}
        seconds.push(format!("{:.2}", start.elapsed().as_secs_f64()));
        ensure((ask("status")?, ask("state")?) == (moment.clone(), state.clone()), "the moment was lost")?;
        ensure(place()? == window, format!("the window went from {window} to {}", place()?))?;
    }
    println!("From a saved edit to the next build's first frame: {} s", seconds.join(", "));

    edit("const SPEED", "cnost SPEED")?;
    wait_for("runs on as it was")?;
    ensure(ask("status")? == moment, "a compile error disturbed the game")?;
    edit("cnost SPEED", "const SPEED")?;
    wait_for("carrying on")?;

    fs::copy(game.join("assets/player.png"), game.join("assets/draft.png"))?;
    fs::rename(game.join("assets/draft.png"), game.join("assets/player.png"))?;
    wait_for("reloaded")?;

    let renamed = original.replace("face", "portrait");
    fs::write(&code, renamed.replace("let step =", "assert!(!tick.input.held(Key::K));\nlet step ="))?;
    wait_for("replayed the input from tick 0")?;
    ensure(ask("status")? == moment && ask("state player")? == state["player"], "the replay led elsewhere")?;

    _ = ask("key k; step");
    wait_for("the game has stopped")?;
    fs::write(&code, original)?;
    wait_for("replayed the input")?;
    ensure(ask("state coin")? == state["coin"], "the coin was lost in a crash")?;
    ensure(ask("status")?["score"] == 1, "the run was lost in a crash")?;
    run(command().args(["console", &address, "-c", "quit"]))?;
    ensure(dev.0.wait()?.success(), "`fusee dev` failed when the game quit")
}
