//! One file for each pass, with its shader beside it. Those of the stage are in `stage/`.

pub mod bloom;
pub mod canvas;
pub mod compute;
pub mod copy;
pub mod cull;
pub mod effects;
mod tiles;
pub mod tone_map;
