//! Online play, mostly on the simulated network of a `Match`.

mod arena;
mod effects;
mod history;
mod machines;
mod members;
