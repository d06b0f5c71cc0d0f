// From a panorama to a cube whose levels are blurred for rising roughness.

struct Step {
    roughness: f32,
    // Samples for each texel; with 0, every texel of the source's smallest level counts.
    samples: u32,
}

@group(0) @binding(0) var<uniform> step: Step;
@group(0) @binding(1) var panorama: texture_2d<f32>;
@group(0) @binding(2) var repeating_sampler: sampler;
@group(0) @binding(3) var source: texture_cube<f32>;
@group(0) @binding(4) var result: texture_storage_2d_array<rgba16float, write>;

fn direction_of(id: vec3u, within: vec2f) -> vec3f {
    return normalize(cube_point(id.z, (vec2f(id.xy) + within) / vec2f(textureDimensions(result))));
}

fn source_light(direction: vec3f, level: f32) -> vec3f {
    return textureSampleLevel(source, repeating_sampler, direction, level).rgb;
}

// Samples lie closer than the panorama's texels, so that a small sun is never missed.
@compute @workgroup_size(8, 8)
fn unwrap(@builtin(global_invocation_id) id: vec3u) {
    var sum = vec3f(0.0);
    for (var index = 0u; index < step.samples * step.samples; index++) {
        let within = (vec2f(vec2u(index % step.samples, index / step.samples)) + 0.5) / f32(step.samples);
        sum += panorama_light(direction_of(id, within));
    }
    textureStore(result, id.xy, id.z, vec4f(sum / f32(step.samples * step.samples), 1.0));
}

// From a source of twice the size it takes the mean of four texels.
@compute @workgroup_size(8, 8)
fn resample(@builtin(global_invocation_id) id: vec3u) {
    textureStore(result, id.xy, id.z, vec4f(source_light(direction_of(id, vec2f(0.5)), 0.0), 1.0));
}

// Each sample reads a level coarser than its share of the lobe, so that a sun's copies merge (Křivánek and Colbert).
fn sampled_lobe(normal: vec3f, alpha: f32) -> vec4f {
    let axes = axes_around(normal);
    let side = f32(textureDimensions(source).x);
    let texel_angle = 4.0 * PI / (6.0 * side * side);
    var sum = vec4f(0.0);
    for (var index = 0u; index < step.samples; index++) {
        let facet = visible_facet(vec3f(0.0, 0.0, 1.0), alpha, hammersley(index, step.samples));
        let to_light = reflect(vec3f(0.0, 0.0, -1.0), facet);
        let sample_angle = 4.0 * PI / (ggx(facet.z, alpha * alpha) * f32(step.samples));
        let level = max(0.5 * log2(sample_angle / texel_angle) + 1.25, 0.0);
        sum += vec4f(source_light(axes * to_light, level), 1.0) * saturate(to_light.z);
    }
    return sum;
}

// For wide lobes, where samples would turn a small sun into blotches.
fn summed_lobe(normal: vec3f, alpha: f32) -> vec4f {
    let level = textureNumLevels(source) - 1u;
    let side = textureDimensions(source, level).x;
    var sum = vec4f(0.0);
    for (var index = 0u; index < 6u * side * side; index++) {
        let point = cube_point(index / (side * side), (vec2f(vec2u(index, index / side) % side) + 0.5) / f32(side));
        let nearness = inverseSqrt(dot(point, point));
        let n_dot_l = saturate(dot(normal, point) * nearness);
        let weight = ggx(sqrt(0.5 + 0.5 * n_dot_l), alpha * alpha) * n_dot_l * nearness * nearness * nearness;
        sum += vec4f(source_light(point, f32(level)), 1.0) * weight;
    }
    return sum;
}

// The first factor of the split sum: the GGX lobe, seen along the normal.
@compute @workgroup_size(8, 8)
fn blur(@builtin(global_invocation_id) id: vec3u) {
    let normal = direction_of(id, vec2f(0.5));
    var sum: vec4f;
    if step.samples > 0u {
        sum = sampled_lobe(normal, step.roughness * step.roughness);
    } else {
        sum = summed_lobe(normal, step.roughness * step.roughness);
    }
    textureStore(result, id.xy, id.z, sum / sum.a);
}
