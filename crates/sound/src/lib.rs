//! What a tick asks to be heard, as plain lists that the `audio` crate mixes.
//!
//! Sound is an effect of a tick: nothing here is part of a game's state, and nothing comes back to the game.

#![warn(missing_docs)]

mod bus;
mod cue;
mod listener;
mod reconciler;
mod soundscape;
mod time;
mod voice;

pub use bus::{Bus, BusState};
pub use cue::Cue;
pub use listener::Listener;
pub use reconciler::Reconciler;
pub use soundscape::{Soundscape, TickSound};
pub use time::{LoopPoints, SoundTime};
pub use voice::{SoundPosition, Voice};
