//! How surfaces are lit: the WGSL that meshes, terrain, plants and the sea share, and what it binds.

pub mod meshes;
pub mod records;
pub mod state;
pub mod surroundings;

use fusee_math::UVec3;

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
/// The probes of global illumination across, down and into a view.
pub const PROBES: UVec3 = UVec3::new(16, 9, 10);
/// The slices of volumetric fog along each side of their texture.
pub const FOG_COLUMNS: u32 = 8;

pub fn froxels_source() -> String {
    format!("const FOG_COLUMNS = {FOG_COLUMNS}u; const FOG_SLICES = {}.0;", FOG_COLUMNS * FOG_COLUMNS)
        + include_str!("froxels.wgsl")
}

/// `normal_at`, for a shader that declares `solid_depth` and `prepass`.
pub fn normals_source() -> String {
    [include_str!("prepass.wgsl"), include_str!("solids.wgsl"), include_str!("normals.wgsl")].concat()
}

/// The light of the surroundings, and the layout of what global illumination makes of it.
pub fn ambient_source() -> String {
    let UVec3 { x, y, z } = PROBES;
    format!("const BLURRED_LEVELS = {BLURRED_LEVELS}.0; const PROBES = vec3i({x}, {y}, {z});")
        + include_str!("ambient.wgsl")
        + include_str!("gathered.wgsl")
}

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
        format!("const CASCADE_OVERLAP = {CASCADE_OVERLAP:?};") + &ambient_source() + &froxels_source();
    let shading = [
        include_str!("surface.wgsl"),
        include_str!("film.wgsl"),
        include_str!("response.wgsl"),
        include_str!("shadows.wgsl"),
        include_str!("fine_shadows.wgsl"),
        include_str!("air.wgsl"),
        include_str!("relief.wgsl"),
        include_str!("solids.wgsl"),
        include_str!("indirect.wgsl"),
        include_str!("lighting.wgsl"),
    ];
    [constants, Features::wgsl(), view_source(), light_grid_source(), lobes_source(), shading.concat()]
        .concat()
}
