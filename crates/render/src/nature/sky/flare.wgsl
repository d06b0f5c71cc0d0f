// The sun's glare, and its ghosts in the lens.

@group(1) @binding(0) var stage: StageTexture;

// How much of the sun's disc shows. It is far brighter than anything before it, so the picture itself tells.
@fragment
fn measure_sun() -> @location(0) vec4f {
    const TAPS = 48.0;
    let middle = pixel_of(view.haze.to_sun);
    let radius = 0.85 * sun_radius() / pixel_angle();
    let whole = max(min(largest(sky.sun_disc) * view.exposure, BRIGHTEST_HALF), 1e-6);
    var shown = 0.0;
    for (var tap = 0.5; tap < TAPS; tap += 1.0) {
        let pixel = clamp(middle + spiral(tap, TAPS) * radius, vec2f(0.0), view.size - 1.0);
        let light = valid_light(textureLoad(stage, vec2u(pixel), i32(tap) % SAMPLES));
        shown += saturate((largest(light.rgb) - 2.0 * view.exposure) / whole);
    }
    let margin = min(middle, view.size - middle) / view.size.y;
    return vec4f(shown / TAPS * smoothstep(0.0, 0.08, min(margin.x, margin.y)));
}

struct Spot {
    @builtin(position) clip: vec4f,
    // From −1 to 1.
    @location(0) place: vec2f,
    @location(1) @interpolate(flat) light: vec3f,
    @location(2) @interpolate(flat) index: u32,
}

// The first is the glare. They lie on the line from the sun through the middle of the picture.
@vertex
fn place_spot(@builtin(vertex_index) corner: u32, @builtin(instance_index) index: u32) -> Spot {
    // Where on that line, and the radius as a share of half the picture's height.
    var places = array<vec2f, SPOTS>(vec2f(1.0, 0.6), vec2f(0.55, 0.045), vec2f(0.3, 0.09), vec2f(-0.25, 0.06), vec2f(-0.55, 0.15), vec2f(-0.95, 0.26));
    var tints = array<vec3f, SPOTS>(vec3f(1.0, 0.93, 0.8), vec3f(0.05, 0.04, 0.015), vec3f(0.012, 0.03, 0.018), vec3f(0.04, 0.02, 0.035), vec3f(0.008, 0.018, 0.028), vec3f(0.013, 0.009, 0.005));
    let shown = textureLoad(drawn, vec2u(0u), 0).x;
    let place = vec2f(vec2u(corner & 1u, corner >> 1u)) * 2.0 - 1.0;
    let sun = view.clip_from_offset * vec4f(view.haze.to_sun, 0.0);
    let radius = select(0.0, places[index].y, shown > 0.0) * vec2f(view.size.y / view.size.x, 1.0);
    let light = tints[index] * sky.sun_disc * (shown * sky.flare * view.exposure / SUN_DISC);
    return Spot(vec4f(sun.xy / sun.w * places[index].x + place * radius, 0.0, 1.0), place, light, index);
}

@fragment
fn shade_spot(in: Spot) -> @location(0) vec4f {
    let away = length(in.place);
    var strength: f32;
    if in.index == 0u {
        let angle = atan2(in.place.y, in.place.x + 1e-9);
        let streaks = pow(abs(cos(3.0 * angle + 0.5)), 40.0) + 0.4 * pow(abs(cos(7.0 * angle)), 12.0);
        let fade = saturate(1.0 - away);
        strength = (1.6 / (1.0 + 260.0 * away * away) + 0.1 + 0.3 * streaks / (1.0 + 14.0 * away)) * fade * fade;
    } else {
        // The shape of an iris with six rounded blades, a little brighter at its rim.
        let folded = abs(in.place);
        let edge = mix(max(folded.y, dot(folded, vec2f(0.866, 0.5))) / 0.866, away, 0.4);
        strength = (1.0 - smoothstep(0.75, 1.0, edge)) * (0.7 + 0.6 * edge * edge);
    }
    return vec4f(min(in.light * strength, vec3f(BRIGHTEST_HALF / 2.0)), 0.0);
}
