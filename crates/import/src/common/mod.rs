//! What the readers of several formats share.

#[cfg(feature = "texture-compression")]
pub mod compression;
pub mod draft;
pub mod images;
pub mod input;
#[cfg(any(feature = "gltf", feature = "fbx"))]
pub mod lights;
pub mod linked;
pub mod pieces;
pub mod polygons;
pub mod repack;
mod texels;
pub mod text;
#[cfg(any(feature = "heightmaps", feature = "tiled"))]
pub mod xml;

use std::fmt::Display;

use fusee_base::Error;

/// Makes the error for a model file that breaks its format's rules.
pub fn damaged(cause: impl Display) -> Error {
    format!("{cause}; export the model again").into()
}
