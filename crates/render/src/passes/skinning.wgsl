// Morphs and skins vertices, once for all views and passes. `records.wgsl` describes what it reads and writes.

// Some vertices of one posed copy.
struct Job {
    first_vertex: u32,
    deformation: u32,
    start: u32,
    end: u32,
    // Where its joints and its morph weights start, in this frame and in the one before.
    pose: vec2u,
    last_pose: vec2u,
    output: u32,
}

// How many jobs there are, and how many workgroups make a row.
@group(0) @binding(0) var<uniform> counts: vec4u;
@group(0) @binding(1) var<storage> jobs: array<Job>;
@group(0) @binding(2) var<storage> geometry: array<vec4u>;
@group(0) @binding(3) var<storage> poses: array<vec4f>;
@group(0) @binding(4) var<storage, read_write> skinned: array<vec4u>;

struct Bent {
    position: vec3f,
    normal: vec3f,
    tangent: vec3f,
    is_mirrored: bool,
}

fn morphed(given: Bent, deformation: u32, vertex: u32, first_weight: u32) -> Bent {
    var v = given;
    let sizes = geometry[deformation];
    for (var shape = 0u; shape < sizes.z; shape++) {
        let weight = poses[first_weight + shape / 4u][shape % 4u];
        if weight != 0.0 {
            let at = deformation + 1u + sizes.x * (sizes.y + 2u * shape) + 2u * vertex;
            let turns = geometry[at + 1u];
            v.position += bitcast<vec3f>(geometry[at].xyz) * weight;
            v.normal += vec3f(unpack2x16snorm(turns.x), unpack2x16snorm(turns.y).x) * (2.0 * weight);
            v.tangent += vec3f(unpack2x16snorm(turns.z), unpack2x16snorm(turns.w).x) * (2.0 * weight);
        }
    }
    return v;
}

fn joint_rows(first: u32, joint: u32) -> mat3x4f {
    let at = first + 3u * joint;
    return mat3x4f(poses[at], poses[at + 1u], poses[at + 2u]);
}

fn posed(given: Bent, deformation: u32, vertex: u32, pose: vec2u) -> Bent {
    var v = morphed(given, deformation, vertex, pose.y);
    let sizes = geometry[deformation];
    var blend = mat3x4f();
    var total = 0.0;
    for (var group = 0u; group < sizes.y; group++) {
        let pull = geometry[deformation + 1u + group * sizes.x + vertex];
        let weights = unpack_color(pull.zw);
        blend += joint_rows(pose.x, pull.x & 0xffffu) * weights.x + joint_rows(pose.x, pull.x >> 16u) * weights.y;
        if pull.w != 0u {
            blend += joint_rows(pose.x, pull.y & 0xffffu) * weights.z + joint_rows(pose.x, pull.y >> 16u) * weights.w;
        }
        total += dot(weights, vec4f(1.0));
    }
    if total > 0.0 {
        let rows = mat3x3f(blend[0].xyz, blend[1].xyz, blend[2].xyz);
        v.is_mirrored = determinant(rows) < 0.0;
        v.position = vec4f(v.position, 1.0) * blend / total;
        v.normal = v.normal * cofactors(rows) * select(1.0, -1.0, v.is_mirrored);
        v.tangent = v.tangent * rows;
    }
    return v;
}

@compute @workgroup_size(64)
fn skin(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let number = group.y * counts.y + group.x;
    if number >= counts.x {
        return;
    }
    let job = jobs[number];
    for (var vertex = job.start + lane; vertex < job.end; vertex += 64u) {
        let place = geometry[job.first_vertex + 3u * vertex];
        let tangent = unpack_direction(geometry[job.first_vertex + 3u * vertex + 2u].z);
        let at_rest = Bent(bitcast<vec3f>(place.xyz), unpack_direction(place.w), tangent, false);
        let v = posed(at_rest, job.deformation, vertex, job.pose);
        var before = v.position;
        if any(job.last_pose != job.pose) {
            before = posed(at_rest, job.deformation, vertex, job.last_pose).position;
        }
        skinned[job.output + 2u * vertex] = vec4u(bitcast<vec3u>(v.position), pack_direction(v.normal));
        skinned[job.output + 2u * vertex + 1u] = vec4u(bitcast<vec3u>(before), (pack_direction(v.tangent) & ~1u) | u32(v.is_mirrored));
    }
}
