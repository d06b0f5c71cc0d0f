//! How surfaces are lit: the WGSL that meshes, terrain, plants and the sea share, and what it binds.

pub mod meshes;
pub mod records;
pub mod state;
pub mod surroundings;

use crate::{features::Features, view::view_source};

/// From the last level of an environment's cube, at roughness 1, to where roughness would be 0.
pub const BLURRED_LEVELS: u32 = 5;
/// The last share of each cascade's distance, over which it fades into the next.
pub const CASCADE_OVERLAP: f32 = 0.1;
/// Pixels along the side of a tile of the light grid, and its slices in depth.
pub const LIGHT_TILE: u32 = 32;
pub const LIGHT_SLICES: usize = 256;
/// Texels along a side of the BRDF lookup table.
pub const REFLECTANCE_SIDE: u32 = 32;

pub fn light_grid_source() -> String {
    format!("const LIGHT_TILE = {LIGHT_TILE}u; const LIGHT_SLICES = {LIGHT_SLICES}u;")
        + include_str!("light_grid.wgsl")
}

pub fn lobes_source() -> String {
    format!("const REFLECTANCE_SIDE = {REFLECTANCE_SIDE}.0;") + include_str!("lobes.wgsl")
}

/// For a shader that lights things of its own. Its first bind group is that of the surroundings.
pub fn source_without_material() -> String {
    lighting_source() + include_str!("no_material.wgsl")
}

pub(crate) fn lighting_source() -> String {
    let constants =
        format!("const BLURRED_LEVELS = {BLURRED_LEVELS}.0; const CASCADE_OVERLAP = {CASCADE_OVERLAP:?};");
    let shading = [
        include_str!("surface.wgsl"),
        include_str!("response.wgsl"),
        include_str!("shadows.wgsl"),
        include_str!("relief.wgsl"),
        include_str!("lighting.wgsl"),
    ];
    [constants, Features::wgsl(), view_source(), light_grid_source(), lobes_source(), shading.concat()]
        .concat()
}
