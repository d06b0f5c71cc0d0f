// Places are offsets from the camera, so that distant worlds do not shake. Light is in units of white:
// 1 makes a matte surface show its colour.
struct View {
    // First, since the software Vulkan of Mesa 22 may compile a shader again whenever the first word changes.
    features: u32,
    pixels_per_point: f32,
    size: vec2f,
    clip_from_offset: mat4x4f,
    // From a pixel's coordinates to its point one metre ahead; with no perspective, to its point beside the camera.
    rays: mat3x3f,
    position: vec3f,
    exposure: f32,
    right: vec3f,
    seconds: f32,
    up: vec3f,
    orthographic: u32,
    forward: vec3f,
    // The near distance; with no perspective, the far one.
    depth_scale: f32,
    // What lies behind it is left out, as what is behind a mirror must be.
    clip_plane: vec4f,
    // Premultiplied. It shows in mirrors and through glass.
    background: vec4f,
    to_sun: vec3f,
    cascades: u32,
    sun: vec3f,
    // In the order of `Inspection`.
    inspection: u32,
    cascade_ends: vec4f,
    sky: vec3f,
    environment_brightness: f32,
    ground: vec3f,
    // The logarithm of the fog's density at the camera.
    fog_level: f32,
    fog: vec3f,
    fog_thinning: f32,
    // The cosine and sine of its rotation.
    environment_turn: vec2f,
    occlusion_radius: f32,
    occlusion_strength: f32,
    light_count: u32,
    light_tiles_across: u32,
    // The distance at which the last slice of the light grid ends.
    lit_distance: f32,
    elapsed: f32,
    // From its pixels to those of the light grid and the solid depth, which are fewer in what follows upscaling.
    drawn_share: vec2f,
    // TAA averages sharper textures into a smooth picture.
    mip_bias: f32,
    occlusion_directions: u32,
    // The texels of global illumination, and the pixels along a side of one.
    gathered_size: vec2u,
    gathered_stride: f32,
    // The share of the surroundings that nothing shadows.
    sky_leak: f32,
    // The cells of volumetric fog across and down, and the distance at which it ends.
    froxels: vec2f,
    fog_reach: f32,
    contact_reach: f32,
    sea_extinction: vec3f,
    sea_level: f32,
    // Of soft shadows: the tangent of the sun's angular radius, and the radius of other lights.
    sun_spread: f32,
    light_radius: f32,
    haze: Haze,
}

@group(0) @binding(0) var<uniform> view: View;

const SHOW_NORMALS = 0u;
const SHOW_LODS = 3u;
const SHOW_CLUSTERS = 4u;

// Metres ahead of the camera, from reversed depth.
fn distance_of(depth: f32) -> f32 {
    return select(view.depth_scale / max(depth, 1e-12), (1.0 - depth) * view.depth_scale, view.orthographic != 0u);
}

fn offset_at(pixel: vec2f, ahead: f32) -> vec3f {
    let ray = view.rays * vec3f(pixel, 1.0);
    return select(ray * ahead, ray + view.forward * ahead, view.orthographic != 0u);
}

fn direction_at(pixel: vec2f) -> vec3f {
    return select(normalize(view.rays * vec3f(pixel, 1.0)), view.forward, view.orthographic != 0u);
}

fn pixel_of(offset: vec3f) -> vec2f {
    return pixel_of_clip(view.clip_from_offset * vec4f(offset, 1.0));
}

fn pixel_of_clip(clip: vec4f) -> vec2f {
    return (vec2f(clip.x, -clip.y) / max(clip.w, 1e-12) + 1.0) / 2.0 * view.size;
}

fn metres_per_pixel(ahead: f32) -> f32 {
    return length(view.rays[0]) * select(ahead, 1.0, view.orthographic != 0u);
}

// The offset, as many metres nearer to the eye.
fn pulled_nearer(offset: vec3f, metres: f32) -> vec3f {
    return offset - select(unit_or_zero(offset), view.forward, view.orthographic != 0u) * metres;
}

// The share of light from this offset that gets through fog whose density falls exponentially with height.
fn fog_clearness(offset: vec3f) -> f32 {
    let thinned = view.fog_thinning * offset.y;
    let densities = exp(min(vec2f(view.fog_level, view.fog_level - thinned), vec2f(40.0)));
    let is_level = abs(thinned) < 0.01;
    let mean = select((densities.x - densities.y) / thinned, (densities.x + densities.y) / 2.0, is_level);
    return exp(-mean * length(offset));
}

// What the air between the eye and a point does to the light from there.
struct Veil {
    // The share that gets through.
    clear: vec3f,
    added: vec3f,
}

// Of `features`, only FOG and SKY count.
fn veil_before(offset: vec3f, features: u32) -> Veil {
    var veil = Veil(vec3f(1.0), vec3f(0.0));
    if (features & SKY) != 0u {
        veil = haze_before(offset);
    }
    if (features & FOG) != 0u {
        let clearness = fog_clearness(offset);
        veil = Veil(veil.clear * clearness, mix(view.fog, veil.added, clearness));
    }
    return veil;
}

// What reaches the eye of the light that leaves this offset, with what the air on the way adds.
fn through_air(light: vec3f, offset: vec3f, features: u32) -> vec3f {
    let veil = veil_before(offset, features);
    return light * veil.clear + veil.added;
}

// From the world to the environment's own axes.
fn environment_direction(direction: vec3f) -> vec3f {
    let turn = view.environment_turn;
    return vec3f(turn.x * direction.x - turn.y * direction.z, direction.y, turn.y * direction.x + turn.x * direction.z);
}

// How much of the ambient occlusion is left at a distance. It fades out where it would be too narrow to see.
fn occlusion_share(distance: f32) -> f32 {
    let least_pixels = max(0.005 * view.size.y, 1.5);
    return saturate(2.0 * (view.occlusion_radius / (least_pixels * metres_per_pixel(distance)) - 1.0));
}
