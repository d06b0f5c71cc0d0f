// How light enters the bloom, and how it leaves it.

// The share of glowing light that blooms at strength 1.
const SHARE = 0.35;
// So that one very bright pixel cannot white out the picture.
const BRIGHTEST = 64.0;

// All light enters the bloom here, so this is where NaN and infinity stop.
fn entering_bloom(glow: vec4f) -> vec4f {
    let light = valid_light(glow).rgb;
    return vec4f(light * (BRIGHTEST / max(largest(light), BRIGHTEST)), 1.0);
}

// To be laid over the picture by the screen blend.
fn leaving_bloom(blurred: vec3f, strength: f32) -> vec3f {
    return 1.0 - exp(-blurred * (SHARE * strength));
}
