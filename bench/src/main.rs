//! Times one scene and prints one line of JSON. See `docs/performance.md`.

#[cfg(test)]
mod allocations;
mod doom;
mod fidelity;
mod games;
mod grid;
mod history;
mod link;
mod load;
mod measure;
mod online;
mod pan;
mod physics;
mod scenarios;
mod scenes;
mod walk;

use std::path::PathBuf;

use clap::{Arg, ArgMatches, Command, value_parser};
use fusee::prelude::*;

use crate::{
    measure::{Stopwatch, time_frames},
    scenes::{City, Cubes, Empty, Foxes, Lights, Map, MovingCubes, Sprites},
};

type Bench = fn(&Request) -> Result<fusee::json::Value>;

/// Each scene, with its default count.
const SCENES: [(&str, u32, Bench); 31] = [
    ("empty", 0, time_frames::<Empty>),
    ("sprites", 100_000, time_frames::<Sprites>),
    ("map", 1_000, time_frames::<Map>),
    ("cubes", 1_000_000, time_frames::<Cubes>),
    ("cubes-moving", 160_000, time_frames::<MovingCubes>),
    ("foxes", 1_000, time_frames::<Foxes>),
    ("lights", 4_096, time_frames::<Lights>),
    ("city", 225, time_frames::<City<false>>),
    ("city-air", 225, time_frames::<City<true>>),
    ("terrain", 16_385, scenes::terrain::alone),
    ("terrain-full", 16_385, scenes::terrain::full),
    ("doom", 12, doom::measure),
    ("starship", 0, games::starship),
    ("vaporum", 0, games::vaporum),
    ("gaia", 0, games::gaia),
    ("physics", 2_000, physics::stack),
    ("fidelity", 0, fidelity::measure),
    ("walk", 0, walk::measure),
    ("pan", 3, pan::measure),
    ("link-bursts", 1_000_000, link::bursts),
    ("link-crowd", 1_000, link::crowd),
    ("online-doom", 600, online::doom::endurance),
    ("online-rollback", 8, online::doom::rollback),
    ("online-loopback", 4, online::doom::loopback),
    ("online-crowd", 64, online::crowd::measure),
    ("online-relay", 100, online::relay::measure),
    ("snapshot", 1_000_000, history::snapshots),
    ("replay", 36_000, history::replay),
    ("history", 1_000_000, history::cost),
    ("load", 0, load::measure),
    ("grid", 1_000_000, grid::write),
];

/// What was asked for on the command line.
pub struct Request<'a> {
    pub scene: &'a str,
    pub count: u32,
    pub flags: &'a ArgMatches,
    pub since_main: Stopwatch,
}

impl Request<'_> {
    pub fn size(&self) -> Result<UVec2> {
        let size = self.flags.get_one::<String>("size").and_then(|size| size.split_once('x'));
        let (width, height) = size.ok_or("write --size as in 1920x1080")?;
        Ok(uvec2(width.parse()?, height.parse()?))
    }
}

fn command() -> Command {
    let option = |name: &'static str, value: &'static str| Arg::new(name).long(name).value_name(value);
    let path = |name, value| option(name, value).value_parser(value_parser!(PathBuf));
    let switch = |name: &'static str| Arg::new(name).long(name).action(clap::ArgAction::SetTrue);
    Command::new("fusee-bench").about("Times one scene of the Fusee game engine").args([
        Arg::new("SCENE").required(true).value_parser(SCENES.map(|(name, ..)| name)),
        Arg::new("FILE")
            .value_parser(value_parser!(PathBuf))
            .help("For load: what to load; for grid: what to write"),
        option("count", "N").value_parser(value_parser!(u32).range(..=50_000_000)).help("How many things"),
        option("frames", "N")
            .value_parser(value_parser!(u32).range(1..))
            .default_value("300")
            .help("How many to time"),
        option("size", "WxH").default_value("1920x1080"),
        path("screenshot", "FILE.png").help("Write the last frame"),
        path("scenarios", "FILE.json").help("For fidelity and walk: what to draw"),
        path("references", "FOLDER")
            .help("For fidelity: the path-traced pictures; for walk and pan: where to leave its own"),
        option("threads", "N")
            .value_parser(value_parser!(u16).range(1..))
            .help("For load: how many threads [default: all, and then one]"),
        switch("draw").help("For load: also draw the model, and time its first frame"),
        switch("text").help("For grid: write PLY or STL as ASCII"),
        switch("defaults")
            .help("Use a player's default settings: anti-aliasing, global illumination and bloom"),
        switch("passes").help("Also give each pass's time on the GPU, and that of the main thread"),
        option("set", "KEY=VALUE").action(clap::ArgAction::Append).help("A setting, over the scene's own"),
        option("with", "NAME")
            .value_parser(scenes::ADDITIONS)
            .help("For city: something to add to the picture"),
        option("model", "FILE").help("For scenes that draw a model"),
    ])
}

fn main() -> ExitCode {
    let since_main = Stopwatch::start();
    let flags = &command().get_matches();
    let wanted = flags.get_one::<String>("SCENE").map(String::as_str);
    let Some(&(scene, usual, bench)) = SCENES.iter().find(|(name, ..)| Some(*name) == wanted) else {
        return 2.into();
    };
    let count = flags.get_one("count").copied().unwrap_or(usual);
    match bench(&Request { scene, count, flags, since_main }) {
        Ok(report) => println!("{report}"),
        Err(error) => {
            eprintln!("{}", error.to_string().trim_end());
            return if error.is::<fusee::UsageError>() { 2.into() } else { ExitCode::FAILURE };
        }
    }
    ExitCode::SUCCESS
}
