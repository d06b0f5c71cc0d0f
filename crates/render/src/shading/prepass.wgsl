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

// For global illumination it also leaves a finish: the normal of the lobe that reflects, in 11 bits twice, its
// smoothness in 7 bits, and whether the mesh is metallic, is unlit and is among what rays can meet.
fn pack_finish(lobe: vec4f, metallic: bool, unlit: bool, traced: bool) -> u32 {
    let steps = vec2u(folded(lobe.xyz) * 1023.0 + 1023.5);
    let switches = u32(metallic) | (u32(unlit) << 1u) | (u32(traced) << 2u);
    return steps.x | (steps.y << 11u) | (u32(saturate(1.0 - lobe.w) * 127.0 + 0.5) << 22u) | (switches << 29u);
}

fn finish_normal(finish: u32) -> vec3f {
    return unfolded(vec2f(vec2u(finish, finish >> 11u) & vec2u(2047u)) / 1023.0 - 1.0);
}

fn finish_roughness(finish: u32) -> f32 {
    return 1.0 - f32((finish >> 22u) & 127u) / 127.0;
}

fn is_metallic(finish: u32) -> bool {
    return (finish & (1u << 29u)) != 0u;
}

fn is_unlit(finish: u32) -> bool {
    return (finish & (1u << 30u)) != 0u;
}

fn is_traced(finish: u32) -> bool {
    return finish >= 1u << 31u;
}
