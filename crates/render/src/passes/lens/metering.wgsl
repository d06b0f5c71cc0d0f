// Automatic exposure: finds the geometric mean of a stage's light, and moves the gain towards what makes that grey.

struct Metering {
    // The least and the greatest gain.
    range: vec2f,
    // The share of the way to go in this frame.
    rate: f32,
    // What the light has been multiplied by already, which is left as a compensation.
    exposure: f32,
}

@group(0) @binding(0) var<uniform> metering: Metering;
@group(0) @binding(1) var source: texture_2d<f32>;
// 0 before the first frame.
@group(0) @binding(2) var<storage, read_write> gain: f32;

const MIDDLE_GREY = 0.18;
const LANES = 64u;

var<workgroup> sums: array<vec2f, LANES>;

@compute @workgroup_size(LANES)
fn meter(@builtin(local_invocation_index) lane: u32) {
    var sum = vec2f(0.0);
    for (var row = 0u; row < LANES; row++) {
        let uv = (vec2f(vec2u(lane, row)) + 0.5) / f32(LANES);
        let light = valid_light(textureLoad(source, vec2u(uv * vec2f(textureDimensions(source))), 0));
        let luminance = luminance_of(light.rgb) / max(light.a * metering.exposure, 1e-12);
        // The middle of the picture counts for more, and what is black for no more than what is very dark.
        let weight = saturate(light.a) * (1.0 - 1.5 * dot(uv - 0.5, uv - 0.5));
        sum += vec2f(log2(max(luminance, 0.25 * MIDDLE_GREY / metering.range.y)), 1.0) * weight;
    }
    sums[lane] = sum;
    workgroupBarrier();
    if lane == 0u {
        for (var other = 1u; other < LANES; other++) {
            sum += sums[other];
        }
        let wanted = clamp(select(1.0, MIDDLE_GREY / exp2(sum.x / sum.y), sum.y > 0.0), metering.range.x, metering.range.y);
        gain = select(wanted, gain * pow(wanted / gain, metering.rate), gain > 0.0);
    }
}
