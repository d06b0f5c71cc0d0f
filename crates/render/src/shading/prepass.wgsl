// What the prepass leaves for a pixel of a mesh: the metres that it has moved since the frame before, as three halves,
// and its normal in two bytes. Zeros stand for no motion and no normal.

fn pack_prepass(normal: vec3f, moved: vec3f) -> vec2u {
    let steps = vec2u(folded(normal) * 127.0 + 128.5);
    let packed_normal = select(steps.x | (steps.y << 8u), 0u, all(normal == vec3f(0.0)));
    return vec2u(pack2x16float(moved.xy), pack2x16float(vec2f(moved.z, 0.0)) | (packed_normal << 16u));
}

fn prepass_motion(texel: vec2u) -> vec3f {
    return vec3f(unpack2x16float(texel.x), unpack2x16float(texel.y).x);
}

fn prepass_normal(texel: vec2u) -> vec3f {
    let steps = vec2u(texel.y >> 16u, texel.y >> 24u) & vec2u(255u);
    return select(unfolded((vec2f(steps) - 128.0) / 127.0), vec3f(0.0), steps.x == 0u);
}
