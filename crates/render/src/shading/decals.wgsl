// A decal draws the far faces of its box, and shades the solid surface that shows within that.

// From an offset to the box's own space. The rows travel where other meshes have their colour, tangent and coordinates.
fn decal_rows(in: Varyings) -> mat3x4f {
    return mat3x4f(in.color, in.tangent, in.uvs);
}

fn with_decal_rows(given: Varyings, placement: mat4x3f) -> Varyings {
    let axes = mat3x3f(placement[0], placement[1], placement[2]);
    let inverse = cofactors(axes) * (1.0 / determinant(axes));
    let eye = (view.position - placement[3]) * inverse;
    var out = given;
    out.color = vec4f(inverse[0], eye.x);
    out.tangent = vec4f(inverse[1], eye.y);
    out.uvs = vec4f(inverse[2], eye.z);
    return out;
}

fn under_decal(given: Fragment, rows: mat3x4f) -> Fragment {
    var f = given;
    f.is_front = true;
    f.distance = distance_of(depth_at(f.pixel));
    f.offset = offset_at(f.pixel, f.distance);
    f.position = view.position + f.offset;
    f.normal = normal_by_depth(f.pixel);
    f.tangent = vec4f(unit_or_zero(rows[0].xyz - f.normal * dot(f.normal, rows[0].xyz)), 1.0);
    f.uv = (vec4f(f.offset, 1.0) * rows).xy * vec2f(1.0, -1.0) + 0.5;
    f.uv2 = f.uv;
    return f;
}

// It fades out towards the ends of its box, and on surfaces that would stretch it.
fn decal_share(f: Fragment, rows: mat3x4f) -> f32 {
    let place = abs(vec4f(f.offset, 1.0) * rows);
    let facing = dot(f.normal, unit_or_zero(rows[2].xyz));
    return select(0.0, saturate(10.0 * (0.5 - place.z)) * smoothstep(0.1, 0.4, facing), largest(place) < 0.5);
}
