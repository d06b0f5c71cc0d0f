// Volumetric fog fills the view with cells (froxels). Its slices in depth lie side by side in a texture.

fn fog_corner(slice: u32) -> vec2f {
    return vec2f(vec2u(slice % FOG_COLUMNS, slice / FOG_COLUMNS)) * view.froxels;
}

// The distance at which a slice starts. Near ones are thinner.
fn fog_distance(slice: f32) -> f32 {
    return view.fog_reach * (slice / FOG_SLICES) * (slice / FOG_SLICES);
}
