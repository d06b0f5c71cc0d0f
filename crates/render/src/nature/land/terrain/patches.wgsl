// From a vertex of a patch to the screen. Neighbours must find the very same place for a vertex that they share.

struct Patch {
    ranges: vec4f,
    first: vec2u,
    level: u32,
}

@group(1) @binding(2) var<storage> patches: array<Patch>;
@group(1) @binding(3) var heights: texture_2d<f32>;

// Morphing starts a little late and ends a little early, so that rounding cannot leave it half done at an edge.
const MORPH_MARGIN = 0.003;
// In samples. Shadow maps see the ground this much lower, since it is lit as if it were smoother than it is.
const CASTER_DROP = 0.12;

// The same triangles as in `Ground`.
fn on_triangle(part: vec2f, corner: f32, north_east: f32, south_west: f32) -> f32 {
    let weights = select(1.0 - part.yx, part, part.x + part.y <= 1.0);
    return corner + (north_east - corner) * weights.x + (south_west - corner) * weights.y;
}

// Exact once the sample's tile has arrived. Until then it is still the same for every patch that asks.
fn height_at(sample: vec2u) -> f32 {
    // A tile's last texel holds the heightmap's edge, wherever between texels that lies.
    let place = atlas_place(select(vec2f(sample), vec2f(1e6), sample >= terrain.last), 0u);
    let texel = vec2u(place);
    let part = fract(place);
    if all(part == vec2f(0.0)) {
        return textureLoad(heights, texel, 0).x;
    }
    let next = vec2u(ceil(place));
    let corner = textureLoad(heights, select(next, texel, part.x + part.y <= 1.0), 0).x;
    return on_triangle(part, corner, textureLoad(heights, vec2u(next.x, texel.y), 0).x, textureLoad(heights, vec2u(texel.x, next.y), 0).x);
}

// Where the patch's parent has its surface.
fn parent_height(sample: vec2u, step: vec2u) -> f32 {
    let start = sample - step;
    let end = sample + step;
    let north_east = height_at(vec2u(end.x, start.y));
    let south_west = height_at(vec2u(start.x, end.y));
    if all(end <= terrain.last) {
        return (north_east + south_west) / 2.0;
    }
    // The heightmap's edge cuts this cell short.
    let first = vec2f(min(start, terrain.last));
    let part = (vec2f(min(sample, terrain.last)) - first) / max(vec2f(min(end, terrain.last)) - first, vec2f(1.0));
    return on_triangle(part, height_at(select(end, start, part.x + part.y <= 1.0)), north_east, south_west);
}

fn ground_offset(sample: vec2u) -> vec2f {
    return (vec2f(min(sample, terrain.last)) - terrain.eye_sample) * terrain.spacing - terrain.eye_remainder;
}

fn vertex_offset(index: u32, copy: u32) -> vec3f {
    let own = patches[copy];
    let grid = vec2u(index % (PATCH + 1u), index / (PATCH + 1u));
    var sample = own.first + (grid << vec2u(own.level));
    // Of a vertex that the parent lacks: the way to those on either side.
    let step = (grid & vec2u(1u)) << vec2u(own.level);
    let part = vec2f(grid) / f32(PATCH);
    let rows = own.ranges.xz * (1.0 - part.x) + own.ranges.yw * part.x;
    let share = max(length(ground_offset(sample)), terrain.clearance) / (rows.x * (1.0 - part.y) + rows.y * part.y);
    let morph = (share - MORPH_START - MORPH_MARGIN) / (1.0 - MORPH_START - 2.0 * MORPH_MARGIN);
    let joins = morph >= 1.0 && any(grid % PATCH == vec2u(0u));
    if joins {
        // It joins a vertex of the parent, since even one on a coarser neighbour's edge would leave gaps.
        sample = select(sample - step, sample + step, sample >= terrain.last);
    }
    var height = height_at(sample);
    if morph > 0.0 && !joins && any(step != vec2u(0u)) {
        height = mix(height, parent_height(sample, step), saturate(morph));
    }
    let across = ground_offset(sample);
    return vec3f(across.x, height - terrain.eye.y, across.y);
}

@vertex
fn place_patch(@builtin(vertex_index) index: u32, @builtin(instance_index) copy: u32) -> @builtin(position) @invariant vec4f {
    return view.clip_from_offset * vec4f(vertex_offset(index, copy), 1.0);
}

@vertex
fn place_caster(@builtin(vertex_index) index: u32, @builtin(instance_index) copy: u32) -> @builtin(position) vec4f {
    let drop = CASTER_DROP * min(terrain.spacing.x, terrain.spacing.y);
    return view.clip_from_offset * vec4f(vertex_offset(index, copy) - vec3f(0.0, drop, 0.0), 1.0);
}
