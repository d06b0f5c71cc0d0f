override BLENDED: bool;
override MASKED: bool;
override TEXTURED: bool;
override MIRRORED: bool;
override COLORED: bool;

// Places are offsets from the camera. Light is in units of white: 1 makes a matte surface show its colour.
struct View {
    clip_from_offset: mat4x4f,
    position: vec3f,
    exposure: f32,
    // From a pixel's coordinates to the direction of the eye.
    to_eye: mat3x3f,
    to_sun: vec3f,
    sun: vec3f,
    sky: vec3f,
    ground: vec3f,
}

struct Placement {
    matrix: vec4f,
    offset: vec2f,
    uses_uv2: f32,
}

struct Material {
    color: vec4f,
    emissive: vec4f,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    cutoff: f32,
    unlit: u32,
    slots: u32,
    placements: array<Placement, 5>,
}

@group(0) @binding(0) var<uniform> view: View;
@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var color_map: texture_2d<f32>;
@group(1) @binding(2) var color_sampler: sampler;
@group(1) @binding(3) var metallic_roughness_map: texture_2d<f32>;
@group(1) @binding(4) var metallic_roughness_sampler: sampler;
@group(1) @binding(5) var normal_map: texture_2d<f32>;
@group(1) @binding(6) var normal_sampler: sampler;
@group(1) @binding(7) var occlusion_map: texture_2d<f32>;
@group(1) @binding(8) var occlusion_sampler: sampler;
@group(1) @binding(9) var emissive_map: texture_2d<f32>;
@group(1) @binding(10) var emissive_sampler: sampler;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) color: vec4f,
    @location(3) tangent: vec4f,
    @location(4) uvs: vec4f,
}

// Read from storage, since fetching it as attributes for each vertex is several times dearer.
struct Instance {
    // The three rows of its matrix, in halves, so that it needs no padding.
    rows: array<vec2f, 6>,
    tint: vec2u,
}

@group(2) @binding(0) var<storage> instances: array<Instance>;

// Small meshes are bound by how much passes through here, so a pipeline writes only what it reads.
struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) normal: vec3f,
    @location(1) @interpolate(flat) tint: vec2u,
    @location(2) color: vec4f,
    @location(3) tangent: vec4f,
    @location(4) uvs: vec4f,
}

fn unit_or_zero(v: vec3f) -> vec3f {
    return v * inverseSqrt(max(dot(v, v), 1e-36));
}

@vertex
fn vertex(vertex: Vertex, @builtin(instance_index) index: u32) -> Varyings {
    let instance = instances[index];
    let x = vec4f(instance.rows[0], instance.rows[1]);
    let y = vec4f(instance.rows[2], instance.rows[3]);
    let z = vec4f(instance.rows[4], instance.rows[5]);
    let rows = mat3x3f(x.xyz, y.xyz, z.xyz);
    // The cofactors turn normals rightly under any scale, and inside out under a mirror.
    let cofactors = mat3x3f(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
    let handedness = select(1.0, -1.0, MIRRORED);
    var out: Varyings;
    let offset = vertex.position * rows + (vec3f(x.w, y.w, z.w) - view.position);
    out.clip = view.clip_from_offset * vec4f(offset, 1.0);
    out.normal = unit_or_zero(vertex.normal * cofactors) * handedness;
    out.tint = instance.tint;
    if COLORED {
        out.color = vertex.color;
    }
    if TEXTURED {
        out.tangent = vec4f(unit_or_zero(vertex.tangent.xyz * rows), vertex.tangent.w * handedness);
        out.uvs = vertex.uvs;
    }
    return out;
}

fn has_texture(slot: u32) -> bool {
    return TEXTURED && (material.slots & (1u << slot)) != 0u;
}

fn uv_of(slot: u32, uvs: vec4f) -> vec2f {
    let placement = material.placements[slot];
    let uv = select(uvs.xy, uvs.zw, placement.uses_uv2 > 0.0);
    return placement.matrix.xy * uv.x + placement.matrix.zw * uv.y + placement.offset;
}

@fragment
fn fragment(in: Varyings, @builtin(front_facing) front_facing: bool) -> ColorAndGlow {
    let tint = vec4f(unpack2x16unorm(in.tint.x), unpack2x16unorm(in.tint.y));
    var color = material.color * tint * select(vec4f(1.0), in.color, COLORED);
    var emissive = material.emissive.rgb * tint.rgb;
    var normal = in.normal;
    var surface = Surface(vec3f(), vec3f(), material.metallic, material.roughness, 1.0);
    if has_texture(0u) {
        let texel = textureSample(color_map, color_sampler, uv_of(0u, in.uvs));
        color *= vec4f(texel.rgb / max(texel.a, 1e-4), texel.a);
    }
    if has_texture(1u) {
        let texel = textureSample(metallic_roughness_map, metallic_roughness_sampler, uv_of(1u, in.uvs));
        surface.roughness *= texel.g;
        surface.metallic *= texel.b;
    }
    if has_texture(2u) {
        let tilt = textureSample(normal_map, normal_sampler, uv_of(2u, in.uvs)).xyz * 2.0 - 1.0;
        let bitangent = cross(normal, in.tangent.xyz) * in.tangent.w;
        normal = (in.tangent.xyz * tilt.x + bitangent * tilt.y) * material.normal_scale + normal * tilt.z;
    }
    if has_texture(3u) {
        let texel = textureSample(occlusion_map, occlusion_sampler, uv_of(3u, in.uvs));
        surface.occlusion = mix(1.0, texel.r, material.occlusion_strength);
    }
    if has_texture(4u) {
        emissive *= textureSample(emissive_map, emissive_sampler, uv_of(4u, in.uvs)).rgb;
    }
    if MASKED && color.a < material.cutoff {
        discard;
    }
    surface.color = color.rgb;
    surface.normal = unit_or_zero(normal) * select(-1.0, 1.0, front_facing);
    var light = color.rgb;
    if material.unlit != 0u {
        emissive = vec3f(0.0);
    } else if any(normal != vec3f(0.0)) {
        light = reflected(surface, normalize(view.to_eye * vec3f(in.clip.xy, 1.0)));
    }
    let alpha = select(1.0, saturate(color.a), BLENDED);
    return ColorAndGlow(
        vec4f((light + emissive) * view.exposure, 1.0) * alpha,
        vec4f(emissive * view.exposure, 1.0) * alpha,
    );
}
