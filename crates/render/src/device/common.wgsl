// Appended to every shader.

const PI = 3.14159265;
// Any more would be infinite in a 16-bit float.
const BRIGHTEST_HALF = 65000.0;

struct FullScreen {
    @builtin(position) pixel: vec4f,
    @location(0) uv: vec2f,
}

// One triangle that covers the target.
@vertex
fn full_screen(@builtin(vertex_index) index: u32) -> FullScreen {
    return corner_of_screen(index);
}

fn corner_of_screen(index: u32) -> FullScreen {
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

fn luminance_of(light: vec3f) -> f32 {
    return dot(light, vec3f(0.2126, 0.7152, 0.0722));
}

fn unit_or_zero(v: vec3f) -> vec3f {
    return v * inverseSqrt(max(dot(v, v), 1e-36));
}

fn to_srgb(linear: vec3f) -> vec3f {
    return select(1.055 * pow(linear, vec3f(1.0 / 2.4)) - 0.055, 12.92 * linear, linear <= vec3f(0.0031308));
}

fn from_srgb(encoded: vec3f) -> vec3f {
    return select(pow((encoded + 0.055) / 1.055, vec3f(2.4)), encoded / 12.92, encoded <= vec3f(0.04045));
}

fn premultiplied(color: vec4f) -> vec4f {
    return vec4f(color.rgb * color.a, color.a);
}

fn unpack_color(halves: vec2u) -> vec4f {
    return vec4f(unpack2x16unorm(halves.x), unpack2x16unorm(halves.y));
}

// Axes whose third is this unit vector, after Duff and others.
fn axes_around(z: vec3f) -> mat3x3f {
    let side = select(-1.0, 1.0, z.z >= 0.0);
    let a = -1.0 / (side + z.z);
    let b = z.x * z.y * a;
    return mat3x3f(vec3f(1.0 + side * z.x * z.x * a, side * b, -side * z.x), vec3f(b, side + z.y * z.y * a, -z.y), z);
}

// Mesa's software Vulkan gives neighbouring vertices and pixels one answer to `textureDimensions(image, level)`.
fn size_at(image: texture_2d<f32>, level: u32) -> vec2f {
    return vec2f(max(textureDimensions(image) >> vec2u(level), vec2u(1u)));
}

// A direction in 32 bits, by folding an octahedron flat. Zero has a code of its own.
const NO_DIRECTION = 0x80008000u;

fn unfolded(flat: vec2f) -> vec3f {
    let z = 1.0 - abs(flat.x) - abs(flat.y);
    return normalize(vec3f(flat + select(vec2f(1.0), vec2f(-1.0), flat >= vec2f(0.0)) * saturate(-z), z));
}

fn folded(direction: vec3f) -> vec2f {
    let flat = direction.xy / max(dot(abs(direction), vec3f(1.0)), 1e-30);
    return select(flat, (1.0 - abs(flat.yx)) * select(vec2f(-1.0), vec2f(1.0), flat >= vec2f(0.0)), direction.z < 0.0);
}

fn unpack_direction(packed: u32) -> vec3f {
    return select(unfolded(unpack2x16snorm(packed)), vec3f(0.0), packed == NO_DIRECTION);
}

fn pack_direction(direction: vec3f) -> u32 {
    return select(pack2x16snorm(folded(direction)), NO_DIRECTION, all(direction == vec3f(0.0)));
}

// Cofactors turn normals rightly under any scale, and inside out under a mirror.
fn cofactors(rows: mat3x3f) -> mat3x3f {
    return mat3x3f(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
}

// Jimenez's interleaved gradient noise, from 0 to 1.
fn dither_at(pixel: vec2f) -> f32 {
    return fract(52.9829189 * fract(dot(pixel, vec2f(0.06711056, 0.00583715))));
}

// One of `count` points that cover the unit disc evenly, with its length, on Vogel's spiral. `turn` is in whole turns.
fn spiral_tap(tap: f32, count: f32, turn: f32) -> vec3f {
    let angle = 2.39996323 * tap + 2.0 * PI * turn;
    return vec3f(cos(angle), sin(angle), 1.0) * sqrt((tap + 0.5) / count);
}
