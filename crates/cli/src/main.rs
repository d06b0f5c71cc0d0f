//! The `fusee` tool.

mod console;
mod file_kind;
mod inspect;
mod view;

use std::{env, path::PathBuf, process::ExitCode};

use clap::{Arg, ArgAction, Command, value_parser};

use crate::file_kind::{FileKind, Reading};

fn command() -> Command {
    let file = Arg::new("FILE").required(true).value_parser(value_parser!(PathBuf));
    let json = Arg::new("json").long("json").action(ArgAction::SetTrue).help("Print one line of JSON");
    let kind = Arg::new("as").long("as").value_name("heightmap|image").value_parser(value_parser!(FileKind));
    let width = Arg::new("width").long("width").value_name("SAMPLES").value_parser(value_parser!(u32));
    Command::new("fusee")
        .about("The tool of the Fusee game engine")
        .version(env!("CARGO_PKG_VERSION"))
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommand(
            Command::new("console").about("Drives a game that was started with --console").args([
                Arg::new("HOST:PORT").required(true).help("The token is taken from FUSEE_CONSOLE_TOKEN"),
                Arg::new("LINE")
                    .short('c')
                    .action(ArgAction::Append)
                    .help("Run this instead of asking for lines"),
            ]),
        )
        .subcommand(Command::new("view").about(view::ABOUT))
        .subcommand(
            Command::new("inspect")
                .about("Tells what a model, a Tiled map, a heightmap, an image or a sound holds")
                .args([file, json, kind.help(Reading::KIND_HELP), width.help(Reading::WIDTH_HELP)]),
        )
}

fn main() -> ExitCode {
    // The viewer is a game, and so parses its own flags.
    if env::args_os().nth(1).is_some_and(|name| name == "view") {
        return view::run(env::args_os().skip(2));
    }
    let matches = command().get_matches();
    let outcome = match matches.subcommand() {
        Some(("inspect", flags)) => {
            let reading =
                Reading { kind: flags.get_one("as").copied(), width: flags.get_one("width").copied() };
            flags.get_one::<PathBuf>("FILE").map(|file| inspect::run(file, reading, flags.get_flag("json")))
        }
        Some(("console", flags)) => {
            flags.get_one::<String>("HOST:PORT").map(|address| console::run(address, flags.get_many("LINE")))
        }
        _ => return view::run([]),
    };
    outcome.unwrap_or(Ok(())).map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
