//! The `fusee` tool.

mod console;
mod dev;
mod file_kind;
mod inspect;
mod new;
mod outline;
mod package;
mod project;
mod relay;
mod view;

use std::{env, ffi::OsString, path::PathBuf, process::ExitCode};

use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use fusee::Result;

use crate::{
    file_kind::{FileKind, ReadOptions},
    package::Platform,
    project::Project,
};

fn command() -> Command {
    let path = |name| Arg::new(name).required(true).value_parser(value_parser!(PathBuf));
    let switch = |name, help| Arg::new(name).long(name).action(ArgAction::SetTrue).help(help);
    let option = |name, value, help| Arg::new(name).long(name).value_name(value).help(help);
    let program = option("bin", "NAME", "The game, in a package with several programs");
    let subcommands = [
        Command::new("new").about("Writes a small working game").args([
            path("DIR"),
            switch("3d", "One in 3D"),
            option("name", "NAME", "The package's name [default: the folder's]"),
        ]),
        Command::new("dev")
            .about("Runs the game here, and carries on from the same moment after each edit")
            .args([
                program.clone(),
                Arg::new("GAME FLAGS").last(true).num_args(0..).value_parser(value_parser!(OsString)),
            ]),
        Command::new("package").about("Makes a folder of the game here, to hand to players").args([
            option("target", "PLATFORM", "[default: this machine's]")
                .value_parser(Platform::CHOICES.map(Platform::name))
                .ignore_case(true),
            option("out", "DIR", "[default: dist/PLATFORM]").value_parser(value_parser!(PathBuf)),
            program,
            Arg::new("GAME FLAGS").last(true).num_args(0..).help("For the web, which has no command line"),
        ]),
        Command::new("console").about("Drives a game that was started with --console").args([
            Arg::new("HOST:PORT").required(true).help("The token is taken from FUSEE_CONSOLE_TOKEN"),
            Arg::new("LINE")
                .short('c')
                .action(ArgAction::Append)
                .help("Run this instead of asking for lines"),
        ]),
        relay::command(),
        Command::new("view").about(view::ABOUT),
        Command::new("inspect")
            .about("Tells what a model, a Tiled map, a heightmap, an image or a sound holds")
            .args([
                path("FILE"),
                switch("json", "Print one line of JSON"),
                option("as", "heightmap|image", ReadOptions::KIND_HELP).value_parser(value_parser!(FileKind)),
                option("width", "SAMPLES", ReadOptions::WIDTH_HELP).value_parser(value_parser!(u32)),
            ]),
    ];
    Command::new("fusee")
        .about("The tool of the Fusee game engine")
        .version(env!("CARGO_PKG_VERSION"))
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands(subcommands)
}

fn run(name: &str, flags: &ArgMatches) -> Result<ExitCode> {
    let text = |name| flags.get_one::<String>(name).map(String::as_str);
    let path = |name| flags.get_one::<PathBuf>(name).ok_or("a path is missing");
    match name {
        "new" => new::run(path("DIR")?, text("name"), flags.get_flag("3d"))?,
        "dev" => {
            let for_game: Vec<OsString> = flags.get_many("GAME FLAGS").unwrap_or_default().cloned().collect();
            return dev::run(&Project::here(text("bin"))?, &for_game);
        }
        "package" => {
            let target = text("target").unwrap_or_default();
            let is_chosen = |platform: &Platform| target.eq_ignore_ascii_case(platform.name());
            let platform = Platform::CHOICES.into_iter().find(is_chosen).unwrap_or(Platform::HOST);
            let for_game: Vec<&String> = flags.get_many("GAME FLAGS").unwrap_or_default().collect();
            package::run(&Project::here(text("bin"))?, platform, flags.get_one("out"), &for_game)?;
        }
        "console" => console::run(text("HOST:PORT").unwrap_or_default(), flags.get_many("LINE"))?,
        "relay" => relay::run(flags)?,
        "inspect" => {
            let reading =
                ReadOptions { kind: flags.get_one("as").copied(), width: flags.get_one("width").copied() };
            inspect::run(path("FILE")?, reading, flags.get_flag("json"))?;
        }
        _ => return Ok(view::run([])),
    }
    Ok(ExitCode::SUCCESS)
}

fn main() -> ExitCode {
    // The viewer is a game, and so parses its own flags.
    if env::args_os().nth(1).is_some_and(|name| name == "view") {
        return view::run(env::args_os().skip(2));
    }
    let matches = command().get_matches();
    let Some((name, flags)) = matches.subcommand() else { return ExitCode::SUCCESS };
    run(name, flags).unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::FAILURE
    })
}
