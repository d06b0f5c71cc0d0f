//! The settings of online play.

use std::{borrow::Cow, sync::LazyLock};

use fusee_base::Result;
use fusee_console::{Setting, SettingValues, Settings};
use fusee_net::SeatStore;
use fusee_online::{Conditions, Options};
use fusee_sim::Runner;

use crate::build_id::build_id;

const fn number<T>(key: &'static str, default: T, range: [f64; 2], help: &'static str) -> Setting<T> {
    Setting::new(key, default, help).range(range[0], range[1]).local().unsaved()
}

pub const NAME: Setting<Cow<'static, str>> =
    Setting::text("online.name", "", "The name that other players see.").local().preference();
const BUILD: Setting<Cow<'static, str>> = Setting::text(
    "online.build",
    "",
    "Builds with the same text may play together; empty compares the programs.",
)
.local()
.unsaved();
const PLAYERS: Setting<u8> =
    number("online.players", 1, [1.0, 255.0], "A match waits until so many have joined.");
const SEATS: Setting<u8> =
    number("online.seats", 0, [0.0, 255.0], "The most players in a match; 0 for as many as have bindings.");
const DELAY: Setting<u8> = number(
    "online.delay",
    3,
    [0.0, 15.0],
    "The most ticks by which own input is delayed on a slow connection.",
);
const LAG: Setting<f32> =
    number("online.lag", 0.0, [0.0, 1000.0], "For testing: milliseconds added each way.");
const JITTER: Setting<f32> =
    number("online.jitter", 0.0, [0.0, 1000.0], "For testing: milliseconds by which that lag varies.");
const LOSS: Setting<f32> =
    number("online.loss", 0.0, [0.0, 1.0], "For testing: the share of packets lost each way.");

pub fn declare(settings: &mut Settings) -> Result {
    [NAME, BUILD].iter().try_for_each(|setting| settings.declare(setting).map(drop))?;
    [PLAYERS, SEATS, DELAY].iter().try_for_each(|setting| settings.declare(setting).map(drop))?;
    [LAG, JITTER, LOSS].iter().try_for_each(|setting| settings.declare(setting).map(drop))
}

pub fn conditions(values: &SettingValues) -> Conditions {
    let [lag, jitter] = [&LAG, &JITTER].map(|setting| f64::from(values.get(setting)) / 1e3);
    Conditions { lag, jitter, loss: values.get(&LOSS) }
}

/// The most players in a match.
pub fn seats(runner: &Runner) -> u8 {
    Some(runner.settings().values().get(&SEATS))
        .filter(|&seats| seats > 0)
        .unwrap_or(runner.bindings.players())
}

pub fn options(runner: &Runner, store: SeatStore, seed: u64) -> Options {
    static PROGRAM: LazyLock<String> = LazyLock::new(build_id);
    let values = runner.settings().values();
    let build = match values.get(&BUILD) {
        // Programs for two systems always differ, so only those for the same one are compared.
        name if name.is_empty() => {
            let (system, processor) = (std::env::consts::OS, std::env::consts::ARCH);
            (format!("hash of the program for {system} on {processor}"), PROGRAM.clone())
        }
        name => ("setting `online.build`".into(), name.into_owned()),
    };
    Options {
        name: values.get(&NAME).into_owned(),
        least: values.get(&PLAYERS),
        most: seats(runner),
        most_delay: values.get(&DELAY).into(),
        build,
        seats: store,
        conditions: conditions(values),
        seed,
    }
}
