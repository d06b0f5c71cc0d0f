// Ambient occlusion from the prepass, at half the size. Each texel holds the open share of the sky and its distance.

@group(0) @binding(1) var solid_depth: texture_depth_2d;
@group(0) @binding(2) var unblurred: texture_2d<u32>;
@group(0) @binding(3) var prepass: texture_2d<u32>;

const MOST_STEPS = 5.0;
// A short reach takes a step for so many pixels.
const STEP_PIXELS = 4.0;
// How deep what is seen is taken to be, as a share of the reach.
const THICKNESS = 0.3;
// Of the view's height. Reaching further costs more than it shows.
const LONGEST_REACH = 0.3;

// One side of the sky is cut into 32 bands that each give a matte surface as much light: up to a height whose
// sine is h, that is h² of it (after Therrien, Levesque and Gilet).
fn bands_below(offset: vec3f, normal: vec3f) -> u32 {
    let height = max(dot(offset, normal), 0.0);
    return (1u << u32(min(height * height / max(dot(offset, offset), 1e-30) * 32.0 + 0.5, 31.0))) - 1u;
}

@fragment
fn find_occluders(in: FullScreen) -> @location(0) vec2u {
    let pixel = min(floor(in.pixel.xy) * 2.0 + 0.5, view.size - 0.5);
    let ahead = distance_of(depth_at(pixel));
    if depth_at(pixel) == 0.0 || occlusion_share(ahead) == 0.0 {
        return bitcast<vec2u>(vec2f(1.0, ahead));
    }
    let point = offset_at(pixel, ahead);
    let axes = axes_around(normal_at(pixel));
    let reach = min(view.occlusion_radius, metres_per_pixel(ahead) * view.size.y * LONGEST_REACH);
    // Each of 4 × 4 texels has directions and steps of its own, and the blur averages them.
    let cell = vec2u(in.pixel.xy) % 4u;
    let number = cell.x + 4u * ((cell.y + cell.x * 2u) % 4u);
    let steps = clamp(ceil(reach / (STEP_PIXELS * metres_per_pixel(ahead))), 2.0, MOST_STEPS);
    let to_back = direction_at(pixel) * (THICKNESS * reach);
    let own_clip = view.clip_from_offset * vec4f(point, 1.0);
    var hidden = 0.0;
    for (var direction = 0u; direction < view.occlusion_directions; direction++) {
        let angle = (f32(direction) + (f32(number) + 0.5) / 16.0) * (2.0 * PI / f32(view.occlusion_directions));
        let along = view.clip_from_offset * vec4f((axes[0] * cos(angle) + axes[1] * sin(angle)) * reach, 0.0);
        let stagger = fract(f32(number * view.occlusion_directions + direction) * 0.618034);
        var covered = 0u;
        for (var step = 0.0; step < steps; step += 1.0) {
            let part = (step + stagger) / steps;
            let sampled = floor(pixel_of_clip(own_clip + along * (part * part))) + 0.5;
            let front = solid_at(sampled) - point;
            let is_seen = all(sampled > vec2f(0.0)) && all(sampled < view.size) && any(sampled != pixel);
            covered |= select(0u, bands_below(front, axes[2]) & ~bands_below(front + to_back, axes[2]), is_seen && dot(front, front) < 2.25 * reach * reach);
        }
        hidden += f32(countOneBits(covered)) / f32(32u * view.occlusion_directions);
    }
    return bitcast<vec2u>(vec2f(saturate(1.0 - hidden * view.occlusion_strength * occlusion_share(ahead)), ahead));
}

// Five taps with halves at the ends, so that every cell of the pattern counts once.
fn blurred_along(step: vec2i, middle: vec2i) -> vec2f {
    let last = vec2i(textureDimensions(unblurred)) - 1;
    let own = bitcast<vec2f>(textureLoad(unblurred, middle, 0).xy);
    if occlusion_share(own.y) == 0.0 {
        return own;
    }
    let tolerance = 48.0 * metres_per_pixel(own.y);
    var sum = vec2f(own.x, 1.0);
    for (var tap = 0; tap < 4; tap++) {
        let reach = tap - select(1, 2, tap < 2);
        let found = bitcast<vec2f>(textureLoad(unblurred, clamp(middle + step * reach, vec2i(0), last), 0).xy);
        let gap = (found.y - own.y) / tolerance;
        sum += vec2f(found.x, 1.0) * (select(1.0, 0.5, abs(reach) == 2) * saturate(1.0 - gap * gap));
    }
    return vec2f(sum.x / sum.y, own.y);
}

@fragment
fn blur_across(in: FullScreen) -> @location(0) vec2u {
    return bitcast<vec2u>(blurred_along(vec2i(1, 0), vec2i(in.pixel.xy)));
}

@fragment
fn blur_down(in: FullScreen) -> @location(0) vec2u {
    return bitcast<vec2u>(blurred_along(vec2i(0, 1), vec2i(in.pixel.xy)));
}
