// Appended to every shader.

const PI = 3.14159265;

struct FullScreen {
    @builtin(position) pixel: vec4f,
    @location(0) uv: vec2f,
}

// One triangle that covers the target.
@vertex
fn full_screen(@builtin(vertex_index) index: u32) -> FullScreen {
    let uv = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0;
    return FullScreen(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv);
}

// Both are premultiplied, so that what covers a glowing thing also covers its glow.
struct ColorAndGlow {
    @location(0) color: vec4f,
    @location(1) glow: vec4f,
}

// Zero in place of NaN, infinity and negative light. It tests bits, since compilers may assume
// that floats are finite.
fn valid_light(light: vec4f) -> vec4f {
    return select(vec4f(0.0), light, bitcast<vec4u>(light) < vec4u(0x7f800000u));
}

fn largest(v: vec3f) -> f32 {
    return max(v.x, max(v.y, v.z));
}
