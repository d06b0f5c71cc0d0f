// The solid surface at a pixel, by depth alone. A shader that uses this declares `solid_depth`.

fn depth_at(pixel: vec2f) -> f32 {
    return textureLoad(solid_depth, vec2i(clamp(pixel, vec2f(0.0), view.size - 1.0)), 0);
}

fn solid_at(pixel: vec2f) -> vec3f {
    return offset_at(pixel, distance_of(depth_at(pixel)));
}

// The step to a neighbour on the same surface: the side where depth, which is linear on a plane, bends least.
fn along_surface(pixel: vec2f, step: vec2f) -> vec3f {
    let depth = depth_at(pixel);
    let bend_ahead = abs(2.0 * depth_at(pixel + step) - depth_at(pixel + 2.0 * step) - depth);
    let bend_behind = abs(2.0 * depth_at(pixel - step) - depth_at(pixel - 2.0 * step) - depth);
    let is_ahead = all(pixel + 2.0 * step < view.size) && (bend_ahead < bend_behind || any(pixel < 2.0 * step));
    let side = select(-1.0, 1.0, is_ahead);
    return (solid_at(pixel + side * step) - solid_at(pixel)) * side;
}

fn normal_by_depth(pixel: vec2f) -> vec3f {
    let down = unit_or_zero(along_surface(pixel, vec2f(0.0, 1.0)));
    return unit_or_zero(cross(down, unit_or_zero(along_surface(pixel, vec2f(1.0, 0.0)))));
}
