//! The engine as a game sees it, in one test binary.

mod canvas;
mod console;
mod determinism;
mod events;
mod jobs;
mod lifecycle;
mod link;
mod renderer;
mod scripts;
mod stage;
mod studio;
