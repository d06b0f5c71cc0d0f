// Draws dark lines along creases and silhouettes, from the normals and the depth.

fn effect(uv: vec2f) -> vec4f {
    var edge = 0.0;
    for (var axis = 0; axis < 2; axis++) {
        let beside = uv + vec2f(vec2i(axis, 1 - axis)) / view.size;
        let gap = abs(1.0 - distance_at(beside) / distance_at(uv));
        edge = max(edge, max(distance(normal_at(beside), normal_at(uv)), 5.0 * gap));
    }
    let light = picture_at(uv);
    return vec4f(light.rgb * (1.0 - smoothstep(0.3, 0.6, edge)), light.a);
}
