// Halves the glow of a stage with one sample straight from its light, which saves writing that glow at full size.

fn glow_at(uv: vec2f) -> vec3f {
    let light = valid_light(textureSampleLevel(stage, smooth_sampler, uv, 0.0));
    var glow = over_threshold(light.rgb * (gain / max(light.a, 1e-6))) * min(light.a, 1.0);
    if layer.glows != 0u {
        glow = max(glow, textureSampleLevel(stage_glow, smooth_sampler, uv, 0.0).rgb * gain);
    }
    return min(glow, vec3f(BRIGHTEST_HALF));
}

// The taps are those of `four_taps`.
@fragment
fn halve_glow(in: FullScreen) -> @location(0) vec4f {
    let reach = 0.75 / vec2f(textureDimensions(stage));
    let across = vec2f(reach.x, -reach.y);
    let sum = glow_at(in.uv + reach) + glow_at(in.uv - reach) + glow_at(in.uv + across) + glow_at(in.uv - across);
    return entering_bloom(vec4f(sum / 4.0, 1.0));
}
