@group(0) @binding(3) var picture: texture_2d<f32>;
@group(0) @binding(4) var solid_depth: texture_depth_2d;
// The first stage's top left pixel, the scale of its depth, and whether it is orthographic.
@group(0) @binding(5) var<uniform> first_stage: vec4f;

// Linear and premultiplied. (0, 0) is the top left, and (1, 1) the bottom right.
fn picture_at(uv: vec2f) -> vec4f {
    return textureSampleLevel(picture, smooth_sampler, uv, 0.0);
}

// Metres ahead of the camera of the nearest solid thing on the first stage.
fn distance_at(uv: vec2f) -> f32 {
    let pixel = clamp(vec2i(uv * view.size - first_stage.xy), vec2i(0), vec2i(textureDimensions(solid_depth)) - 1);
    let depth = textureLoad(solid_depth, pixel, 0);
    return select(first_stage.z / max(depth, 1e-12), (1.0 - depth) * first_stage.z, first_stage.w != 0.0);
}

@fragment
fn run_effect(in: FullScreen) -> @location(0) vec4f {
    return effect(in.uv);
}
