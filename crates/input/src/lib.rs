//! Keys and buttons in, named actions out.
//!
//! [`Bindings`] turn what devices report into [`InputEvent`]s; [`Input`] is what a tick sees of those.

mod bindings;
mod event;
mod keys;
mod state;
mod switch;

pub use bindings::{Axes, Bindings, PlayerBindings};
pub use event::{InputEvent, View};
pub use keys::{Control, Key, MouseButton};
pub use state::{Actions, Input, Subject};
