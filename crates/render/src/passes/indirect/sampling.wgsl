// Chooses the directions of rays.

var<private> random_state: u32;

// The hash of O'Neill's PCG.
fn hashed(value: u32) -> u32 {
    let state = value * 747796405u + 2891336453u;
    let word = ((state >> ((state >> 28u) + 4u)) ^ state) * 277803737u;
    return (word >> 22u) ^ word;
}

fn seed_random(seed: u32) {
    random_state = hashed(seed + hashed(gathering.frame));
}

fn random() -> f32 {
    random_state = hashed(random_state);
    return f32(random_state >> 8u) / 16777216.0;
}

// Owen's scrambling of a fraction whose bits are reversed, after Laine and Karras.
fn scrambled(reversed: u32, seed: u32) -> u32 {
    var x = reversed + seed;
    x ^= x * 0x6c50b47cu;
    x ^= x * 0xb82f1e52u;
    x ^= x * 0xc7afe638u;
    return x ^ (x * 0x8d22f6e6u);
}

// A point of Sobol's sequence. Every aligned run of indices covers the unit square evenly.
fn sobol(index: u32, seed: u32) -> vec2f {
    var second = index;
    second ^= (second >> 1u) & 0x55555555u;
    second ^= (second >> 2u) & 0x33333333u;
    second ^= (second >> 4u) & 0x0f0f0f0fu;
    second ^= (second >> 8u) & 0x00ff00ffu;
    second ^= second >> 16u;
    let bits = reverseBits(vec2u(scrambled(index, hashed(seed)), scrambled(second, hashed(~seed))));
    return vec2f(bits >> vec2u(8u)) / 16777216.0;
}

// The points of a square of texels cover the unit square evenly, and so do those of one texel in turn.
fn point_for(texel: vec2i, turn: u32) -> vec2f {
    var bits = vec2u(texel) & vec2u(255u);
    bits = (bits | (bits << vec2u(4u))) & vec2u(0x0f0fu);
    bits = (bits | (bits << vec2u(2u))) & vec2u(0x3333u);
    bits = (bits | (bits << vec2u(1u))) & vec2u(0x5555u);
    let morton = bits.x | (bits.y << 1u);
    // Shuffling within each square breaks up the lattice that the texels would otherwise show.
    let shuffled = reverseBits(scrambled(reverseBits(morton), 12345u));
    // All points move by the steps of Roberts's R2 sequence.
    return fract(sobol(shuffled, 77u) + vec2f((vec2u(3242174889u, 2447445414u) * turn) >> vec2u(8u)) / 16777216.0);
}

fn cosine_direction(normal: vec3f, point: vec2f) -> vec3f {
    let around = 2.0 * PI * point.y;
    return axes_around(normal) * vec3f(sqrt(point.x) * vec2f(cos(around), sin(around)), sqrt(1.0 - point.x));
}

fn sky_texel(direction: vec3f) -> vec3f {
    let place = place_on_cube(environment_direction(direction));
    let texel = min(vec2u(place.xy * f32(SKY_SIDE)), vec2u(SKY_SIDE - 1u));
    return sky_table[(u32(place.z) * SKY_SIDE + texel.y) * SKY_SIDE + texel.x].rgb;
}

// What a diffuse ray finds if it meets nothing.
fn sky_light(direction: vec3f) -> vec3f {
    if view_has(ENVIRONMENT) {
        return sky_texel(direction) * view.environment_brightness;
    }
    return select(view.ground, view.sky, direction.y > 0.0);
}

// A direction of the panorama, as likely as it is brighter than the mean.
fn bright_direction(point: vec2f) -> vec3f {
    var range = vec2u(0u, SKY_TEXELS - 1u);
    while range.x < range.y {
        let middle = (range.x + range.y) / 2u;
        range = select(vec2u(middle + 1u, range.y), vec2u(range.x, middle), sky_table[middle].w > point.x);
    }
    let place = vec2f(vec2u(range.x, range.x / SKY_SIDE) % SKY_SIDE) + vec2f(random(), point.y) * 0.98 + 0.01;
    let own = normalize(cube_point(range.x / (SKY_SIDE * SKY_SIDE), place / f32(SKY_SIDE)));
    let turn = view.environment_turn;
    return vec3f(turn.x * own.x + turn.y * own.z, own.y, turn.x * own.z - turn.y * own.x);
}

fn has_bright_directions() -> bool {
    return view_has(ENVIRONMENT) && sky_table[SKY_TEXELS].y > 0.0;
}

// How likely `bright_direction` is to give a direction, for each steradian.
fn chance_of_bright(direction: vec3f) -> f32 {
    let summary = sky_table[SKY_TEXELS];
    return max(luminance_of(sky_texel(direction)) - summary.x, 0.0) / summary.y;
}

struct Sample {
    direction: vec3f,
    // The lobe over the chance of the direction.
    weight: f32,
}

// By multiple importance sampling (MIS) of the cosine lobe and of the panorama's lights.
fn diffuse_sample(normal: vec3f, point: vec2f) -> Sample {
    var share = 0.0;
    if has_bright_directions() {
        let dim = sky_table[SKY_TEXELS].z * view.environment_brightness;
        share = 0.5 * saturate(1.0 - dim / max(luminance_of(surroundings(normal, 1.0)), 1e-20));
    }
    if share == 0.0 {
        return Sample(cosine_direction(normal, point), 1.0);
    }
    var direction: vec3f;
    if point.x < share {
        direction = bright_direction(vec2f(point.x / share, point.y));
    } else {
        direction = cosine_direction(normal, vec2f((point.x - share) / (1.0 - share), point.y));
    }
    let lobe = saturate(dot(direction, normal)) / PI;
    return Sample(direction, lobe / max(mix(lobe, chance_of_bright(direction), share), 1e-20));
}

// A reflection as a pixel sees it.
struct Lobe {
    to_eye: vec3f,
    normal: vec3f,
    roughness: f32,
    // Whether it is a non-metal's, which reflects far more at a grazing angle.
    is_paint: bool,
}

const PAINT_HEAD_ON = 0.04;

// Whether it is too wide to find a panorama's lights by chance.
fn seeks_lights(lobe: Lobe) -> bool {
    return lobe.roughness > 0.3 && has_bright_directions();
}

// The Fresnel factor's two terms, each summed over the lobe.
fn shares_of(lobe: Lobe) -> vec2f {
    let texel = vec2f(saturate(dot(lobe.normal, lobe.to_eye)), lobe.roughness) * (REFLECTANCE_SIDE - 1.0) + 0.5;
    let shares = textureSampleLevel(reflectance, smooth_sampler, texel / vec2f(textureDimensions(reflectance)), 0.0).xy;
    return shares * select(vec2f(1.0, 0.0), vec2f(PAINT_HEAD_ON, 1.0 - PAINT_HEAD_ON), lobe.is_paint);
}

// `face` is the normal of the surface itself.
fn reflected_sample(lobe: Lobe, face: vec3f, point: vec2f) -> Sample {
    let share = select(0.0, 0.4, seeks_lights(lobe));
    let alpha = max(lobe.roughness * lobe.roughness, 1e-4);
    let axes = axes_around(lobe.normal);
    let seen = vec3f((lobe.to_eye * axes).xy, max(dot(lobe.to_eye, lobe.normal), 1e-3));
    var direction: vec3f;
    if point.x < share {
        direction = bright_direction(vec2f(point.x / share, point.y));
    } else {
        direction = reflect(-lobe.to_eye, axes * visible_facet(seen, alpha, vec2f((point.x - share) / (1.0 - share), point.y)));
    }
    if share == 0.0 {
        // What would go into the surface is mirrored out of it.
        return Sample(direction - face * (2.0 * min(dot(direction, face), 0.0)), 1.0);
    }
    let halfway = unit_or_zero(direction + lobe.to_eye);
    let n_dot_l = saturate(dot(lobe.normal, direction));
    let facets = ggx(saturate(dot(lobe.normal, halfway)), alpha * alpha) / PI;
    let chance = mix(0.5 * facets / (seen.z + sqrt(mix(seen.z * seen.z, 1.0, alpha * alpha))), chance_of_bright(direction), share);
    let fresnel = select(1.0, mix(PAINT_HEAD_ON, 1.0, schlick_weight(dot(halfway, direction))), lobe.is_paint);
    let shares = shares_of(lobe);
    let weight = fresnel * facets * smith(n_dot_l, seen.z, alpha * alpha) * n_dot_l / max(chance * (shares.x + shares.y), 1e-20);
    return Sample(direction, select(0.0, min(weight, 6.0), dot(direction, face) > 0.0));
}
