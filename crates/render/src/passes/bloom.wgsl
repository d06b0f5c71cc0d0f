// How much of each level comes from the ones below it. More spreads the glow further.
const SPREAD = 0.62;

@group(0) @binding(2) var<uniform> strength: f32;

@fragment
fn halve_valid(in: FullScreen) -> @location(0) vec4f {
    return entering_bloom(four_taps(in.uv));
}

@fragment
fn halve(in: FullScreen) -> @location(0) vec4f {
    return four_taps(in.uv);
}

@fragment
fn double_up(in: FullScreen) -> @location(0) vec4f {
    let tent = (4.0 * four_taps(in.uv) + 2.0 * tap(in.uv, vec2f(0.0))) / 6.0;
    return vec4f(tent.rgb, 1.0) * SPREAD;
}

@fragment
fn add(in: FullScreen) -> @location(0) vec4f {
    return vec4f(leaving_bloom(tap(in.uv, vec2f(0.0)).rgb, strength), 0.0);
}
