use std::{
    process::ExitCode,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use fusee_base::{LoggedError, Result, UsageError, files::print_line};
use fusee_sim::Blueprint;
use tracing::Level;

use crate::{
    Config, Session, arguments::Arguments, handover::Handover, headless, launch::Launch, log, platform,
    window,
};

const WRONG_FLAGS: u8 = 2;

/// Runs a game from its command line to its exit status: 0 done, 1 failure, 2 wrong flags.
///
/// On the web it returns at once, and the game goes on in its page.
pub fn run(blueprint: Blueprint, config: Config) -> ExitCode {
    platform::prepare();
    log::install();
    let _crash = CrashNotice;
    let arguments = match Arguments::parse(&config, config.arguments.clone().unwrap_or_else(platform::flags))
    {
        Ok(arguments) => arguments,
        Err(error) if error.use_stderr() => {
            platform::write_log(&error.to_string());
            platform::explain_end(Some(&error.to_string()));
            return WRONG_FLAGS.into();
        }
        Err(help) => return report(print_line(help.to_string().trim_end()).map(|()| ExitCode::SUCCESS)),
    };
    let outcome = Launch::configure(blueprint, config, arguments).and_then(play);
    outcome.transpose().map_or(ExitCode::SUCCESS, report)
}

/// Gives `None` if the game goes on after `main`.
fn play(mut launch: Launch) -> Result<Option<ExitCode>> {
    let interrupt = Interrupt::default();
    platform::listen_for_signals(&interrupt.0)?;
    launch.handover = Handover::take_over(&mut launch, &interrupt)?;
    if !launch.arguments.headless {
        return platform::run_window(window::event_loop()?, window::Driver::new(launch, interrupt))
            .transpose();
    }
    let mut session = Session::start(launch, None)?;
    headless::drive(&mut session, &interrupt)?;
    conclude(session).map(Some)
}

/// An asset that failed was logged then, and the game went on; the run still counts as failed.
pub fn conclude(mut session: Session) -> Result<ExitCode> {
    session.finish()?;
    Ok(if session.runner.assets().faults().is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Tells how the run ended.
pub fn report(outcome: Result<ExitCode>) -> ExitCode {
    let status = outcome.as_ref().copied().unwrap_or_else(|error| {
        if !error.is::<LoggedError>() {
            log::write_line(Level::ERROR, &error.to_string());
        }
        if error.is::<UsageError>() { WRONG_FLAGS.into() } else { ExitCode::FAILURE }
    });
    platform::explain_end(outcome.err().map(|error| error.to_string()).as_deref());
    status
}

/// Passes the last line of the log on to the player while a panic unwinds. It says where the recording is.
struct CrashNotice;

impl Drop for CrashNotice {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let mut last = String::new();
            log::read_new_lines(&mut 0, |_, line| line.clone_into(&mut last));
            platform::explain_end(Some(&format!("The game has crashed.\n\n{last}")));
        }
    }
}

/// A request from outside to end the run in good order.
#[derive(Clone, Default)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    pub fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn has_come(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
