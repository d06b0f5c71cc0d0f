//! The crate's tests, in one binary so that they link once.

mod bad_gltf;
mod color_tables;
mod data;
#[cfg(feature = "draco")]
mod draco;
#[cfg(feature = "fbx")]
mod fbx;
mod gltf_animation;
mod gltf_extensions;
mod gltf_geometry;
mod gltf_materials;
#[cfg(feature = "heightmaps")]
mod heightmaps;
mod images;
mod large_meshes;
#[cfg(feature = "ldtk")]
mod ldtk;
mod levels;
#[cfg(feature = "tiled")]
mod maps;
#[cfg(feature = "meshopt")]
mod meshopt;
mod missing;
mod mtl;
mod mutations;
mod obj_stl_ply;
mod rigs;
mod samples;
#[cfg(all(feature = "aseprite", feature = "gif"))]
mod sheets;
#[cfg(feature = "sound")]
mod sounds;
mod store;
mod support;
#[cfg(all(
    feature = "dds",
    feature = "exr",
    feature = "gif",
    feature = "ktx2",
    feature = "texture-compression",
    feature = "webp"
))]
mod textures;
