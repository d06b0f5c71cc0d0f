// From a material and its textures to the surface at one pixel.

// What each texture is for, in the order of `Material::maps_mut`.
const COLOR_MAP = 0u;
const METALLIC_ROUGHNESS_MAP = 1u;
const NORMAL_MAP = 2u;
const OCCLUSION_MAP = 3u;
const EMISSIVE_MAP = 4u;
const TRANSMISSION_MAP = 5u;
const SHEEN_COLOR_MAP = 6u;
const CLEARCOAT_MAP = 7u;
const SPECULAR_COLOR_MAP = 8u;
const SPECULAR_MAP = 9u;
const CLEARCOAT_NORMAL_MAP = 10u;
const CLEARCOAT_ROUGHNESS_MAP = 11u;
const SHEEN_ROUGHNESS_MAP = 12u;
const THICKNESS_MAP = 13u;
const ANISOTROPY_MAP = 14u;
const IRIDESCENCE_MAP = 15u;
const FILM_THICKNESS_MAP = 16u;
const DIFFUSE_TRANSMISSION_MAP = 17u;
const DIFFUSE_TRANSMISSION_COLOR_MAP = 18u;

struct MapPlacement {
    matrix: vec4f,
    offset: vec2f,
    uses_uv2: u32,
    // Counted from 1; 0 if the material has no such texture.
    slot: u32,
}

struct Material {
    color: vec4f,
    emissive: vec3f,
    cutoff: f32,
    specular_color: vec3f,
    specular: f32,
    sheen: vec3f,
    sheen_roughness: f32,
    // Of Beer's law, for each metre.
    absorption: vec3f,
    thickness: f32,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    ior: f32,
    clearcoat: f32,
    clearcoat_roughness: f32,
    clearcoat_normal_scale: f32,
    transmission: f32,
    depth_bias: f32,
    unlit: u32,
    features: u32,
    diffuse_transmission_color: vec3f,
    diffuse_transmission: f32,
    // The cosine and sine of its rotation.
    anisotropy_turn: vec2f,
    anisotropy: f32,
    dispersion: f32,
    iridescence_thickness: vec2f,
    iridescence: f32,
    iridescence_ior: f32,
    maps: array<MapPlacement, 19>,
}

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

fn has(feature: u32) -> bool {
    return (FEATURES & feature) != 0u && ((FEATURES & GENERAL) == 0u || (material.features & feature) != 0u);
}

fn absorption() -> vec3f {
    return material.absorption;
}

fn has_map(map: u32) -> bool {
    return (FEATURES & TEXTURED) != 0u && material.maps[map].slot != 0u;
}

fn map_uv(map: u32, f: Fragment) -> vec2f {
    let placement = material.maps[map];
    let uv = select(f.uv, f.uv2, placement.uses_uv2 != 0u);
    return placement.matrix.xy * uv.x + placement.matrix.zw * uv.y + placement.offset;
}

// MikkTSpace's frame, turned round on the back of a triangle.
fn tilted(f: Fragment, texel: vec3f, scale: f32) -> vec3f {
    var tilt = texel * 2.0 - 1.0;
    // A two-channel map has no blue, so z follows from the normal's length.
    if texel.z < 0.02 {
        tilt.z = sqrt(saturate(1.0 - dot(tilt.xy, tilt.xy)));
    }
    let tangent = f.tangent.xyz * select(-1.0, 1.0, f.is_front);
    let bitangent = cross(f.normal, f.tangent.xyz) * f.tangent.w;
    return unit_or_zero((tangent * tilt.x + bitangent * tilt.y) * scale + f.normal * tilt.z);
}

fn fragment_of(in: Varyings, front_facing: bool) -> Fragment {
    var f: Fragment;
    f.is_front = front_facing;
    f.pixel = in.clip.xy;
    f.distance = distance_of(in.clip.z);
    f.offset = offset_at(f.pixel, f.distance);
    if (FEATURES & CUSTOM) != 0u {
        f.offset = in.offset;
    }
    if has(BIASED) {
        f.offset = pulled_nearer(f.offset, -material.depth_bias);
    }
    f.position = view.position + f.offset;
    f.to_eye = -direction_at(f.pixel);
    f.normal = select(unit_or_zero(in.normal), unpack_direction(in.facet), (FEATURES & FACETED) != 0u) * select(-1.0, 1.0, f.is_front);
    if (FEATURES & FLAT_SHADED) != 0u {
        // The side that is seen faces the eye, whichever way the pixels run.
        let across = unit_or_zero(cross(unit_or_zero(dpdx(in.offset)), unit_or_zero(dpdy(in.offset))));
        f.normal = select(-across, across, dot(across, f.to_eye) > 0.0);
    }
    f.tangent = in.tangent;
    f.uv = in.uvs.xy;
    f.uv2 = in.uvs.zw;
    f.custom = in.custom;
    if (FEATURES & DECAL) != 0u {
        return under_decal(f, decal_rows(in));
    }
    return f;
}

fn material_surface(in: Varyings, f: Fragment) -> Surface {
    let tint = unpack_color(in.tint);
    var color = material.color * tint * select(vec4f(1.0), in.color, (FEATURES & (COLORED | DECAL)) == COLORED);
    if (FEATURES & DECAL) != 0u {
        color.a *= decal_share(f, decal_rows(in));
    }
    var s: Surface;
    s.normal = f.normal;
    s.metallic = material.metallic;
    s.roughness = material.roughness;
    s.occlusion = 1.0;
    s.emissive = material.emissive * tint.rgb;
    s.unlit = material.unlit != 0u;
    if has_map(COLOR_MAP) {
        let texel = textureSampleBias(color_map, color_sampler, map_uv(COLOR_MAP, f), view.mip_bias);
        // Only a texture whose alpha counts is premultiplied.
        let alpha = select(1.0, texel.a, (material.features & (MASKED | BLENDED)) != 0u);
        color *= vec4f(texel.rgb / max(alpha, 1e-4), alpha);
    }
    if has_map(METALLIC_ROUGHNESS_MAP) {
        let texel = textureSampleBias(metallic_roughness_map, metallic_roughness_sampler, map_uv(METALLIC_ROUGHNESS_MAP, f), view.mip_bias);
        s.roughness *= texel.g;
        s.metallic *= texel.b;
    }
    if has(BUMPED) && has_map(NORMAL_MAP) {
        s.normal = tilted(f, textureSampleBias(normal_map, normal_sampler, map_uv(NORMAL_MAP, f), view.mip_bias).xyz, material.normal_scale);
    }
    if has_map(OCCLUSION_MAP) {
        let texel = textureSampleBias(occlusion_map, occlusion_sampler, map_uv(OCCLUSION_MAP, f), view.mip_bias);
        s.occlusion = mix(1.0, texel.r, material.occlusion_strength);
    }
    if has_map(EMISSIVE_MAP) {
        s.emissive *= textureSampleBias(emissive_map, emissive_sampler, map_uv(EMISSIVE_MAP, f), view.mip_bias).rgb;
    }
    s.color = color.rgb;
    s.alpha = color.a;
    return with_layers(s, f, in.scale);
}

fn with_layers(base: Surface, f: Fragment, scale: f32) -> Surface {
    var s = base;
    s.ior = material.ior;
    s.specular = 1.0;
    s.specular_color = vec3f(1.0);
    s.clearcoat_normal = f.normal;
    if has(SPECULAR_LAYER) {
        s.specular = material.specular * layer_texel(SPECULAR_MAP, f).a;
        s.specular_color = material.specular_color * layer_texel(SPECULAR_COLOR_MAP, f).rgb;
    }
    if has(CLEARCOAT) {
        s.clearcoat = material.clearcoat * layer_texel(CLEARCOAT_MAP, f).r;
        s.clearcoat_roughness = material.clearcoat_roughness * layer_texel(CLEARCOAT_ROUGHNESS_MAP, f).g;
        if has(LAYER_MAPS) && has_map(CLEARCOAT_NORMAL_MAP) {
            s.clearcoat_normal = tilted(f, layer_texel(CLEARCOAT_NORMAL_MAP, f).xyz, material.clearcoat_normal_scale);
        }
    }
    if has(SHEEN) {
        s.sheen = material.sheen * layer_texel(SHEEN_COLOR_MAP, f).rgb;
        s.sheen_roughness = material.sheen_roughness * layer_texel(SHEEN_ROUGHNESS_MAP, f).a;
    }
    if has(TRANSMISSIVE) {
        s.transmission = material.transmission * layer_texel(TRANSMISSION_MAP, f).r;
        s.thickness = material.thickness * scale * layer_texel(THICKNESS_MAP, f).g;
        s.dispersion = material.dispersion;
    }
    if has(ANISOTROPIC) {
        let texel = select(vec3f(1.0, 0.5, 1.0), layer_texel(ANISOTROPY_MAP, f).rgb, has_map(ANISOTROPY_MAP));
        let own = texel.xy * 2.0 - 1.0;
        let turn = material.anisotropy_turn;
        let tangent = select(f.tangent, vec4f(axes_around(f.normal)[0], 1.0), all(f.tangent.xyz == vec3f(0.0)));
        let bitangent = cross(f.normal, tangent.xyz) * tangent.w * select(-1.0, 1.0, f.is_front);
        s.anisotropy = material.anisotropy * texel.b;
        s.anisotropy_direction = tangent.xyz * (turn.x * own.x - turn.y * own.y) + bitangent * (turn.y * own.x + turn.x * own.y);
    }
    if has(IRIDESCENT) {
        s.iridescence = material.iridescence * layer_texel(IRIDESCENCE_MAP, f).r;
        s.iridescence_ior = material.iridescence_ior;
        s.iridescence_thickness = mix(material.iridescence_thickness.x, material.iridescence_thickness.y, layer_texel(FILM_THICKNESS_MAP, f).g);
    }
    if has(TRANSLUCENT) {
        s.diffuse_transmission = material.diffuse_transmission * layer_texel(DIFFUSE_TRANSMISSION_MAP, f).a;
        s.diffuse_transmission_color = material.diffuse_transmission_color * layer_texel(DIFFUSE_TRANSMISSION_COLOR_MAP, f).rgb;
    }
    return s;
}
