// Updates the probes that light what has no texel of its own. Their rays start in front of all that is solid, so no
// wall lies between a probe and what it lights. `second_source` holds the probes as they were.

// The share of a probe that one ray replaces.
const PROBE_RATE = 1.0 / 160.0;
const PROBE_COUNT = u32(PROBES.x * PROBES.y * PROBES.z);

fn probe_of(number: u32) -> vec3i {
    return vec3i(i32(number)) / vec3i(1, PROBES.x, PROBES.x * PROBES.y) % PROBES;
}

// Its place in the picture from 0 to 1, and its distance.
fn place_of_probe(number: u32) -> vec3f {
    let probe = vec3f(probe_of(number));
    return vec3f((probe.xy + 0.5) / vec2f(PROBES.xy), NEAREST_PROBE * exp2(probe.z));
}

fn store_probe(number: u32, probe: mat4x4f) {
    let address = probe_address(probe_of(number), 2u * view.gathered_size.y);
    textureStore(first_target, address, vec4u(pack_light(probe[0]), pack_light(probe[1])));
    textureStore(first_target, address + vec2i(0, 1), vec4u(pack_light(probe[2]), pack_light(probe[3])));
}

// Moves the last frame's probes to where this frame's are.
@compute @workgroup_size(64)
fn reproject_probes(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= PROBE_COUNT {
        return;
    }
    let place = place_of_probe(id.x);
    let own = offset_at(place.xy * view.size - gathering.jitter, place.z);
    let last = probes_at(second_source, 2u * gathering.last_size.y, last_uv_of(own), dot(gathering.last_ahead, vec4f(own, 1.0)));
    let rescale = vec4f(vec3f(gathering.rescale), 1.0) * f32(gathering.last_size.x > 0u);
    store_probe(id.x, mat4x4f(last[0] * rescale, last[1] * rescale, last[2] * rescale, last[3] * rescale));
}

fn last_probe(number: u32) -> mat4x4f {
    return probe_in(second_source, probe_of(number), 2u * view.gathered_size.y);
}

// Each ray starts from another place around its probe.
fn probe_ray(ray: u32) -> Ray {
    let number = ray / gathering.probe_rays;
    let place = place_of_probe(number);
    let pixel = floor(saturate(place.xy + (vec2f(random(), random()) - 0.5) / vec2f(PROBES.xy)) * (view.size - 1.0)) + 0.5;
    let solid = distance_of(depth_at(pixel));
    let point = sobol(gathering.frame * gathering.probe_rays + ray % gathering.probe_rays, number);
    let height = 2.0 * point.x - 1.0;
    let direction = vec3f(sqrt(1.0 - height * height) * vec2f(cos(2.0 * PI * point.y), sin(2.0 * PI * point.y)), height).xzy;
    return ray_from(view.position + offset_at(pixel, min(place.z, solid - 0.05 * min(solid, 10.0))), vec3f(0.0), direction, 0.0);
}

// Where a ray leaves what it has found and its direction, in a spare texture.
fn probe_ray_address(ray: u32) -> vec2u {
    let width = textureDimensions(first_source).x;
    return vec2u(ray % width, ray / width);
}

// `first_source` is that spare texture.
@compute @workgroup_size(64)
fn update_probes(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= PROBE_COUNT {
        return;
    }
    let before = last_probe(id.x);
    let has_history = gathering.last_size.x > 0u;
    var change = mat4x4f();
    for (var ray = 0u; ray < gathering.probe_rays; ray++) {
        let found = textureLoad(first_source, probe_ray_address(id.x * gathering.probe_rays + ray), 0);
        let direction = unpack_light(found.zw).xyz;
        // Only what the probe has got wrong is projected, so one that is right stays as it is.
        let error = unpack_light(found.xy) - before * harmonics_of(direction);
        let terms = harmonics_of(direction * select(0.0, 2.0, has_history));
        change += mat4x4f(error, error * terms.y, error * terms.z, error * terms.w);
    }
    let rays = f32(gathering.probe_rays);
    let frames = regions[region_at(vec2i(place_of_probe(id.x).xy * vec2f(view.gathered_size)), DIFFUSE)].frames;
    let rate = max(PROBE_RATE, 1.0 / (rays * min(1.0 + 0.5 * f32(gathering.frame), frames) + 2.0));
    store_probe(id.x, before + change * select(1.0 / rays, rate, has_history));
}
