// The flags of `TileQuad`.
const REPEATS = vec2u(1u, 2u);
const TINTED = 4u;
const SQUARE_TEXELS = 8u;

struct Tile {
    corners: array<vec2f, 4>,
    span: vec4f,
    region: vec2u,
    color: u32,
    style: u32,
}

@group(0) @binding(0) var<storage> tiles: array<Tile>;
@group(0) @binding(1) var smooth_sampler: sampler;
// Premultiplied sRGB values, which the GPU does not decode.
@group(1) @binding(0) var image: texture_2d<f32>;

struct Varyings {
    @builtin(position) clip: vec4f,
    // In widths and heights of the picture.
    @location(0) place: vec2f,
    // In texels of the mip level.
    @location(1) @interpolate(flat) region: vec4f,
    @location(2) @interpolate(flat) color: vec4f,
    @location(3) @interpolate(flat) style: u32,
}

@vertex
fn tile_vertex(@builtin(vertex_index) index: u32) -> Varyings {
    let number = index / 4u;
    let span = tiles[number].span;
    let style = tiles[number].style;
    let region = unpack_region(tiles[number].region);
    let level = level_within(region, style >> 8u);
    return Varyings(
        vec4f(tiles[number].corners[index & 3u], 0.0, 1.0),
        select(span.xy, span.zw, (vec2u(index) & vec2u(1u, 2u)) != vec2u(0u)),
        region / f32(1u << level),
        premultiplied(unpack4x8unorm(tiles[number].color)),
        (style & 0xffu) | (level << 8u),
    );
}

fn tile_color(in: Varyings) -> vec4f {
    let level = in.style >> 8u;
    let place = select(in.place, fract(in.place), (vec2u(in.style) & REPEATS) != vec2u(0u));
    var texel = mix(in.region.xy, in.region.zw, place);
    if (in.style & SQUARE_TEXELS) != 0u {
        texel = floor(texel) + 0.5;
    }
    // Sampling stays half a texel inside, so a sheet's neighbouring tiles never bleed in.
    texel = clamp(texel, ceil(in.region.xy) + 0.5, floor(in.region.zw) - 0.5);
    var color = textureSampleLevel(image, smooth_sampler, texel / size_at(image, level), f32(level));
    if (in.style & TINTED) != 0u {
        // Tiled tints a picture as if it lay on white, and then gives it its alpha back.
        color = vec4f(color.rgb + (1.0 - color.a), 1.0) * color.a;
    }
    return color * in.color;
}

fn decoded(color: vec4f) -> ColorAndGlow {
    let light = from_srgb(color.rgb / max(color.a, 1e-6));
    return ColorAndGlow(vec4f(light, 1.0) * color.a, vec4f(0.0, 0.0, 0.0, color.a));
}

@fragment
fn tile_to_sheet(in: Varyings) -> @location(0) vec4f {
    return tile_color(in);
}

@fragment
fn tile_to_canvas(in: Varyings) -> ColorAndGlow {
    return decoded(tile_color(in));
}

@fragment
fn sheet_to_canvas(in: FullScreen) -> ColorAndGlow {
    return decoded(textureLoad(image, vec2i(in.pixel.xy), 0));
}
