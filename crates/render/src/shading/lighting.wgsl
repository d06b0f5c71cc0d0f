// Adds up the light that leaves a surface towards the eye.

@group(0) @binding(2) var<storage> lights: array<Light>;
@group(0) @binding(3) var<storage> light_grid: array<u32>;
@group(0) @binding(6) var environment: texture_cube<f32>;
// What `gathered.wgsl` or `upsampling.wgsl` describes or, with SSAO, the open share of the sky and its distance at half the size.
@group(0) @binding(8) var screen_light: texture_2d<u32>;
@group(0) @binding(9) var solid_depth: texture_depth_2d;
// For glass, what was drawn before it; for a mirror, the mirror image, flipped left to right.
@group(0) @binding(10) var backdrop: texture_2d<f32>;
@group(0) @binding(11) var smooth_sampler: sampler;
@group(0) @binding(12) var repeating_sampler: sampler;

// Metres ahead of the camera of the nearest solid thing at a pixel.
fn solid_distance(pixel: vec2f) -> f32 {
    return distance_of(textureLoad(solid_depth, min(vec2u(pixel * view.drawn_share), textureDimensions(solid_depth) - 1u), 0));
}

// Blurred as a lobe of this width would. Where nothing was drawn, there is the background, and then `beyond`.
fn backdrop_light(pixel: vec2f, alpha: f32, beyond: vec3f) -> vec3f {
    let texel = textureSampleLevel(backdrop, smooth_sampler, pixel / view.size, log2(1.0 + 0.25 * view.size.y * alpha));
    let behind = view.background.rgb / max(view.exposure, 1e-12) + beyond * (1.0 - view.background.a);
    return texel.rgb / max(view.exposure, 1e-12) + behind * saturate(1.0 - texel.a);
}

fn refracted_light(f: Fragment, s: Surface, roughness: f32, ior: f32) -> vec3f {
    let inside = refract(-f.to_eye, s.normal, 1.0 / max(ior, 1.0));
    let alpha = roughness * roughness * saturate(2.0 * ior - 2.0);
    let beyond = surroundings(select(-f.to_eye, inside, s.thickness > 0.0), sqrt(alpha));
    return backdrop_light(pixel_of(f.offset + inside * s.thickness), alpha, beyond);
}

fn transmitted_light(f: Fragment, s: Surface, roughness: f32) -> vec3f {
    var light = refracted_light(f, s, roughness, s.ior);
    if has(DISPERSIVE) {
        let spread = (s.ior - 1.0) * 0.025 * s.dispersion;
        light.r = refracted_light(f, s, roughness, s.ior - spread).r;
        light.b = refracted_light(f, s, roughness, s.ior + spread).b;
    }
    return light * exp(-absorption() * s.thickness);
}

// The four nearest texels count by how near their distance is to this pixel's own, so that edges stay sharp.
fn open_share(f: Fragment) -> f32 {
    if occlusion_share(f.distance) == 0.0 {
        return 1.0;
    }
    let place = (f.pixel - 0.5) / 2.0;
    let last = textureDimensions(screen_light) - 1u;
    var sum = vec2f(1e-4);
    for (var corner = 0u; corner < 4u; corner++) {
        let texel = vec2u(place) + vec2u(corner & 1u, corner >> 1u);
        let found = bitcast<vec2f>(textureLoad(screen_light, min(texel, last), 0).xy);
        let nearness = 1.05 - abs(place - vec2f(texel));
        let gap = abs(found.y - f.distance) / (4.0 * metres_per_pixel(f.distance));
        sum += vec2f(found.x, 1.0) * (nearness.x * nearness.y / (1.0 + gap * gap));
    }
    return sum.x / sum.y;
}

fn ambient_light(f: Fragment, s: Surface, r: Response) -> vec3f {
    var open = s.occlusion;
    if view_has(OCCLUDED) && (has(DECAL) || !has(BLENDED | TRANSMISSIVE)) {
        open = min(open, open_share(f));
    }
    var reaching = vec3f(1.0);
    var clear = 1.0;
    if open != 1.0 {
        // What blocks the sky is taken to be of the same colour, and passes some light on.
        reaching = open / max(1.0 - saturate(r.scattered + r.mirrored) * (1.0 - open), vec3f(1e-4));
        // A sharp reflection seen head-on clears what lies around it (Lagarde and de Rousiers).
        clear = saturate(pow(r.n_dot_v + open, exp2(-16.0 * r.roughness * r.roughness - 1.0)) - 1.0 + open);
    }
    var diffuse = surroundings(s.normal, 1.0);
    let mirroring = mirroring_normal(s, r.to_eye);
    var mirrored = mirrored_surroundings(r.to_eye, mirroring, r.roughness);
    var grazing = grazing_surroundings(r.to_eye, mirroring, r.roughness);
    var gathered = OPEN;
    var on_coat = OPEN;
    if view_has(TRACED) {
        // Rays follow one lobe. The other is taken to see what diffuse light comes from.
        let both = gathered_light(f, traced_lobe(f, s));
        let reflected = both[1];
        gathered = both[0];
        let on_base = select(reflected, gathered, is_coated(s));
        on_coat = select(gathered, reflected, is_coated(s));
        diffuse = within_scene(diffuse, gathered);
        mirrored = within_scene(mirrored, on_base);
        grazing = within_scene(grazing, on_base);
    }
    if view_has(MIRROR) {
        let tilt = s.normal - f.normal;
        let pixel = f.pixel + vec2f(dot(tilt, view.right), -dot(tilt, view.up)) * (0.15 * view.size.y);
        mirrored = backdrop_light(vec2f(view.size.x - pixel.x, pixel.y), r.roughness * r.roughness, mirrored);
        grazing = mirrored;
    }
    let mirrored_share = select(max(vec3f(clear), reaching), vec3f(1.0), view_has(MIRROR));
    var light = r.scattered * diffuse * reaching;
    light += ((r.mirrored - r.grazed) * mirrored + r.grazed * grazing) * mirrored_share;
    if has(SHEEN) {
        // Fibres catch light from all round the horizon, and most from behind the eye.
        let side = r.to_eye - s.normal * r.n_dot_v;
        light += r.sheen * within_scene(surroundings(unit_or_zero(s.normal + side), 1.0), gathered) * reaching;
    }
    if has(CLEARCOAT) {
        light += r.coat * clear * within_scene(mirrored_surroundings(r.to_eye, s.clearcoat_normal, saturate(s.clearcoat_roughness)), on_coat);
    }
    if has(TRANSLUCENT) {
        light += r.from_behind * ambient_at(f.offset, -s.normal) * s.occlusion;
    }
    if has(TRANSMISSIVE) {
        light += r.transmitted * transmitted_light(f, s, r.roughness);
    }
    return light;
}

fn lamp_light(f: Fragment, s: Surface, r: Response, index: u32) -> vec3f {
    let towards = lights[index].offset - f.offset;
    let squared = max(dot(towards, towards), 1e-8);
    let nearness = squared * lights[index].inverse_range_squared;
    if nearness >= 1.0 || !takes_light_from(s, towards) {
        return vec3f(0.0);
    }
    let light = lights[index];
    let to_light = towards * inverseSqrt(squared);
    var share = lamp_share(light, to_light, squared);
    if view_has(LIGHT_SHADOWS) && light.shadow != 0 && share > 0.0 {
        share *= lamplit_share(f, light, to_light, sqrt(squared));
    }
    return respond(s, r, to_light) * light.color * share;
}

// The lights that may reach a fragment: the first word of its tile, and the first and the last light of its slice.
fn cluster_of(f: Fragment) -> vec3u {
    if f.distance >= view.lit_distance {
        return vec3u(0u, 32u, 0u);
    }
    let slice = light_grid[min(u32(sqrt(saturate(f.distance / view.lit_distance)) * f32(LIGHT_SLICES)), LIGHT_SLICES - 1u)];
    return vec3u(first_word_of(vec2u(f.pixel * view.drawn_share) / LIGHT_TILE), slice & 0xffffu, slice >> 16u);
}

// A bit for each of 32 lights.
fn lights_in(cluster: vec3u, word: u32) -> u32 {
    let bits = light_grid[cluster.x + word] & select(~0u, ~0u << (cluster.y % 32u), word == cluster.y / 32u);
    return bits & select(~0u, ~0u >> (31u - cluster.z % 32u), word == cluster.z / 32u);
}

fn clustered_light(f: Fragment, s: Surface, r: Response) -> vec3f {
    var sum = vec3f(0.0);
    let cluster = cluster_of(f);
    for (var word = cluster.y / 32u; word <= cluster.z / 32u; word++) {
        for (var bits = lights_in(cluster, word); bits != 0u; bits &= bits - 1u) {
            sum += lamp_light(f, s, r, word * 32u + firstTrailingBit(bits));
        }
    }
    return sum;
}

// All light that falls on the surface and leaves towards the eye; not what it gives off itself.
fn lit(given: Fragment, s: Surface) -> vec3f {
    let f = at_its_position(given);
    let r = response_of(f, s);
    var light = ambient_light(f, s, r);
    if view_has(SUNLIT) && takes_light_from(s, view.to_sun) {
        light += respond(s, r, view.to_sun) * view.sun * sunlit_share(given);
    }
    if view_has(LIGHTS) {
        light += clustered_light(f, s, r);
    }
    return light;
}
