// Turns the spectrum into maps of the surface, by an inverse FFT along rows and then along columns (after Tessendorf).
// The waves are those of `spectrum.rs` in the scene crate.

struct Spectrum {
    heading: vec2f,
    peak: f32,
    steepness: f32,
    // How far the time is into `PERIOD`, where 2³² is all of it.
    turn: u32,
}

// Three complex numbers, each of which carries two real fields: the drift along x and z, the slope along
// x and z, and the height with how far the water is squeezed together.
alias Fields = mat3x2f;

@group(0) @binding(0) var<uniform> spectrum: Spectrum;
@group(0) @binding(1) var<storage, read_write> rows: array<Fields>;
@group(0) @binding(2) var maps: texture_storage_2d_array<rgba16float, write>;

const GRAVITY = 9.81;
const PEAK_GAIN = 3.3;
const HALF = SIDE / 2u;

var<workgroup> line: array<Fields, SIDE>;

fn stirred(bits: u32) -> u32 {
    return (bits ^ (bits >> 15u)) * 0x9e3779b1u;
}

fn hash(cell: vec2i, seed: u32) -> u32 {
    return stirred(stirred(stirred(u32(cell.x & 255) | (u32(cell.y & 255) << 8u) | ((seed + 1u) << 16u))));
}

fn turned(angle: f32) -> vec2f {
    return vec2f(cos(angle), sin(angle));
}

// Multiplies by this complex number.
fn times(factor: vec2f) -> mat2x2f {
    return mat2x2f(factor, vec2f(-factor.y, factor.x));
}

fn amplitude(counts: vec2f, side: f32) -> f32 {
    let step = 2.0 * PI / side;
    let number = length(counts) * step;
    let ratio = spectrum.peak / number;
    let off_peak = (inverseSqrt(ratio) - 1.0) / select(0.09, 0.07, ratio > 1.0);
    let shape = exp(-1.25 * ratio * ratio) * pow(PEAK_GAIN, exp(-0.5 * off_peak * off_peak));
    let focus = 1.5 + 8.0 * min(ratio, 1.0);
    let along = 0.5 + 0.5 * dot(normalize(counts), spectrum.heading);
    let spread = pow(max(along, 1e-6), focus) * sqrt((focus + 0.26) / (4.0 * PI));
    return sqrt(spectrum.steepness * shape * spread) * step / (number * number);
}

// The wave that fits so many times into a cascade, as it is now.
fn wave(counts: vec2i, cascade: u32) -> vec2f {
    let side = CASCADE_SIDES[cascade];
    let swings = u32(sqrt(GRAVITY * length(vec2f(counts)) / (2.0 * PI * side)) * PERIOD);
    let phase = bitcast<i32>(hash(counts, cascade) - swings * spectrum.turn);
    return amplitude(vec2f(counts), side) * turned(f32(phase) * (PI / 2147483648.0));
}

fn fields_of(texel: vec2u, cascade: u32) -> Fields {
    let counts = vec2i((texel + HALF) % SIDE) - i32(HALF);
    let squared = dot(counts, counts);
    if squared < FEWEST_WAVES[cascade] * FEWEST_WAVES[cascade] || squared >= MOST_WAVES[cascade] * MOST_WAVES[cascade] {
        return Fields();
    }
    // With the conjugate of the opposite wave, each field comes out real.
    let height = (wave(counts, cascade) + wave(-counts, cascade) * vec2f(1.0, -1.0)) / 2.0;
    let number = length(vec2f(counts)) * 2.0 * PI / CASCADE_SIDES[cascade];
    let drift = normalize(vec2f(vec2i(-counts.y, counts.x)));
    return times(height) * Fields(drift, drift * number, vec2f(1.0, number));
}

fn bit_reversed(index: u32) -> u32 {
    return reverseBits(index) >> (32u - firstTrailingBit(SIDE));
}

// Cooley and Tukey's butterflies, on a line in bit-reversed order. Each thread does one in each round.
fn transform_line(thread: u32) {
    for (var span = 1u; span < SIDE; span *= 2u) {
        workgroupBarrier();
        let within = thread & (span - 1u);
        let first = 2u * thread - within;
        let even = line[first];
        let odd = times(turned(PI * f32(within) / f32(span))) * line[first + span];
        line[first] = even + odd;
        line[first + span] = even - odd;
    }
    workgroupBarrier();
}

// A workgroup's x is its line, and its y the cascade.
@compute @workgroup_size(HALF)
fn transform_rows(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    for (var x = thread; x < SIDE; x += HALF) {
        line[bit_reversed(x)] = fields_of(vec2u(x, group.x), group.y);
    }
    transform_line(thread);
    for (var x = thread; x < SIDE; x += HALF) {
        rows[(group.y * SIDE + x) * SIDE + group.x] = line[x];
    }
}

@compute @workgroup_size(HALF)
fn transform_columns(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    for (var z = thread; z < SIDE; z += HALF) {
        line[bit_reversed(z)] = rows[(group.y * SIDE + group.x) * SIDE + z];
    }
    transform_line(thread);
    for (var z = thread; z < SIDE; z += HALF) {
        let found = line[z];
        textureStore(maps, vec2u(group.x, z), SHAPES + group.y, vec4f(found[0].x, found[2].x, found[0].y, 0.0));
        textureStore(maps, vec2u(group.x, z), SLOPES + group.y, vec4f(found[1], dot(found[1], found[1]), found[2].y));
    }
}

// Two numbers from 0 to 1, for a cell of a grid that repeats.
fn random_pair(cell: vec2i, cells: i32, seed: u32) -> vec2f {
    return unpack2x16unorm(stirred(hash((cell + cells) % cells, seed + u32(cells))));
}

// Two unrelated smooth noises from 0 to 1.
fn blotches(uv: vec2f, coarsest: i32) -> vec2f {
    var sum = vec2f(0.5);
    var weight = 0.6;
    for (var cells = coarsest; cells <= 64; cells *= 2) {
        let cell = vec2i(floor(uv * f32(cells)));
        let part = smoothstep(vec2f(0.0), vec2f(1.0), fract(uv * f32(cells)));
        let north = mix(random_pair(cell, cells, 0u), random_pair(cell + vec2i(1, 0), cells, 0u), part.x);
        let south = mix(random_pair(cell + vec2i(0, 1), cells, 0u), random_pair(cell + 1, cells, 0u), part.x);
        sum += (mix(north, south, part.y) - 0.5) * weight;
        weight *= 0.6;
    }
    return sum;
}

// From 0 in the middle of a bubble to 1 on the walls between them.
fn bubbles(uv: vec2f, cells: i32) -> f32 {
    let place = fract(uv) * f32(cells);
    var nearest = vec2f(9.0);
    for (var neighbour = 0; neighbour < 9; neighbour++) {
        let cell = vec2i(place) + vec2i(neighbour % 3, neighbour / 3) - 1;
        let away = distance(place, vec2f(cell) + random_pair(cell, cells, 1u));
        nearest = vec2f(min(nearest.x, away), clamp(away, nearest.x, nearest.y));
    }
    return nearest.x / nearest.y;
}

// What never changes: the lace of foam, and two noises.
@compute @workgroup_size(8, 8)
fn draw_patterns(@builtin(global_invocation_id) texel: vec3u) {
    let uv = vec2f(texel.xy) / f32(SIDE);
    let bent = uv + 0.09 * blotches(uv, 8);
    let lace = 0.5 * bubbles(bent, 11) + 0.3 * bubbles(bent, 29) + 0.4 * blotches(uv, 16).x - 0.2;
    textureStore(maps, texel.xy, PATTERNS, vec4f(lace, blotches(uv, 4), 0.0));
}
