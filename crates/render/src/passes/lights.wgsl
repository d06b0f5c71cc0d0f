@group(0) @binding(1) var<storage> lights: array<Light>;
@group(0) @binding(2) var<storage, read_write> light_grid: array<u32>;

// Tests 32 lights against the cone around one tile.
@compute @workgroup_size(8, 8)
fn mark_tiles(@builtin(global_invocation_id) id: vec3u) {
    if any(vec2f(id.xy * LIGHT_TILE) >= view.size) {
        return;
    }
    let middle = (vec2f(id.xy) + 0.5) * f32(LIGHT_TILE);
    let origin = offset_at(middle, 0.0);
    let direction = direction_at(middle);
    var word = 0u;
    for (var index = id.z * 32u; index < min(id.z * 32u + 32u, view.light_count); index++) {
        let sphere = lights[index].sphere;
        let tile_radius = metres_per_pixel(dot(sphere.xyz, view.forward) + sphere.w) * f32(LIGHT_TILE) * sqrt(0.5);
        let aside = length(cross(sphere.xyz - origin, direction));
        word |= u32(aside <= sphere.w + tile_radius) << (index % 32u);
    }
    light_grid[first_word_of(id.xy) + id.z] = word;
}
