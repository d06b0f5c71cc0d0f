//! The engine as a game sees it, in one test binary.

mod accents;
mod air;
mod canvas;
#[cfg(feature = "physics3d")]
mod castle;
#[cfg(all(feature = "physics2d", feature = "physics3d", feature = "tiled"))]
mod colliders;
mod compute;
mod console;
mod controls;
mod crashes;
mod culling;
mod detail;
mod determinism;
#[cfg(all(feature = "terrain", feature = "physics3d"))]
mod digging;
mod events;
mod exports;
mod fast_paths;
mod fixtures;
mod forgetting;
mod illumination;
mod jobs;
mod kept_shadows;
mod layers;
mod lens;
#[cfg(all(feature = "gltf", feature = "physics3d"))]
mod levels;
mod lifecycle;
mod lighting;
mod link;
mod maps;
mod marks;
mod materials;
mod menus;
mod mistakes;
mod orchard;
mod outputs;
mod particles;
mod patches;
#[cfg(feature = "terrain")]
mod plants;
mod pointers;
mod recordings;
mod reloading;
mod renderer;
mod rewinding;
mod saves;
mod scripts;
mod sea;
mod shaders;
mod shadows;
#[cfg(feature = "sheets")]
mod sheets;
mod skins;
mod sky;
mod slots;
mod snapshots;
mod stage;
mod studio;
mod temporal;
#[cfg(feature = "terrain")]
mod terrain_shape;
#[cfg(feature = "terrain")]
mod terrain_surface;
mod text;
#[cfg(all(feature = "dds", feature = "texture-compression"))]
mod textures;
mod trails;
mod views;
