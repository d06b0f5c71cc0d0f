//! `fusee relay`: serves online matches of any game.

mod agones;
mod metrics;

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use clap::{Arg, ArgMatches, Command, value_parser};
use fusee::{
    Context, Result,
    files::print_line,
    online::{Address, Limits, Server},
};
use signal_hook::{
    consts::{SIGINT, SIGTERM},
    flag,
};

use self::{agones::Agones, metrics::Metrics};

const PULSE: Duration = Duration::from_millis(100);

pub fn command() -> Command {
    let option = |name, value, help| Arg::new(name).long(name).value_name(value).help(help);
    let count = |name, help| option(name, "N", help).value_parser(value_parser!(u16).range(1..));
    Command::new("relay")
        .about("Serves online matches of any game, and prints its address for --host-at")
        .args([
            option("listen", "HOST:PORT", "The UDP port for players").required(true),
            option("public", "HOST:PORT", "Where players reach that port, if it is forwarded"),
            option("metrics", "HOST:PORT", "Serve /metrics for Prometheus on this TCP port"),
            count("matches", "The most matches at once [default: 100]"),
            count("members", "The most players and spectators in a match [default: 128]"),
            count("connections", "The most connections in all [default: 1000]"),
        ])
}

pub fn run(flags: &ArgMatches) -> Result {
    let text = |name| flags.get_one::<String>(name).map(String::as_str);
    let (count, usual) =
        (|name| flags.get_one::<u16>(name).map(|&count| usize::from(count)), Limits::default());
    let limits = Limits {
        matches: count("matches").unwrap_or(usual.matches),
        members: count("members").unwrap_or(usual.members),
        connections: count("connections").unwrap_or(usual.connections),
    };
    text("public").map_or(Ok(()), Address::check_place).about("--public")?;
    // The first request to stop drains the relay, and a second ends it at once.
    let is_told_to_stop = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_default(signal, is_told_to_stop.clone())?;
        flag::register(signal, is_told_to_stop.clone())?;
    }
    let server = Arc::new(Server::start(text("listen").unwrap_or_default(), limits)?);
    let _metrics = text("metrics").map(|place| Metrics::serve(place, &server)).transpose()?;
    let mut agones = Agones::from_environment()?;

    let mut address = server.address().clone();
    let public = text("public").map(str::to_owned).or_else(|| agones.as_ref()?.public_place());
    address.place = public.unwrap_or(address.place);
    print_line(&address.to_string())?;
    agones.as_ref().map_or(Ok(()), |agones| agones.announce(&address))?;

    #[expect(clippy::disallowed_methods, reason = "a relay runs in real time")]
    let (started, mut is_draining) = (Instant::now(), false);
    loop {
        std::thread::sleep(PULSE);
        if !server.is_alive() {
            return Err("the relay's thread has stopped".into());
        }
        let is_shut_down =
            agones.as_mut().is_some_and(|agones| agones.follow(server.figures(), started.elapsed()));
        let must_stop = is_told_to_stop.load(Relaxed) || is_shut_down || started.elapsed() > Server::LIFETIME;
        if must_stop && !std::mem::replace(&mut is_draining, true) {
            server.drain();
            eprintln!(
                "the relay takes no new matches, and stops when the {} under way have ended",
                server.figures().matches
            );
        }
        if is_draining && server.figures().matches == 0 {
            return agones.map_or(Ok(()), Agones::shut_down);
        }
    }
}
