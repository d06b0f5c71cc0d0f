// What all steps of global illumination share.

struct Gathering {
    // From an offset of this frame to the clip space of the one before, with no jitter.
    last_clip_from_offset: mat4x4f,
    // A point's distance ahead of the last eye, as a plane of offsets.
    last_ahead: vec4f,
    // The camera, which is not the eye in a mirror.
    camera: vec3f,
    root: u32,
    // The side of a cell of the radiance cache at the camera, and how it grows with each metre.
    cell_side: vec2f,
    // In texels; 0 if there is no history.
    last_size: vec2u,
    jitter: vec2f,
    frame: u32,
    // From the last frame's exposure to this one's.
    rescale: f32,
    lamp_count: u32,
    cell_count: u32,
    most_updates: u32,
    probe_rays: u32,
    bounce: f32,
    // The metres that the eye has moved.
    travel: f32,
    switches: u32,
    // Between the taps of the filter, in texels.
    spacing: i32,
}

@group(0) @binding(2) var<uniform> gathering: Gathering;
@group(0) @binding(3) var<storage> hierarchy: array<vec4u>;
@group(0) @binding(4) var<storage> sky_table: array<vec4f>;
@group(0) @binding(5) var<storage> lamps: array<Light>;
@group(0) @binding(6) var<storage, read_write> cache_index: array<atomic<u32>>;
@group(0) @binding(7) var<storage, read_write> cells: array<Cell>;
@group(0) @binding(8) var<storage, read_write> regions: array<Region>;
@group(0) @binding(9) var environment: texture_cube<f32>;
@group(0) @binding(10) var smooth_sampler: sampler;
@group(0) @binding(11) var solid_depth: texture_depth_2d;
@group(0) @binding(12) var prepass: texture_2d<u32>;
@group(0) @binding(13) var finishes: texture_2d<u32>;
@group(0) @binding(14) var last_light: texture_2d<f32>;
@group(0) @binding(15) var first_source: texture_2d<u32>;
@group(0) @binding(16) var second_source: texture_2d<u32>;
@group(0) @binding(17) var first_target: texture_storage_2d<rgba32uint, write>;
@group(0) @binding(18) var second_target: texture_storage_2d<rgba32uint, write>;
@group(0) @binding(19) var reflectance: texture_2d<f32>;

fn view_has(feature: u32) -> bool {
    return (view.features & feature) != 0u;
}

fn is_on(switch_bit: u32) -> bool {
    return (gathering.switches & switch_bit) != 0u;
}

// Where a point was in the last picture, from 0 to 1; far outside that if it was behind the eye.
fn last_uv_of(offset: vec3f) -> vec2f {
    let clip = gathering.last_clip_from_offset * vec4f(offset, 1.0);
    return select(vec2f(-10.0), vec2f(clip.x, -clip.y) / clip.w * 0.5 + 0.5, clip.w > 0.0);
}
