// What a surface does to light, seen from one side: the part that is the same for every light.

// The BRDF lookup table, at the top left. With volumetric fog, the slices of that follow below it.
@group(0) @binding(7) var tables: texture_2d<f32>;

// Keeps a light's highlight on a mirror wider than a pixel, and within a 16-bit float.
const LEAST_ROUGHNESS = 0.06;
// Of a varnish whose index of refraction is 1.5.
const COAT_HEAD_ON = 0.04;

struct Response {
    to_eye: vec3f,
    n_dot_v: f32,
    roughness: f32,
    // The Fresnel factor is `head_on + grazing * schlick_weight`, with what repeated bounces add.
    head_on: vec3f,
    grazing: vec3f,
    // The shares of even surroundings that each lobe returns. For white they add up to 1.
    mirrored: vec3f,
    scattered: vec3f,
    transmitted: vec3f,
    sheen: vec3f,
    coat: f32,
    // The part of `mirrored` that is due to `grazing`.
    grazed: vec3f,
    // What the varnish lets through.
    under_coat: f32,
    // The share that is scattered from the other side.
    from_behind: vec3f,
}

fn lobe_shares(n_dot_v: f32, roughness: f32) -> vec3f {
    let texel = vec2f(n_dot_v, saturate(roughness)) * (REFLECTANCE_SIDE - 1.0) + 0.5;
    return textureSampleLevel(tables, smooth_sampler, texel / vec2f(textureDimensions(tables)), 0.0).rgb;
}

// Light that one microfacet loses meets another, and so on: a geometric series in the mean Fresnel factor.
fn bounce_gain(head_on: vec3f, at_grazing: vec3f, single: f32) -> vec3f {
    return 1.0 / (1.0 - saturate(mix(head_on, at_grazing, 1.0 / 21.0)) * (1.0 - single));
}

// Widens a highlight by as much as the normal turns within a pixel, so that it does not sparkle (Tokuyoshi and Kaplanyan).
fn filtered_roughness(roughness: f32, normal: vec3f) -> f32 {
    let across = dpdx(normal);
    let down = dpdy(normal);
    let alpha = saturate(roughness) * saturate(roughness);
    return sqrt(sqrt(saturate(alpha * alpha + min(0.15 * exp2(2.0 * view.mip_bias) * (dot(across, across) + dot(down, down)), 0.02))));
}

fn response_of(f: Fragment, s: Surface) -> Response {
    var r: Response;
    r.to_eye = f.to_eye;
    r.n_dot_v = clamp(dot(s.normal, f.to_eye), 1e-4, 1.0);
    r.roughness = filtered_roughness(s.roughness, f.normal);
    let shares = lobe_shares(r.n_dot_v, r.roughness);

    var uncovered = 1.0;
    if has(CLEARCOAT) {
        let coat = lobe_shares(saturate(dot(s.clearcoat_normal, f.to_eye)), s.clearcoat_roughness);
        r.coat = s.clearcoat * mix(coat.y, coat.x, COAT_HEAD_ON);
        uncovered -= r.coat;
    }
    r.under_coat = uncovered;
    if has(SHEEN) {
        let sheen = saturate(s.sheen) * lobe_shares(r.n_dot_v, s.sheen_roughness).z;
        r.sheen = sheen * uncovered;
        uncovered *= 1.0 - largest(sheen);
    }

    let contrast = (s.ior - 1.0) / (s.ior + 1.0);
    var paint = min(contrast * contrast * s.specular_color, vec3f(1.0)) * s.specular;
    var paint_rim = vec3f(s.specular);
    var metal = s.color;
    var metal_rim = vec3f(1.0);
    if has(IRIDESCENT) {
        // The film's factor is that of the view's angle, for the whole lobe.
        let on_paint = film_fresnel(s, r.n_dot_v, paint);
        let on_metal = film_fresnel(s, r.n_dot_v, metal);
        paint = mix(paint, on_paint, s.iridescence);
        paint_rim = mix(paint_rim, on_paint, s.iridescence);
        metal = mix(metal, on_metal, s.iridescence);
        metal_rim = mix(metal_rim, on_metal, s.iridescence);
    }
    let paint_gain = bounce_gain(paint, paint_rim, shares.x);
    r.head_on = paint * paint_gain * uncovered;
    r.grazing = (paint_rim - paint) * paint_gain * uncovered;
    if s.metallic != 0.0 {
        let metal_gain = bounce_gain(metal, metal_rim, shares.x) * uncovered;
        r.head_on = mix(r.head_on, metal * metal_gain, s.metallic);
        r.grazing = mix(r.grazing, (metal_rim - metal) * metal_gain, s.metallic);
    }
    r.grazed = r.grazing * shares.y;
    r.mirrored = r.head_on * shares.x + r.grazed;
    let entering = 1.0 - largest((paint * shares.x + (paint_rim - paint) * shares.y) * paint_gain);
    let inside = s.color * (entering * (1.0 - s.metallic) * uncovered);
    r.transmitted = inside * s.transmission;
    r.scattered = inside - r.transmitted;
    if has(TRANSLUCENT) {
        r.from_behind = s.diffuse_transmission_color * (s.diffuse_transmission * entering * (1.0 - s.metallic) * uncovered * (1.0 - s.transmission));
        r.scattered *= 1.0 - s.diffuse_transmission;
    }
    return r;
}

fn highlight(normal: vec3f, roughness: f32, n_dot_l: f32, n_dot_v: f32, halfway: vec3f) -> f32 {
    let alpha = max(roughness, LEAST_ROUGHNESS) * max(roughness, LEAST_ROUGHNESS);
    return ggx(saturate(dot(normal, halfway)), alpha * alpha) * smith(n_dot_l, n_dot_v, alpha * alpha);
}

// The way along which an anisotropic surface is rougher, the one across that, and the normal.
fn grain_of(s: Surface) -> mat3x3f {
    let across = unit_or_zero(cross(s.normal, s.anisotropy_direction));
    return mat3x3f(cross(across, s.normal), across, s.normal);
}

// GGX and Smith's masking with a roughness for each axis.
fn stretched_highlight(s: Surface, r: Response, to_light: vec3f, halfway: vec3f) -> f32 {
    let alpha = max(r.roughness, LEAST_ROUGHNESS) * max(r.roughness, LEAST_ROUGHNESS);
    let alphas = vec3f(mix(alpha, 1.0, s.anisotropy * s.anisotropy), alpha, 1.0);
    let axes = grain_of(s);
    let facet = (halfway * axes) / alphas;
    let light = to_light * axes;
    let hidden = saturate(light.z) * length((r.to_eye * axes) * alphas) + r.n_dot_v * length(light * alphas);
    return 0.5 / max(alphas.x * alphas.y * dot(facet, facet) * dot(facet, facet) * hidden, 1e-9);
}

// The normal for looking up reflections. Anisotropy bends it towards the eye, which stretches them.
fn mirroring_normal(s: Surface, to_eye: vec3f) -> vec3f {
    if !has(ANISOTROPIC) {
        return s.normal;
    }
    let across = grain_of(s)[1];
    let straightness = 1.0 - s.anisotropy * (1.0 - saturate(s.roughness));
    return unit_or_zero(mix(to_eye - across * dot(across, to_eye), s.normal, pow(max(straightness, 0.1), 4.0)));
}

// Whether light from this direction can reach the eye by way of the surface.
fn takes_light_from(s: Surface, way: vec3f) -> bool {
    return has(TRANSLUCENT) || dot(way, s.normal) > 0.0;
}

// What reaches the eye of one unit of light from one direction.
fn respond(s: Surface, r: Response, to_light: vec3f) -> vec3f {
    let halfway = unit_or_zero(to_light + r.to_eye);
    let n_dot_l = saturate(dot(s.normal, to_light));
    let weight = schlick_weight(dot(r.to_eye, halfway));
    var gloss = highlight(s.normal, r.roughness, n_dot_l, r.n_dot_v, halfway);
    if has(ANISOTROPIC) && s.anisotropy > 0.0 {
        gloss = stretched_highlight(s, r, to_light, halfway);
    }
    var lobes = r.scattered + (r.head_on + r.grazing * weight) * gloss;
    if has(SHEEN) {
        lobes += s.sheen * (r.under_coat * sheen_lobe(n_dot_l, r.n_dot_v, saturate(dot(s.normal, halfway)), s.sheen_roughness));
    }
    var light = lobes * n_dot_l;
    if has(TRANSLUCENT) {
        light += r.from_behind * saturate(-dot(s.normal, to_light));
    }
    if has(CLEARCOAT) {
        let cosines = saturate(vec2f(dot(s.clearcoat_normal, to_light), dot(s.clearcoat_normal, r.to_eye)));
        let lobe = highlight(s.clearcoat_normal, s.clearcoat_roughness, cosines.x, cosines.y, halfway);
        light += s.clearcoat * mix(COAT_HEAD_ON, 1.0, weight) * lobe * cosines.x;
    }
    return light;
}
