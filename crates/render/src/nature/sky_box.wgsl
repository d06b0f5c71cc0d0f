// What shows where nothing solid was drawn: the sky box, the fog, or both.

@group(0) @binding(1) var panorama: texture_2d<f32>;
@group(0) @binding(2) var repeating_sampler: sampler;

override SKY_BOX: bool;

// Its depth is 0, as far as can be.
@fragment
fn shade_sky_box(in: FullScreen) -> @location(0) vec4f {
    let direction = normalize(view.rays * vec3f(in.pixel.xy, 1.0) + view.forward * (f32(view.orthographic) * view.size.y * metres_per_pixel(1.0)));
    var light = vec4f(0.0);
    if SKY_BOX {
        light = vec4f(panorama_light(environment_direction(direction)) * view.environment_brightness, 1.0);
    }
    // Fog that never thins would hide all of a sky box.
    if (view.features & FOG) != 0u && (!SKY_BOX || view.fog_thinning > 0.0) {
        light = mix(vec4f(view.fog, 1.0), light, fog_clearness(direction * 1e7));
    }
    return vec4f(min(light.rgb * view.exposure, vec3f(BRIGHTEST_HALF)), light.a);
}
