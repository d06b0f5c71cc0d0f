//! A game's own shaders: compiled with the engine's WGSL behind them, and fed from plain structs.

pub mod compile;
pub mod encode;
pub mod library;
pub mod source;
pub mod variables;
