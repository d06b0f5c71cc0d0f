// A coarse map of the stage's terrain, with the shade that it casts.

struct Relief {
    // The world's x and z of the first texel, and texels to a metre.
    corner: vec2f,
    density: vec2f,
    // Zero with no terrain.
    size: vec2u,
    // A height; then the metres from there up to the sunlight, as the upper half of a float, and a byte each for
    // the square root of the penumbra's height and for the open share of the sky.
    texels: array<vec2u>,
}

@group(0) @binding(1) var<storage> relief: Relief;

struct Lie {
    height: f32,
    // Negative in the sun.
    shadow_depth: f32,
    penumbra: f32,
    open: f32,
}

fn relief_texel(index: u32) -> vec4f {
    let texel = relief.texels[index];
    return vec4f(bitcast<f32>(texel.x), bitcast<f32>(texel.y << 16u), unpack4x8unorm(texel.y).zw);
}

// The lie of the land under a point. Where there is none, it is far below and in the sun.
fn lie_under(position: vec3f) -> Lie {
    let place = (position.xz - relief.corner) * relief.density;
    let last = vec2f(relief.size) - 1.0;
    if any(place < vec2f(-0.5)) || any(place > last + 0.5) || relief.size.x == 0u {
        return Lie(-1e6, -1e6, 1.0, 1.0);
    }
    let cell = clamp(floor(place), vec2f(0.0), last - 1.0);
    let part = saturate(place - cell);
    let north = u32(cell.y) * relief.size.x + u32(cell.x);
    let south = north + relief.size.x;
    let found = mix(mix(relief_texel(north), relief_texel(north + 1u), part.x), mix(relief_texel(south), relief_texel(south + 1u), part.x), part.y);
    return Lie(found.x, found.y, 0.06 / relief.density.x + 255.0 * found.z * found.z, found.w);
}

// From 0 in the terrain's shadow to 1 outside it, so many metres over the ground.
fn share_over(lie: Lie, metres: f32) -> f32 {
    return smoothstep(-1.0, 1.0, (metres - lie.shadow_depth) / lie.penumbra);
}
