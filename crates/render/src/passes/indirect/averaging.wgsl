// Averages the picture's samples over time, and then over space.

// The most frames that a texel averages: of diffuse light, and of that on something that moves.
const MOST_FRAMES = 32.0;
const MOVING_FRAMES = 10.0;
// The difference in light that halves a tap of the first level, in standard deviations of the noise: with no
// history, where rare bright samples stand out most, and with a whole one.
const TOLERANCE = vec2f(8.0, 3.0);

// What the samples of a square of texels say of its history.
struct Region {
    // Of the samples' differences from it, of their squares, of the history itself, and their number.
    sums: vec4f,
    // The most frames that its texels may average.
    frames: f32,
    // Of one sample: as it is of late, and as it was at its greatest.
    variance: f32,
    worst_variance: f32,
}

fn regions_across() -> vec2i {
    return (vec2i(view.gathered_size) + REGION - 1) / REGION;
}

fn region_at(texel: vec2i, layer: i32) -> i32 {
    let across = regions_across();
    let region = min(texel / REGION, across - 1);
    return (layer * across.y + region.y) * across.x + region.x;
}

fn brightness(light: vec4f, own: Gathered) -> f32 {
    return luminance_of(light.rgb) + light.a * own.surroundings;
}

// The weighted sums of both histories.
struct Past {
    mean: vec4f,
    filtered: vec4f,
    count: f32,
    weight: f32,
}

// `place` is among the last frame's texels. With a `reach` of 1 it searches around those next to that.
fn past_at(place: vec2f, reach: i32, layer: i32, own: Gathered, expected: vec2f) -> Past {
    var past = Past();
    for (var y = -reach; y <= reach + 1; y++) {
        for (var x = -reach; x <= reach + 1; x++) {
            let texel = vec2i(floor(place)) + vec2i(x, y);
            let address = texel + vec2i(0, layer * i32(gathering.last_size.y));
            let found = unpack_gathered(textureLoad(first_source, address, 0));
            let nearness = saturate(1.0 - abs(place - vec2f(texel)) / f32(1 + 2 * reach));
            let is_alike = abs(found.distance - expected.x) < expected.y && dot(found.normal, own.normal) > 0.8 && abs(found.roughness - own.roughness) < 0.25;
            if is_alike && found.count > 0.0 && all(vec2u(texel) < gathering.last_size) {
                let weight = nearness.x * nearness.y;
                past.mean += found.light * weight;
                past.filtered += unpack_light(textureLoad(second_source, address, 0).xy) * weight;
                past.count += found.count * weight;
                past.weight += weight;
            }
        }
    }
    return past;
}

// Finds each texel's surface, and brings along what the last frame knew of it: its mean to `first_target`, and its
// filtered light to `second_target`.
@compute @workgroup_size(8, 8)
fn reproject(@builtin(global_invocation_id) id: vec3u) {
    let texel = vec2i(id.xy);
    let layer = i32(id.z);
    if !is_in_picture(texel) {
        return;
    }
    let pixel = pixel_of_texel(texel);
    let finish = textureLoad(finishes, vec2u(pixel), 0).x;
    let roughness = select(finish_roughness(finish), 1.0, layer == DIFFUSE);
    let is_wanted = layer == DIFFUSE || (is_on(HAS_REFLECTIONS) && diffuse_share(roughness) < 1.0);
    if depth_at(pixel) == 0.0 || !is_wanted || is_unlit(finish) {
        textureStore(first_target, address_of(texel, layer), vec4u(0u));
        textureStore(second_target, address_of(texel, layer), vec4u(0u));
        return;
    }
    let to_eye = -direction_at(pixel);
    let face = normal_at(pixel);
    let normal = select(finish_normal(finish), face, layer == DIFFUSE);
    let around = luminance_of(mirrored_surroundings(to_eye, normal, roughness)) * view.exposure;
    var own = Gathered(vec4f(0.0), distance_of(depth_at(pixel)), around, normal, 0.0, roughness);

    let moved = prepass_motion(textureLoad(prepass, vec2u(pixel), 0).xy);
    let before = solid_at(pixel) - moved;
    let uv = last_uv_of(before) - gathering.jitter / view.size;
    let place = (uv * view.size - 0.5) / view.gathered_stride * vec2f(gathering.last_size) / vec2f(view.gathered_size);
    let slant = max(abs(dot(face, to_eye)), 0.05);
    let expected = vec2f(dot(gathering.last_ahead, vec4f(before, 1.0)), 1.5 * view.gathered_stride * metres_per_pixel(own.distance) / slant);
    var past = Past();
    for (var reach = 0; reach < 2 && past.weight < 0.02 && gathering.last_size.x > 0u; reach++) {
        past = past_at(place, reach, layer, own, expected * vec2f(1.0, f32(1 + reach)));
    }
    var most = select(MOST_FRAMES, MOVING_FRAMES, any(moved != vec3f(0.0)));
    if layer == REFLECTED {
        // A reflection slides over its surface as the eye moves, and the narrower its lobe the sooner that shows.
        let turn = (gathering.travel + length(moved)) / own.distance;
        most = min(mix(4.0, most, saturate(roughness / 0.3)), 1.0 + (roughness * roughness + 0.005) / max(turn, 1e-6));
    }
    let scale = vec4f(vec3f(gathering.rescale), 1.0) / max(past.weight, 1e-9);
    own.count = min(past.count * scale.a, most);
    own.light = past.mean * scale;
    textureStore(first_target, address_of(texel, layer), pack_gathered(own));
    own.light = past.filtered * scale;
    textureStore(second_target, address_of(texel, layer), pack_gathered(own));
}

// `first_source` holds the history, and `second_source` the samples.
@compute @workgroup_size(8, 8)
fn sum_regions(@builtin(global_invocation_id) id: vec3u) {
    let corner = vec2i(id.xy) * REGION;
    let layer = i32(id.z);
    if !is_in_picture(corner) {
        return;
    }
    var sums = vec4f(0.0);
    for (var index = 0; index < REGION * REGION; index++) {
        let texel = corner + vec2i(index % REGION, index / REGION);
        let past = gathered_in(first_source, texel, layer);
        if past.distance > 0.0 && has_turn(texel, layer) {
            let kept = brightness(past.light, past);
            let change = brightness(unpack_light(textureLoad(second_source, address_of(texel, layer), 0).xy), past) - kept;
            let has_past = f32(past.count > 0.0);
            sums += vec4f(change * has_past, change * change, kept, 1.0);
        }
    }
    regions[region_at(corner, layer)].sums = sums;
}

// Shortens the history of a region whose light has changed by more than noise could explain.
@compute @workgroup_size(8, 8)
fn judge_regions(@builtin(global_invocation_id) id: vec3u) {
    let corner = vec2i(id.xy) * REGION;
    let layer = i32(id.z);
    if !is_in_picture(corner) {
        return;
    }
    var wide = vec4f(0.0);
    var near = vec4f(0.0);
    for (var index = 0; index < 25; index++) {
        let way = vec2i(index % 5, index / 5) - 2;
        if is_in_picture(corner + way * REGION) {
            let sums = regions[region_at(corner + way * REGION, layer)].sums;
            wide += sums;
            near += sums * exp2(-f32(dot(way, way)));
        }
    }
    let own = region_at(corner, layer);
    let keeps = select(0.0, gathering.rescale * gathering.rescale, all(gathering.last_size == view.gathered_size));
    let count = max(wide.w, 1.0);
    // Rare, bright samples leave some frames with none, which must not be taken for a light that has gone out.
    let worst = max(wide.y / count, regions[own].worst_variance * (0.85 * keeps));
    regions[own].worst_variance = worst;
    regions[own].variance = mix(near.y / max(near.w, 1.0), regions[own].variance * keeps, select(0.0, 0.75, keeps > 0.0));
    regions[own].frames = frames_to_keep(wide.x / count, 3.0 * sqrt(worst / count), max(wide.z + max(wide.x, 0.0), 0.0) / count + 1e-3);
}

// The sources are those of `sum_regions`.
@compute @workgroup_size(8, 8)
fn accumulate(@builtin(global_invocation_id) id: vec3u) {
    let texel = vec2i(id.xy);
    let layer = i32(id.z);
    var own = gathered_in(first_source, texel, layer);
    if own.distance > 0.0 {
        var fresh = gathered_in(second_source, texel, layer);
        var weight = fresh.count;
        if !has_turn(texel, layer) {
            // The neighbours' samples fill in, as far as the history is too short to do without them.
            var sum = vec4f(0.0);
            weight = 0.0;
            for (var side = 0; side < 4; side++) {
                let other = texel + select(vec2i(2 * side - 1, 0), vec2i(0, 2 * side - 5), side >= 2);
                let beside = gathered_in(first_source, other, layer);
                if beside.distance > 0.0 {
                    let share = exp2(8.0 * (dot(beside.normal, own.normal) - 1.0) - 20.0 * abs(1.0 - beside.distance / own.distance));
                    sum += gathered_in(second_source, other, layer).light * share;
                    weight += share;
                }
            }
            fresh.light = sum / max(weight, 1e-20);
            weight = select(0.0, saturate(1.5 - 0.5 * own.count), weight > 1e-3);
        }
        if weight > 0.0 {
            own.count = min(next_count(own.count), regions[region_at(texel, layer)].frames);
            own.light = mix(own.light, fresh.light, weight / own.count);
        }
    }
    if is_in_picture(texel) {
        textureStore(first_target, address_of(texel, layer), pack_gathered(own));
    }
}

// A texel or a pair that is far brighter than all around it has had a lucky ray, which the filter would take for an edge.
fn without_firefly(own: Gathered, texel: vec2i, layer: i32, noise: f32) -> vec4f {
    // The brightest neighbour, and the next.
    var brightest = vec2f(0.0);
    for (var tap = 0; tap < 8; tap++) {
        let found = brightness(gathered_in(first_source, texel + neighbour(tap), layer).light, own);
        brightest = vec2f(max(brightest.x, found), clamp(found, brightest.y, brightest.x));
    }
    return own.light * select(min((1.3 * brightest.y + 1.5 * noise) / max(brightness(own.light, own), 1e-20), 1.0), 1.0, brightest.y == 0.0);
}

fn neighbour(tap: i32) -> vec2i {
    let index = tap + i32(tap >= 4);
    return vec2i(index % 3, index / 3) - 1;
}

// One level of an edge-avoiding à-trous filter. It crosses differences in light only as far as they may be noise.
@compute @workgroup_size(8, 8)
fn blur(@builtin(global_invocation_id) id: vec3u) {
    let texel = vec2i(id.xy);
    let layer = i32(id.z);
    if !is_in_picture(texel) {
        return;
    }
    let packed = textureLoad(first_source, address_of(texel, layer), 0);
    var own = unpack_gathered(packed);
    let spacing = f32(gathering.spacing);
    let side = view.gathered_stride * metres_per_pixel(own.distance);
    let noise = sqrt(regions[region_at(texel, layer)].variance / max(own.count, 0.1));
    // A reflection of something a quarter as far as the eye is about so many texels wide.
    let width = 0.25 * own.roughness * own.roughness * own.distance / side;
    let strength = select(saturate(width / spacing - 0.3), 1.0, layer == DIFFUSE || own.count == 0.0);
    if own.distance == 0.0 || strength == 0.0 || noise < 1e-4 * brightness(own.light, own) {
        textureStore(first_target, address_of(texel, layer), packed);
        return;
    }
    if gathering.spacing == 1 {
        own.light = without_firefly(own, texel, layer, noise);
    }
    let offset = offset_at(pixel_of_texel(texel), own.distance);
    let face = gathered_in(first_source, texel, DIFFUSE).normal;
    // Each level leaves the next about half of its noise.
    let tolerance = mix(TOLERANCE.x, TOLERANCE.y, saturate(own.count / 20.0)) * noise * pow(spacing, -0.9) + 1e-9;
    let sharpness = select(4.0 / (own.roughness * own.roughness + 0.02), 12.0, layer == DIFFUSE);
    var weight = saturate(own.count + 1e-6);
    var sum = own.light * weight;
    for (var tap = 0; tap < 8; tap++) {
        let way = neighbour(tap);
        let other = texel + way * gathering.spacing;
        let found = gathered_in(first_source, other, layer);
        let difference = brightness(found.light - own.light, own) / tolerance;
        let apart = f32(dot(way, way)) * 0.7 + difference * difference + sharpness * (1.0 - dot(found.normal, own.normal)) + 8.0 * abs(found.roughness - own.roughness);
        let share = exp2(-apart) * likeness(found, other, offset, face, side * (0.4 + 0.12 * spacing)) * strength * saturate(found.count + 1e-3);
        sum += found.light * share;
        weight += share;
    }
    textureStore(first_target, address_of(texel, layer), vec4u(pack_light(sum / weight), packed.zw));
}
