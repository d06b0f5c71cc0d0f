// Makes the instances of each part of a model from those of the whole. They go at the start of the buffer.

struct Part {
    transform: mat4x4f,
    // The address of the model's first instance.
    source: u32,
    // The number of its first instance.
    first: u32,
}

// How many parts and instances there are.
@group(0) @binding(0) var<uniform> counts: vec4u;
@group(0) @binding(1) var<storage> parts: array<Part>;
@group(0) @binding(2) var<storage, read_write> instances: array<vec2u>;

@compute @workgroup_size(64)
fn place_parts(@builtin(global_invocation_id) id: vec3u) {
    let number = id.y * counts.z + id.x;
    if number >= counts.y {
        return;
    }
    var low = 0u;
    for (var bit = 1u << firstLeadingBit(counts.x); bit != 0u; bit >>= 1u) {
        if low + bit < counts.x && parts[low + bit].first <= number {
            low += bit;
        }
    }
    let part = parts[low];
    let source = part.source + 7u * (number - part.first);
    for (var pair = 0u; pair < 6u; pair += 2u) {
        let row = bitcast<vec4f>(vec4u(instances[source + pair], instances[source + pair + 1u]));
        let placed = bitcast<vec4u>(row * part.transform);
        instances[7u * number + pair] = placed.xy;
        instances[7u * number + pair + 1u] = placed.zw;
    }
    instances[7u * number + 6u] = instances[source + 6u];
}
