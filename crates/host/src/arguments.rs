use std::{ffi::OsString, path::PathBuf};

use clap::{Arg, ArgAction, ArgMatches, Command, error::ErrorKind, value_parser};
use fusee_assets::Image;
use fusee_math::UVec2;
use fusee_sim::Flags;

use crate::{Config, Flag, config::FlagForm, online::Entry};

/// A piece of the command line's script, which starts before the first tick.
#[derive(Debug, PartialEq)]
pub enum ScriptSource {
    File(PathBuf),
    Lines(String),
}

#[derive(Debug)]
pub struct OutputFiles {
    pub record: Option<PathBuf>,
    pub screenshot: Option<PathBuf>,
    pub sound: Option<PathBuf>,
    pub trace: Option<PathBuf>,
}

/// The command line, parsed.
#[derive(Debug)]
pub struct Arguments {
    pub headless: bool,
    pub ticks: Option<u64>,
    pub seed: Option<u64>,
    pub size: Option<UVec2>,
    pub configs: Vec<PathBuf>,
    pub sets: Vec<(String, String)>,
    pub script: Vec<ScriptSource>,
    pub outputs: OutputFiles,
    pub replay: Option<PathBuf>,
    pub sync_test: bool,
    pub console: Option<String>,
    pub workers: Option<usize>,
    pub game: Flags,
    #[cfg_attr(not(feature = "online"), expect(dead_code, reason = "it is always `None`"))]
    pub online: Option<Entry>,
}

impl Arguments {
    /// Parses a command line. `--help` also comes back as an error, which holds the text to print.
    pub fn parse(config: &Config, arguments: Vec<OsString>) -> Result<Self, clap::Error> {
        let matches = command(config)?.try_get_matches_from(arguments)?;
        let indices = |name| matches.indices_of(name).into_iter().flatten();
        let files = indices("exec").zip(all(&matches, "exec").map(ScriptSource::File));
        let lines = indices("c").zip(all(&matches, "c").map(ScriptSource::Lines));
        let mut script: Vec<_> = files.chain(lines).collect();
        script.sort_by_key(|&(index, _)| index);
        let mut game = Flags::default();
        for &Flag { name, form, .. } in &config.flags {
            match form {
                FlagForm::Switch if matches.get_flag(name) => game.insert(name, []),
                FlagForm::Value(_) | FlagForm::Positional if matches.contains_id(name) => {
                    game.insert(name, all(&matches, name))
                }
                _ => {}
            }
        }
        Ok(Self {
            headless: matches.get_flag("headless"),
            ticks: matches.get_one("ticks").copied(),
            seed: matches.get_one("seed").copied(),
            size: matches.get_one("size").copied(),
            configs: all(&matches, "config").collect(),
            sets: all(&matches, "set").collect(),
            script: script.into_iter().map(|(_, source)| source).collect(),
            outputs: OutputFiles {
                record: matches.get_one("record").cloned(),
                screenshot: matches.get_one("screenshot").cloned(),
                sound: matches.get_one("audio-out").cloned(),
                trace: matches.get_one("trace").cloned(),
            },
            replay: matches.get_one("replay").cloned(),
            sync_test: matches.get_flag("sync-test"),
            console: matches.get_one("console").cloned(),
            workers: matches.get_one::<u16>("workers").map(|&count| count.into()),
            game,
            online: Entry::from_flags(&matches),
        })
    }
}

fn all<T: Clone + Send + Sync + 'static>(matches: &ArgMatches, name: &str) -> impl Iterator<Item = T> {
    matches.get_many(name).into_iter().flatten().cloned()
}

fn switch(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).help(help).action(ArgAction::SetTrue)
}

fn value(name: &'static str, value: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).value_name(value).help(help)
}

fn file(name: &'static str, help: &'static str) -> Arg {
    value(name, "FILE", help).value_parser(value_parser!(PathBuf))
}

fn engine_flags() -> Vec<Arg> {
    vec![
        switch("headless", "No window; the GPU is opened only for pictures"),
        value("ticks", "N", "Quit once the tick counter reaches N").value_parser(value_parser!(u64)),
        value("seed", "N", "Seed of the random numbers [default: 0 headless, else random]")
            .value_parser(value_parser!(u64)),
        value("size", "WxH", "Size of the window or picture, in pixels").value_parser(parse_size),
        file("config", "A TOML file of settings; a later one overrides an earlier one")
            .action(ArgAction::Append),
        value("set", "KEY=VALUE", "One setting, over all files")
            .value_parser(parse_pair)
            .action(ArgAction::Append),
        file("exec", "A file of console lines to run").action(ArgAction::Append),
        Arg::new("c")
            .short('c')
            .value_name("LINE")
            .help("Console lines to run; try `-c help`")
            .action(ArgAction::Append),
        file("record", "Write a recording of the run").conflicts_with("replay"),
        file("replay", "Play a recording, checking the state as it goes"),
        switch("sync-test", "Check at every tick that a restored copy ticks alike"),
        value(
            "console",
            "HOST:PORT",
            "Serve the remote console; the token is FUSEE_CONSOLE_TOKEN, or is generated",
        )
        .value_parser(parse_address),
        file("trace", "Write the time spent in each span, for Perfetto or chrome://tracing"),
        file("screenshot", "Write the last frame as a PNG"),
        file("audio-out", "Write the mix as a WAV file, in step with the ticks, in place of playing it"),
        value("workers", "N", "Job threads; 0 runs jobs on the main thread [default: hardware threads - 1]")
            .value_parser(value_parser!(u16).range(..=256)),
    ]
}

fn command(config: &Config) -> Result<Command, clap::Error> {
    let mut command =
        Command::new(config.title.clone()).about(&config.about).no_binary_name(true).args_override_self(true);
    let program =
        std::env::current_exe().ok().and_then(|path| Some(path.file_stem()?.to_string_lossy().into_owned()));
    if let (None, Some(program)) = (&config.arguments, program) {
        command = command.name(program);
    }
    let engine_flags = engine_flags();
    for &Flag { name, form, help } in &config.flags {
        if name == "help"
            || Entry::is_flag(name)
            || engine_flags.iter().chain(command.get_arguments()).any(|known| known.get_id() == name)
        {
            let message = format!("the game declares the flag --{name}, which is taken; rename it\n");
            return Err(clap::Error::raw(ErrorKind::ArgumentConflict, message));
        }
        command = command.arg(match form {
            FlagForm::Switch => switch(name, help),
            FlagForm::Value(shown) => {
                value(name, shown, help).action(ArgAction::Append).allow_hyphen_values(true)
            }
            FlagForm::Positional => {
                Arg::new(name).value_name(name.to_uppercase()).help(help).required_unless_present("replay")
            }
        });
    }
    Ok(Entry::add_flags(command.next_help_heading("Engine options").args(engine_flags)))
}

pub fn parse_size(text: &str) -> Result<UVec2, String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=Image::MAX_SIDE).contains(side));
    let size =
        text.split_once(['x', 'X']).and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)));
    size.ok_or_else(|| format!("expected a size such as 1280x720, with sides from 1 to {}", Image::MAX_SIDE))
}

fn parse_pair(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("expected KEY=VALUE, such as tick_rate=120")?;
    Ok((key.to_owned(), value.to_owned()))
}

fn parse_address(text: &str) -> Result<String, &'static str> {
    let is_address =
        text.rsplit_once(':').is_some_and(|(host, port)| !host.is_empty() && port.parse::<u16>().is_ok());
    is_address.then(|| text.to_owned()).ok_or("expected HOST:PORT, such as 127.0.0.1:7777")
}
