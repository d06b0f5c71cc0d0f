use std::{
    process::ExitCode,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use fusee_base::{LoggedError, Result, UsageError};
use fusee_sim::Blueprint;
use signal_hook::{
    consts::{SIGINT, SIGTERM},
    flag,
};
use tracing::Level;

use crate::{Config, Session, arguments::Arguments, headless, launch::Launch, log, window};

const WRONG_FLAGS: u8 = 2;

/// Runs a game from its command line to its exit status: 0 done, 1 failure, 2 wrong flags.
pub fn run(blueprint: Blueprint, config: Config) -> ExitCode {
    log::install();
    let given = config.arguments.clone().unwrap_or_else(|| std::env::args_os().skip(1).collect());
    let arguments = match Arguments::parse(&config, given) {
        Ok(arguments) => arguments,
        Err(error) => {
            _ = error.print();
            return if error.use_stderr() { WRONG_FLAGS.into() } else { ExitCode::SUCCESS };
        }
    };
    Launch::configure(blueprint, config, arguments).and_then(play).unwrap_or_else(|error| {
        if !error.is::<LoggedError>() {
            log::write_line(Level::ERROR, &error.to_string());
        }
        if error.is::<UsageError>() { WRONG_FLAGS.into() } else { ExitCode::FAILURE }
    })
}

fn play(launch: Launch) -> Result<ExitCode> {
    let interrupt = Interrupt::listen()?;
    if !launch.arguments.headless {
        return window::drive(launch, &interrupt);
    }
    let mut session = Session::start(launch, None)?;
    headless::drive(&mut session, &interrupt);
    conclude(session)
}

/// An asset that failed was logged then, and the game went on; the run still counts as failed.
pub fn conclude(mut session: Session) -> Result<ExitCode> {
    session.finish()?;
    Ok(if session.runner.assets().faults().is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Ctrl-C or a request to terminate. The first ends the run in good order, and a second at once.
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    fn listen() -> Result<Self> {
        let has_come = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM] {
            flag::register_conditional_default(signal, has_come.clone())?;
            flag::register(signal, has_come.clone())?;
        }
        Ok(Self(has_come))
    }

    pub fn has_come(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
