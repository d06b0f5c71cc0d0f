//! The adapter and its device, with plumbing for pipelines, uploads, targets and the loss of the device.

pub mod adapter;
pub mod belt;
pub mod bindings;
pub mod compiler;
pub mod gpu;
pub mod loss;
pub mod pass_timer;
pub mod picture;
pub mod pipeline;
pub mod pipeline_cache;
pub mod recording;
pub mod scratch;
pub mod screen;
pub mod submitter;
pub mod targets;
pub mod uploads;
