// Adds up the froxels from the eye outwards. A lit material has no texture slot to spare, so the sums share the
// texture of the BRDF lookup table.

@group(0) @binding(1) var froxels: texture_2d<f32>;
@group(0) @binding(2) var reflectance: texture_2d<f32>;
@group(0) @binding(3) var tables: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(8, 8)
fn sum_froxels(@builtin(global_invocation_id) id: vec3u) {
    let table = textureDimensions(reflectance);
    if all(id.xy < table) {
        textureStore(tables, id.xy, textureLoad(reflectance, id.xy, 0));
    }
    if any(vec2f(id.xy) >= view.froxels) {
        return;
    }
    let slant = 1.0 / dot(direction_at((vec2f(id.xy) + 0.5) * view.size / view.froxels), view.forward);
    var sum = vec4f(0.0);
    for (var slice = 0.0; slice < FOG_SLICES; slice += 1.0) {
        let texel = vec2u(fog_corner(u32(slice))) + id.xy;
        let froxel = textureLoad(froxels, texel, 0);
        let hidden = 1.0 - exp(-froxel.a * slant * (fog_distance(slice + 1.0) - fog_distance(slice)));
        sum += vec4f(froxel.rgb, 1.0) * (hidden * (1.0 - sum.a));
        textureStore(tables, texel + vec2u(0u, table.y), sum);
    }
}
