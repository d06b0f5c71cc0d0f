// What all of the sky's shaders can read.

struct Sky {
    // From the world to the stars' own axes.
    to_stars: mat3x3f,
    to_moon: vec3f,
    night: f32,
    sun_disc: vec3f,
    flare: f32,
    rescattered: vec3f,
    gain: f32,
    night_glow: vec3f,
    overcast: f32,
    // To the sun or the moon, whichever lights the clouds.
    to_light: vec3f,
    // Above this value of the cover map there are clouds.
    threshold: f32,
    cloud_light: vec3f,
    // Metres from the camera up to their undersides.
    cloud_base: f32,
    cloud_ambient: vec3f,
    has_clouds: u32,
    // The light of the world below the horizon.
    ground: vec3f,
    // Where the camera is in the two noises, which drift with the wind.
    billow_shift: vec3f,
    cover_shift: vec2f,
    // Of the picture of the clouds, in texels.
    cloud_size: vec2f,
}

@group(0) @binding(1) var<uniform> sky: Sky;
@group(0) @binding(2) var air_table: texture_2d<f32>;
@group(0) @binding(3) var cover_map: texture_2d<f32>;
@group(0) @binding(4) var billows: texture_3d<f32>;
// What the pass before has drawn: the clouds, or how much of the sun shows.
@group(0) @binding(5) var drawn: texture_2d<f32>;
@group(0) @binding(6) var smooth_sampler: sampler;
@group(0) @binding(7) var repeating_sampler: sampler;

// With no perspective there would be one direction only, so the sky gets a perspective of its own.
fn sky_ray(pixel: vec2f) -> vec3f {
    return view.rays * vec3f(pixel, 1.0) + view.forward * (f32(view.orthographic) * view.size.y * metres_per_pixel(1.0));
}

// Radians, in the middle of the picture.
fn pixel_angle() -> f32 {
    return select(length(view.rays[0]), 1.0 / view.size.y, view.orthographic != 0u);
}

// Twice as wide as the real one, which looks too small in a picture.
fn sun_radius() -> f32 {
    return max(0.0095, 2.0 * pixel_angle());
}

// From 0 to 1, and unlike that of its neighbours: Jimenez's interleaved gradient noise.
fn dither(pixel: vec2f) -> f32 {
    return fract(52.9829189 * fract(dot(pixel, vec2f(0.06711056, 0.00583715))));
}

// One of `count` points that fill the unit disc evenly.
fn spiral(index: f32, count: f32) -> vec2f {
    const GOLDEN_ANGLE = 2.3999632;
    return vec2f(cos(index * GOLDEN_ANGLE), sin(index * GOLDEN_ANGLE)) * sqrt(index / count);
}
