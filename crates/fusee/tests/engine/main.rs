//! The engine as a game sees it, in one test binary.

mod canvas;
mod determinism;
mod events;
mod jobs;
mod lifecycle;
mod renderer;
mod scripts;
mod stage;
mod studio;
