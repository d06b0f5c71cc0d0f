// What the lighting needs of a shader that has no material, such as that of terrain.

const FEATURES = 0u;

fn has(feature: u32) -> bool {
    return false;
}

fn absorption() -> vec3f {
    return vec3f(0.0);
}

fn fragment_at(clip: vec4f, normal: vec3f) -> Fragment {
    var f: Fragment;
    f.is_front = true;
    f.pixel = clip.xy;
    f.distance = distance_of(clip.z);
    f.offset = offset_at(f.pixel, f.distance);
    f.position = view.position + f.offset;
    f.to_eye = -direction_at(f.pixel);
    f.normal = normal;
    return f;
}

fn paint(color: vec3f, normal: vec3f, roughness: f32) -> Surface {
    var s: Surface;
    s.color = color;
    s.alpha = 1.0;
    s.normal = normal;
    s.roughness = roughness;
    s.occlusion = 1.0;
    s.ior = 1.5;
    s.specular = 1.0;
    s.specular_color = vec3f(1.0);
    return s;
}

// Whether a mirror's view leaves it out.
fn is_behind_mirror(offset: vec3f) -> bool {
    return view_has(CLIPPED) && dot(view.clip_plane, vec4f(offset, 1.0)) < 0.0;
}

// What a solid thing writes, from the light that leaves it.
fn solid_pixel(light: vec3f, offset: vec3f) -> vec4f {
    return vec4f(min(through_air(light, offset, VIEW_FEATURES) * view.exposure, vec3f(BRIGHTEST_HALF)), 1.0);
}
