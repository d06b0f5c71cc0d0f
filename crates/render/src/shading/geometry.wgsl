// From a mesh's vertex to the screen. Vertices are read from storage, so that one draw call can show any meshes.

override FEATURES: u32;

@group(2) @binding(0) var<storage> geometry: array<vec4u>;
@group(2) @binding(1) var<storage> instances: array<vec2u>;
@group(2) @binding(2) var<storage> skinned: array<vec4u>;
@group(2) @binding(3) var<storage> slots: array<Slot>;
@group(2) @binding(4) var<uniform> slot_route: vec4u;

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
    // How much larger the copy is than its mesh.
    @location(5) @interpolate(flat) scale: f32,
    @location(6) custom: vec4f,
    // A material's shader also runs in shadow maps, where the pixel tells nothing of the place.
    @location(7) offset: vec3f,
    @location(8) moved: vec3f,
    @location(9) @interpolate(flat) facet: u32,
}

struct FoundVertex {
    slot: Slot,
    number: u32,
}

fn find_vertex(index: u32, instance: u32) -> FoundVertex {
    if slot_route.x != BY_INDEX {
        let slot = slots[select(instance, 0u, slot_route.x == BY_SHADER)];
        // A flipped copy is drawn with no index buffer.
        if (slot.copy & IS_FLIPPED) != 0u {
            return FoundVertex(slot, vertex_at_corner(slot, index));
        }
        return FoundVertex(slot, index);
    }
    if index >= FIRST_SPILLED {
        let slot = slots[(index - FIRST_SPILLED) / (3u * CLUSTER) + instance];
        let corner = (index - FIRST_SPILLED) % (3u * CLUSTER);
        return FoundVertex(slot, vertex_at_corner(slot, select(0u, corner, corner < 3u * triangles_in(slot))));
    }
    let slot = slots[index / SLOT_VERTICES];
    return FoundVertex(slot, number_in_row(slot) * SLOT_VERTICES + index % SLOT_VERTICES);
}

fn read_vertex(slot: Slot, number: u32) -> Vertex {
    let place = position_and_normal(slot, number);
    let uvs = bitcast<vec4f>(geometry[slot.first_vertex + 3u * number + 1u]);
    let rest = geometry[slot.first_vertex + 3u * number + 2u];
    var tangent = vec4f(unpack_direction(rest.z), f32(rest.w & 1u) - f32((rest.w >> 1u) & 1u));
    if (slot.copy & IS_POSED) != 0u && (FEATURES & BUMPED) != 0u {
        // The lowest bit says whether the skin has mirrored it.
        let packed = skinned[skinning_of(slot.copy).x + 2u * number + 1u].w;
        tangent = vec4f(unpack_direction(packed & ~1u), tangent.w * select(1.0, -1.0, (packed & 1u) != 0u));
    }
    let placement = placement_at(record_of(slot.copy));
    let position = bitcast<vec3f>(place.xyz);
    return Vertex(position, unpack_direction(place.w), tangent, uvs.xy, uvs.zw, unpack_color(rest.xy), vec4f(), number, 0u, placement);
}

// In metres since the frame before. What a material's shader adds is not known.
fn motion_of(slot: Slot, v: Vertex) -> vec3f {
    if (slot.copy & HAS_LAST_PLACE) == 0u {
        return vec3f(0.0);
    }
    var before = v.position;
    if (slot.copy & IS_POSED) != 0u {
        before = bitcast<vec3f>(skinned[skinning_of(slot.copy).x + 2u * v.index + 1u].xyz);
    }
    let origin = v.placement[3];
    let last_placement = placement_at(record_of(slot.copy) + INSTANCE_PAIRS);
    return offset_from(origin, v.placement, v.position) - offset_from(origin, last_placement, before);
}

// The full mesh is white, and coarser levels go from blue through green to red. Clusters have colours by chance.
fn inspected_tint(slot: Slot) -> vec2u {
    let level = (slot.part >> 23u) & 15u;
    let chance = f32(((record_of(slot.copy) + number_in_row(slot)) * 2654435761u) >> 24u) / 256.0;
    let hue = select(chance, max(0.77 - 0.11 * f32(level), 0.0), view.inspection == SHOW_LODS);
    let pure = saturate(abs(fract(hue + vec3f(0.0, 2.0, 1.0) / 3.0) * 6.0 - 3.0) - 1.0);
    let color = select(mix(pure, vec3f(1.0), 0.1), vec3f(1.0), view.inspection == SHOW_LODS && level == 0u);
    return vec2u(pack2x16unorm(color.rg), pack2x16unorm(vec2f(color.b, 1.0)));
}

@vertex
fn place_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let found = find_vertex(index, instance);
    var v = read_vertex(found.slot, found.number);
    var out: Varyings;
    if (FEATURES & MOTION) != 0u {
        out.moved = motion_of(found.slot, v);
    }
    // Any other's number changes with what is culled.
    v.copy = select(0u, instance, slot_route.x == BY_SHADER);
    v = vertex(v);

    let axes = mat3x3f(v.placement[0], v.placement[1], v.placement[2]);
    let handedness = select(1.0, -1.0, (found.slot.copy & IS_FLIPPED) != 0u);
    var offset = offset_from(view.position, v.placement, v.position);
    if has(BIASED) {
        offset = pulled_nearer(offset, material.depth_bias);
    }
    out.clip = view.clip_from_offset * vec4f(offset, 1.0);
    let normal = unit_or_zero(cofactors(axes) * v.normal) * handedness;
    if (FEATURES & FACETED) != 0u {
        out.facet = pack_direction(normal);
    } else {
        out.normal = normal;
    }
    out.tint = instances[record_of(found.slot.copy) + 6u];
    if view_has(INSPECTED) && view.inspection >= SHOW_LODS {
        out.tint = inspected_tint(found.slot);
    }
    if (FEATURES & COLORED) != 0u {
        out.color = v.color;
    }
    if (FEATURES & TEXTURED) != 0u {
        out.uvs = vec4f(v.uv, v.uv2);
    }
    if (FEATURES & BUMPED) != 0u {
        out.tangent = vec4f(unit_or_zero(axes * v.tangent.xyz), v.tangent.w * handedness);
    }
    if (FEATURES & TRANSMISSIVE) != 0u {
        out.scale = (length(axes[0]) + length(axes[1]) + length(axes[2])) / 3.0;
    }
    if (FEATURES & CUSTOM) != 0u {
        out.custom = v.custom;
    }
    if (FEATURES & (CUSTOM | FLAT_SHADED)) != 0u {
        out.offset = offset;
    }
    if (FEATURES & DECAL) != 0u {
        return with_decal_rows(out, v.placement);
    }
    return out;
}
