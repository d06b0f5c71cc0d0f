// What the sea shows of the solid things: those under it, and those that it mirrors.

@group(1) @binding(2) var solid_depths: texture_2d<f32>;

const WATER_IOR = 1.333;
// Metres of water through which nothing shows.
const BOTTOMLESS = 1e6;
// The depth given to open sea that a terrain has as flat ground at its level.
const UNCHARTED_DEPTH = 60.0;
const MIRROR_STEPS = 6;
const MIRROR_REFINEMENTS = 3;

fn bed_depth_at(pixel: vec2f) -> f32 {
    return textureLoad(solid_depths, vec2u(clamp(pixel, vec2f(0.0), view.size - 1.0)), 0).x;
}

fn drawn_at(pixel: vec2f) -> vec3f {
    return textureSampleLevel(backdrop, smooth_sampler, pixel / view.size, 0.0).rgb / max(view.exposure, 1e-12);
}

// The share of the terrain around a point that is exactly at the sea's level, as elevation data has the seas.
fn uncharted_share(position: vec3f) -> f32 {
    if relief.size.x == 0u {
        return 0.0;
    }
    let last = vec2f(relief.size) - 1.0;
    let place = clamp((position.xz - relief.corner) * relief.density, vec2f(0.0), last);
    let cell = min(floor(place), last - 1.0);
    let north = u32(cell.y) * relief.size.x + u32(cell.x);
    let south = north + relief.size.x;
    let heights = vec4f(relief_texel(north).x, relief_texel(north + 1u).x, relief_texel(south).x, relief_texel(south + 1u).x);
    let is_level = vec4f(abs(heights - water.level) < vec4f(0.01));
    let column = mix(is_level.xz, is_level.yw, place.x - cell.x);
    return mix(column.x, column.y, place.y - cell.y);
}

// How far the solid thing at a pixel lies under this point of the surface. Negative if it stands before it.
fn depth_under(f: Fragment, pixel: vec2f) -> f32 {
    let found = bed_depth_at(pixel);
    if found == 0.0 {
        return BOTTOMLESS;
    }
    let behind = distance_of(found) - f.distance;
    let bed = offset_at(pixel, distance_of(found));
    let margin = 0.02 + metres_per_pixel(f.distance);
    // Behind a crest that is higher than the eye, the ray climbs.
    let depth = select(f.offset.y - bed.y, behind, f.to_eye.y <= 0.0);
    if abs(view.position.y + bed.y - water.level) < margin {
        let share = uncharted_share(view.position + bed);
        if share > 0.0 {
            return max(depth, 0.0) + UNCHARTED_DEPTH * pow(share, 5.0);
        }
    }
    return select(max(depth, 0.0), -1.0, behind * abs(f.to_eye.y) < -margin || behind < -0.5 - 0.1 * f.distance);
}

struct Bed {
    pixel: vec2f,
    // Straight behind the pixel, and where the bent ray ends.
    depth: f32,
    seen_depth: f32,
}

fn bed_under(f: Fragment, normal: vec3f) -> Bed {
    var depth = depth_under(f, f.pixel);
    depth = select(depth, BOTTOMLESS, depth < 0.0);
    if depth * min(water.extinction.g, water.extinction.b) < 3.0 {
        let shift = vec3f(normal.x, 0.0, normal.z) * (min(depth, 2.0) * (1.0 / WATER_IOR - 1.0));
        let pixels = vec2f(dot(shift, view.right), -dot(shift, view.up)) / metres_per_pixel(f.distance + depth);
        let seen_depth = depth_under(f, f.pixel + pixels);
        if seen_depth > 0.0 {
            return Bed(f.pixel + pixels, depth, seen_depth);
        }
    }
    return Bed(f.pixel, depth, depth);
}

// Beer's law, for light that goes straight down to the bed and comes up along the refracted ray.
fn clearness_to(bed: Bed, to_eye: vec3f) -> vec3f {
    let cosine = sqrt(1.0 - (1.0 - to_eye.y * to_eye.y) / (WATER_IOR * WATER_IOR));
    // The bed is looked up along the unbent ray, which at a slant soon misses it. This fades it out before that.
    let slant = max(1.0 / cosine, 0.4 / max(abs(to_eye.y), 0.02));
    return exp(-water.extinction * (bed.seen_depth * (1.0 + slant)));
}

// Where a reflected ray meets what was drawn, and how sure that is; 0 if it meets nothing in the picture.
// Depth runs evenly along the ray's line on the screen, to 0 at its vanishing point.
fn mirrored_hit(f: Fragment, direction: vec3f) -> vec3f {
    if view.orthographic != 0u || dot(direction, view.forward) < 0.1 {
        return vec3f(0.0);
    }
    let way = pixel_of(direction) - f.pixel;
    let own = view.depth_scale / f.distance;
    var between = vec2f(0.0, min(f.pixel.y / max(-way.y, 1e-3), 1.0));
    let end = between.y;
    var found = 0.0;
    for (var step = 1; step <= MIRROR_STEPS && found == 0.0; step++) {
        let part = f32(step) / f32(MIRROR_STEPS);
        between = vec2f(select(between.y, 0.0, step == 1), end * part * (0.4 + 0.6 * part));
        let depth = bed_depth_at(f.pixel + way * between.y);
        // What is nearer than the water itself only hides the ray.
        found = select(0.0, depth, depth > own * (1.0 - between.y) && depth < own);
    }
    if found == 0.0 {
        return vec3f(0.0);
    }
    for (var step = 0; step < MIRROR_REFINEMENTS; step++) {
        let middle = (between.x + between.y) / 2.0;
        let depth = bed_depth_at(f.pixel + way * middle);
        if depth > own * (1.0 - middle) && depth < own {
            between.y = middle;
            found = depth;
        } else {
            between.x = middle;
        }
    }
    // The ray has the depth of the thing at this point of its line; far from that, it passed behind it.
    let meeting = 1.0 - found / own;
    let pixel = f.pixel + way * clamp(meeting, between.x, between.y);
    let is_near = saturate(2.0 - (between.x - meeting) / (0.06 * end));
    let is_dry = view.position.y + offset_at(pixel, distance_of(found)).y > water.level;
    let margins = min(pixel, view.size - pixel) / view.size;
    return vec3f(pixel, is_near * f32(is_dry) * saturate(min(40.0 * margins.x + 0.5, 12.0 * margins.y)));
}
