//! The engine as a game sees it, in one test binary.

mod canvas;
mod compute;
mod console;
mod crashes;
mod determinism;
mod events;
mod fixtures;
mod jobs;
mod lifecycle;
mod lighting;
mod link;
mod marks;
mod materials;
mod orchard;
mod recordings;
mod reloading;
mod renderer;
mod rewinding;
mod saves;
mod scripts;
mod shaders;
mod shadows;
mod skins;
mod stage;
mod studio;
mod views;
