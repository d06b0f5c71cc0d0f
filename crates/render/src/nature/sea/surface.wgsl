// The shape of the sea: where its vertices go, and how it slopes within a pixel.

struct Rings {
    focus: vec2f,
    middle: vec2f,
    distance: f32,
    first_cell: f32,
    last_cell: f32,
    horizon: f32,
}

struct Water {
    rings: Rings,
    // Where the camera is on each cascade's maps.
    camera_uv: array<vec4f, 3>,
    color: vec3f,
    level: f32,
    // For each metre.
    extinction: vec3f,
    wave_height: f32,
    heading: vec2f,
    foam: f32,
    // From 0 to 1 in `PERIOD` seconds.
    cycle: f32,
    // The standard deviation of how far waves squeeze the water together, and where they break.
    usual_squeeze: f32,
    breaking_squeeze: f32,
    may_be_under: u32,
}

@group(1) @binding(0) var<uniform> water: Water;
@group(1) @binding(1) var maps: texture_2d_array<f32>;
// A corner in cells, and the metres of a cell.
@group(1) @binding(3) var<storage> patches: array<vec4f>;

const UP = vec3f(0.0, 1.0, 0.0);
// Seconds from one wave on a beach to the next.
const SURF_SECONDS = 7.0;
// Metres after which the patterns repeat, as gusts and as what makes surf uneven.
const GUST_SIDE = 3100.0;
const SURF_SIDE = 170.0;
// The last cascade serves again, so many times smaller, for ripples.
const RIPPLE_SCALE = 5.0;

// Triangles near the horizon are thinner than a pixel, whose middle may lie far outside them.
struct WaterVaryings {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(perspective, centroid) offset: vec3f,
    // The offset's x and z before the waves moved it.
    @location(1) @interpolate(perspective, centroid) rest: vec2f,
}

// From 0 to 1 about once in so many seconds, with no jump when the cycle starts again.
fn every(seconds: f32) -> f32 {
    return fract(water.cycle * round(PERIOD / seconds));
}

fn cascade_uv(rest: vec2f, cascade: u32) -> vec2f {
    return rest / CASCADE_SIDES[cascade] + water.camera_uv[cascade].xy + 0.5 / f32(SIDE);
}

// Counts the waves that have reached a beach. They come sooner at some stretches than at others.
fn surf_phase(position: vec2f) -> f32 {
    return every(SURF_SECONDS) + 2.0 * textureSampleLevel(maps, repeating_sampler, position / SURF_SIDE, PATTERNS, 3.0).y;
}

// Where the waves take the water, without those that cells of this size cannot show.
fn displacement(rest: vec2f, cell: f32) -> vec3f {
    var sum = vec3f(0.0);
    for (var cascade = 0u; cascade < 3u; cascade++) {
        let level = log2(1.5 * cell * f32(SIDE) / CASCADE_SIDES[cascade]);
        if level < 6.0 {
            sum += textureSampleLevel(maps, repeating_sampler, cascade_uv(rest, cascade), SHAPES + cascade, level).xyz;
        }
    }
    let position = view.position.xz + rest;
    let depth = water.level - lie_under(vec3f(position.x, 0.0, position.y)).height;
    let openness = saturate(depth / (2.0 * water.wave_height + 0.01));
    if openness < 1.0 {
        // In the shallows, waves give way to a swash, which never sinks under the level.
        let swash = min(0.12 * water.wave_height, 0.15) * (0.5 + 0.5 * cos(2.0 * PI * surf_phase(position)));
        return mix(UP * swash, sum, openness);
    }
    return sum;
}

@vertex
fn place_water(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> WaterVaryings {
    let rings = water.rings;
    let cell = patches[instance].z;
    let within = vec2u(index % (CELLS + 1u), index / (CELLS + 1u));
    let cells = patches[instance].xy + vec2f(within);
    // Between the furthest that the ring within can reach and the nearest that this one can end,
    // every other vertex slides onto its neighbour, so that the edge matches the next ring.
    let away = largest(vec3f(abs(cells * cell - rings.focus), rings.distance)) / (f32(CELLS) * cell);
    let morph = saturate((away - (REACH / 2.0 + 0.55)) / (REACH / 2.0 - 1.6));
    let position = (cells - vec2f(within & vec2u(1u)) * morph) * cell;
    var rest = position - view.position.xz;
    var moved = displacement(rest, cell * (1.0 + morph));
    if cell == rings.last_cell {
        moved *= 1.0 - morph;
        let outwards = (position - rings.middle) / (REACH * f32(CELLS) * cell);
        if max(abs(outwards.x), abs(outwards.y)) > 0.999 {
            rest = rings.middle - view.position.xz + outwards * rings.horizon;
        }
    }
    let offset = vec3f(rest.x, water.level - view.position.y, rest.y) + moved;
    return WaterVaryings(view.clip_from_offset * vec4f(offset, 1.0), offset, rest);
}

// The patch of water that a pixel covers.
struct Footprint {
    rest: vec2f,
    across: vec2f,
    along: vec2f,
}

// Worked out for level water, since derivatives would differ from triangle to triangle.
fn footprint_of(f: Fragment, rest: vec2f) -> Footprint {
    let width = metres_per_pixel(f.distance);
    let ahead = normalize(f.to_eye.xz + vec2f(1e-6, 0.0));
    let slant = max(abs(f.to_eye.y), 0.5 * water.wave_height / (f.distance + 5.0 * water.wave_height) + 1e-4);
    return Footprint(rest, vec2f(-ahead.y, ahead.x) * width, ahead * (width / slant));
}

// Two taps along the footprint. Mesa's software Vulkan takes minutes over anisotropic filtering near the horizon.
fn filtered(pixel: Footprint, layer: u32, uv: vec2f, side: f32) -> vec4f {
    let level = log2(max(length(pixel.across), 0.3 * length(pixel.along)) * f32(SIDE) / side);
    let step = pixel.along * (0.25 / side);
    let nearer = textureSampleLevel(maps, repeating_sampler, uv + step, layer, level);
    return (nearer + textureSampleLevel(maps, repeating_sampler, uv - step, layer, level)) / 2.0;
}

// The patterns, repeating after so many metres, and moved by a share of that.
fn pattern(pixel: Footprint, side: f32, moved: vec2f) -> vec4f {
    return filtered(pixel, PATTERNS, (view.position.xz + pixel.rest) / side + moved, side);
}

// The mean slope, the variance of the slopes about it, and the squeeze.
fn slopes(pixel: Footprint, cascade: u32, scale: f32) -> vec4f {
    let found = filtered(pixel, SLOPES + cascade, cascade_uv(pixel.rest, cascade) * scale, CASCADE_SIDES[cascade] / scale);
    return vec4f(found.xy, max(found.z - dot(found.xy, found.xy), 0.0), found.w);
}

fn scaled_slopes(found: vec4f, factor: f32) -> vec4f {
    return found * vec4f(factor, factor, factor * factor, factor);
}

struct Facets {
    normal: vec3f,
    // Of the slopes within the pixel. It is the square of a microfacet lobe's α.
    variance: f32,
    // How far the longer waves squeeze the water together, and the variance of that within the pixel.
    squeeze: f32,
    squeeze_variance: f32,
}

// What is too small to see as waves becomes roughness (Olano and Baker's LEAN mapping).
fn facets_of(pixel: Footprint) -> Facets {
    // Gusts roughen the sea in patches, which also hides that the smaller cascades repeat.
    let gusts = textureSampleLevel(maps, repeating_sampler, (view.position.xz + pixel.rest) / GUST_SIDE, PATTERNS, log2(length(pixel.along) * f32(SIDE) / GUST_SIDE)).yz - 0.5;
    let long = slopes(pixel, 0u, 1.0) + scaled_slopes(slopes(pixel, 1u, 1.0), 1.0 + 0.5 * gusts.x);
    let short = slopes(pixel, 2u, 1.0);
    var ripples = vec4f(0.0, 0.0, short.z + dot(short.xy, short.xy), 0.0);
    let nearness = saturate(2.0 - length(pixel.across) / 0.03);
    if nearness > 0.0 {
        ripples = mix(ripples, slopes(pixel, 2u, RIPPLE_SCALE), nearness);
    }
    let all = long + scaled_slopes(short + scaled_slopes(ripples, 0.6), 0.9 + 0.8 * gusts.x + 0.6 * gusts.y);
    // Squeezed water is steeper, which sharpens the crests.
    let slope = all.xy / max(1.0 - all.w, 0.5);
    return Facets(normalize(vec3f(-slope.x, 1.0, -slope.y)), all.z, long.w, long.z);
}
