// The metallic-roughness model of the glTF specification, appendix B.

struct Surface {
    color: vec3f,
    normal: vec3f,
    metallic: f32,
    roughness: f32,
    occlusion: f32,
}

// Keeps the sun's highlight on a mirror wider than a pixel, and within a 16-bit float.
const LEAST_ROUGHNESS = 0.06;

// The GGX distribution times Smith's height-correlated visibility, times π.
fn highlight(n_dot_l: f32, n_dot_v: f32, n_dot_h: f32, roughness: f32) -> f32 {
    let a2 = roughness * roughness * roughness * roughness;
    let spread = n_dot_h * n_dot_h * (a2 - 1.0) + 1.0;
    let masking = n_dot_l * sqrt(mix(n_dot_v * n_dot_v, 1.0, a2)) + n_dot_v * sqrt(mix(n_dot_l * n_dot_l, 1.0, a2));
    return 0.5 * a2 / max(spread * spread * masking, 1e-12);
}

// The share of even surroundings that a surface mirrors: Karis's fit of the split-sum integral.
fn mirrored_share(head_on: vec3f, roughness: f32, n_dot_v: f32) -> vec3f {
    let fit = roughness * vec4f(-1.0, -0.0275, -0.572, 0.022) + vec4f(1.0, 0.0425, 1.04, -0.04);
    let grazing = min(fit.x * fit.x, exp2(-9.28 * n_dot_v)) * fit.x + fit.y;
    let terms = vec2f(-1.04, 1.04) * grazing + fit.zw;
    return head_on * terms.x + terms.y;
}

// The light of the sun and the surroundings that leaves towards the eye.
fn reflected(surface: Surface, to_eye: vec3f) -> vec3f {
    let roughness = clamp(surface.roughness, LEAST_ROUGHNESS, 1.0);
    let diffuse = surface.color * (1.0 - surface.metallic);
    let head_on = mix(vec3f(0.04), surface.color, surface.metallic);
    let n_dot_v = max(dot(surface.normal, to_eye), 1e-4);

    let halfway = unit_or_zero(view.to_sun + to_eye);
    let n_dot_l = saturate(dot(surface.normal, view.to_sun));
    let turned = 1.0 - saturate(dot(to_eye, halfway));
    let fresnel = mix(head_on, vec3f(1.0), turned * turned * turned * turned * turned);
    let specular = highlight(n_dot_l, n_dot_v, saturate(dot(surface.normal, halfway)), roughness);
    let from_sun = mix(diffuse, vec3f(specular), fresnel) * view.sun * n_dot_l;

    // The rougher the surface, the more the horizon blurs in it.
    let mirror_y = reflect(-to_eye, surface.normal).y;
    let mirrored = mix(view.ground, view.sky, saturate(0.5 + 0.5 * mirror_y / (roughness + 0.02)));
    let scattered = mix(view.ground, view.sky, 0.5 + 0.5 * surface.normal.y);
    let from_around = mix(diffuse * scattered, mirrored, mirrored_share(head_on, roughness, n_dot_v));
    return from_sun + from_around * surface.occlusion;
}
