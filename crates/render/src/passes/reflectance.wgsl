const SAMPLES = 512u;

// The share of even surroundings that a lobe returns, by n·v across and roughness down. Red: GGX with a
// Fresnel factor of 1. Green: GGX with Schlick's weight as that factor. Blue: sheen.
@fragment
fn integrate(in: FullScreen) -> @location(0) vec4f {
    let place = floor(in.pixel.xy) / (REFLECTANCE_SIDE - 1.0);
    let n_dot_v = max(place.x, 0.01);
    let to_eye = vec3f(sqrt(1.0 - n_dot_v * n_dot_v), 0.0, n_dot_v);
    let alpha = max(place.y * place.y, 1e-3);
    let inverse_masking = (n_dot_v + sqrt(mix(n_dot_v * n_dot_v, 1.0, alpha * alpha))) / (2.0 * n_dot_v);
    var sum = vec3f(0.0);
    for (var index = 0u; index < SAMPLES; index++) {
        let random = hammersley(index, SAMPLES);
        let facet = visible_facet(to_eye, alpha, random);
        let n_dot_l = saturate(reflect(-to_eye, facet).z);
        let unshadowed = 4.0 * n_dot_l * n_dot_v * smith(n_dot_l, n_dot_v, alpha * alpha) * inverse_masking;

        let around = 2.0 * PI * random.y;
        let to_light = vec3f(sqrt(1.0 - random.x * random.x) * vec2f(cos(around), sin(around)), random.x);
        let sheen = 2.0 * to_light.z * sheen_lobe(to_light.z, n_dot_v, normalize(to_light + to_eye).z, place.y);
        sum += vec3f(unshadowed, unshadowed * schlick_weight(dot(to_eye, facet)), sheen);
    }
    return vec4f(saturate(sum / f32(SAMPLES)), 1.0);
}
