// Multiplies the colours of triangles by the means of their textures, since a ray cannot read any texture.

struct Tint {
    uv: vec2f,
    side: f32,
    // Of the unit whose last word is tinted, from the start of the shape.
    address: u32,
}

struct Run {
    shape: u32,
    first: u32,
    count: u32,
    has_holes: u32,
}

@group(0) @binding(0) var<uniform> run: Run;
@group(0) @binding(1) var<storage> tints: array<Tint>;
@group(0) @binding(2) var<storage, read_write> hierarchy: array<u32>;
@group(0) @binding(3) var image: texture_2d<f32>;
@group(0) @binding(4) var repeating_sampler: sampler;

@compute @workgroup_size(64)
fn tint(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= run.count {
        return;
    }
    let own = tints[run.first + id.x];
    let size = vec2f(textureDimensions(image));
    let texel = textureSampleLevel(image, repeating_sampler, own.uv, log2(max(0.7 * own.side * sqrt(size.x * size.y), 1.0)));
    let alpha = select(1.0, texel.a, run.has_holes != 0u);
    let word = 4u * (run.shape + own.address) + 3u;
    hierarchy[word] = pack4x8unorm(unpack4x8unorm(hierarchy[word]) * vec4f(sqrt(saturate(texel.rgb / max(alpha, 1e-3))), alpha));
}
