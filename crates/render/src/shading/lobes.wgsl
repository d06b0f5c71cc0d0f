// How microfacets and fibres scatter light from one direction. docs/rendering.md has the equations.

fn schlick_weight(cosine: f32) -> f32 {
    let turned = 1.0 - saturate(cosine);
    return turned * turned * turned * turned * turned;
}

// The GGX distribution, times π. `a2` is roughness to the fourth.
fn ggx(n_dot_h: f32, a2: f32) -> f32 {
    let spread = n_dot_h * n_dot_h * (a2 - 1.0) + 1.0;
    return a2 / max(spread * spread, 1e-12);
}

// Smith's height-correlated masking and shadowing, over 4 (n·l)(n·v).
fn smith(n_dot_l: f32, n_dot_v: f32, a2: f32) -> f32 {
    return 0.5 / max(n_dot_l * sqrt(mix(n_dot_v * n_dot_v, 1.0, a2)) + n_dot_v * sqrt(mix(n_dot_l * n_dot_l, 1.0, a2)), 1e-6);
}

// Estevez and Kulla's distribution with Neubelt and Pettineo's visibility, times π.
fn sheen_lobe(n_dot_l: f32, n_dot_v: f32, n_dot_h: f32, roughness: f32) -> f32 {
    let sharpness = 1.0 / max(roughness * roughness, 0.02);
    let spread = (2.0 + sharpness) * pow(max(1.0 - n_dot_h * n_dot_h, 1e-6), sharpness / 2.0) / 2.0;
    return spread / (4.0 * (n_dot_l + n_dot_v - n_dot_l * n_dot_v));
}

// Points that cover the unit square evenly.
fn hammersley(index: u32, count: u32) -> vec2f {
    return vec2f((f32(index) + 0.5) / f32(count), f32(reverseBits(index)) / 4294967296.0);
}

// A microfacet's normal around +Z, as likely as it is to be seen, by Dupuy and Benyoub's spherical caps.
fn visible_facet(to_eye: vec3f, alpha: f32, random: vec2f) -> vec3f {
    let stretched = normalize(vec3f(to_eye.xy * alpha, to_eye.z));
    let z = mix(1.0, -stretched.z, random.x);
    let around = 2.0 * PI * random.y;
    let facet = vec3f(sqrt(saturate(1.0 - z * z)) * vec2f(cos(around), sin(around)), z) + stretched;
    return normalize(vec3f(facet.xy * alpha, facet.z));
}
