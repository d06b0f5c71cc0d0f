// Fills the table of the clear sky, and the cube that materials mirror.

@group(1) @binding(0) var sharper: texture_cube<f32>;
@group(1) @binding(1) var result: texture_storage_2d_array<rgba16float, write>;

fn direction_of(id: vec3u) -> vec3f {
    return normalize(cube_point(id.z, (vec2f(id.xy) + 0.5) / vec2f(textureDimensions(result))));
}

@compute @workgroup_size(8, 8)
fn fill_table(@builtin(global_invocation_id) id: vec3u) {
    textureStore(result, id.xy, 0, vec4f(table_light(vec2f(id.xy) / vec2f(textureDimensions(result) - 1u)), 1.0));
}

// It has no sun, since that is a light of its own. Its alpha maps the clouds' shadows, finest near the camera.
@compute @workgroup_size(8, 8)
fn fill_cube(@builtin(global_invocation_id) id: vec3u) {
    let direction = direction_of(id);
    var light = fogged(air_light(direction), direction, 1e7);
    var shade = 0.0;
    if sky.has_clouds != 0u {
        let marched = march_clouds(direction, 0.5, 3.0);
        if marched.a > 0.0 {
            let cloud = cloud_color(marched, direction);
            light = cloud.rgb + light * (1.0 - cloud.a);
        }
        // Far away, where a texel is wider than a cloud, there is only their mean.
        let near = shade_on(direction.xz * (SHADE_MAP_REACH / max(direction.y, 0.01)));
        shade = mix(1.0 / (1.0 + exp(1.7 * sky.threshold + 0.4)), near, smoothstep(0.15, 0.35, direction.y));
    }
    textureStore(result, id.xy, id.z, vec4f(light, shade));
}

// Spreads the level before over a disc about as wide as the lobe of this level's roughness.
@compute @workgroup_size(8, 8)
fn blur_cube(@builtin(global_invocation_id) id: vec3u) {
    const TAPS = 12.0;
    let roughness = SKY_ROUGHNESS_PER_LEVEL * log2(CUBE_SIDE / f32(textureDimensions(result).x));
    let axes = axes_around(direction_of(id));
    var sum = vec4f(0.0);
    for (var tap = 0.5; tap < TAPS; tap += 1.0) {
        let aside = spiral(tap, TAPS) * (1.8 * roughness * roughness);
        sum += textureSampleLevel(sharper, smooth_sampler, axes * vec3f(aside, 1.0), 0.0);
    }
    textureStore(result, id.xy, id.z, sum / TAPS);
}
