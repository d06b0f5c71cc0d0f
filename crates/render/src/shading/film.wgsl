// The colours of a thin film, by Belcour and Barla's sum of Airy's series, as glTF has it.

// The eye's response to interference over a path difference in nanometres: Gaussian fits of CIE's XYZ, in Fourier space.
fn film_response(path: f32, shift: vec3f) -> vec3f {
    const HEIGHTS = vec4f(5.4856e-13, 4.4201e-13, 5.2481e-13, 9.7470e-14);
    const MIDDLES = vec4f(1.6810e6, 1.7953e6, 2.2084e6, 2.2399e6);
    const VARIANCES = vec4f(4.3278e9, 9.3046e9, 6.6121e9, 4.5282e9);
    const TO_RGB = mat3x3f(3.2404542, -0.9692660, 0.0556434, -1.5371385, 1.8760108, -0.2040259, -0.4985314, 0.0415560, 1.0572252);
    let phase = 2e-9 * PI * path;
    let lobes = HEIGHTS * sqrt(2.0 * PI * VARIANCES) / 1.0685e-7 * cos(MIDDLES * phase + shift.xyzx) * exp(-phase * phase * VARIANCES);
    return TO_RGB * vec3f(lobes.x + lobes.w, lobes.yz);
}

// The Fresnel factor of the film over a base that reflects `head_on`.
fn film_fresnel(s: Surface, cosine: f32, head_on: vec3f) -> vec3f {
    let ior = mix(1.0, max(s.iridescence_ior, 1.0), smoothstep(0.0, 0.03, s.iridescence_thickness));
    let inner_cosine = sqrt(saturate(1.0 - (1.0 - cosine * cosine) / (ior * ior)));
    let contrast = (ior - 1.0) / (ior + 1.0);
    let top = mix(contrast * contrast, 1.0, schlick_weight(cosine));
    let root = sqrt(clamp(head_on, vec3f(0.0), vec3f(0.9999)));
    let base_ior = (1.0 + root) / (1.0 - root);
    let base_contrast = (base_ior - ior) / (base_ior + ior);
    let bottom = mix(base_contrast * base_contrast, vec3f(1.0), schlick_weight(inner_cosine));

    let path = 2.0 * ior * s.iridescence_thickness * inner_cosine;
    let shift = PI + select(vec3f(0.0), vec3f(PI), base_ior < vec3f(ior));
    let both = clamp(top * bottom, vec3f(1e-5), vec3f(0.9999));
    let returned = (1.0 - top) * (1.0 - top) * bottom / (1.0 - both);
    let waves = sqrt(both) * film_response(path, shift) + both * film_response(2.0 * path, 2.0 * shift);
    return saturate(top + returned + 2.0 * (returned - (1.0 - top)) * waves);
}
