// Whether a box or a triangle can show in a view.

// Vertices snap to a grid, and the rasteriser rounds in its own way, so every test leaves this many pixels.
const SLACK = 1.0 / 64.0;
// A triangle with no more samples in its rectangle is tested against each.
const FEW_SAMPLES = 12.0;

// A box as an offset and three half axes.
struct Box {
    center: vec3f,
    axes: mat3x3f,
}

// Where something lies in a view, in pixels.
struct Extent {
    least: vec2f,
    most: vec2f,
    nearest: f32,
    // If it reaches the near plane, the rest means nothing.
    is_clipped: bool,
}

const NO_EXTENT = Extent(vec2f(1e30), vec2f(-1e30), 0.0, false);

fn placed_box(placement: mat4x3f, center: vec3f, half_size: vec3f) -> Box {
    let axes = mat3x3f(placement[0] * half_size.x, placement[1] * half_size.y, placement[2] * half_size.z);
    return Box(offset_from(run.origin, placement, center), axes);
}

fn is_in_frustum(view: u32, box: Box) -> bool {
    var is_inside = true;
    for (var index = 0; index < 5; index++) {
        let plane = views[view].planes[index];
        is_inside = is_inside && dot(plane, vec4f(box.center, 1.0)) + dot(abs(plane.xyz * box.axes), vec3f(1.0)) >= -1e-4;
    }
    return is_inside;
}

fn pixel_at(clip: vec4f, size: vec2f) -> vec2f {
    return (vec2f(clip.x, -clip.y) / clip.w + 1.0) * 0.5 * size;
}

fn extended(extent: Extent, clip: vec4f, size: vec2f) -> Extent {
    let pixel = pixel_at(clip, size);
    let is_clipped = extent.is_clipped || !(clip.w > 0.0 && clip.z <= clip.w);
    return Extent(min(extent.least, pixel - SLACK), max(extent.most, pixel + SLACK), max(extent.nearest, clip.z / clip.w), is_clipped);
}

fn extent_of_box(box: Box, clip_from_offset: mat4x4f, size: vec2f) -> Extent {
    let center = clip_from_offset * vec4f(box.center, 1.0);
    let axes = mat3x4f(clip_from_offset[0], clip_from_offset[1], clip_from_offset[2]) * box.axes;
    var extent = NO_EXTENT;
    for (var corner = 0u; corner < 8u; corner++) {
        let signs = vec3f(vec3u(corner, corner >> 1u, corner >> 2u) & vec3u(1u)) * 2.0 - 1.0;
        extent = extended(extent, center + axes * signs, size);
    }
    return extent;
}

fn extent_of_corners(a: vec4f, b: vec4f, c: vec4f, size: vec2f) -> Extent {
    return extended(extended(extended(NO_EXTENT, a, size), b, size), c, size);
}

// The first and the last sample in an extent, along each axis. With MSAA they lie on a grid of eighths of a pixel.
fn samples_in(view: u32, extent: Extent) -> mat2x2f {
    let per_pixel = views[view].samples_across;
    let shift = select(0.0, 0.5, per_pixel == 1.0);
    let first = max(ceil(extent.least * per_pixel - shift), vec2f(0.0));
    return mat2x2f(first, min(floor(extent.most * per_pixel - shift), views[view].size * per_pixel - 1.0));
}

// Whether it has a sample, and in a shadow map also touches a cell that is due.
fn has_samples(view: u32, extent: Extent) -> bool {
    if extent.is_clipped {
        return true;
    }
    let samples = samples_in(view, extent);
    if any(samples[0] > samples[1]) {
        return false;
    }
    if run.is_for_shadows == 0u {
        return true;
    }
    let first = vec2u(clamp(extent.least * 32.0 / views[view].size, vec2f(0.0), vec2f(31.0)));
    let last = vec2u(clamp(extent.most * 32.0 / views[view].size, vec2f(0.0), vec2f(31.0)));
    var due = 0u;
    for (var row = first.y; row <= last.y; row++) {
        due |= views[view].cells[row / 4u][row % 4u];
    }
    return (due & (~0u << first.x) & (~0u >> (31u - last.x))) != 0u;
}

// Whether a triangle faces the way that is drawn, and covers a sample. Its extent has samples.
fn is_rasterised(view: u32, flags: u32, corners: mat3x4f, extent: Extent) -> bool {
    if extent.is_clipped {
        return corners[0].z <= corners[0].w || corners[1].z <= corners[1].w || corners[2].z <= corners[2].w;
    }
    let size = views[view].size;
    let a = pixel_at(corners[0], size);
    let b = pixel_at(corners[1], size) - a;
    let c = pixel_at(corners[2], size) - a;
    // Each edge's equation is twice the area that a point makes with it, which is positive inside a front face.
    let across = vec3f(b.y, c.y - b.y, -c.y);
    let down = vec3f(-b.x, b.x - c.x, c.x);
    let area = b.y * c.x - b.x * c.y;
    let slack = (abs(across) + abs(down)) * SLACK;
    let doubt = slack.x + slack.y + slack.z;
    if ((flags & CULLS_BACKS) != 0u && area < -doubt) || ((flags & CULLS_FRONTS) != 0u && area > doubt) {
        return false;
    }
    let samples = samples_in(view, extent);
    let counts = samples[1] - samples[0] + 1.0;
    if views[view].samples_across != 1.0 || counts.x * counts.y > FEW_SAMPLES {
        return true;
    }
    var is_covered = false;
    for (var y = 0.0; y < counts.y; y += 1.0) {
        for (var x = 0.0; x < counts.x; x += 1.0) {
            let sample = samples[0] + vec2f(x, y) + 0.5 - a;
            let edges = across * sample.x + down * sample.y + vec3f(0.0, area, 0.0);
            is_covered = is_covered || ((flags & CULLS_FRONTS) == 0u && all(edges >= -slack)) || ((flags & CULLS_BACKS) == 0u && all(edges <= slack));
        }
    }
    return is_covered;
}

// Whether the pyramid has something nearer at every pixel of an extent, which is of the pyramid's own view.
fn is_hidden(extent: Extent) -> bool {
    if extent.is_clipped {
        return false;
    }
    // An older view had other samples, so those all around count. What lies outside it waits for the second phase.
    let inset = select(-0.5, select(0.0, 0.5, views[0].samples_across == 1.0), run.phase == SECOND_PHASE);
    let first = vec2i(max(floor(extent.least + inset), vec2f(0.0)));
    let last = vec2i(min(floor(extent.most - inset), run.pyramid_size - 1.0));
    if any(extent.most < vec2f(0.0)) || any(extent.least > run.pyramid_size) {
        return true;
    }
    let span = max(max(last.x - first.x, last.y - first.y), 1);
    let level = u32(min(firstLeadingBit(span), PYRAMID_LEVELS - 1));
    // A surface must not hide itself by rounding.
    let nearest = extent.nearest * (1.0 + 1e-4);
    for (var y = first.y >> level; y <= last.y >> level; y++) {
        for (var x = first.x >> level; x <= last.x >> level; x++) {
            if textureLoad(pyramid, vec2i(x, y), i32(level)).x <= nearest {
                return false;
            }
        }
    }
    return true;
}
