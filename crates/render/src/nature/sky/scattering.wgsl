// The light of the clear sky, as `Air` works it out. Lengths are in kilometres, and `rise` is the sine of an elevation.

// The length of a ray from `height` that lies below the height `ceiling`.
fn way_below(ceiling: f32, height: f32, rise: f32) -> f32 {
    let past_lowest = (EARTH_RADIUS + height) * rise;
    let half_chord = sqrt(max((ceiling - height) * (2.0 * EARTH_RADIUS + ceiling + height) + past_lowest * past_lowest, 0.0));
    return max(half_chord - max(past_lowest, -half_chord), 0.0);
}

// The gases and the haze along a rising ray, as lengths at sea level: Chapman's function, within 6%.
fn columns_above(height: f32, rise: f32) -> vec2f {
    let slant = rise + sqrt(rise * rise + 8.0 / PI * SCALE_HEIGHTS / (EARTH_RADIUS + height));
    return SCALE_HEIGHTS * exp(-height / SCALE_HEIGHTS) * 2.0 / slant;
}

fn sunlight_at(height: f32, rise: f32, mie: f32) -> vec3f {
    var columns = columns_above(height, abs(rise));
    var unshaded = 1.0;
    if rise < 0.0 {
        let lowest = max((EARTH_RADIUS + height) * sqrt(saturate(1.0 - rise * rise)) - EARTH_RADIUS, -2.0);
        columns = 2.0 * columns_above(lowest, 0.0) - columns;
        unshaded = saturate(1.0 + lowest / 2.0);
    }
    let ozone = (way_below(40.0, height, rise) - way_below(10.0, height, rise)) / 2.0;
    return exp(-RAYLEIGH * columns.x - mie * columns.y - OZONE * ozone) * unshaded;
}

fn scattered_light(direction: vec3f, to_sun: vec3f, cosine: f32) -> vec3f {
    let start = view.haze.height / 1000.0;
    let way = way_below(AIR_TOP, start, direction.y);
    let haze = view.haze.mie * 1000.0;
    var light = vec3f(0.0);
    var clear = vec3f(1.0);
    for (var index = 0.5; index < AIR_STEPS; index += 1.0) {
        let along = index / AIR_STEPS;
        let point = vec3f(0.0, EARTH_RADIUS + start, 0.0) + direction * (way * along * along);
        let height = max(length(point) - EARTH_RADIUS, 0.0);
        let densities = exp(-height / SCALE_HEIGHTS);
        let rayleigh = RAYLEIGH * densities.x;
        let mie = haze * densities.y;
        let loss = rayleigh + mie + OZONE * saturate(1.0 - abs(height - 25.0) / 15.0);
        let passed = exp(-loss * (2.0 * way * along / AIR_STEPS));
        let turned = rayleigh * gas_phase(cosine) + mie * forward_phase(cosine, FORWARDNESS);
        let sunlight = sunlight_at(height, dot(normalize(point), to_sun), haze);
        light += clear * (1.0 - passed) / loss * (sunlight * turned + sky.rescattered * (rayleigh + mie));
        clear *= passed;
    }
    return light;
}

// Across the table, the bearing turns away from the sun's; down it, the elevation rises, slowly at first.
fn table_light(place: vec2f) -> vec3f {
    let to_sun = vec3f(length(view.haze.to_sun.xz), view.haze.to_sun.y, 0.0);
    let ahead = 1.0 - 2.0 * place.x * place.x;
    let bearing = vec3f(ahead, 0.0, sqrt(saturate(1.0 - ahead * ahead)));
    let direction = normalize(mix(bearing, vec3f(0.0, 1.0, 0.0), place.y * place.y));
    // A stage is flat, so the round Earth's horizon is lifted to eye level.
    let height = view.haze.height / 1000.0;
    let rise = mix(-sqrt(height * (2.0 * EARTH_RADIUS + height)) / (EARTH_RADIUS + height), 1.0, direction.y);
    let cosine = dot(direction, to_sun);
    let scattered = scattered_light(bearing * sqrt(saturate(1.0 - rise * rise)) + vec3f(0.0, rise, 0.0), to_sun, cosine);
    let light = softened(scattered * sky.gain + sky.night_glow * mix(0.3, 1.0, exp(-5.0 * direction.y)));
    // It ends in just the colour that distant things fade to.
    let shaded = sky.overcast * saturate(1.0 + sky.cloud_base / CLOUD_DEPTH);
    return mix(light, haze_light(cosine), max(exp(-45.0 * direction.y), shaded * exp(-4.0 * direction.y)));
}

// The sky without clouds, sun or stars, and the ground below it.
fn air_light(direction: vec3f) -> vec3f {
    if direction.y < 0.0 {
        // Lower than the sea, so that it fades into the horizon even for a camera that stands on it.
        let veil = haze_before(direction * ((view.haze.height + 1500.0) / max(-direction.y, 1e-4)));
        // Seen from high up, a sea ends a little below the horizon, and the gap must not show as a dark line.
        let gap = smoothstep(-0.1, -0.03, direction.y);
        return mix(sky.ground * veil.clear + veil.added, haze_light(dot(direction, view.haze.to_sun)), gap);
    }
    let level = length(direction.xz);
    let ahead = dot(direction.xz, view.haze.to_sun.xz) / max(level * length(view.haze.to_sun.xz), 1e-9);
    let place = sqrt(saturate(vec2f(0.5 - 0.5 * ahead, direction.y / (direction.y + level))));
    let size = vec2f(textureDimensions(air_table));
    return textureSampleLevel(air_table, smooth_sampler, (place * (size - 1.0) + 0.5) / size, 0.0).rgb;
}

// Fog that never thins would hide all of the sky, so for the sky it is a layer around the camera.
fn fogged(light: vec3f, direction: vec3f, metres: f32) -> vec3f {
    const LAYER = 150.0;
    if (view.features & FOG) == 0u {
        return light;
    }
    let way = select(min(metres, LAYER / max(direction.y, 1e-6)), metres, view.fog_thinning > 0.0);
    return mix(view.fog, light, fog_clearness(direction * way));
}
