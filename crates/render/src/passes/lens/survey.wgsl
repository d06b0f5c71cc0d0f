// Fills the texture that `surfaces.wgsl` describes. The view is the one that was drawn, with its jitter.

struct Survey {
    last_clip_from_offset: mat4x4f,
    shown_size: vec2f,
    jitter: vec2f,
}

@group(0) @binding(1) var<uniform> survey: Survey;
// Of all that has left its depth, at the size that is shown.
@group(0) @binding(2) var depths: Depths;
@group(0) @binding(3) var solid_depth: texture_depth_2d;
@group(0) @binding(4) var prepass: texture_2d<u32>;

@fragment
fn survey_pixel(in: FullScreen) -> @location(0) vec2u {
    let depth = textureLoad(depths, vec2u(in.pixel.xy), 0);
    let distance = min(distance_of(depth), BRIGHTEST_HALF);
    let pixel = floor(in.uv * view.size) + 0.5;
    let moved = prepass_motion(textureLoad(prepass, vec2u(pixel), 0).xy);
    let clip = survey.last_clip_from_offset * vec4f(offset_at(in.uv * view.size - survey.jitter, distance) - moved, 1.0);
    let last_uv = select(in.uv, vec2f(clip.x, -clip.y) / clip.w * 0.5 + 0.5, clip.w > 0.0);
    let motion = clamp((in.uv - last_uv) * survey.shown_size, vec2f(-BRIGHTEST_HALF), vec2f(BRIGHTEST_HALF));
    let normal = select(normal_at(pixel), vec3f(0.0), depth_at(pixel) == 0.0);
    return pack_prepass(normal, vec3f(motion, distance));
}
