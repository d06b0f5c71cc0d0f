// Colour grading and the vignette.

struct Grading {
    balance: vec3f,
    saturation: f32,
    // Both as sRGB values.
    lift: vec3f,
    contrast: f32,
    gain: vec3f,
    table_strength: f32,
    vignette: f32,
}

@group(0) @binding(0) var<uniform> grading: Grading;
@group(0) @binding(1) var picture: texture_2d<f32>;
@group(0) @binding(2) var table: texture_3d<f32>;
@group(0) @binding(3) var smooth_sampler: sampler;

@fragment
fn grade(in: FullScreen) -> @location(0) vec4f {
    let given = valid_light(textureLoad(picture, vec2u(in.pixel.xy), 0));
    var light = given.rgb / max(given.a, 1e-4) * grading.balance;
    light = saturate(mix(vec3f(luminance_of(light)), light, grading.saturation));
    var color = saturate(mix(grading.lift, grading.gain, saturate((to_srgb(light) - 0.5) * grading.contrast + 0.5)));
    let side = vec3f(textureDimensions(table));
    color = mix(color, textureSampleLevel(table, smooth_sampler, (color * (side - 1.0) + 0.5) / side, 0.0).rgb, grading.table_strength);
    // From 0 in the middle to 1 in the corners.
    let outwards = length(in.uv - 0.5) * sqrt(2.0);
    return vec4f(from_srgb(color * (1.0 - grading.vignette * smoothstep(0.35, 1.05, outwards))), 1.0) * given.a;
}
