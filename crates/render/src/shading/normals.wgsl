// Only meshes leave their normals, so that of anything else comes from depth.
fn normal_at(pixel: vec2f) -> vec3f {
    let normal = prepass_normal(textureLoad(prepass, vec2u(pixel), 0).xy);
    if any(normal != vec3f(0.0)) {
        return normal;
    }
    return normal_by_depth(pixel);
}
