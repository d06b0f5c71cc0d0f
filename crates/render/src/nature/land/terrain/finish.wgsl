// The ground's patterns at a pixel. Each is laid on from above, and on cliffs from the sides, so that none stretches.

@group(1) @binding(7) var reliefs: texture_2d_array<f32>;
@group(1) @binding(8) var pictures: texture_2d_array<f32>;

override HAS_PICTURES: bool;

// Crags give way to others four times as large where they repeat after this many pixels, and so are never seen to.
const CRAG_PIXELS = 170.0;
// The sizes of crags that repeat along with `Coating.eye`.
const NEAR_SIZES = 2.0;
// A grain has faded out where it repeats after this many pixels.
const GRAIN_PIXELS = 70.0;
// A picture moves to another place so often as the mottle runs from 0 to 1, which it does within so many spans.
const PICTURE_PLACES = 12.0;
const PICTURE_SPANS = 90.0;
const WARMTH = vec3f(0.3, 0.02, -0.24);

// A pixel on the ground.
struct Footprint {
    offset: vec3f,
    across: vec3f,
    down: vec3f,
    // How much it is seen along each axis.
    planes: vec3f,
    metres: f32,
}

// All is around 0.
struct Bumps {
    shade: f32,
    warmth: f32,
    // Added to the normal.
    tilt: vec3f,
}

fn footprint_of(f: Fragment) -> Footprint {
    let facing = f.normal * f.normal * vec3f(1.0, 2.0, 1.0);
    let planes = max(facing - 0.75 * largest(facing), vec3f(0.0));
    return Footprint(f.offset, dpdx(f.offset), dpdy(f.offset), planes / dot(planes, vec3f(1.0)), metres_per_pixel(length(f.offset)));
}

// The two axes of a plane: to the right in the pattern, and down it.
fn on_plane(v: vec3f, axis: u32) -> vec2f {
    return select(vec2f(select(v.x, v.z, axis == 0u), -v.y), v.xz, axis == 1u);
}

// `texel` is from −½ to ½.
fn add_relief(sum: Bumps, texel: vec4f, axis: u32) -> Bumps {
    let tilt = select(select(vec3f(texel.y, -texel.z, 0.0), vec3f(0.0, -texel.z, texel.y), axis == 0u), vec3f(texel.y, 0.0, texel.z), axis == 1u);
    return Bumps(sum.shade + 2.0 * texel.x, sum.warmth + 2.0 * texel.w, sum.tilt + 2.0 * tilt);
}

fn tinted(color: vec3f, relief: Bumps, strength: f32) -> vec3f {
    return color * (1.0 + (relief.shade + WARMTH * relief.warmth) * strength);
}

fn crag_place(at: Footprint, size: f32) -> vec3f {
    return (at.offset + select(terrain.eye, coating.eye, size <= NEAR_SIZES)) * (exp2(-2.0 * size) / CRAG_METRES) + size * 0.37;
}

// A reading's derivatives are wrong only where it starts or ends, and there it has no weight.
@diagnostic(off, derivative_uniformity)
fn add_crags(sum: Bumps, even: vec3f, odd: vec3f, weights: vec2f, axis: u32) -> Bumps {
    if weights.x + weights.y <= 0.0 {
        return sum;
    }
    let first = textureSample(reliefs, pattern_sampler, on_plane(even, axis), coating.crags) - 0.5;
    let second = textureSample(reliefs, pattern_sampler, on_plane(odd, axis), coating.crags) - 0.5;
    return add_relief(sum, first * weights.x + second * weights.y, axis);
}

// What all grains share, at the two sizes that suit the distance.
fn crags_at(at: Footprint) -> Bumps {
    if coating.crags < 0 {
        return Bumps();
    }
    let half_size = max(0.25 * log2(at.metres * (4.0 * CRAG_PIXELS / CRAG_METRES)), 0.0);
    let blend = 2.0 * abs(half_size - round(half_size));
    // The mean of two unrelated readings is flatter than either.
    let weights = normalize(vec2f(1.0 - blend, blend));
    let even = crag_place(at, 2.0 * round(half_size));
    let odd = crag_place(at, 2.0 * floor(half_size) + 1.0);
    var sum = add_crags(Bumps(), even, odd, weights * at.planes.y, 1u);
    sum = add_crags(sum, even, odd, weights * at.planes.x, 0u);
    return add_crags(sum, even, odd, weights * at.planes.z, 2u);
}

// What a layer's own pattern adds to its mean colour and to the normal.
struct Finish {
    color: vec3f,
    relief: Bumps,
}

fn add_pattern(sum: Finish, index: u32, at: Footprint, weight: f32, axis: u32) -> Finish {
    if weight <= 0.0 {
        return sum;
    }
    let layer = &coating.layers[index];
    let uv = on_plane(at.offset + layer.eye, axis) * layer.spans_per_metre;
    let across = on_plane(at.across, axis) * layer.spans_per_metre;
    let down = on_plane(at.down, axis) * layer.spans_per_metre;
    if !HAS_PICTURES || layer.picture < 0 {
        let texel = textureSampleGrad(reliefs, pattern_sampler, uv, layer.relief, across, down) - 0.5;
        return Finish(sum.color + layer.mean * (texel.x + WARMTH * texel.w) * (2.0 * weight), add_relief(sum.relief, texel * weight, axis));
    }
    // A picture is blended from two places that the mottle picks, so that it does not repeat (after Quilez).
    let wandering = on_plane(at.offset + terrain.eye, axis) * (layer.spans_per_metre / PICTURE_SPANS);
    let number = textureSampleLevel(mottle_sheet, repeating_sampler, wandering, 0, 0.0).w * PICTURE_PLACES;
    let blend = smoothstep(0.3, 0.7, fract(number));
    let uvs = uv.xyxy + fract((floor(number) + vec4f(0.0, 0.0, 1.0, 1.0)) * vec4f(0.618, 0.414, 0.618, 0.414));
    let color = mix(
        textureSampleGrad(pictures, pattern_sampler, uvs.xy, layer.picture, across, down),
        textureSampleGrad(pictures, pattern_sampler, uvs.zw, layer.picture, across, down),
        blend,
    );
    let texel = mix(
        textureSampleGrad(reliefs, pattern_sampler, uvs.xy, layer.relief, across, down),
        textureSampleGrad(reliefs, pattern_sampler, uvs.zw, layer.relief, across, down),
        blend,
    );
    return Finish(sum.color + (layer.tint * color.rgb - layer.mean) * weight, add_relief(sum.relief, (texel - 0.5) * weight, axis));
}

fn add_finish(before: Finish, index: u32, share: f32, at: Footprint) -> Finish {
    let layer = &coating.layers[index];
    let nearness = select(saturate(1.5 - 1.5 * GRAIN_PIXELS * at.metres * layer.spans_per_metre), 1.0, HAS_PICTURES && layer.picture >= 0);
    if layer.relief < 0 || share * nearness <= 0.0 {
        return before;
    }
    let weights = at.planes * (share * nearness);
    var sum = add_pattern(before, index, at, weights.y, 1u);
    sum = add_pattern(sum, index, at, weights.x, 0u);
    return add_pattern(sum, index, at, weights.z, 2u);
}
