use std::process::ExitCode;

use fusee_base::{Result, files::print_line};
use fusee_sim::Blueprint;

use crate::{
    Config, Session,
    arguments::Arguments,
    event_loop,
    exit::{Interrupt, WRONG_FLAGS, report},
    handover::Handover,
    headless,
    launch::Launch,
    log, network,
    outputs::CrashFolder,
    platform,
};

/// Runs a game as its command line says, and returns the exit status: 0 for success, 1 for failure, 2 for wrong
/// flags.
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
    match outcome.transpose() {
        Some(outcome) => report(outcome),
        None => ExitCode::SUCCESS,
    }
}

/// Returns `None` on the web, where the game goes on after `main`.
fn play(mut launch: Launch) -> Result<Option<ExitCode>> {
    launch.cache_folder = crate::folders::cache_folder();
    launch.crashes = CrashFolder::of_game(&launch.config, &launch.ids[0], launch.arguments.headless);
    launch.seats = network::seat_store(launch.player.data_folder.as_deref());
    let interrupt = Interrupt::default();
    platform::listen_for_signals(&interrupt.0)?;
    if let Some(handover) = Handover::take_over(&interrupt)? {
        launch.continue_from(handover);
    }
    if !launch.arguments.headless {
        return event_loop::run(launch, interrupt);
    }
    let mut session = Session::start(launch, None)?;
    headless::drive(&mut session, &interrupt)?;
    session.finish().map(Some)
}

/// Shows the player the last line of the log while a panic unwinds. That line says where the crash's recording is.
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
