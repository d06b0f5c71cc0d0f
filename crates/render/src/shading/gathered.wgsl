// What global illumination leaves for a view, in one texture. Its rows hold the diffuse light for each texel of a
// coarser picture, then the reflections for the same texels, and then a grid of probes that fills the frustum.
//
// Such light has two parts: in `rgb` what the scene sends, times the exposure, and in `a` the share of the
// surroundings that is open. A surface in the open therefore gets exactly the surroundings, with no noise.

const DIFFUSE = 0;
const REFLECTED = 1;
// The distance of the nearest slice of probes. Each next one is twice as far.
const NEAREST_PROBE = 0.25;

struct Gathered {
    light: vec4f,
    // 0 if there is no surface.
    distance: f32,
    // Roughly the luminance of the surroundings that `light.a` is a share of.
    surroundings: f32,
    normal: vec3f,
    // How many frames it is the mean of.
    count: f32,
    roughness: f32,
}

// The share of a reflection that is taken to be diffuse light, since it is as wide. At 1, no ray is spent on it. A
// panorama may have small, bright lights, which even the roughest reflection shows.
fn diffuse_share(roughness: f32) -> f32 {
    return select(smoothstep(0.5, 0.65, roughness), 0.0, view_has(ENVIRONMENT));
}

fn pack_light(light: vec4f) -> vec2u {
    let finite = clamp(light, vec4f(-BRIGHTEST_HALF), vec4f(BRIGHTEST_HALF));
    return vec2u(pack2x16float(finite.xy), pack2x16float(finite.zw));
}

fn unpack_light(words: vec2u) -> vec4f {
    return vec4f(unpack2x16float(words.x), unpack2x16float(words.y));
}

fn pack_gathered(g: Gathered) -> vec4u {
    let stops = u32(clamp(6.0 * log2(max(g.surroundings, 1e-30)) + 144.5, 0.0, 255.0));
    let rest = vec4f(folded(g.normal) * (127.0 / 255.0) + 128.0 / 255.0, g.count * (4.0 / 255.0), g.roughness);
    return vec4u(pack_light(g.light), (bitcast<u32>(g.distance) & ~255u) | stops, pack4x8unorm(rest));
}

fn unpack_gathered(texel: vec4u) -> Gathered {
    let rest = unpack4x8unorm(texel.w);
    let normal = unfolded((rest.xy * 255.0 - 128.0) / 127.0);
    let luminance = exp2(f32(texel.z & 255u) / 6.0 - 24.0);
    return Gathered(unpack_light(texel.xy), bitcast<f32>(texel.z & ~255u), luminance, normal, rest.z * (255.0 / 4.0), rest.w);
}

fn is_in_picture(texel: vec2i) -> bool {
    return all(vec2u(texel) < view.gathered_size);
}

fn address_of(texel: vec2i, layer: i32) -> vec2i {
    return texel + vec2i(0, layer * i32(view.gathered_size.y));
}

fn gathered_in(image: texture_2d<u32>, texel: vec2i, layer: i32) -> Gathered {
    return unpack_gathered(select(vec4u(0u), textureLoad(image, address_of(texel, layer), 0), is_in_picture(texel)));
}

// The middle of the pixel that stands for a texel.
fn pixel_of_texel(texel: vec2i) -> vec2f {
    return min(vec2f(texel) * view.gathered_stride + 0.5, view.size * view.drawn_share - 0.5) / view.drawn_share;
}

// From 1 for a texel on the plane of a surface to 0 for one that is far off it.
fn likeness(other: Gathered, texel: vec2i, offset: vec3f, normal: vec3f, tolerance: f32) -> f32 {
    let gap = dot(offset_at(pixel_of_texel(texel), other.distance) - offset, normal) / tolerance;
    let steepness = 1.0 + gap * gap;
    return select(1.0 / (steepness * steepness), 0.0, other.distance == 0.0);
}

// A probe holds light as first-order spherical harmonics: its mean, and its rise along y, x and z.
fn probe_address(probe: vec3i, first_row: u32) -> vec2i {
    return vec2i(probe.x + PROBES.x * probe.z, i32(first_row) + 2 * probe.y);
}

fn probe_in(image: texture_2d<u32>, probe: vec3i, first_row: u32) -> mat4x4f {
    let first = textureLoad(image, probe_address(probe, first_row), 0);
    let second = textureLoad(image, probe_address(probe, first_row) + vec2i(0, 1), 0);
    return mat4x4f(unpack_light(first.xy), unpack_light(first.zw), unpack_light(second.xy), unpack_light(second.zw));
}

// `uv` runs from 0 to 1 across the picture.
fn probes_at(image: texture_2d<u32>, first_row: u32, uv: vec2f, distance: f32) -> mat4x4f {
    let wanted = vec3f(uv * vec2f(PROBES.xy) - 0.5, log2(max(distance / NEAREST_PROBE, 1.0)));
    let place = clamp(wanted, vec3f(0.0), vec3f(PROBES) - 1.001);
    var sum = mat4x4f();
    for (var corner = 0; corner < 8; corner++) {
        let probe = vec3i(place) + vec3i(corner & 1, (corner >> 1u) & 1, corner >> 2u);
        let nearness = 1.0 - abs(place - vec3f(probe));
        sum += probe_in(image, probe, first_row) * (nearness.x * nearness.y * nearness.z);
    }
    return sum;
}

// The terms of those harmonics for the light from a direction.
fn harmonics_of(direction: vec3f) -> vec4f {
    return vec4f(1.0, direction.yxz);
}

fn probed_in(image: texture_2d<u32>, first_row: u32, offset: vec3f, normal: vec3f) -> vec4f {
    return probes_at(image, first_row, pixel_of(offset) / view.size, dot(offset, view.forward)) * harmonics_of(normal * (2.0 / 3.0));
}

// A point of a surface in the picture.
struct Spot {
    pixel: vec2f,
    offset: vec3f,
    normal: vec3f,
}

// Of the four nearest texels, those on the same surface count.
struct Upsampled {
    sum: vec4f,
    weight: f32,
}

fn upsampled(image: texture_2d<u32>, spot: Spot, layer: i32, normal: vec3f) -> Upsampled {
    let place = max(spot.pixel * view.drawn_share - 0.5, vec2f(0.0)) / view.gathered_stride;
    let tolerance = 0.7 * view.gathered_stride * metres_per_pixel(dot(spot.offset, view.forward)) / view.drawn_share.y;
    var total = Upsampled();
    for (var corner = 0; corner < 4; corner++) {
        let texel = vec2i(place) + vec2i(corner & 1, corner >> 1u);
        let found = gathered_in(image, texel, layer);
        let nearness = 1.02 - abs(place - vec2f(texel));
        let facing = saturate(dot(found.normal, normal));
        let weight = nearness.x * nearness.y * (facing * facing * facing * facing + 0.002) * likeness(found, texel, spot.offset, spot.normal, tolerance);
        total = Upsampled(total.sum + found.light * weight, total.weight + weight);
    }
    return total;
}

// What blends, or is too thin to have a texel of its own, is lit by the probes.
fn diffuse_at(image: texture_2d<u32>, spot: Spot) -> vec4f {
    const ENOUGH = 2e-5;
    let found = upsampled(image, spot, DIFFUSE, spot.normal);
    if found.weight >= ENOUGH {
        return found.sum / found.weight;
    }
    return (found.sum + probed_in(image, 2u * view.gathered_size.y, spot.offset, spot.normal) * (ENOUGH - found.weight)) / ENOUGH;
}

// `lobe` is a normal and a roughness.
fn reflected_at(image: texture_2d<u32>, spot: Spot, lobe: vec4f, diffuse: vec4f) -> vec4f {
    let blurred = diffuse_share(lobe.w);
    if blurred == 1.0 {
        return diffuse;
    }
    const LEAST = 1e-4;
    let found = upsampled(image, spot, REFLECTED, lobe.xyz);
    return mix((found.sum + diffuse * LEAST) / (found.weight + LEAST), diffuse, blurred);
}

// Rays are too sparse, and their filter too wide, for creases of a few pixels. This gives the share of the light that
// those leave, from the depth around. A shader that uses it has `solids.wgsl`.
fn crease_share(spot: Spot, turn: f32) -> f32 {
    const TAPS = 8.0;
    const PIXELS = 5.0;
    let reach = 3.0 * PIXELS * metres_per_pixel(dot(spot.offset, view.forward));
    var hidden = 0.0;
    for (var tap = 0.0; tap < TAPS; tap += 1.0) {
        let step = spiral_tap(tap, TAPS, turn);
        let way = solid_at(floor(spot.pixel + step.xy * (1.0 / step.z + step.z * (PIXELS - 1.0))) + 0.5) - spot.offset;
        let far = length(way) + 1e-9;
        hidden += saturate(dot(way, spot.normal) / far - 0.15) * saturate(1.5 - far / reach);
    }
    return 1.0 - 0.9 * hidden / TAPS;
}
