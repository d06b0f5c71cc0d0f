//! A game's own shaders: compiled with the engine's WGSL behind them, and fed from plain structs.

mod compile;
mod encode;
mod library;
mod source;
mod variables;

pub use compile::{Compiled, Template};
pub use library::{Found, Library};
pub use source::Words;
pub use variables::{FillLists, Variables};
