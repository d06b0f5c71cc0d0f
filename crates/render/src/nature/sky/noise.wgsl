// The two noises that shape clouds. Both repeat at their edges.

@group(0) @binding(0) var cover_map: texture_storage_2d<rgba16float, write>;
@group(0) @binding(1) var billows: texture_storage_3d<rgba8unorm, write>;

// Perlin's, with a deviation of about 1.
fn gradient_noise(place: vec2f, cells: u32) -> f32 {
    let at = place * f32(cells) + 7.0 * hash(vec3u(cells)).xy;
    let part = fract(at);
    let eased = part * part * part * (part * (part * 6.0 - 15.0) + 10.0);
    var sum = 0.0;
    for (var index = 0u; index < 4u; index++) {
        let corner = vec2u(index & 1u, index >> 1u);
        let angle = 2.0 * PI * hash(vec3u((vec2u(at) + corner) % cells, cells)).x;
        let weights = mix(1.0 - eased, eased, vec2f(corner));
        sum += weights.x * weights.y * dot(vec2f(cos(angle), sin(angle)), part - vec2f(corner));
    }
    return 4.0 * sum;
}

// Worley's, turned over into round bumps from about 0 to 1.
fn bumps(place: vec3f, cells: u32) -> f32 {
    let at = place * f32(cells);
    var nearest = 1.0;
    for (var index = 0u; index < 27u; index++) {
        let beside = vec3u(index, index / 3u, index / 9u) % 3u;
        let gap = vec3f(beside) - 1.0 + hash((vec3u(at) + beside) % cells + cells) - fract(at);
        nearest = min(nearest, dot(gap, gap));
    }
    return 1.0 - 1.6 * nearest;
}

// Where clouds stand. It is spread about normally, with a deviation of 1.
@compute @workgroup_size(8, 8)
fn make_cover(@builtin(global_invocation_id) id: vec3u) {
    let place = vec2f(id.xy) / vec2f(textureDimensions(cover_map));
    let weather = 0.42 * gradient_noise(place, 4u) + 0.42 * gradient_noise(place, 9u);
    let heaps = 0.62 * gradient_noise(place, 21u) + 0.45 * gradient_noise(place, 43u) + 0.25 * gradient_noise(place, 97u);
    textureStore(cover_map, id.xy, vec4f(weather + heaps));
}

// The bulges on them.
@compute @workgroup_size(8, 8)
fn make_billows(@builtin(global_invocation_id) id: vec3u) {
    let place = vec3f(id) / vec3f(textureDimensions(billows));
    textureStore(billows, id, vec4f(0.58 * bumps(place, 3u) + 0.28 * bumps(place, 7u) + 0.14 * bumps(place, 17u)));
}
