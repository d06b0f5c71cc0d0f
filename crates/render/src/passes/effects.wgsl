@group(0) @binding(3) var picture: texture_2d<f32>;
@group(0) @binding(4) var solid_depth: texture_depth_2d;
@group(0) @binding(5) var<uniform> first_stage: FirstStage;
@group(0) @binding(6) var surfaces: texture_2d<u32>;

struct FirstStage {
    top_left: vec2f,
    depth_scale: f32,
    is_orthographic: f32,
    size: vec2f,
}

// Linear and premultiplied. (0, 0) is the top left, and (1, 1) the bottom right.
fn picture_at(uv: vec2f) -> vec4f {
    return textureSampleLevel(picture, smooth_sampler, uv, 0.0);
}

// Metres ahead of the camera of the nearest solid thing on the effect's stage, or else on the first.
fn distance_at(uv: vec2f) -> f32 {
    let size = textureDimensions(solid_depth);
    let pixel = (uv * view.size - first_stage.top_left) * (vec2f(size) / first_stage.size);
    let depth = textureLoad(solid_depth, clamp(vec2i(pixel), vec2i(0), vec2i(size) - 1), 0);
    return select(first_stage.depth_scale / max(depth, 1e-12), (1.0 - depth) * first_stage.depth_scale, first_stage.is_orthographic != 0.0);
}

fn surface_at(uv: vec2f) -> vec2u {
    let pixel = vec2i(uv * view.size - first_stage.top_left);
    return textureLoad(surfaces, clamp(pixel, vec2i(0), vec2i(textureDimensions(surfaces)) - 1), 0).xy;
}

// Of that thing, in the world's axes. It is zero where there is none.
fn normal_at(uv: vec2f) -> vec3f {
    return prepass_normal(surface_at(uv));
}

// How far what shows there has moved since the frame before, in the units of `uv`.
fn motion_at(uv: vec2f) -> vec2f {
    return surface_motion(surface_at(uv)) / view.size;
}

@fragment
fn run_effect(in: FullScreen) -> @location(0) vec4f {
    return effect(in.uv);
}
