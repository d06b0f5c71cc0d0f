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
// A byte for each layer, four to a sheet: a bit for each of the five ramps that its rule has, and one if it lies nowhere.
override RULES_0: u32;
override RULES_1: u32;
override RULES_2: u32;
override RULES_3: u32;

// The share of a level of tiles over which it fades into the next.
const LEVEL_OVERLAP = 0.4;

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
    let blend = (fract(level) - 1.0) / LEVEL_OVERLAP + 1.0;
    if blend <= 0.0 {
        return TilePlace(fine, fine, 0.0);
    }
    return TilePlace(fine, (atlas_place(sample, u32(level) + 1u) + 0.5) * texel, blend);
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
    // Of each layer, four to a sheet.
    shares: mat4x4f,
    // What the rules have yet to hand out.
    left: f32,
    // The mean colour and roughness.
    mean: vec4f,
    cragginess: f32,
}

const NOWHERE = 32u;
const LAYER_BITS = 15u;

// Whether a layer can show at all.
fn is_used(index: u32, rule: u32) -> bool {
    return index < LAYERS && ((rule & NOWHERE) == 0u || index == 0u || (PAINTED_SHEETS & (1u << (index / 4u))) != 0u);
}

fn add_layer(before: Cover, site: Site, index: u32, rule: u32) -> Cover {
    if !is_used(index, rule) {
        return before;
    }
    let layer = &coating.layers[index];
    var share = before.left;
    if index > 0u {
        let ramps = saturate(site.measures * layer.ramp_scale + layer.ramp_offset + site.fraying);
        let edges = select(vec4f(1.0), ramps, (vec4u(rule) & vec4u(1u, 2u, 4u, 8u)) != vec4u(0u));
        let patches = select(1.0, saturate(dot(layer.patches.xy, site.patches) + layer.patches.z), (rule & 16u) != 0u);
        share = select(share * edges.x * edges.y * edges.z * edges.w * patches, 0.0, (rule & NOWHERE) != 0u);
    }
    var cover = before;
    let own = cover.shares[index / 4u][index % 4u] + share;
    cover.shares[index / 4u][index % 4u] = own;
    cover.left -= share;
    cover.mean += vec4f(layer.mean, layer.roughness) * own;
    cover.cragginess += layer.cragginess * own;
    return cover;
}

// From the top down. It is written out, so that compilers drop what the rules lack and keep the shares in registers.
fn add_sheet(before: Cover, site: Site, first: u32, rules: u32) -> Cover {
    let upper = add_layer(add_layer(before, site, first + 3u, rules >> 24u), site, first + 2u, rules >> 16u);
    return add_layer(add_layer(upper, site, first + 1u, rules >> 8u), site, first, rules);
}

fn cover_at(at: TilePlace, height: f32, steepness: f32, mottle: vec4f) -> Cover {
    let site = Site(vec4f(height, height, steepness, steepness), vec4f(mottle.x, -mottle.x, mottle.y, -mottle.y) * coating.fraying, mottle.zw);
    let painted = mat4x4f(read_paint(0u, paint_0, at), read_paint(1u, paint_1, at), read_paint(2u, paint_2, at), read_paint(3u, paint_3, at));
    var cover = Cover(painted, saturate(1.0 - dot(painted[0] + painted[1] + painted[2] + painted[3], vec4f(1.0))), vec4f(), 0.0);
    cover = add_sheet(cover, site, 12u, RULES_3);
    cover = add_sheet(cover, site, 8u, RULES_2);
    cover = add_sheet(cover, site, 4u, RULES_1);
    return add_sheet(cover, site, 0u, RULES_0);
}

fn ranked(greatest: vec3u, share: f32, index: u32) -> vec3u {
    let key = (bitcast<u32>(abs(share)) & ~LAYER_BITS) | index;
    return select(greatest, max(greatest, min(vec3u(key), vec3u(key, greatest.x, greatest.y))), index < LAYERS);
}

fn ranked_sheet(greatest: vec3u, shares: vec4f, first: u32) -> vec3u {
    return ranked(ranked(ranked(ranked(greatest, shares.x, first), shares.y, first + 1u), shares.z, first + 2u), shares.w, first + 3u);
}

// The three greatest shares, each with its layer's number in its lowest bits.
fn greatest_of(shares: mat4x4f) -> vec3u {
    return ranked_sheet(ranked_sheet(ranked_sheet(ranked_sheet(vec3u(), shares[0], 0u), shares[1], 4u), shares[2], 8u), shares[3], 12u);
}
