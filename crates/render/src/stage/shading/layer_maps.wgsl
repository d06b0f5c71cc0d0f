// WebGPU has room for five more textures, which a material's layers share. A material's own shader takes that room.

@group(1) @binding(11) var layer_map_0: texture_2d<f32>;
@group(1) @binding(12) var layer_sampler_0: sampler;
@group(1) @binding(13) var layer_map_1: texture_2d<f32>;
@group(1) @binding(14) var layer_sampler_1: sampler;
@group(1) @binding(15) var layer_map_2: texture_2d<f32>;
@group(1) @binding(16) var layer_sampler_2: sampler;
@group(1) @binding(17) var layer_map_3: texture_2d<f32>;
@group(1) @binding(18) var layer_sampler_3: sampler;
@group(1) @binding(19) var layer_map_4: texture_2d<f32>;
@group(1) @binding(20) var layer_sampler_4: sampler;

fn layer_texel(map: u32, f: Fragment) -> vec4f {
    if (FEATURES & LAYER_MAPS) == 0u {
        return vec4f(1.0);
    }
    let uv = map_uv(map, f);
    switch material.maps[map].slot {
        case 6u: { return textureSample(layer_map_0, layer_sampler_0, uv); }
        case 7u: { return textureSample(layer_map_1, layer_sampler_1, uv); }
        case 8u: { return textureSample(layer_map_2, layer_sampler_2, uv); }
        case 9u: { return textureSample(layer_map_3, layer_sampler_3, uv); }
        case 10u: { return textureSample(layer_map_4, layer_sampler_4, uv); }
        default: { return vec4f(1.0); }
    }
}
