// What a sky does to all things on its stage.

struct Haze {
    to_sun: vec3f,
    // The camera's metres above the sea, kept within the air.
    height: f32,
    // The parts of the light at the horizon: see `Horizon`.
    even: vec3f,
    // What the haze scatters in a metre at sea level.
    mie: f32,
    sunward: vec3f,
    // The share of sunlight that a cloud takes away.
    cloud_shade: f32,
    away: vec3f,
    cloud_top: f32,
    glow: vec3f,
    // The share by which ambient light is brighter on the sun's side.
    lean: vec3f,
    // Of the gases and of the haze, at the camera.
    densities: vec2f,
    // Metres along x and z that lead one metre up towards the light.
    shadow_slope: vec2f,
}

// Rayleigh's and Henyey and Greenstein's, each with a mean of 1.
fn gas_phase(cosine: f32) -> f32 {
    return 0.75 + 0.75 * cosine * cosine;
}

fn forward_phase(cosine: f32, forwardness: f32) -> f32 {
    let nearness = inverseSqrt(1.0 + forwardness * forwardness - 2.0 * forwardness * cosine);
    return (1.0 - forwardness * forwardness) * nearness * nearness * nearness;
}

// Keeps the colour of the brightest parts of the sky, which the tone map would turn white.
fn softened(light: vec3f) -> vec3f {
    return light / (1.0 + 0.4 * largest(light));
}

// The light of endless air, at this cosine of the angle to the sun.
fn haze_light(cosine: f32) -> vec3f {
    let side = 0.5 + 0.5 * cosine;
    let gases = mix(view.haze.away, view.haze.sunward, side * side) * gas_phase(cosine);
    return softened(view.haze.even + gases + view.haze.glow * forward_phase(cosine, FORWARDNESS));
}

// Beer's law, in air that thins exponentially with height down to a little below the sea.
fn haze_before(offset: vec3f) -> Veil {
    let squared = max(dot(offset, offset), 1e-12);
    let nearness = inverseSqrt(squared);
    let thinned = offset.y / (1000.0 * SCALE_HEIGHTS);
    let there = exp(max(view.haze.height + offset.y, -1500.0) / (-1000.0 * SCALE_HEIGHTS));
    let means = select((view.haze.densities - there) / thinned, view.haze.densities, abs(offset.y) < 4.0);
    let columns = means * (squared * nearness);
    let clear = exp(-RAYLEIGH * (GAS_HAZE / 1000.0) * columns.x - view.haze.mie * columns.y);
    return Veil(clear, haze_light(dot(offset, view.haze.to_sun) * nearness) * (1.0 - clear));
}
