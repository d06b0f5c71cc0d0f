// The light of the surroundings. A shader that uses this declares `environment`, `smooth_sampler` and `view_has`.

// The light from around a direction, as a lobe of this roughness gathers it. At 1 that is the cosine lobe.
fn surroundings(direction: vec3f, roughness: f32) -> vec3f {
    if view_has(ENVIRONMENT) {
        let level = f32(textureNumLevels(environment) - 1u) - BLURRED_LEVELS * (1.0 - roughness) * (1.0 - roughness);
        let texel = textureSampleLevel(environment, smooth_sampler, environment_direction(direction), max(level, 0.0));
        return texel.rgb * view.environment_brightness;
    }
    let ambient = mix(view.ground, view.sky, saturate(0.5 + 0.5 * direction.y / max(roughness, 0.02)));
    if view_has(SKY) {
        return sky_surroundings(direction, roughness, ambient);
    }
    return ambient;
}

// A rough lobe blurs the sky so much that the ambient light will do, and saves reading the cube.
fn sky_surroundings(direction: vec3f, roughness: f32, ambient: vec3f) -> vec3f {
    let blurred = ambient * (1.0 + view.haze.lean * dot(direction.xz, view.haze.to_sun.xz));
    let sharpness = saturate((0.7 - roughness) / 0.25);
    if sharpness == 0.0 {
        return blurred;
    }
    let texel = textureSampleLevel(environment, smooth_sampler, direction, roughness / SKY_ROUGHNESS_PER_LEVEL);
    return mix(blurred, texel.rgb * view.environment_brightness, sharpness);
}

// From 0 in a cloud's shadow to 1 outside it. The alpha of the sky's cube is a map of those shadows.
fn cloudless_share(offset: vec3f) -> f32 {
    if !view_has(SKY) || view_has(ENVIRONMENT) || view.haze.cloud_shade == 0.0 {
        return 1.0;
    }
    let height = view.position.y + offset.y;
    let at_sea_level = offset.xz - view.haze.shadow_slope * height;
    let shade = textureSampleLevel(environment, smooth_sampler, vec3f(at_sea_level.x, SHADE_MAP_REACH, at_sea_level.y), 0.0).a;
    return 1.0 - shade * view.haze.cloud_shade * saturate((view.haze.cloud_top - height) / CLOUD_DEPTH);
}

// A rough lobe leans from the mirror direction towards the normal (Lagarde and de Rousiers).
fn mirrored_surroundings(to_eye: vec3f, normal: vec3f, roughness: f32) -> vec3f {
    let alpha = roughness * roughness;
    let direction = mix(normal, reflect(-to_eye, normal), (1.0 - alpha) * (sqrt(1.0 - alpha) + alpha));
    return surroundings(unit_or_zero(direction), roughness);
}

// The part of a lobe that Schlick's weight picks out is narrower, and lies between the mirror direction and the horizon.
fn grazing_surroundings(to_eye: vec3f, normal: vec3f, roughness: f32) -> vec3f {
    let ahead = unit_or_zero(normal * dot(normal, to_eye) - to_eye);
    let direction = mix(reflect(-to_eye, normal), ahead + 0.3 * normal, roughness * roughness);
    return surroundings(unit_or_zero(direction), min(roughness, 0.55));
}
