// Fills four levels of the depth pyramid. Each texel holds the farthest depth under it. The code before this declares
// `source`, and `farthest_under`, which reads it for a texel of the first of these levels.

@group(0) @binding(1) var level_0: texture_storage_2d<r32float, write>;
@group(0) @binding(2) var level_1: texture_storage_2d<r32float, write>;
@group(0) @binding(3) var level_2: texture_storage_2d<r32float, write>;
@group(0) @binding(4) var level_3: texture_storage_2d<r32float, write>;

var<workgroup> tile: array<f32, 64>;

// The lanes at the corners of squares of this side take the farthest of their four quarters.
fn halve(at: vec2u, lane: u32, side: u32) -> bool {
    workgroupBarrier();
    let is_corner = all(at % side == vec2u(0u));
    if is_corner {
        let half = side / 2u;
        tile[lane] = min(min(tile[lane], tile[lane + half]), min(tile[lane + 8u * half], tile[lane + 9u * half]));
    }
    return is_corner;
}

@compute @workgroup_size(8, 8)
fn reduce(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    tile[lane] = farthest_under(id.xy);
    textureStore(level_0, id.xy, vec4f(tile[lane]));
    if halve(id.xy, lane, 2u) {
        textureStore(level_1, id.xy / 2u, vec4f(tile[lane]));
    }
    if halve(id.xy, lane, 4u) {
        textureStore(level_2, id.xy / 4u, vec4f(tile[lane]));
    }
    if halve(id.xy, lane, 8u) {
        textureStore(level_3, id.xy / 8u, vec4f(tile[lane]));
    }
}
