// Lists the texels of a small cube of the panorama, for rays that aim at its lights. Each has its light, and the share
// of all that is brighter than the mean up to and including it. One more entry holds that mean, the sum of what
// is brighter, and the mean of the rest.

const THREADS = 128u;
const RUN = SKY_TEXELS / THREADS;

@group(0) @binding(0) var source: texture_cube<f32>;
@group(0) @binding(1) var smooth_sampler: sampler;
@group(0) @binding(2) var<storage, read_write> table: array<vec4f>;

var<workgroup> sums: array<f32, THREADS>;

// The sum over the threads before this one, and over all.
fn summed(own: f32, lane: u32) -> vec2f {
    workgroupBarrier();
    sums[lane] = own;
    workgroupBarrier();
    var sum = vec2f(0.0);
    for (var other = 0u; other < THREADS; other++) {
        sum += vec2f(select(0.0, sums[other], other < lane), sums[other]);
    }
    return sum;
}

@compute @workgroup_size(THREADS)
fn list_sky(@builtin(local_invocation_index) lane: u32) {
    let level = log2(f32(textureDimensions(source).x / SKY_SIDE));
    var own = 0.0;
    for (var index = lane * RUN; index < (lane + 1u) * RUN; index++) {
        let point = cube_point(index / (SKY_SIDE * SKY_SIDE), (vec2f(vec2u(index, index / SKY_SIDE) % SKY_SIDE) + 0.5) / f32(SKY_SIDE));
        let solid_angle = 4.0 / f32(SKY_SIDE * SKY_SIDE) * pow(dot(point, point), -1.5);
        table[index] = vec4f(textureSampleLevel(source, smooth_sampler, point, level).rgb, solid_angle);
        own += luminance_of(table[index].rgb) * solid_angle;
    }
    let mean = summed(own, lane).y / (4.0 * PI);
    own = 0.0;
    for (var index = lane * RUN; index < (lane + 1u) * RUN; index++) {
        own += max(luminance_of(table[index].rgb) - mean, 0.0) * table[index].w;
        table[index].w = own;
    }
    let bright = summed(own, lane);
    for (var index = lane * RUN; index < (lane + 1u) * RUN; index++) {
        table[index].w = (bright.x + table[index].w) / max(bright.y, 1e-30);
    }
    if lane == 0u {
        table[SKY_TEXELS] = vec4f(mean, select(0.0, bright.y, bright.y > 0.1 * mean), mean - bright.y / (4.0 * PI), 0.0);
    }
}
