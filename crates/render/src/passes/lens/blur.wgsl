// Depth of field and motion blur. Each gathers as far as the greatest blur in the tiles around may reach.

struct Lens {
    focus: f32,
    // The radius of the circle of confusion, in pixels: very far away, and at most.
    far_radius: f32,
    most_radius: f32,
    shutter: f32,
    // The side of a tile, which no blur reaches beyond.
    tile: i32,
}

@group(0) @binding(0) var<uniform> lens: Lens;
@group(0) @binding(1) var surfaces: texture_2d<u32>;
@group(0) @binding(2) var source: texture_2d<f32>;
@group(0) @binding(3) var tiles: texture_2d<f32>;
@group(0) @binding(4) var smooth_sampler: sampler;
@group(0) @binding(5) var far_defocus: texture_2d<u32>;

const MOST_FOCUS_TAPS = 96.0;
// Taps beyond so many pixels are gathered at half the resolution.
const NEAR_RADIUS = 2.5;
const MOTION_TAPS = 16.0;

struct Smear {
    distance: f32,
    radius: f32,
    // Half of the way that it moves while the shutter is open.
    motion: vec2f,
}

fn smear_at(pixel: vec2f) -> Smear {
    let texel = textureLoad(surfaces, clamp(vec2i(pixel), vec2i(0), vec2i(textureDimensions(surfaces)) - 1), 0).xy;
    let distance = max(surface_distance(texel), 1e-4);
    let motion = surface_motion(texel) * (0.5 * lens.shutter);
    let radius = min(lens.far_radius * abs(1.0 - lens.focus / distance), lens.most_radius);
    return Smear(distance, radius, motion * min(f32(lens.tile) / max(length(motion), 1e-6), 1.0));
}

// A tile holds the longest motion and the greatest radius.
fn greater_blur(a: vec3f, b: vec3f) -> vec3f {
    return vec3f(select(a.xy, b.xy, dot(b.xy, b.xy) > dot(a.xy, a.xy)), max(a.z, b.z));
}

@fragment
fn find_greatest(in: FullScreen) -> @location(0) vec4f {
    var greatest = vec3f(0.0);
    let stride = (lens.tile + 15) / 16;
    for (var y = 0; y < lens.tile; y += stride) {
        for (var x = 0; x < lens.tile; x += stride) {
            let smear = smear_at(vec2f(vec2i(in.pixel.xy) * lens.tile + vec2i(x, y)));
            greatest = greater_blur(greatest, vec3f(smear.motion, smear.radius));
        }
    }
    return vec4f(greatest, 0.0);
}

fn greatest_around(pixel: vec2f) -> vec3f {
    var greatest = vec3f(0.0);
    for (var tap = 0; tap < 9; tap++) {
        let tile = vec2i(pixel) / lens.tile + vec2i(tap % 3, tap / 3) - 1;
        greatest = greater_blur(greatest, textureLoad(tiles, clamp(tile, vec2i(0), vec2i(textureDimensions(tiles)) - 1), 0).xyz);
    }
    return greatest;
}

fn light_at(pixel: vec2f) -> vec4f {
    return valid_light(textureSampleLevel(source, smooth_sampler, pixel / vec2f(textureDimensions(source)), 0.0));
}

// What some taps do to a pixel: they keep a share of its light, and add their own.
struct Defocus {
    kept: f32,
    added: vec4f,
}

// After Gustafsson: a tap counts if its own circle reaches the pixel. What is behind does not spill over what is sharp.
fn defocus_at(pixel: vec2f, is_far: bool) -> Defocus {
    let own = smear_at(pixel);
    let reach = greatest_around(pixel).z;
    let count = min(floor(2.0 * reach * reach), MOST_FOCUS_TAPS);
    let near = round(count * NEAR_RADIUS * NEAR_RADIUS / max(reach * reach, NEAR_RADIUS * NEAR_RADIUS));
    var sum = Defocus(1.0, vec4f(0.0));
    for (var tap = select(0.0, near, is_far); tap < select(near, count, is_far); tap += 1.0) {
        let way = spiral_tap(tap, count, 0.0) * reach;
        let other = smear_at(pixel + way.xy);
        let radius = select(other.radius, min(other.radius, 2.0 * own.radius), other.distance > own.distance);
        let share = saturate(radius - way.z + 0.5) * saturate(radius) / (tap + 2.0);
        sum = Defocus(sum.kept * (1.0 - share), mix(sum.added, light_at(pixel + way.xy), share));
    }
    return sum;
}

@fragment
fn defocus_far(in: FullScreen) -> @location(0) vec4u {
    let far = defocus_at(2.0 * in.pixel.xy, true);
    return vec4u(pack2x16float(far.added.xy), pack2x16float(far.added.zw), bitcast<vec2u>(vec2f(far.kept, smear_at(2.0 * in.pixel.xy).distance)));
}

// Of the four nearest texels of the far taps, those at the pixel's own distance count.
@fragment
fn defocus(in: FullScreen) -> @location(0) vec4f {
    let own = smear_at(in.pixel.xy);
    let near = defocus_at(in.pixel.xy, false);
    let light = light_at(in.pixel.xy) * near.kept + near.added;
    let place = 0.5 * in.pixel.xy - 0.5;
    // A sharp thing that is too thin for any of those texels stays as it is.
    var weight = 1e-3 * saturate(NEAR_RADIUS - own.radius);
    var sum = light * weight;
    for (var corner = 0; corner < 4; corner++) {
        let texel = vec2i(floor(place)) + vec2i(corner & 1, corner >> 1u);
        let far = textureLoad(far_defocus, clamp(texel, vec2i(0), vec2i(textureDimensions(far_defocus)) - 1), 0);
        let gap = min(lens.far_radius * abs(lens.focus / own.distance - lens.focus / bitcast<f32>(far.w)), 100.0);
        let nearness = (1.0 - abs(place - vec2f(texel))) / (1.0 + 4.0 * gap * gap);
        sum += (light * bitcast<f32>(far.z) + vec4f(unpack2x16float(far.x), unpack2x16float(far.y))) * (nearness.x * nearness.y);
        weight += nearness.x * nearness.y;
    }
    return sum / weight;
}

// After Jimenez: what is nearer counts as far as it moves, and what is farther as far as the pixel itself does.
@fragment
fn smear_motion(in: FullScreen) -> @location(0) vec4f {
    let own = smear_at(in.pixel.xy);
    let longest = greatest_around(in.pixel.xy).xy;
    let light = light_at(in.pixel.xy);
    if length(longest) < 0.5 {
        return light;
    }
    var sum = vec4f(0.0);
    var weight = 0.0;
    let stagger = dither_at(in.pixel.xy);
    for (var tap = 0.0; tap < MOTION_TAPS; tap += 1.0) {
        let way = longest * ((tap + stagger) / MOTION_TAPS * 2.0 - 1.0);
        let other = smear_at(in.pixel.xy + way);
        let is_farther = saturate(0.5 + 20.0 * (other.distance / own.distance - 1.0));
        let reached = saturate(vec2f(length(other.motion), length(own.motion)) - length(way) + 0.5);
        let share = mix(reached.x, reached.y, is_farther) / MOTION_TAPS;
        sum += light_at(in.pixel.xy + way) * share;
        weight += share;
    }
    return sum + light * (1.0 - weight);
}
