// Which layers lie at a pixel, by paint and by rules. `Ground::cover` does the same.

struct Layer {
    ramp_scale: vec4f,
    ramp_offset: vec4f,
    patches: vec4f,
    mean: vec3f,
    roughness: f32,
    tint: vec3f,
    cragginess: f32,
    // The eye, less whole repeats of the pattern.
    eye: vec3f,
    spans_per_metre: f32,
    // Sheets of the finishes; −1 for none.
    relief: i32,
    picture: i32,
}

struct Coating {
    // Repeats to a metre of the broad reading and of the fine one, and the weights of the two.
    mottle: vec4f,
    // The eye, less whole repeats of the nearer crags.
    eye: vec3f,
    fraying: f32,
    // Their sheet; −1 if no layer has a grain.
    crags: i32,
    // In metres.
    widest_grain: f32,
    layers: array<Layer, 16>,
}

@group(1) @binding(4) var<uniform> coating: Coating;
@group(1) @binding(5) var pattern_sampler: sampler;
@group(1) @binding(6) var mottle_sheet: texture_2d_array<f32>;
@group(1) @binding(9) var gradients: texture_2d<f32>;
@group(1) @binding(10) var paint_0: texture_2d<f32>;
@group(1) @binding(11) var paint_1: texture_2d<f32>;
@group(1) @binding(12) var paint_2: texture_2d<f32>;
@group(1) @binding(13) var paint_3: texture_2d<f32>;

override LAYERS: u32;
// A bit for each.
override PAINTED_SHEETS: u32;

// One place in two levels of tiles, and how much the coarser counts.
struct TilePlace {
    fine: vec2f,
    coarse: vec2f,
    blend: f32,
}

fn tile_place(f: Fragment) -> TilePlace {
    let sample = clamp(terrain.eye_sample + (f.offset.xz + terrain.eye_remainder) / terrain.spacing, vec2f(0.0), vec2f(terrain.last));
    let level = clamp(log2(metres_per_pixel(length(f.offset)) * terrain.texels_per_metre), 0.0, f32(terrain.top_level));
    let texel = 1.0 / vec2f(textureDimensions(gradients));
    let fine = (atlas_place(sample, u32(level)) + 0.5) * texel;
    return TilePlace(fine, (atlas_place(sample, u32(ceil(level))) + 0.5) * texel, fract(level));
}

fn read_tiles(atlas: texture_2d<f32>, at: TilePlace) -> vec4f {
    return mix(textureSampleLevel(atlas, smooth_sampler, at.fine, 0.0), textureSampleLevel(atlas, smooth_sampler, at.coarse, 0.0), at.blend);
}

fn read_paint(sheet: u32, atlas: texture_2d<f32>, at: TilePlace) -> vec4f {
    if (PAINTED_SHEETS & (1u << sheet)) == 0u {
        return vec4f(0.0);
    }
    return read_tiles(atlas, at);
}

// Four numbers around 0.
fn read_mottle(uv: vec2f) -> vec4f {
    return textureSample(mottle_sheet, repeating_sampler, uv, 0) - 0.5;
}

// What rules ask about a place.
struct Site {
    // The height twice, and the sine of the slope twice.
    measures: vec4f,
    fraying: vec4f,
    patches: vec2f,
}

struct Cover {
    // What the rules have yet to hand out.
    left: f32,
    // The mean colour and roughness.
    mean: vec4f,
    cragginess: f32,
    // The three greatest shares, each with its layer's number in its lowest bits.
    greatest: vec3u,
}

const LAYER_BITS = 15u;

fn add_layer(before: Cover, site: Site, index: u32, painted: f32) -> Cover {
    if index >= LAYERS {
        return before;
    }
    let layer = &coating.layers[index];
    var share = before.left;
    if index > 0u {
        let edges = saturate(site.measures * layer.ramp_scale + layer.ramp_offset + site.fraying);
        share *= edges.x * edges.y * edges.z * edges.w * saturate(dot(layer.patches.xy, site.patches) + layer.patches.z);
    }
    let own = share + painted;
    let key = (bitcast<u32>(abs(own)) & ~LAYER_BITS) | index;
    let known = before.greatest;
    let greatest = max(known, min(vec3u(key), vec3u(key, known.x, known.y)));
    return Cover(before.left - share, before.mean + vec4f(layer.mean, layer.roughness) * own, before.cragginess + layer.cragginess * own, greatest);
}

// From the top down. It is written out, since compilers keep a loop's arrays in slow memory.
fn add_sheet(before: Cover, site: Site, first: u32, painted: vec4f) -> Cover {
    let upper = add_layer(add_layer(before, site, first + 3u, painted.w), site, first + 2u, painted.z);
    return add_layer(add_layer(upper, site, first + 1u, painted.y), site, first, painted.x);
}

fn cover_at(at: TilePlace, height: f32, steepness: f32, mottle: vec4f) -> Cover {
    let site = Site(vec4f(height, height, steepness, steepness), vec4f(mottle.x, -mottle.x, mottle.y, -mottle.y) * coating.fraying, mottle.zw);
    let painted = mat4x4f(read_paint(0u, paint_0, at), read_paint(1u, paint_1, at), read_paint(2u, paint_2, at), read_paint(3u, paint_3, at));
    var cover = Cover(saturate(1.0 - dot(painted[0] + painted[1] + painted[2] + painted[3], vec4f(1.0))), vec4f(), 0.0, vec3u());
    cover = add_sheet(cover, site, 12u, painted[3]);
    cover = add_sheet(cover, site, 8u, painted[2]);
    cover = add_sheet(cover, site, 4u, painted[1]);
    return add_sheet(cover, site, 0u, painted[0]);
}
