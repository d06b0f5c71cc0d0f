//! `fusee console`: the client of a game's remote console.

use std::io::{self, BufRead, IsTerminal, Write};

use fusee::{Result, net::RemoteClient};
use rustyline::{DefaultEditor, error::ReadlineError};

const TOKEN: &str = "FUSEE_CONSOLE_TOKEN";

/// Runs `lines`, or else what standard input gives. Only at a terminal does it go on after an error.
pub fn run<'a>(address: &str, lines: Option<impl Iterator<Item = &'a String>>) -> Result {
    let token = std::env::var(TOKEN)
        .map_err(|_| format!("set {TOKEN} to the token that the game was given, or printed"))?;
    let mut game = RemoteClient::connect(address, &token)?;
    let mut run_line = |line: &str| Ok(game.request(line)?.map(print)?);
    match lines {
        Some(mut lines) => lines.try_for_each(|line| run_line(line)),
        None if io::stdin().is_terminal() => converse(&mut game),
        None => io::stdin().lock().lines().try_for_each(|line| run_line(&line?)),
    }
}

fn converse(game: &mut RemoteClient) -> Result {
    let mut editor = DefaultEditor::new()?;
    eprintln!("Connected. `help` lists the commands, and Ctrl-D leaves the game running.");
    loop {
        match editor.readline("> ") {
            Ok(line) => {
                editor.add_history_entry(&line)?;
                game.request(&line)?.map_or_else(|reason| eprintln!("error: {reason}"), print);
            }
            Err(ReadlineError::Interrupted) => {}
            Err(ReadlineError::Eof) => return Ok(()),
            Err(error) => return Err(error.into()),
        }
    }
}

fn print(output: String) {
    if !output.is_empty() {
        _ = writeln!(io::stdout(), "{output}");
    }
}
