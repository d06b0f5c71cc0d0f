// What is lit.

override VIEW_FEATURES: u32;

fn view_has(feature: u32) -> bool {
    return (VIEW_FEATURES & feature) != 0u && ((FEATURES & GENERAL) == 0u || (view.features & feature) != 0u);
}

// Where a pixel lies. Directions are of unit length, in the world's axes.
struct Fragment {
    position: vec3f,
    // From the camera.
    offset: vec3f,
    // Of the side that is seen, before any normal texture; zero if the mesh has none.
    normal: vec3f,
    tangent: vec4f,
    to_eye: vec3f,
    uv: vec2f,
    uv2: vec2f,
    pixel: vec2f,
    // Metres ahead of the camera.
    distance: f32,
    is_front: bool,
    custom: vec4f,
}

// The terms are those of `Material` in Rust.
struct Surface {
    color: vec3f,
    alpha: f32,
    normal: vec3f,
    metallic: f32,
    roughness: f32,
    occlusion: f32,
    emissive: vec3f,
    unlit: bool,
    ior: f32,
    specular: f32,
    specular_color: vec3f,
    clearcoat: f32,
    clearcoat_roughness: f32,
    clearcoat_normal: vec3f,
    sheen: vec3f,
    sheen_roughness: f32,
    transmission: f32,
    // In metres.
    thickness: f32,
    dispersion: f32,
    diffuse_transmission: f32,
    diffuse_transmission_color: vec3f,
    anisotropy: f32,
    // The way along which it is rougher, in the world's axes.
    anisotropy_direction: vec3f,
    iridescence: f32,
    iridescence_ior: f32,
    // In nanometres.
    iridescence_thickness: f32,
}
