@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var smooth_sampler: sampler;

fn tap(uv: vec2f, texels: vec2f) -> vec4f {
    return textureSampleLevel(source, smooth_sampler, uv + texels / vec2f(textureDimensions(source)), 0.0);
}

// Four bilinear taps at this reach make the 1-3-3-1 binomial filter, which does not shimmer in motion.
const REACH = 0.75;

fn four_taps(uv: vec2f) -> vec4f {
    return (tap(uv, vec2f(REACH)) + tap(uv, vec2f(-REACH)) + tap(uv, vec2f(REACH, -REACH)) + tap(uv, vec2f(-REACH, REACH))) / 4.0;
}
