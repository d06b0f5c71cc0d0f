//! One file for each pass, with its shader beside it.

pub mod bloom;
pub mod canvas;
pub mod cull;
pub mod encode;
pub mod stage;
pub mod stage_queue;
pub mod tone_map;
