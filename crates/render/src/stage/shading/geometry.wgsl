// From a mesh's vertex to the screen.

@group(0) @binding(1) var<storage> poses: array<vec4f>;
// Read from storage, since fetching it as attributes for each vertex is several times dearer.
// Each is three rows of a matrix and a tint; a posed one goes on with where its pose starts.
@group(2) @binding(0) var<storage> instances: array<vec2u>;
// The mesh's features and its counts of vertices, joint sets and morph targets; then those sets; then those targets.
@group(2) @binding(1) var<storage> deformation: array<vec4u>;

// Whether each triangle takes its normal and its colour from its first corner alone.
override FACETED: bool;
// Whether each pixel works out the normal of its triangle.
override FLAT_SHADED: bool;

struct Attributes {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) color: vec4f,
    @location(3) tangent: vec4f,
    @location(4) uvs: vec4f,
    @builtin(vertex_index) index: u32,
    @builtin(instance_index) copy: u32,
}

// In the mesh's space.
struct Vertex {
    position: vec3f,
    normal: vec3f,
    tangent: vec4f,
    uv: vec2f,
    uv2: vec2f,
    color: vec4f,
    // For a material's shader to fill, and to read back in `Fragment`.
    custom: vec4f,
    index: u32,
    copy: u32,
    // From the mesh's space to the world.
    placement: mat4x3f,
}

// Small meshes are bound by how much passes through here, so a pipeline writes only what it reads.
struct Varyings {
    @builtin(position) @invariant clip: vec4f,
    @location(0) normal: vec3f,
    @location(1) @interpolate(flat) tint: vec2u,
    @location(2) color: vec4f,
    @location(3) tangent: vec4f,
    @location(4) uvs: vec4f,
    // How much larger the copy is than its mesh; negative if it is flipped.
    @location(5) @interpolate(flat) scale: f32,
    @location(6) custom: vec4f,
    // A material's shader also runs in shadow maps, where the pixel tells nothing of the place.
    @location(7) offset: vec3f,
    @location(8) @interpolate(flat) facet_normal: vec3f,
    @location(9) @interpolate(flat) facet_color: vec4f,
}

fn mesh_has(feature: u32) -> bool {
    return (FEATURES & feature) != 0u && ((FEATURES & GENERAL) == 0u || (deformation[0].x & feature) != 0u);
}

// They turn normals rightly under any scale, and inside out under a mirror.
fn cofactors(rows: mat3x3f) -> mat3x3f {
    return mat3x3f(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
}

fn morphed(given: Vertex, first_weight: u32) -> Vertex {
    var v = given;
    let counts = deformation[0];
    for (var shape = 0u; shape < counts.w; shape++) {
        let weight = poses[first_weight + shape / 4u][shape % 4u];
        if weight != 0.0 {
            let at = 1u + counts.y * (counts.z + 2u * shape) + 2u * v.index;
            let turns = deformation[at + 1u];
            v.position += bitcast<vec3f>(deformation[at].xyz) * weight;
            v.normal += vec3f(unpack2x16snorm(turns.x), unpack2x16snorm(turns.y).x) * (2.0 * weight);
            v.tangent += vec4f(unpack2x16snorm(turns.z), unpack2x16snorm(turns.w)) * (2.0 * weight);
        }
    }
    return v;
}

fn joint_rows(first: u32, joint: u32) -> mat3x4f {
    let at = first + 3u * joint;
    return mat3x4f(poses[at], poses[at + 1u], poses[at + 2u]);
}

fn skinned(given: Vertex, first_joint: u32) -> Vertex {
    var v = given;
    let counts = deformation[0];
    var blend = mat3x4f();
    var total = 0.0;
    for (var group = 0u; group < counts.z; group++) {
        let pull = deformation[1u + group * counts.y + v.index];
        let weights = unpack_color(pull.zw);
        blend += joint_rows(first_joint, pull.x & 0xffffu) * weights.x + joint_rows(first_joint, pull.x >> 16u) * weights.y;
        if pull.w != 0u {
            blend += joint_rows(first_joint, pull.y & 0xffffu) * weights.z + joint_rows(first_joint, pull.y >> 16u) * weights.w;
        }
        total += dot(weights, vec4f(1.0));
    }
    if total > 0.0 {
        let rows = mat3x3f(blend[0].xyz, blend[1].xyz, blend[2].xyz);
        let handedness = select(1.0, -1.0, determinant(rows) < 0.0);
        v.position = vec4f(v.position, 1.0) * blend / total;
        v.normal = unit_or_zero(v.normal * cofactors(rows)) * handedness;
        v.tangent = vec4f(v.tangent.xyz * rows, v.tangent.w * handedness);
    }
    return v;
}

fn instance_row(at: u32) -> vec4f {
    return bitcast<vec4f>(vec4u(instances[at], instances[at + 1u]));
}

@vertex
fn place_vertex(in: Attributes) -> Varyings {
    let at = in.copy * select(select(7u, 10u, mesh_has(POSED)), 0u, mesh_has(COPIES));
    let placement = transpose(mat3x4f(instance_row(at), instance_row(at + 2u), instance_row(at + 4u)));
    // Any other's number changes with what is culled.
    let copy = select(0u, in.copy, mesh_has(COPIES));
    var v = Vertex(in.position, in.normal, in.tangent, in.uvs.xy, in.uvs.zw, in.color, vec4f(), in.index, copy, placement);
    if mesh_has(POSED) {
        let pose = instances[at + 7u];
        v = skinned(morphed(v, pose.y), pose.x);
    }
    v = vertex(v);

    let axes = mat3x3f(v.placement[0], v.placement[1], v.placement[2]);
    let is_flipped = select((FEATURES & FLIPPED) != 0u, determinant(axes) < 0.0, (FEATURES & GENERAL) != 0u);
    let handedness = select(1.0, -1.0, is_flipped);
    var offset = axes * v.position + (v.placement[3] - view.position);
    if has(BIASED) {
        offset = pulled_nearer(offset, material.depth_bias);
    }
    var out: Varyings;
    out.clip = view.clip_from_offset * vec4f(offset, 1.0);
    let normal = unit_or_zero(cofactors(axes) * v.normal) * handedness;
    let color = select(vec4f(), v.color, (FEATURES & COLORED) != 0u);
    if FACETED {
        out.facet_normal = normal;
        out.facet_color = color;
    } else {
        out.normal = normal;
        out.color = color;
    }
    out.tint = instances[at + 6u];
    if (FEATURES & TEXTURED) != 0u {
        out.uvs = vec4f(v.uv, v.uv2);
    }
    if (FEATURES & BUMPED) != 0u {
        out.tangent = vec4f(unit_or_zero(axes * v.tangent.xyz), v.tangent.w * handedness);
    }
    if (FEATURES & TRANSMISSIVE) != 0u {
        out.scale = (length(axes[0]) + length(axes[1]) + length(axes[2])) / 3.0 * handedness;
    }
    if (FEATURES & CUSTOM) != 0u {
        out.custom = v.custom;
    }
    if (FEATURES & CUSTOM) != 0u || FLAT_SHADED {
        out.offset = offset;
    }
    return out;
}
