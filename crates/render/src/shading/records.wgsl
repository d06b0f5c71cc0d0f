// How a scene is laid out. A shader that uses this declares `geometry`, `instances` and `skinned`.
//
// A mesh in `geometry` has these parts, in units of four words:
// - its centre and radius, and then half its size and its count of levels;
// - for each level: its first index, its triangles, its first box and its error; and then how many vertices it uses;
// - for each vertex: its position and normal; both texture coordinates; its colour, tangent, weld and handedness;
// - for each level: its indices, and then the centre and half the size of each cluster;
// - its counts of vertices, joint sets and morph targets, and then those sets and targets.
//
// A copy's record in `instances` is its instance, and then perhaps that of the frame before. A posed one has both,
// and goes on with its bounding sphere, its first unit in `skinned` and the finest level that was skinned.
//
// A vertex in `skinned` is its position and normal, and then its position in the frame before and its tangent.

// What a draw call needs to know of a copy. The culler gives a copy one for each cluster, in a row.
struct Slot {
    // The address of its record, with flags.
    copy: u32,
    // In words.
    first_index: u32,
    // Its number in the row (16 bits), its triangles (7), its level (4), and the batch's flags.
    part: u32,
    first_vertex: u32,
}

fn record_of(copy: u32) -> u32 {
    return copy & (HAS_LAST_PLACE - 1u);
}

fn number_in_row(slot: Slot) -> u32 {
    return slot.part & 0xffffu;
}

fn triangles_in(slot: Slot) -> u32 {
    return (slot.part >> 16u) & 127u;
}

fn record_row(at: u32) -> vec4f {
    return bitcast<vec4f>(vec4u(instances[at], instances[at + 1u]));
}

// From the mesh's space to the world.
fn placement_at(at: u32) -> mat4x3f {
    return transpose(mat3x4f(record_row(at), record_row(at + 2u), record_row(at + 4u)));
}

fn posed_sphere(copy: u32) -> vec4f {
    return record_row(record_of(copy) + 2u * INSTANCE_PAIRS);
}

fn skinning_of(copy: u32) -> vec2u {
    return instances[record_of(copy) + 2u * INSTANCE_PAIRS + 2u];
}

// Relative to the eye, so that distant worlds do not shake.
fn offset_from(eye: vec3f, placement: mat4x3f, position: vec3f) -> vec3f {
    return mat3x3f(placement[0], placement[1], placement[2]) * position + (placement[3] - eye);
}

// The vertex at a corner of a slot's triangles. Those of a flipped copy are turned round, so that all wind alike.
fn vertex_at_corner(slot: Slot, corner: u32) -> u32 {
    let turned = select(corner, corner - corner % 3u + (3u - corner % 3u) % 3u, (slot.copy & IS_FLIPPED) != 0u);
    let word = slot.first_index + turned;
    return geometry[word / 4u][word % 4u];
}

fn position_and_normal(slot: Slot, vertex: u32) -> vec4u {
    if (slot.copy & IS_POSED) != 0u {
        return skinned[skinning_of(slot.copy).x + 2u * vertex];
    }
    return geometry[slot.first_vertex + 3u * vertex];
}
