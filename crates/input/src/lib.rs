//! Turns keys, buttons and sticks into named actions.
//!
//! [`Bindings`] turn what devices report into [`InputEvent`]s, and [`Input`] is what a tick sees of those.
//! What gamepads report goes through [`Gamepads`] first, which assigns each pad to a player.

#![warn(missing_docs)]

mod axes;
mod bindings;
mod buffer;
mod chord;
mod contexts;
mod control;
mod event;
mod gamepads;
mod keymap;
mod keys;
mod layout;
mod pad;
mod players;
mod slot;
mod state;
mod switch;

pub use axes::Axes;
pub use bindings::{Bindings, PlayerBindings};
pub use buffer::InputBuffer;
pub use chord::{Chord, Chords};
pub use contexts::Contexts;
pub use control::{Control, Device};
pub use event::InputEvent;
pub use gamepads::{DeadZones, Gamepads, PadEvent, PadId, Rumble, Stick};
pub use keymap::{Keymap, Rebinding};
pub use keys::{Key, MouseButton};
pub use layout::KeyboardLayout;
pub use pad::Pad;
pub use players::Players;
pub use slot::{BindingSlot, Direction};
pub use state::{Actions, Input, Subject};
