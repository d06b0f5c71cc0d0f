// Adds up the light that leaves a surface towards the eye.

@group(0) @binding(2) var<storage> lights: array<Light>;
@group(0) @binding(3) var<storage> light_grid: array<u32>;
@group(0) @binding(6) var environment: texture_cube<f32>;
// At half the size: the open share of the sky, and the distance that it was found at.
@group(0) @binding(8) var screen_occlusion: texture_2d<f32>;
@group(0) @binding(9) var solid_depth: texture_depth_2d;
// For glass, what was drawn before it; for a mirror, the mirror image, flipped left to right.
@group(0) @binding(10) var backdrop: texture_2d<f32>;
@group(0) @binding(11) var smooth_sampler: sampler;
@group(0) @binding(12) var repeating_sampler: sampler;

// Metres ahead of the camera of the nearest solid thing at a pixel.
fn solid_distance(pixel: vec2f) -> f32 {
    return distance_of(textureLoad(solid_depth, min(vec2u(pixel * view.drawn_share), textureDimensions(solid_depth) - 1u), 0));
}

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

// Blurred as a lobe of this width would. Where nothing was drawn, there is the background, and then `beyond`.
fn backdrop_light(pixel: vec2f, alpha: f32, beyond: vec3f) -> vec3f {
    let texel = textureSampleLevel(backdrop, smooth_sampler, pixel / view.size, log2(1.0 + 0.25 * view.size.y * alpha));
    let behind = view.background.rgb / max(view.exposure, 1e-12) + beyond * (1.0 - view.background.a);
    return texel.rgb / max(view.exposure, 1e-12) + behind * saturate(1.0 - texel.a);
}

fn transmitted_light(f: Fragment, s: Surface, roughness: f32) -> vec3f {
    let inside = refract(-f.to_eye, s.normal, 1.0 / max(s.ior, 1.0));
    let alpha = roughness * roughness * saturate(2.0 * s.ior - 2.0);
    let beyond = surroundings(select(-f.to_eye, inside, s.thickness > 0.0), sqrt(alpha));
    let light = backdrop_light(pixel_of(f.offset + inside * s.thickness), alpha, beyond);
    return light * exp(-absorption() * s.thickness);
}

// The four nearest texels count by how near their distance is to this pixel's own, so that edges stay sharp.
fn open_share(f: Fragment) -> f32 {
    if occlusion_share(f.distance) == 0.0 {
        return 1.0;
    }
    let place = (f.pixel - 0.5) / 2.0;
    let last = textureDimensions(screen_occlusion) - 1u;
    var sum = vec2f(1e-4);
    for (var corner = 0u; corner < 4u; corner++) {
        let texel = vec2u(place) + vec2u(corner & 1u, corner >> 1u);
        let found = textureLoad(screen_occlusion, min(texel, last), 0).xy;
        let nearness = 1.05 - abs(place - vec2f(texel));
        let gap = abs(found.y - f.distance) / (4.0 * metres_per_pixel(f.distance));
        sum += vec2f(found.x, 1.0) * (nearness.x * nearness.y / (1.0 + gap * gap));
    }
    return sum.x / sum.y;
}

fn ambient_light(f: Fragment, s: Surface, r: Response) -> vec3f {
    var open = s.occlusion;
    if view_has(OCCLUDED) && !has(BLENDED | TRANSMISSIVE) {
        open = min(open, open_share(f));
    }
    var reaching = vec3f(1.0);
    var clear = 1.0;
    if open != 1.0 {
        // What blocks the sky is taken to be of the same colour, and passes some light on.
        reaching = open / max(1.0 - saturate(r.scattered + r.mirrored) * (1.0 - open), vec3f(1e-4));
        // A sharp reflection seen head-on clears what lies around it (Lagarde and de Rousiers).
        clear = saturate(pow(r.n_dot_v + open, exp2(-16.0 * r.roughness * r.roughness - 1.0)) - 1.0 + open);
    }
    var mirrored = mirrored_surroundings(r.to_eye, s.normal, r.roughness);
    var grazing = grazing_surroundings(r.to_eye, s.normal, r.roughness);
    if view_has(MIRROR) {
        let tilt = s.normal - f.normal;
        let pixel = f.pixel + vec2f(dot(tilt, view.right), -dot(tilt, view.up)) * (0.15 * view.size.y);
        mirrored = backdrop_light(vec2f(view.size.x - pixel.x, pixel.y), r.roughness * r.roughness, mirrored);
        grazing = mirrored;
    }
    let mirrored_share = select(max(vec3f(clear), reaching), vec3f(1.0), view_has(MIRROR));
    var light = r.scattered * surroundings(s.normal, 1.0) * reaching;
    light += ((r.mirrored - r.grazed) * mirrored + r.grazed * grazing) * mirrored_share;
    if has(SHEEN) {
        // Fibres catch light from all round the horizon, and most from behind the eye.
        let side = r.to_eye - s.normal * r.n_dot_v;
        light += r.sheen * surroundings(unit_or_zero(s.normal + side), 1.0) * reaching;
    }
    if has(CLEARCOAT) {
        light += r.coat * clear * mirrored_surroundings(r.to_eye, s.clearcoat_normal, saturate(s.clearcoat_roughness));
    }
    if has(TRANSMISSIVE) {
        light += r.transmitted * transmitted_light(f, s, r.roughness);
    }
    return light;
}

// The inverse square law, brought smoothly to zero at the light's range.
fn lamp_light(f: Fragment, s: Surface, r: Response, index: u32) -> vec3f {
    let towards = lights[index].offset - f.offset;
    let squared = max(dot(towards, towards), 1e-8);
    let nearness = squared * lights[index].inverse_range_squared;
    if nearness >= 1.0 || dot(towards, s.normal) <= 0.0 {
        return vec3f(0.0);
    }
    let light = lights[index];
    let to_light = towards * inverseSqrt(squared);
    let fade = (1.0 - nearness * nearness) * saturate(dot(light.cone, vec4f(-to_light, 1.0)));
    var share = fade * fade / squared;
    if view_has(LIGHT_SHADOWS) && light.shadow != 0 && share > 0.0 {
        share *= lamplit_share(f, light, to_light, sqrt(squared));
    }
    return respond(s, r, to_light) * light.color * share;
}

fn clustered_light(f: Fragment, s: Surface, r: Response) -> vec3f {
    var sum = vec3f(0.0);
    if f.distance >= view.lit_distance {
        return sum;
    }
    let slice = light_grid[min(u32(sqrt(saturate(f.distance / view.lit_distance)) * f32(LIGHT_SLICES)), LIGHT_SLICES - 1u)];
    let first = slice & 0xffffu;
    let last = slice >> 16u;
    let words = first_word_of(vec2u(f.pixel * view.drawn_share) / LIGHT_TILE);
    for (var word = first / 32u; word <= last / 32u; word++) {
        var bits = light_grid[words + word];
        bits &= select(~0u, ~0u << (first % 32u), word == first / 32u);
        bits &= select(~0u, ~0u >> (31u - last % 32u), word == last / 32u);
        for (; bits != 0u; bits &= bits - 1u) {
            sum += lamp_light(f, s, r, word * 32u + firstTrailingBit(bits));
        }
    }
    return sum;
}

// All light that falls on the surface and leaves towards the eye; not what it gives off itself.
fn lit(given: Fragment, s: Surface) -> vec3f {
    let f = at_its_position(given);
    let r = response_of(f, s);
    var light = ambient_light(f, s, r);
    if view_has(SUNLIT) && dot(s.normal, view.to_sun) > 0.0 {
        light += respond(s, r, view.to_sun) * view.sun * sunlit_share(given);
    }
    if view_has(LIGHTS) {
        light += clustered_light(f, s, r);
    }
    return light;
}
