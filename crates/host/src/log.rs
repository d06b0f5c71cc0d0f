//! Takes `tracing`'s events to standard error and the drop-down console, and its spans to the profiler.

use std::{
    collections::VecDeque,
    fmt::{Debug, Write},
    sync::Mutex,
};

use fusee_jobs::lock;
use tracing::{Event, Level, Metadata, Subscriber, field::Field, span, subscriber::Interest};

use crate::{platform, profiler};

const LINES_KEPT: usize = 500;

/// The latest lines, and how many there have been in all.
static RECENT: Mutex<(VecDeque<(Level, String)>, usize)> = Mutex::new((VecDeque::new(), 0));

/// Libraries whose remarks mean nothing to a player. They are heard at the debug level.
const LIBRARIES: [&str; 3] = ["winit", "calloop", "polling"];

struct Log {
    level: Level,
}

/// Does nothing if the program has a subscriber already. `FUSEE_LOG` sets the level.
pub fn install() {
    let level = std::env::var("FUSEE_LOG").ok().and_then(|level| level.parse().ok()).unwrap_or(Level::INFO);
    _ = tracing::subscriber::set_global_default(Log { level });
}

impl Subscriber for Log {
    // Asked every time, since the profiler comes and goes.
    fn register_callsite(&self, _: &'static Metadata) -> Interest {
        Interest::sometimes()
    }

    fn enabled(&self, metadata: &Metadata) -> bool {
        let is_library = LIBRARIES.iter().any(|library| metadata.target().starts_with(library));
        let level = if is_library { Level::DEBUG.max(*metadata.level()) } else { *metadata.level() };
        if metadata.is_event() { level <= self.level } else { !is_library && profiler::is_on() }
    }

    fn event(&self, event: &Event) {
        let mut text = String::new();
        event.record(&mut |field: &Field, value: &dyn Debug| match field.name() {
            "message" => _ = write!(text, "{value:?}"),
            name => _ = write!(text, " {name}={value:?}"),
        });
        write_line(*event.metadata().level(), &text);
    }

    fn new_span(&self, span: &span::Attributes) -> span::Id {
        span::Id::from_u64(profiler::scope_named(span.metadata().name()) as u64 + 1)
    }

    fn record(&self, _: &span::Id, _: &span::Record) {}

    fn record_follows_from(&self, _: &span::Id, _: &span::Id) {}

    fn enter(&self, _: &span::Id) {
        profiler::enter();
    }

    fn exit(&self, span: &span::Id) {
        profiler::exit(span.into_u64() as usize - 1);
    }
}

pub fn write_line(level: Level, text: &str) {
    let label = match level {
        Level::ERROR => "error: ",
        Level::WARN => "warning: ",
        Level::INFO => "",
        _ => "debug: ",
    };
    // Text from files and peers must not be able to command the terminal.
    let text = text.replace(|c: char| c.is_control() && c != '\n' && c != '\t', "\u{fffd}");
    let line = format!("{label}{text}\n");
    platform::write_log(&line);
    let (lines, count) = &mut *lock(&RECENT);
    if lines.len() == LINES_KEPT {
        lines.pop_front();
    }
    lines.push_back((level, line));
    *count += 1;
}

/// Shows the lines that came after the first `seen`, and counts them as seen.
pub fn read_new_lines(seen: &mut usize, mut show: impl FnMut(Level, &str)) {
    let (lines, count) = &*lock(&RECENT);
    let unseen = count - std::mem::replace(seen, *count);
    lines.range(lines.len().saturating_sub(unseen)..).for_each(|(level, line)| show(*level, line));
}
