//! Reads files as assets. Each format has a folder, and most have a cargo feature.

#![warn(missing_docs)]
// The formats share helpers, some of which a build without the default formats does not use.
#![cfg_attr(not(all(feature = "gltf", feature = "obj", feature = "ply")), allow(dead_code))]

mod common;
mod cube;
mod data;
#[cfg(all(feature = "fbx", not(target_family = "wasm")))]
mod fbx;
mod formats;
#[cfg(feature = "gltf")]
mod gltf;
#[cfg(feature = "heightmaps")]
mod heightmaps;
#[cfg(feature = "ldtk")]
mod ldtk;
mod loading;
#[cfg(feature = "obj")]
mod obj;
mod pictures;
#[cfg(feature = "ply")]
mod ply;
#[cfg(feature = "sheets")]
mod sheets;
#[cfg(feature = "sound")]
mod sound;
#[cfg(feature = "stl")]
mod stl;
#[cfg(feature = "tiled")]
mod tiled;

pub use data::Data;
#[doc(hidden)]
pub use formats::register_engine_types;
#[cfg(feature = "heightmaps")]
pub use heightmaps::RawHeights;
pub use loading::{FromFile, LoadFile, RegisterFile};
pub use pictures::ImageFile;
#[cfg(feature = "sheets")]
#[doc(hidden)]
pub use sheets::holds_sheet;
