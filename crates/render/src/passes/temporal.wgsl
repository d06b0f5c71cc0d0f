// Temporal anti-aliasing and upscaling: averages this frame's samples into those of earlier frames. It is a compute
// shader so that neighbouring pixels share the samples that they read and convert.

struct Temporal {
    // From an offset of this frame to the clip space of the one before, with no jitter.
    last_clip_from_offset: mat4x4f,
    // A point's distance ahead of the last eye, as a plane of offsets.
    last_ahead: vec4f,
    jitter: vec2f,
    has_history: u32,
    has_sea: u32,
    is_glow: u32,
}

@group(0) @binding(1) var<uniform> temporal: Temporal;
@group(0) @binding(2) var drawn: texture_2d<f32>;
@group(0) @binding(3) var depths: texture_depth_2d;
@group(0) @binding(4) var prepass: texture_2d<u32>;
// The depth of what lies behind the sea.
@group(0) @binding(5) var sea_bed: texture_2d<f32>;
@group(0) @binding(6) var history: texture_2d<f32>;
// A packed `Kept` for each pixel.
@group(0) @binding(7) var last_distances: texture_2d<u32>;
@group(0) @binding(8) var smooth_sampler: sampler;
@group(0) @binding(9) var resolved: texture_storage_2d<rgba16float, write>;
@group(0) @binding(10) var distances: texture_storage_2d<rg32uint, write>;

// The samples along a side that 8 × 8 pixels can reach.
const TILE = 12;
// Stands for the sky's distance.
const FARTHEST = 1e8;
// The most weight that a history keeps: at rest, in motion, which blurs it, and on water, whose motion is not known.
const RESTING_WEIGHT = 16.0;
const MOVING_WEIGHT = 4.0;
const WATER_WEIGHT = 1.5;
// A wire often falls between the samples. A pixel that has seen one keeps it for so many frames, if it hardly moves.
const LOCK_FRAMES = 8.0;
const LOCKED_SPEED = 0.5;

var<workgroup> tile_colors: array<vec4f, TILE * TILE>;
var<workgroup> tile_distances: array<f32, TILE * TILE>;

// What a pixel knows beside its colour.
struct Kept {
    // At the middle of the pixel, and steady under the jitter.
    distance: f32,
    // The pixels by which the sample that gave that distance missed the middle.
    miss: f32,
    // Of the samples in its history.
    weight: f32,
    lock: f32,
}

fn kept_at(pixel: vec2i) -> Kept {
    let words = textureLoad(last_distances, pixel, 0);
    return Kept(bitcast<f32>(words.x), f32(words.y >> 24u) / 64.0, f32(words.y & 0xffffu) / 1024.0, f32((words.y >> 16u) & 255u));
}

fn packed(kept: Kept) -> vec4u {
    let rest = u32(kept.weight * 1024.0) | (u32(kept.lock) << 16u) | (u32(min(kept.miss * 64.0 + 0.5, 255.0)) << 24u);
    return vec4u(bitcast<u32>(kept.distance), rest, 0u, 0u);
}

// To luma and two chromas, with bright light compressed, so that one bright sample does not swamp the others.
fn compressed(given: vec4f) -> vec4f {
    // Light that is added covers nothing, so the coverage of glow says nothing of its brightness.
    let light = valid_light(vec4f(given.rgb, select(given.a, 1.0, temporal.is_glow != 0u)));
    let color = light.rgb / (1.0 + largest(light.rgb) / max(light.a, 1e-3));
    return vec4f(dot(color, vec3f(0.25, 0.5, 0.25)), 0.5 * (color.r - color.b), 0.5 * color.g - 0.25 * (color.r + color.b), light.a);
}

fn color_of(luma_chroma: vec4f) -> vec3f {
    return max(vec3f(luma_chroma.x + luma_chroma.y - luma_chroma.z, luma_chroma.x + luma_chroma.z, luma_chroma.x - luma_chroma.y - luma_chroma.z), vec3f(0.0));
}

// From 0 to 1, for the part of a pixel that is covered.
fn brightness_of(luma_chroma: vec4f) -> f32 {
    return largest(color_of(luma_chroma)) / max(luma_chroma.a, 1e-3);
}

// Colour and coverage are clamped apart, which could leave a thinly covered pixel of any brightness without a limit.
fn expanded(luma_chroma: vec4f, brightest: f32) -> vec4f {
    let brightness = brightness_of(luma_chroma);
    let limited = min(brightness, brightest);
    return vec4f(color_of(luma_chroma) * (limited / max(brightness, 1e-9) / max(1.0 - limited, 1.0 / BRIGHTEST_HALF)), luma_chroma.a);
}

// Some GPUs cut off the bits that a half float has no room for, which would darken the history with every frame.
fn rounded_to_half(light: vec4f) -> vec4f {
    return bitcast<vec4f>((bitcast<vec4u>(min(light, vec4f(BRIGHTEST_HALF))) + 0x1000u) & vec4u(0xffffe000u));
}

fn history_tap(pixel: vec2f) -> vec4f {
    return compressed(textureSampleLevel(history, smooth_sampler, pixel / vec2f(textureDimensions(history)), 0.0));
}

// A sharpened Catmull-Rom filter in five bilinear taps, since a bilinear one would blur more with every frame.
fn history_at(pixel: vec2f) -> vec4f {
    let middle = floor(pixel - 0.5) + 0.5;
    let t = pixel - middle;
    const SHARPENING = 0.15;
    let before = -t * (1.0 - t) * (0.5 * (1.0 - t) + SHARPENING);
    let after = -t * (1.0 - t) * (0.5 * t + SHARPENING);
    let inner = 1.0 - before - after;
    let at = middle + (t * t * (3.0 - 2.0 * t) - before) / inner;
    let weights = vec4f(before.x * inner.y, after.x * inner.y, before.y * inner.x, after.y * inner.x);
    let around = mat4x4f(
        history_tap(vec2f(middle.x - 1.0, at.y)),
        history_tap(vec2f(middle.x + 2.0, at.y)),
        history_tap(vec2f(at.x, middle.y - 1.0)),
        history_tap(vec2f(at.x, middle.y + 2.0)),
    );
    return (history_tap(at) * (inner.x * inner.y) + around * weights) / (inner.x * inner.y + dot(weights, vec4f(1.0)));
}

// What the nine samples around a pixel say.
struct Neighbours {
    // Weighted sums: by a filter of about one shown pixel, and by one that always reaches a sample.
    sharp: vec4f,
    sharp_weight: f32,
    soft: vec4f,
    least: vec4f,
    most: vec4f,
    brightest: f32,
    nearest: f32,
    farthest: f32,
    nearest_sample: vec2i,
}

// `place` is among the samples, and `scale` is from their pixels to those that are shown.
fn neighbours_of(place: vec2f, scale: vec2f, tile_origin: vec2i) -> Neighbours {
    var n = Neighbours(vec4f(0.0), 0.0, vec4f(0.0), vec4f(1e9), vec4f(-1e9), 0.0, 2.0 * FARTHEST, 0.0, vec2i(0));
    for (var y = -1; y <= 1; y++) {
        for (var x = -1; x <= 1; x++) {
            let sample = vec2i(floor(place)) + vec2i(x, y);
            let index = (sample.y - tile_origin.y) * TILE + sample.x - tile_origin.x;
            let color = tile_colors[index];
            let gap = vec2f(sample) + 0.5 - place;
            // The shown pixel's square, with edges that soften over half a drawn pixel.
            let inside = saturate(0.5 + 2.0 * (0.5 / scale - abs(gap)));
            let weight = inside.x * inside.y;
            n.sharp += color * weight;
            n.sharp_weight += weight;
            n.soft += color * (saturate(1.0 - abs(gap.x)) * saturate(1.0 - abs(gap.y)));
            n.least = min(n.least, color);
            n.most = max(n.most, color);
            n.brightest = max(n.brightest, brightness_of(color));
            n.farthest = max(n.farthest, tile_distances[index]);
            if tile_distances[index] < n.nearest {
                n.nearest = tile_distances[index];
                n.nearest_sample = sample;
            }
        }
    }
    return n;
}

// Whether all of the history around a pixel showed something nearer or farther than `range`.
fn is_uncovered(pixel: vec2f, range: vec2f) -> bool {
    let last = vec2i(textureDimensions(last_distances)) - 1;
    var found = vec2f(2.0 * FARTHEST, 0.0);
    for (var corner = 0; corner < 4; corner++) {
        let at = clamp(vec2i(floor(pixel - 0.5)) + vec2i(corner & 1, corner >> 1u), vec2i(0), last);
        let distance = kept_at(at).distance;
        found = vec2f(min(found.x, distance), max(found.y, distance));
    }
    return found.y < range.x || found.x > range.y;
}

fn slack_at(distance: f32) -> f32 {
    return 4.0 * metres_per_pixel(distance) + 0.02 * distance;
}

// Whether a sample of the tile has something farther on two opposite sides.
fn is_thin(index: i32) -> bool {
    let beside = min(tile_distances[index - 1], tile_distances[index + 1]);
    let above = min(tile_distances[index - TILE], tile_distances[index + TILE]);
    return max(beside, above) > tile_distances[index] + slack_at(tile_distances[index]);
}

// Between a distance and a measure that is linear across a plane, either way.
fn linear_on_screen(value: f32) -> f32 {
    return select(1.0 / value, value, view.orthographic != 0u);
}

// The distance at some way from a sample of the tile, along that sample's own surface.
fn distance_beside(index: i32, way: vec2f) -> f32 {
    let own = linear_on_screen(tile_distances[index]);
    let behind = own - vec2f(linear_on_screen(tile_distances[index - 1]), linear_on_screen(tile_distances[index - TILE]));
    let ahead = vec2f(linear_on_screen(tile_distances[index + 1]), linear_on_screen(tile_distances[index + TILE])) - own;
    // The gentler side's slope. A ridge has none, unless one side is so steep that it is another surface.
    let gentler = select(behind, ahead, abs(ahead) < abs(behind));
    let is_edge = 3.0 * abs(gentler) < max(abs(ahead), abs(behind));
    let slope = select(vec2f(0.0), gentler, is_edge | (ahead * behind > vec2f(0.0)));
    return linear_on_screen(max(own + dot(slope, way), 1.0 / FARTHEST));
}

@compute @workgroup_size(8, 8)
fn resolve(@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let size = vec2f(textureDimensions(resolved));
    let scale = size / view.size;
    let last_sample = vec2i(view.size) - 1;
    let tile_origin = vec2i(floor((vec2f(group.xy * 8u) + 0.5) / scale - temporal.jitter)) - 1;
    for (var index = i32(lane); index < TILE * TILE; index += 64) {
        let sample = clamp(tile_origin + vec2i(index % TILE, index / TILE), vec2i(0), last_sample);
        tile_colors[index] = compressed(textureLoad(drawn, sample, 0));
        tile_distances[index] = min(distance_of(textureLoad(depths, sample, 0)), FARTHEST);
    }
    workgroupBarrier();
    let pixel = vec2f(id.xy) + 0.5;
    if any(pixel > size) {
        return;
    }
    let place = pixel / scale - temporal.jitter;
    let n = neighbours_of(place, scale, tile_origin);

    // The nearest sample's motion counts, so that an edge moves with the thing in front.
    let sample = clamp(n.nearest_sample, vec2i(0), last_sample);
    let is_water = temporal.has_sea != 0u && textureLoad(depths, sample, 0) > textureLoad(sea_bed, sample, 0).x;
    let moved = select(prepass_motion(textureLoad(prepass, sample, 0).xy), vec3f(0.0), is_water);
    let before = vec4f(offset_at(vec2f(sample) + 0.5, n.nearest) - moved, 1.0);
    let clip = temporal.last_clip_from_offset * before;
    let motion = (vec2f(clip.x, -clip.y) / clip.w + 1.0) * 0.5 * size - (vec2f(sample) + 0.5 + temporal.jitter) * scale;
    let last_pixel = pixel + motion;

    let own = dot(vec2i(floor(place)) - tile_origin, vec2i(1, TILE));
    let may_lock = length(motion) < LOCKED_SPEED && all(moved == vec3f(0.0));
    let to_middle = fract(place) - 0.5;
    let own_distance = distance_beside(own, to_middle);
    var now = Kept(own_distance, length(to_middle * scale), 0.0, 0.0);
    var brightest = n.brightest;
    var weight = 0.0;
    var past = vec4f(0.0);
    if temporal.has_history != 0u && clip.w > 0.0 && all(last_pixel > vec2f(0.0)) && all(last_pixel < size) {
        let change = dot(temporal.last_ahead, before) / n.nearest;
        let range = vec2f(n.nearest, n.farthest) * change + vec2f(-slack_at(n.nearest), slack_at(n.farthest));
        let kept = kept_at(vec2i(last_pixel));
        weight = min(kept.weight, select(mix(RESTING_WEIGHT, MOVING_WEIGHT, saturate(length(motion) * 4.0)), WATER_WEIGHT, is_water));
        past = history_at(last_pixel);
        // The sample that came nearest to the middle says on which side of an edge the pixel is, until the edge moves.
        let miss = kept.miss + length(motion);
        if miss < now.miss && kept.distance >= range.x && kept.distance <= range.y {
            now.miss = miss;
            now.distance = select(own_distance, kept.distance / change, abs(kept.distance / change - own_distance) > slack_at(n.nearest));
        }
        if may_lock && kept.lock > 0.0 {
            now.lock = kept.lock - 1.0;
            now.distance = min(now.distance, kept.distance / change);
        }
        if now.lock > 0.0 && kept.distance < range.x {
            brightest = max(brightest, brightness_of(history_tap(floor(last_pixel) + 0.5)));
        } else {
            // A history that no sample here is like shows what has gone, and is soon replaced.
            let found = past;
            past = clamp(found, n.least, n.most);
            weight /= 1.0 + 8.0 * length(found - past) / (length(n.most - n.least) + 0.05);
            weight = select(weight, 0.0, is_uncovered(last_pixel, range));
        }
    }
    // Only meshes leave a normal. Blades of grass are thin too, but sway with no known motion.
    if may_lock && is_thin(own) && any(prepass_normal(textureLoad(prepass, clamp(vec2i(floor(place)), vec2i(0), last_sample), 0).xy) != vec3f(0.0)) {
        now.lock = LOCK_FRAMES * scale.x;
        now.distance = own_distance;
    }
    const SOFT_WEIGHT = 0.02;
    now.weight = weight + n.sharp_weight + SOFT_WEIGHT;
    let color = (past * weight + n.sharp + n.soft * SOFT_WEIGHT) / now.weight;
    textureStore(resolved, id.xy, rounded_to_half(expanded(vec4f(max(color.x, 0.0), color.yz, saturate(color.w)), brightest)));
    textureStore(distances, id.xy, packed(now));
}
