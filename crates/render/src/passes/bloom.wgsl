// How much of each level comes from the ones below it. More spreads the glow further.
const SPREAD = 0.62;
// The share of glowing light that blooms at strength 1.
const SHARE = 0.35;
// So that one very bright pixel cannot white out the picture.
const BRIGHTEST = 64.0;

@group(0) @binding(2) var<uniform> strength: f32;

// All light enters the bloom here, so this is where NaN and infinity stop.
@fragment
fn halve_valid(in: FullScreen) -> @location(0) vec4f {
    let light = valid_light(four_taps(in.uv)).rgb;
    return vec4f(light * (BRIGHTEST / max(largest(light), BRIGHTEST)), 1.0);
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
    return vec4f(1.0 - exp(-tap(in.uv, vec2f(0.0)).rgb * (SHARE * strength)), 0.0);
}
