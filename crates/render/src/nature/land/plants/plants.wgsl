// What all forms of a plant share: where it stands, how large it is drawn, and how the wind bends it.

override SAMPLES: u32;
// Whether it is seen from a light. The view's position is still the camera's.
override FOR_SHADOW: bool;

// Lengths are those of a plant of size 1.
struct Kind {
    // These two are `Impostor`'s.
    outlines: array<vec4f, ROWS>,
    normals: array<vec4f, ROWS>,
    color: vec3f,
    blend: f32,
    // Of its top in the mean wind, as a share of its height.
    lean: vec2f,
    gust_way: vec2f,
    sizes: vec2f,
    reach: f32,
    mesh_reach: f32,
    half_width: f32,
    height: f32,
    // Of the sphere that holds it.
    middle: f32,
    radius: f32,
    // Of the impostor.
    texel: f32,
    leafiness: f32,
    // It goes round once in four minutes, so only whole multiples of it may drive a wave.
    wind_phase: f32,
    // 1 if it casts shadows.
    shades: f32,
    // In texels.
    picture_side: f32,
    // The share of the gusts that travel an eighth of a turn further round than `gust_way`.
    gust_turn: f32,
}

struct Rooted {
    x: f32,
    y: f32,
    z: f32,
    turn_size_slope: u32,
    ground_rank: u32,
}

@group(1) @binding(0) var<uniform> kind: Kind;
@group(1) @binding(1) var<storage> pool: array<Rooted>;
// Of a part of the mesh, or of the impostor.
@group(1) @binding(2) var colors: texture_2d_array<f32>;
@group(1) @binding(3) var shapes: texture_2d_array<f32>;

const TAU = 2.0 * PI;
const UP = vec3f(0.0, 1.0, 0.0);
// Outside every view.
const NOWHERE = vec4f(2.0, 2.0, 2.0, 1.0);
// The share of the reach at which the first plants have gone, and the share of that over which each shrinks.
const THINNING_FROM = 0.6;
const SHRINKING = 0.15;
// The share of a mesh's reach over which it dissolves into the impostor.
const DISSOLVING = 0.04;
// In a crowd it is the tips that show, which are so much lighter than the whole.
const TIPS = 1.12;
// In place of a highlight, it mirrors white in proportion to what it scatters: about 3% for a green leaf.
const GLOSS = vec3f(0.03, 0.15, 0.0);

struct Plant {
    // From the camera.
    root: vec3f,
    // In whole turns.
    turn: f32,
    // It shrinks to 0 at the end of its reach.
    size: f32,
    // 1 where it is a mesh alone, and 0 where it is an impostor alone.
    nearness: f32,
    // The normal that it takes on, as far as it blends in.
    ground: vec3f,
    tint: vec3f,
    lean: vec3f,
}

fn plant_at(index: u32) -> Plant {
    let rooted = pool[index];
    let position = vec3f(rooted.x, rooted.y, rooted.z);
    let turn_size = unpack4x8unorm(rooted.turn_size_slope).xy;
    let slope = unpack4x8snorm(rooted.turn_size_slope).zw;
    let ground_rank = unpack4x8unorm(rooted.ground_rank);
    let size = mix(kind.sizes.x, kind.sizes.y, turn_size.y);
    let root = position - view.position;
    let distance = length(root);
    let own_reach = kind.reach * mix(THINNING_FROM, 1.0, ground_rank.w);
    return Plant(
        root,
        turn_size.x,
        size * saturate((1.0 - distance / own_reach) / SHRINKING),
        saturate((1.0 - distance / max(kind.mesh_reach * size, 1e-6)) / DISSOLVING),
        vec3f(slope.x, sqrt(max(1.0 - dot(slope, slope), 0.1)), slope.y),
        tint_of(ground_rank.rgb, fract(vec2f(turn_size.x * 37.0, ground_rank.w * 23.0)) - 0.5),
        lean_at(position.xz, turn_size.x),
    );
}

// Each is a little lighter or yellower than the next, by two numbers around 0.
fn tint_of(ground: vec3f, chance: vec2f) -> vec3f {
    let own = (1.0 + 0.3 * chance.x) * (1.0 + vec3f(0.45, 0.1, -0.1) * (chance.y * kind.leafiness));
    if ground.g == 0.0 {
        return own;
    }
    let matched = from_srgb(ground) / max(kind.color * TIPS, vec3f(0.004));
    return mix(own, mix(own, vec3f(1.0), 0.5) * matched, kind.blend);
}

fn wave(turns: f32, speed: f32) -> f32 {
    return sin(fract(turns) * TAU - kind.wind_phase * speed);
}

// Gusts travel down the wind in bent fronts, 47 m and 11 m apart.
fn gust_at(place: vec2f, way: vec2f) -> f32 {
    let along = dot(place, way) + 5.0 * wave(dot(place, vec2f(-way.y, way.x)) / 37.0, 7.0);
    return 0.7 + 0.35 * wave(along / 47.0, 43.0) + 0.2 * wave(along / 11.0, 101.0);
}

// Each plant rocks by itself within the gusts.
fn lean_at(place: vec2f, own: f32) -> vec3f {
    let way = kind.gust_way;
    var gust = gust_at(place, way);
    if kind.gust_turn > 0.0 {
        gust = mix(gust, gust_at(place, vec2f(way.x - way.y, way.x + way.y) * sqrt(0.5)), kind.gust_turn);
    }
    let rocking = 0.25 * gust * wave(own * 5.0, 83.0);
    let lean = kind.lean * (gust + rocking) + vec2f(-kind.lean.y, kind.lean.x) * rocking;
    return vec3f(lean.x, 0.0, lean.y);
}

// How far what blends in is lifted to follow the slope, so far from its root.
fn slope_lift(plant: Plant, from_root: vec3f) -> vec3f {
    return UP * (-kind.blend * dot(plant.ground.xz, from_root.xz) / plant.ground.y);
}

// From 0 to 1, and unlike that of the pixels around (Jimenez's interleaved gradient noise).
fn dither(pixel: vec2f) -> f32 {
    return fract(52.982918 * fract(dot(pixel, vec2f(0.06711056, 0.00583715))));
}

struct Covering {
    @location(0) light: vec4f,
    @builtin(sample_mask) samples: u32,
}

// Those of a pixel's samples that an edge covers. Alpha to coverage would leave its alpha in the picture.
fn samples_under(alpha: f32) -> u32 {
    return (1u << u32(saturate((alpha - 0.5) * 2.0 + 0.5) * f32(SAMPLES) + 0.5)) - 1u;
}

fn covering(light: vec3f, haze: vec3f, samples: u32) -> Covering {
    return Covering(vec4f(min(light + dot(light, GLOSS) * (1.0 - 0.7 * kind.blend) + haze, vec3f(BRIGHTEST_HALF)), 1.0), samples);
}
