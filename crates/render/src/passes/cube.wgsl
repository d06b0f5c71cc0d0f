// Not of unit length. `place` runs from 0 to 1 across the face.
fn cube_point(face: u32, place: vec2f) -> vec3f {
    let at = place * 2.0 - 1.0;
    switch face {
        case 0u: { return vec3f(1.0, -at.y, -at.x); }
        case 1u: { return vec3f(-1.0, -at.y, at.x); }
        case 2u: { return vec3f(at.x, 1.0, at.y); }
        case 3u: { return vec3f(at.x, -1.0, -at.y); }
        case 4u: { return vec3f(at.x, -at.y, 1.0); }
        default: { return vec3f(-at.x, -at.y, -1.0); }
    }
}

// The inverse: the place, and then the face.
fn place_on_cube(direction: vec3f) -> vec3f {
    let sizes = abs(direction);
    let d = direction / largest(sizes);
    var at = vec3f(d.x * d.z, -d.y, 4.0 + f32(d.z < 0.0));
    if sizes.x >= max(sizes.y, sizes.z) {
        at = vec3f(-d.z * d.x, -d.y, f32(d.x < 0.0));
    } else if sizes.y >= sizes.z {
        at = vec3f(d.x, d.z * d.y, 2.0 + f32(d.y < 0.0));
    }
    return vec3f(at.xy * 0.5 + 0.5, at.z);
}
