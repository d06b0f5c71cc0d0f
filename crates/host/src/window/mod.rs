//! The window, on winit.

mod displays;
mod driver;
mod game_window;
mod translate;

pub use displays::{DisplayMode, describe_displays};
pub use driver::{Driver, event_loop};
pub use game_window::GameWindow;
