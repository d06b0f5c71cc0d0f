//! Writes `tracing`'s events to standard error.

use std::fmt::{Debug, Write};

use tracing::{Event, Level, Metadata, Subscriber, field::Field, span};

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
    fn enabled(&self, metadata: &Metadata) -> bool {
        let is_library = LIBRARIES.iter().any(|library| metadata.target().starts_with(library));
        let level = if is_library { Level::DEBUG.max(*metadata.level()) } else { *metadata.level() };
        metadata.is_event() && level <= self.level
    }

    fn event(&self, event: &Event) {
        let mut text = String::new();
        event.record(&mut |field: &Field, value: &dyn Debug| match field.name() {
            "message" => _ = write!(text, "{value:?}"),
            name => _ = write!(text, " {name}={value:?}"),
        });
        write_line(*event.metadata().level(), &text);
    }

    fn new_span(&self, _: &span::Attributes) -> span::Id {
        span::Id::from_u64(1)
    }

    fn record(&self, _: &span::Id, _: &span::Record) {}

    fn record_follows_from(&self, _: &span::Id, _: &span::Id) {}

    fn enter(&self, _: &span::Id) {}

    fn exit(&self, _: &span::Id) {}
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
    _ = std::io::Write::write_all(&mut std::io::stderr(), format!("{label}{text}\n").as_bytes());
}
