fn panorama_light(direction: vec3f) -> vec3f {
    let half_row = 0.5 / f32(textureDimensions(panorama).y);
    let across = 0.5 + atan2(direction.z, direction.x) / (2.0 * PI);
    let down = clamp(atan2(length(direction.xz), direction.y) / PI, half_row, 1.0 - half_row);
    return textureSampleLevel(panorama, repeating_sampler, vec2f(across, down), 0.0).rgb;
}
