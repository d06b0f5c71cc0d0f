// The kinds and flags of `Quad`.
const SPRITE = 0u;
const SHAPE = 1u;
const GLYPH = 2u;
const OUTLINE = 3u;
const KIND = 3u;
const SIZED_BY_IMAGE = 4u;
const FLIP_X = 8u;
const FLIP_Y = 16u;
const ADDITIVE = 32u;
const SQUARE_TEXELS = 64u;

struct View {
    screen_from_world: mat3x2f,
    picture_size: vec2f,
    pixels_per_unit: f32,
    pixel_art: u32,
}

struct Quad {
    position: vec2f,
    size: vec2f,
    turn: vec2f,
    region: vec2u,
    color: vec2u,
    anchor: u32,
    style_and_glow: u32,
}

@group(0) @binding(0) var<storage> views: array<View>;
@group(0) @binding(1) var<storage> quads: array<Quad>;
@group(0) @binding(2) var font: texture_2d<f32>;
@group(0) @binding(3) var smooth_sampler: sampler;
@group(0) @binding(4) var<storage> curves: array<mat3x2f>;
@group(1) @binding(0) var image: texture_2d<f32>;

fn to_screen(view: View, point: vec2f) -> vec2f {
    return view.screen_from_world * vec3f(point, 1.0);
}

fn to_clip(view: View, pixel: vec2f) -> vec4f {
    return vec4f((pixel / view.picture_size * 2.0 - 1.0) * vec2f(1.0, -1.0), 0.0, 1.0);
}

// A tint above 1 brightens up to white, and no further, so that edges stay smooth and fading still shows.
// `tint` and `paint` are premultiplied.
fn tinted(tint: vec4f, paint: vec4f) -> vec4f {
    return min(tint * paint, tint.a * max(paint, paint.aaaa));
}

fn glow_of(light: vec3f, strength: f32, alpha: f32) -> vec4f {
    return vec4f(min(light * strength, vec3f(BRIGHTEST_HALF)), alpha);
}

struct QuadVaryings {
    @builtin(position) clip: vec4f,
    // In a sprite or glyph, the texture coordinates. In a shape, pixels from its middle.
    @location(0) place: vec2f,
    @location(1) @interpolate(flat) color: vec4f,
    // Sprite: the least and greatest coordinates to sample. Shape: half its size, the corner radius
    // and the band's width. Glyph: the distance that 1 stands for, and the stroke's radius. All in pixels.
    // Outline: its first curve, its count of them, and a pixel's size.
    @location(2) @interpolate(flat) shape: vec4f,
    // The style, the mip level above it, and the glow above that.
    @location(3) @interpolate(flat) style: u32,
}

// The coarsest mip level that is sharp enough and still has a texel wholly inside the region.
fn sprite_level(region: vec4f, pixels: vec2f) -> u32 {
    let texels_per_pixel = (region.zw - region.xy) / max(pixels, vec2f(1e-3));
    return level_within(region, u32(log2(max(max(texels_per_pixel.x, texels_per_pixel.y), 1.0)) + 0.25));
}

@vertex
fn quad_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) view_index: u32) -> QuadVaryings {
    let quad = quads[index / 4u];
    let view = views[view_index];
    let style = quad.style_and_glow;
    let corner = vec2f(f32(index & 1u), f32((index >> 1u) & 1u));
    let across = select(vec2f(corner.x, 1.0 - corner.y), vec2f(1.0 - corner.x, corner.y), (vec2u(style) & vec2u(FLIP_X, FLIP_Y)) != vec2u(0u));
    let turn = mat2x2f(quad.turn, vec2f(-quad.turn.y, quad.turn.x));
    var region = unpack_region(quad.region);
    var local = (corner - 0.5) * quad.size;
    var snap = vec2f(0.0);
    var out: QuadVaryings;
    out.style = style;
    out.color = premultiplied(unpack_tint(quad.color));

    if (style & KIND) == SPRITE {
        if quad.region.y == 0u {
            region = vec4f(0.0, 0.0, vec2f(textureDimensions(image)));
        }
        let size = quad.size * select(vec2f(1.0), region.zw - region.xy, (style & SIZED_BY_IMAGE) != 0u);
        let anchor = vec2f(vec2i(bitcast<i32>(quad.anchor << 16u), bitcast<i32>(quad.anchor)) >> vec2u(16u)) / 4096.0 + 0.5;
        local = (corner - anchor) * size;
        let level = sprite_level(region, abs(size) * view.pixels_per_unit);
        let texels = region / f32(1u << level);
        let level_size = size_at(image, level);
        out.place = mix(texels.xy, texels.zw, across) / level_size;
        // Sampling stays half a texel inside, so a sheet's neighbouring cells never bleed in.
        out.shape = vec4f(ceil(texels.xy) + 0.5, floor(texels.zw) - 0.5) / level_size.xyxy;
        out.style |= level << 8u;
        if view.pixel_art != 0u {
            // Under a turned or shrinking camera, neighbours would snap apart.
            if view.screen_from_world[0].y == 0.0 && view.pixels_per_unit >= 1.0 {
                let origin = to_screen(view, quad.position - turn * (anchor * size));
                snap = floor(origin + 0.501) - origin;
            }
            out.style |= SQUARE_TEXELS;
        }
    } else if (style & KIND) == SHAPE {
        let half_size = quad.size * view.pixels_per_unit / 2.0;
        let looks = bitcast<vec2f>(quad.region) * view.pixels_per_unit;
        let thinnest = min(half_size.x, half_size.y);
        let radius = min(looks.x, thinnest);
        out.shape = vec4f(half_size, radius, select(2.0 * thinnest, min(looks.y, 2.0 * thinnest), quad.region.y != 0u));
        // Plain upright rectangles keep hard edges, so that neighbours meet without a seam.
        if any(quad.region != vec2u(0u)) || quad.turn.y != 0.0 {
            out.place = (corner * 2.0 - 1.0) * (half_size + 1.0);
            local = out.place / view.pixels_per_unit;
        } else {
            out.shape = vec4f(1.0, 1.0, 0.0, 2.0);
        }
    } else if (style & KIND) == OUTLINE {
        let pixel = 1.0 / abs(quad.size * view.pixels_per_unit);
        out.place = corner + (corner * 2.0 - 1.0) * pixel;
        out.shape = vec4f(vec2f(quad.region), pixel);
        local = (out.place - 0.5) * quad.size;
    } else {
        let pixels_per_em = quad.size.y * view.pixels_per_unit * TEXELS_PER_EM / (region.w - region.y);
        out.place = mix(region.xy, region.zw, across) / vec2f(textureDimensions(font));
        out.shape = vec4f(DISTANCE_RANGE, bitcast<f32>(quad.anchor), 0.0, 0.0) * pixels_per_em;
    }
    out.clip = to_clip(view, to_screen(view, quad.position + turn * local) + snap);
    return out;
}

@fragment
fn quad_fragment(in: QuadVaryings) -> ColorAndGlow {
    var paint = vec4f(1.0);
    if (in.style & KIND) == SPRITE {
        let level = (in.style >> 8u) & 0xffu;
        var uv = in.place;
        if (in.style & SQUARE_TEXELS) != 0u {
            let size = size_at(image, level);
            uv = (floor(uv * size) + 0.5) / size;
        }
        paint *= textureSampleLevel(image, smooth_sampler, clamp(uv, in.shape.xy, in.shape.zw), f32(level));
    } else if (in.style & KIND) == SHAPE {
        let beyond = abs(in.place) - in.shape.xy + in.shape.z;
        let outside = length(max(beyond, vec2f(0.0))) + min(max(beyond.x, beyond.y), 0.0) - in.shape.z;
        paint *= band_coverage(outside, in.shape.w);
    } else if (in.style & KIND) == OUTLINE {
        paint *= outline_coverage(u32(in.shape.x), u32(in.shape.y), in.place, in.shape.zw);
    } else {
        paint *= stroke_coverage(textureSampleLevel(font, smooth_sampler, in.place, 0.0).r, in.shape.xy);
    }
    let light = in.color.rgb * paint.rgb;
    let color = select(tinted(in.color, paint), vec4f(light, 0.0), (in.style & ADDITIVE) != 0u);
    return ColorAndGlow(color, glow_of(light, f32(in.style >> 16u) / 256.0, color.a));
}

struct Corner {
    @location(0) position: vec2f,
    @location(1) uv: vec2f,
    @location(2) edge: vec2f,
    @location(3) color: vec4f,
    @location(4) glow: f32,
}

struct TriangleVaryings {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) edge: vec2f,
    @location(2) color: vec4f,
    @location(3) glow: f32,
    // 1, unless the colour is brighter.
    @location(4) brightest: f32,
}

@vertex
fn triangle_vertex(corner: Corner, @builtin(instance_index) view_index: u32) -> TriangleVaryings {
    let view = views[view_index];
    let clip = to_clip(view, to_screen(view, corner.position));
    let color = premultiplied(corner.color);
    return TriangleVaryings(clip, corner.uv, corner.edge, color, corner.glow, max(largest(color.rgb), 1.0));
}

@fragment
fn triangle_fragment(in: TriangleVaryings) -> ColorAndGlow {
    let coverage = band_coverage(abs(in.edge.x) - in.edge.y, 2.0 * in.edge.y);
    // With multisampling, a pixel's middle can lie outside its triangle, where colours overshoot.
    let tint = clamp(in.color, vec4f(0.0), vec4f(vec3f(max(in.brightest, 1.0)), 1.0));
    let paint = textureSample(image, smooth_sampler, in.uv) * coverage;
    let color = tinted(tint, paint);
    return ColorAndGlow(color, glow_of(tint.rgb * paint.rgb, in.glow, color.a));
}
