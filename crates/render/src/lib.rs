//! A [`Frame`](fusee_scene::Frame) in, pixels out.
//!
//! `painter.rs` reads as the list of passes, and each pass has its file and shader in `passes/`.

mod gpu;
mod growing_buffer;
mod painter;
mod pass_timer;
mod passes;
mod picture;
mod pipeline;
mod renderer;
mod resident;
mod screen;
mod targets;

pub use gpu::{AdapterInfo, adapters};
pub use painter::FrameCounts;
pub use renderer::{Presented, RenderOptions, Renderer};
pub use wgpu;
