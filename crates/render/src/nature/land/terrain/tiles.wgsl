// Finds a place of the heightmap in the atlases, through whichever tiles have arrived.

struct Terrain {
    // From the terrain's origin.
    eye: vec3f,
    clearance: f32,
    // The sample nearest to the eye, and the metres from there to the eye.
    eye_sample: vec2f,
    eye_remainder: vec2f,
    spacing: vec2f,
    last: vec2u,
    // Times the metres of a pixel, it gives the samples that a texel should span.
    texels_per_metre: f32,
    slots_across: u32,
    top_level: u32,
    // Each level's columns and rows of tiles, and where they start in the table.
    levels: array<vec4u, MOST_LEVELS>,
}

@group(1) @binding(0) var<uniform> terrain: Terrain;
// For each tile, the slot of the finest that covers it, with that one's level in the top byte.
@group(1) @binding(1) var<storage> tile_table: array<u32>;

// A place in the atlases, where whole numbers are the middles of texels. Its tile is of this level or a coarser one.
fn atlas_place(sample: vec2f, level: u32) -> vec2f {
    let tiles = terrain.levels[level];
    let wanted = min((vec2u(sample) / TILE) >> vec2u(level), tiles.xy - 1u);
    let entry = tile_table[tiles.z + wanted.y * tiles.x + wanted.x];
    let found = entry >> 24u;
    let slot = f32(entry & 0xffffffu);
    let row = floor((slot + 0.5) / f32(terrain.slots_across));
    let within = ldexp(sample, vec2i(-i32(found))) - vec2f((wanted >> vec2u(found - level)) * TILE);
    return vec2f(slot - row * f32(terrain.slots_across), row) * f32(TILE + 1u) + min(within, vec2f(f32(TILE)));
}
