// Fills the coarse map of a terrain. `shading/relief.wgsl` says what it holds.

struct Step {
    origin: vec3f,
    first_step: u32,
    to_sun: vec3f,
    end_step: u32,
    // In metres.
    texel: vec2f,
    first: vec2u,
}

struct Relief {
    corner: vec2f,
    density: vec2f,
    size: vec2u,
    texels: array<vec2u>,
}

@group(0) @binding(0) var<uniform> step: Step;
@group(0) @binding(1) var heights: texture_2d<f32>;
@group(0) @binding(2) var<storage, read_write> relief: Relief;
// For each line of the sweep: the height of the shadow, and the metres to what casts it.
@group(0) @binding(3) var<storage, read_write> lines: array<vec2f>;

const OPEN_BITS = 0xff000000u;
// Half the angle over which the sun sets behind a ridge: a little more than its true radius.
const SUN_RADIUS = 0.008;
// The most steps by which a texel counts as above the shadow, or it would outshine its neighbours.
const SUNNIEST = 2.0;

fn height_at(texel: vec2i) -> f32 {
    return textureLoad(heights, clamp(texel, vec2i(0), vec2i(textureDimensions(heights)) - 1), 0).x;
}

// In eight directions, how far the horizon rises over the ground's own slope.
@compute @workgroup_size(8, 8)
fn find_open_sky(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(heights);
    if all(id.xy == vec2u(0u)) {
        relief.corner = step.origin.xz;
        relief.density = 1.0 / step.texel;
        relief.size = size;
    }
    let texel = vec2i(step.first + id.xy);
    if any(vec2u(texel) >= size) {
        return;
    }
    let own = height_at(texel);
    var hidden = 0.0;
    for (var direction = 0; direction < 8; direction++) {
        let angle = f32(direction) * (PI / 4.0);
        let along = vec2i(round(vec2f(cos(angle), sin(angle))));
        let metres = length(vec2f(along) * step.texel);
        let slope = (height_at(texel + along) - height_at(texel - along)) / (2.0 * metres);
        var horizon = max(slope, 0.0);
        for (var steps = 1; steps <= SKY_REACH; steps *= 2) {
            horizon = max(horizon, (height_at(texel + along * steps) - own) / (metres * f32(steps)));
        }
        let tangents = vec2f(horizon, max(slope, 0.0));
        let sines = tangents * inverseSqrt(1.0 + tangents * tangents);
        hidden += (sines.x - sines.y) / 8.0;
    }
    let index = u32(texel.y) * size.x + u32(texel.x);
    let open = pack4x8unorm(vec4f(0.0, 0.0, 0.0, 1.0 - hidden));
    relief.texels[index] = vec2u(bitcast<u32>(own + step.origin.y), (relief.texels[index].y & ~OPEN_BITS) | open);
}

// Each thread follows one ray of sunlight over the map, a row or a column at a time, and carries its shadow along.
@compute @workgroup_size(THREADS)
fn sweep_shade(@builtin(global_invocation_id) id: vec3u) {
    let flat = max(length(step.to_sun.xz), 1e-6);
    let away = select(-step.to_sun.xz, vec2f(0.0, 1.0), flat <= 1e-6) / step.texel;
    // From here on, y is the axis that the light mostly runs along.
    let is_turned = abs(away.x) > abs(away.y);
    let stride = select(away, away.yx, is_turned) / max(abs(away.x), abs(away.y));
    let whole = vec2i(textureDimensions(heights));
    let size = select(whole, whole.yx, is_turned);
    let metres = length(select(stride, stride.yx, is_turned) * step.texel);
    let fall = metres * step.to_sun.y / flat;
    let start = i32(id.x) - select(0, size.y, stride.x > 0.0);

    var shadow = select(lines[id.x], vec2f(-1e30, 0.0), step.first_step == 0u);
    for (var number = i32(step.first_step); number < min(i32(step.end_step), size.y); number++) {
        let drift = stride.x * f32(number);
        let nearest = vec2i(start + i32(round(drift)), select(size.y - 1 - number, number, stride.y > 0.0));
        if nearest.x < 0 || nearest.x >= size.x {
            continue;
        }
        let aside = drift - round(drift);
        let other = nearest + vec2i(i32(sign(aside)), 0);
        let texel = select(nearest, nearest.yx, is_turned);
        let height = mix(height_at(texel), height_at(select(other, other.yx, is_turned)), abs(aside));
        shadow += vec2f(-fall, metres);
        let depth = bitcast<u32>(max(shadow.x - height, -SUNNIEST * metres)) >> 16u;
        let penumbra = pack4x8unorm(vec4f(0.0, 0.0, sqrt(shadow.y * SUN_RADIUS / 255.0), 0.0));
        let index = texel.y * whole.x + texel.x;
        relief.texels[index].y = (relief.texels[index].y & OPEN_BITS) | depth | penumbra;
        shadow = select(shadow, vec2f(height, 0.0), height >= shadow.x);
    }
    lines[id.x] = shadow;
}
