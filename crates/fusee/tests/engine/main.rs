//! The engine as a game sees it, in one test binary.

mod canvas;
mod console;
mod crashes;
mod determinism;
mod events;
mod fixtures;
mod jobs;
mod lifecycle;
mod link;
mod orchard;
mod recordings;
mod renderer;
mod rewinding;
mod saves;
mod scripts;
mod stage;
mod studio;
