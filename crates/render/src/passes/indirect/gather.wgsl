// Traces the rays of the picture. `first_source` holds each texel's surface with a guess at its light.

const DIFFUSE_STEPS = 5.0;
const REFLECTED_STEPS = 16.0;

fn exposed(found: vec4f) -> vec4f {
    return vec4f(found.rgb * (view.exposure * gathering.bounce), found.a);
}

// `sky` is the surroundings' light along a ray, and `whole` that over its whole lobe.
fn changed(guess: vec4f, change: vec4f, sky: vec3f, whole: vec3f) -> vec4f {
    let share = luminance_of(sky) / max(luminance_of(whole), 1e-20);
    return guess + vec4f(change.rgb + (sky - whole * share) * (change.a * view.exposure), change.a * share);
}

// One sample of light, from a guess and what a ray found. It has no noise where the guess is exact, as it is in the
// open (a control variate).
fn estimate(given: Gathered, weight: f32, found: vec4f, sky: vec3f, whole: vec3f) -> vec4f {
    let guess = select(vec4f(given.light.rgb, saturate(given.light.a)), exposed(found), given.count == 0.0);
    return changed(guess, (exposed(found) - guess) * weight, sky, whole);
}

// What the last frame showed at a pixel of this one. `w` is 0 if it showed nothing there.
fn light_on_screen(pixel: vec2f) -> vec4f {
    let uv = last_uv_of(solid_at(pixel) - prepass_motion(textureLoad(prepass, vec2u(pixel), 0).xy));
    if !is_on(HAS_LAST_LIGHT) || any(uv != saturate(uv)) {
        return vec4f(0.0);
    }
    let texel = valid_light(textureSampleLevel(last_light, smooth_sampler, uv, 0.0));
    return vec4f(texel.rgb * (gathering.rescale / max(view.exposure, 1e-12)), texel.a);
}

// Steps along a ray through the depth, for what the hierarchy lacks, such as characters. Gives the pixel or zeros.
fn trace_screen(ray: Ray, reach: f32, steps: f32) -> vec2f {
    let start = ray.origin - view.position;
    let stagger = random();
    for (var step = 0.0; step < steps; step += 1.0) {
        let part = (step + stagger) / steps;
        let place = start + ray.direction * (reach * part * part);
        let pixel = floor(pixel_of(place)) + 0.5;
        let ahead = dot(place, view.forward);
        if any(pixel < vec2f(0.0)) || any(pixel > view.size) || ahead <= 0.0 {
            break;
        }
        let behind = ahead - distance_of(depth_at(pixel));
        if behind > 0.0 && behind < 0.25 * view.occlusion_radius + 2.0 * reach * part / steps && !is_traced(textureLoad(finishes, vec2u(pixel), 0).x) {
            let way = solid_at(pixel) - start;
            if dot(way, ray.normal) > 2.0 * ray.slack + 0.1 * length(way) {
                return pixel;
            }
        }
    }
    return vec2f(0.0);
}

// The light along a ray in `rgb`, or else 1 in `a`. `usual` is the light at the ray's start.
fn light_along(ray: Ray, usual: vec3f, is_reflection: bool) -> vec4f {
    let hit = trace(ray, false);
    if is_on(HAS_UNTRACED) {
        let reach = select(view.occlusion_radius, distance(ray.origin, view.position), is_reflection);
        let pixel = trace_screen(ray, min(hit.distance, reach), select(DIFFUSE_STEPS, REFLECTED_STEPS, is_reflection));
        if pixel.x > 0.0 {
            let light = light_on_screen(pixel).rgb;
            return vec4f(leaving_light(Hit(0.0, vec3f(0.0), vec3f(0.0), light), vec3f(0.0), usual), 0.0);
        }
    }
    if hit.distance == ray.reach {
        return vec4f(0.0, 0.0, 0.0, 1.0);
    }
    var light = leaving_light(hit, cached_light(ray, hit, 1u, usual, select(0.0, 1.5, is_reflection)), usual);
    if is_reflection {
        // The screen has the textures and the exact shadows.
        let end = ray.origin + ray.direction * hit.distance - view.position;
        let pixel = pixel_of(end);
        let ahead = dot(end, view.forward);
        let margin = min(pixel, view.size - pixel) / (0.03 * view.size.y);
        let gap = solid_at(floor(pixel) + 0.5) - end;
        if ahead > 0.0 && all(margin > vec2f(0.0)) && dot(hit.normal, direction_at(pixel)) < 0.0 && length(gap) < 0.02 * ahead + 2.0 * metres_per_pixel(ahead) {
            let shown = light_on_screen(floor(pixel) + 0.5);
            light = mix(light, shown.rgb, saturate(min(margin.x, margin.y)) * saturate(shown.a));
        }
    }
    return vec4f(light, 0.0);
}

fn usual_light(texel: vec2i) -> vec3f {
    let diffuse = gathered_in(first_source, texel, DIFFUSE);
    return max(diffuse.light.rgb + diffuse.light.a * diffuse.surroundings, vec3f(0.0)) / max(view.exposure, 1e-12);
}

fn ray_at(texel: vec2i, normal: vec3f, direction: vec3f) -> Ray {
    let offset = solid_at(pixel_of_texel(texel));
    return ray_from(view.position + offset, normal, direction, 0.5 * metres_per_pixel(dot(offset, view.forward)));
}

// Reflections are traced for half of the texels in each frame, as on a chessboard.
fn has_turn(texel: vec2i, layer: i32) -> bool {
    return layer == DIFFUSE || ((u32(texel.x + texel.y) + gathering.frame) & 1u) == 0u;
}

fn lobe_at(texel: vec2i) -> Lobe {
    let pixel = pixel_of_texel(texel);
    let finish = textureLoad(finishes, vec2u(pixel), 0).x;
    return Lobe(-direction_at(pixel), finish_normal(finish), finish_roughness(finish), !is_metallic(finish));
}

fn reflected_estimate(own: Gathered, lobe: Lobe, sample: Sample, found: vec4f) -> vec4f {
    let mirrored = mirrored_surroundings(lobe.to_eye, lobe.normal, lobe.roughness);
    if !seeks_lights(lobe) {
        let sky = surroundings(sample.direction, 0.6 * lobe.roughness);
        return estimate(own, 1.0, found, sky * min(8.0 * luminance_of(mirrored) / max(luminance_of(sky), 1e-20), 1.0), mirrored);
    }
    let sky = sky_light(sample.direction);
    if !lobe.is_paint {
        return estimate(own, sample.weight, found, sky, mirrored);
    }
    // The prefiltered panorama is far off for paint at a grazing angle, so the rays' own sum takes its place. Paint
    // reflects too little for their noise to show.
    let shares = shares_of(lobe);
    let whole = mix(mirrored, grazing_surroundings(lobe.to_eye, lobe.normal, lobe.roughness), shares.y / (shares.x + shares.y));
    let guess = vec4f(select(own.light.rgb, exposed(found).rgb, own.count == 0.0), 0.0);
    return changed(guess, (exposed(found) - guess) * sample.weight, sky, whole);
}

fn store_sample(texel: vec2i, layer: i32, sample: Sample, found: vec4f) {
    var own = gathered_in(first_source, texel, layer);
    if layer == DIFFUSE {
        own.light = estimate(own, sample.weight, found, sky_light(sample.direction), surroundings(own.normal, 1.0));
    } else {
        own.light = reflected_estimate(own, lobe_at(texel), sample, found);
    }
    own.count = select(1.0, 0.0, sample.weight == 0.0 && own.count == 0.0);
    textureStore(first_target, address_of(texel, layer), pack_gathered(own));
}

// The layers of the dispatch are the probes, the diffuse light and the reflections. They share it since a dispatch
// lasts as long as its longest ray, and since each call of `light_along` is compiled on its own.
@compute @workgroup_size(8, 8)
fn gather(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let layer = i32(id.z) - 1;
    let texel = vec2i(vec2u(select(id.x, 2u * id.x + ((id.y + gathering.frame) & 1u), layer == REFLECTED), id.y));
    let number = id.x + 8u * groups.x * id.y;
    seed_random(id.x + (id.y << 14u) + (id.z << 28u));
    var ray: Ray;
    var usual: vec3f;
    var weight = 1.0;
    if layer < DIFFUSE {
        if number >= PROBE_COUNT * gathering.probe_rays {
            return;
        }
        ray = probe_ray(number);
        let mean = last_probe(number / gathering.probe_rays)[0];
        usual = max(mean.rgb / max(view.exposure, 1e-12) + surroundings(ray.direction, 1.0) * mean.a, vec3f(0.0));
    } else {
        let own = gathered_in(first_source, texel, layer);
        if own.distance == 0.0 {
            return;
        }
        let face = gathered_in(first_source, texel, DIFFUSE).normal;
        var sample: Sample;
        if layer == DIFFUSE {
            sample = diffuse_sample(face, point_for(texel, gathering.frame));
        } else {
            sample = reflected_sample(lobe_at(texel), face, point_for(vec2i(id.xy), gathering.frame / 2u + 1000u));
        }
        ray = ray_at(texel, face, sample.direction);
        weight = sample.weight;
        usual = usual_light(texel);
    }
    var found = vec4f(0.0);
    if weight > 0.0 {
        found = light_along(ray, usual, layer == REFLECTED);
    }
    if layer < DIFFUSE {
        textureStore(second_target, probe_ray_address(number), vec4u(pack_light(exposed(found)), pack_light(vec4f(ray.direction, 0.0))));
    } else {
        store_sample(texel, layer, Sample(ray.direction, weight), found);
    }
}
