// A layer's pattern at a pixel. It is laid on from above, and on cliffs from the sides, so that it never stretches.
// Two readings of it are always blended, so that it does not repeat: a grain at two sizes, a picture at two places.

@group(1) @binding(7) var reliefs: texture_2d_array<f32>;
@group(1) @binding(8) var pictures: texture_2d_array<f32>;

// A grain gives way to crags four times as large, and those to larger ones, where a span is this many pixels.
const SMALLEST_SPAN = 130.0;
// The sizes of a grain that repeat along with `Layer.eye`.
const NEAR_SIZES = 3.0;
// How often a picture moves to another place as the mottle runs from 0 to 1.
const PICTURE_PLACES = 14.0;
const WARMTH = vec3f(0.34, 0.02, -0.3);

// A pixel on the ground.
struct Footprint {
    offset: vec3f,
    across: vec3f,
    down: vec3f,
    // How much it is seen along each axis, and a bit for each where it is at all.
    planes: vec3f,
    axes: u32,
    // The logarithm to base 4 of its width in metres.
    size: f32,
    // Wanders smoothly from place to place.
    chance: f32,
}

struct Finish {
    color: vec3f,
    // Added to the normal.
    tilt: vec3f,
    // How far it stands out, around 0.
    height: f32,
}

// Where one reading lies, in spans of the pattern.
struct Reading {
    place: vec3f,
    scale: f32,
    strength: f32,
    relief: i32,
}

fn footprint_of(f: Fragment, chance: f32) -> Footprint {
    let facing = f.normal * f.normal * vec3f(1.0, 1.5, 1.0);
    let planes = max(facing - 0.7 * largest(facing), vec3f(0.0));
    let axes = dot(vec3u(planes > vec3f(0.0)), vec3u(1u, 2u, 4u));
    let size = 0.5 * log2(metres_per_pixel(length(f.offset)));
    return Footprint(f.offset, dpdx(f.offset), dpdy(f.offset), planes / dot(planes, vec3f(1.0)), axes, size, chance);
}

fn grain_reading(index: u32, at: Footprint, size: f32) -> Reading {
    let layer = &coating.layers[index];
    let scale = layer.spans_per_metre * exp2(-2.0 * size);
    let place = (at.offset + select(terrain.eye, layer.eye, size <= NEAR_SIZES)) * scale + size * 0.37;
    return Reading(place, scale, select(layer.cragginess, 1.0, size == 0.0), select(coating.crags, layer.relief, size == 0.0));
}

fn picture_reading(index: u32, at: Footprint, number: f32) -> Reading {
    let layer = &coating.layers[index];
    return Reading((at.offset + layer.eye) * layer.spans_per_metre + fract(number * vec3f(0.618, 0.414, 0.732)), layer.spans_per_metre, 1.0, layer.relief);
}

// The two axes of a plane: to the right in the pattern, and down it.
fn on_plane(v: vec3f, axis: u32) -> vec2f {
    return select(vec2f(select(v.x, v.z, axis == 0u), -v.y), v.xz, axis == 1u);
}

fn read_sheet(sheets: texture_2d_array<f32>, sheet: i32, at: Footprint, reading: Reading, axis: u32) -> vec4f {
    let uv = on_plane(reading.place, axis);
    return textureSampleGrad(sheets, pattern_sampler, uv, sheet, on_plane(at.across, axis) * reading.scale, on_plane(at.down, axis) * reading.scale);
}

fn add_plane(sum: Finish, index: u32, at: Footprint, a: Reading, b: Reading, blend: f32, axis: u32) -> Finish {
    let weight = select(select(at.planes.z, at.planes.y, axis == 1u), at.planes.x, axis == 0u);
    let layer = &coating.layers[index];
    // The mean of two unrelated readings is flatter than either.
    let weights = vec2f(1.0 - blend, blend) * inverseSqrt(1.0 - 2.0 * blend * (1.0 - blend)) * (2.0 * weight);
    let relief = (read_sheet(reliefs, a.relief, at, a, axis) - 0.5) * (weights.x * a.strength) + (read_sheet(reliefs, b.relief, at, b, axis) - 0.5) * (weights.y * b.strength);
    var color = layer.mean * (weight + relief.x + WARMTH * relief.w);
    if layer.picture >= 0 {
        color = layer.tint * weight * mix(read_sheet(pictures, layer.picture, at, a, axis).rgb, read_sheet(pictures, layer.picture, at, b, axis).rgb, blend);
    }
    let tilt = select(select(vec3f(relief.y, -relief.z, 0.0), vec3f(0.0, -relief.z, relief.y), axis == 0u), vec3f(relief.y, 0.0, relief.z), axis == 1u);
    return Finish(sum.color + color, sum.tilt + tilt, sum.height + relief.x);
}

fn finish_of(index: u32, at: Footprint) -> Finish {
    let layer = &coating.layers[index];
    if layer.relief < 0 {
        return Finish(layer.mean, vec3f(), 0.0);
    }
    // Even the nearest grain has some of the next size in it.
    let size = max(at.size + 0.5 * log2(layer.spans_per_metre * SMALLEST_SPAN) + 1.0, 0.35);
    var a = grain_reading(index, at, floor(size));
    var b = grain_reading(index, at, floor(size) + 1.0);
    var blend = fract(size);
    if layer.picture >= 0 {
        let number = at.chance * PICTURE_PLACES;
        a = picture_reading(index, at, floor(number));
        b = picture_reading(index, at, floor(number) + 1.0);
        blend = smoothstep(0.3, 0.7, fract(number));
    }
    var sum = Finish();
    for (var axes = at.axes; axes != 0u; axes &= axes - 1u) {
        sum = add_plane(sum, index, at, a, b, blend, firstTrailingBit(axes));
    }
    return sum;
}
