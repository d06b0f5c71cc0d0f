// A plant near by, as its own mesh.

// How far a leaf trembles, as a share of how far the top leans.
const FLUTTER = 0.12;

struct Corner {
    @location(1) position: vec3f,
    @location(2) normal: vec3f,
    // With the leafiness in its alpha.
    @location(3) color: vec4f,
    @location(4) uv: vec2f,
}

struct OnPart {
    @builtin(position) pixel: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat) nearness: f32,
    @location(2) unmapped: f32,
    @location(3) shaded_at: vec3f,
    @location(4) ambient: vec3f,
    @location(5) sun: vec3f,
    @location(6) haze: vec3f,
    // Only lamps need these two.
    @location(7) clear: vec3f,
    @location(8) normal: vec3f,
}

fn turned(v: vec3f, turn: vec2f) -> vec3f {
    return vec3f(turn.x * v.x + turn.y * v.z, v.y, turn.x * v.z - turn.y * v.x);
}

@vertex
fn place_corner(@location(0) index: u32, corner: Corner) -> OnPart {
    let plant = plant_at(index);
    let turn = vec2f(cos(plant.turn * TAU), sin(plant.turn * TAU));
    let leafiness = corner.color.a;
    let up = saturate(corner.position.y / kind.height);
    let trembling = FLUTTER * leafiness * wave(dot(corner.position, vec3f(2.3, 1.7, 3.1)) / kind.radius + plant.turn, 233.0);
    let bent = (plant.lean * up + plant.lean.zxx * trembling) * (up * kind.height);
    let upright = turned(corner.position, turn);
    let offset = plant.root + (upright + bent + slope_lift(plant, upright)) * plant.size;

    let normal = mix(turned(corner.normal, turn), plant.ground, FLATTENING * kind.blend);
    let light = daylight_at(plant, offset, normal.y);
    let color = corner.color.rgb;
    return OnPart(
        view.clip_from_offset * vec4f(offset, 1.0),
        corner.uv,
        plant.nearness,
        unmapped_share(up),
        offset + shadow_lift(plant, leafiness),
        color * light.ambient,
        color * light.sun * sun_share(dot(normal, view.to_sun), sun_response(offset, leafiness)),
        light.haze,
        color * light.clear,
        normal,
    );
}

@fragment
fn shade_part(in: OnPart) -> Covering {
    let texel = textureSample(colors, repeating_sampler, in.uv, 0);
    let samples = samples_under(texel.a);
    let noise = dither(in.pixel.xy);
    if samples == 0u || noise >= in.nearness || is_behind_mirror(in.shaded_at) {
        discard;
    }
    let sunlit = mapped_share(in.shaded_at, distance_of(in.pixel.z), noise, in.unmapped);
    var light = texel.rgb * (in.ambient + in.sun * sunlit);
    if view_has(LIGHTS) {
        light += lamplight(in.pixel, texel.rgb, unit_or_zero(in.normal)) * in.clear;
    }
    return covering(light, in.haze, samples);
}

@fragment
fn cut_part(in: OnPart) {
    if textureSample(colors, repeating_sampler, in.uv, 0).a < 0.5 {
        discard;
    }
}
