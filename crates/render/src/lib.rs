//! Draws a [`Frame`](fusee_draw::Frame) to a window or an image, with wgpu.
//!
//! `frame/mod.rs` lists the passes of a frame, and `stage/view/mod.rs` those of one 3D view. Each of these folders uses only
//! those before it: `device`, `resident`, `custom`, `view`, `shading`, `scene`, `canvas`, `passes`, `nature`, `stage`.

#![warn(missing_docs)]

mod canvas;
mod counts;
mod custom;
mod device;
mod features;
mod frame;
mod nature;
mod options;
mod output;
mod passes;
mod raw;
mod renderer;
mod resident;
mod scene;
mod shading;
mod stage;
mod view;

pub use counts::FrameCounts;
pub use device::{
    adapter::{AdapterInfo, adapters},
    screen::Presented,
};
pub use options::{Quality, RenderOptions};
pub use raw::{Raw, RawPass, RawView, RawWork};
pub use renderer::Renderer;
pub use wgpu;
