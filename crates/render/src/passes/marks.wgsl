// Billboards, glyphs and lines.

// The kinds and flags of `Mark`.
const SPRITE = 0u;
const GLYPH = 1u;
const LINE = 2u;
const OUTLINE = 3u;
const KIND = 3u;
const SHAPED_BY_IMAGE = 4u;
const UPRIGHT = 8u;
const FIXED = 16u;
const IN_PIXELS = 32u;
const ADDITIVE = 64u;
const PLAIN = 512u;
const FLIP_X = 1024u;
const SOFT = 4096u;

override CUT_OUT: bool;
override IS_LIT: bool;

struct Mark {
    position: vec3f,
    style_and_glow: u32,
    size: vec2f,
    anchor: vec2f,
    turn: vec4f,
    region: vec2u,
    color: vec2u,
}

@group(1) @binding(0) var<storage> marks: array<Mark>;
@group(1) @binding(1) var font: texture_2d<f32>;
@group(1) @binding(2) var<storage> curves: array<mat3x2f>;
@group(2) @binding(0) var image: texture_2d<f32>;

struct Varyings {
    @builtin(position) @invariant clip: vec4f,
    // In a sprite or glyph, the texel. In a line, pixels from its middle, times the second number.
    @location(0) place: vec2f,
    @location(1) @interpolate(flat) color: vec4f,
    // The region's edges; for a line, its width in pixels; for an outline, its first curve and its count of them.
    @location(2) @interpolate(flat) region: vec4f,
    @location(3) @interpolate(flat) style: u32,
    // The metres in front of a solid thing within which it fades out, or 0.
    @location(4) @interpolate(flat) softness: f32,
}

fn rotated(turn: vec4f, v: vec3f) -> vec3f {
    return v + 2.0 * cross(turn.xyz, cross(turn.xyz, v) + turn.w * v);
}

// A line is drawn a little nearer than it is, so that it shows on a surface that it lies in.
fn line_end(position: vec3f) -> vec4f {
    let offset = position - view.position;
    return view.clip_from_offset * vec4f(pulled_nearer(offset, 4.0 * metres_per_pixel(length(offset))), 1.0);
}

// The end `own`, moved along the line if it lies behind the near plane.
fn in_front(own: vec4f, other: vec4f) -> vec4f {
    let clearances = vec2f(own.w - own.z, other.w - other.z);
    return select(own, mix(own, other, clearances.x / (clearances.x - clearances.y)), clearances.x < 0.0 && clearances.y > 0.0);
}

fn corner_offset(mark: Mark, local: vec2f) -> vec3f {
    let offset = mark.position - view.position;
    var axes = mat3x3f(view.right, view.up, -view.forward);
    if (mark.style_and_glow & FIXED) != 0u {
        axes = mat3x3f(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0);
    } else if (mark.style_and_glow & UPRIGHT) != 0u {
        let right = unit_or_zero(view.right * vec3f(1.0, 0.0, 1.0));
        axes = mat3x3f(right, vec3f(0.0, 1.0, 0.0), vec3f(-right.z, 0.0, right.x));
    }
    let in_pixels = metres_per_pixel(dot(offset, view.forward)) * view.pixels_per_point;
    let unit = select(1.0, in_pixels, (mark.style_and_glow & IN_PIXELS) != 0u);
    return offset + axes * rotated(mark.turn, vec3f(local * unit, 0.0));
}

@vertex
fn place_mark(@builtin(vertex_index) index: u32) -> Varyings {
    let mark = marks[index / 6u];
    let style = mark.style_and_glow;
    // The corners of two triangles, one bit for each.
    let corner = vec2f((vec2u(0x32u, 0x2cu) >> vec2u(index % 6u)) & vec2u(1u));
    var out: Varyings;
    out.style = style;
    out.color = premultiplied(unpack_tint(mark.color));
    if (style & KIND) == LINE {
        let start = in_front(line_end(mark.position), line_end(mark.turn.xyz));
        let end = in_front(line_end(mark.turn.xyz), line_end(mark.position));
        let along = unit_or_zero(vec3f((end.xy / end.w - start.xy / start.w) * view.size, 0.0));
        let width = mark.size.x * view.pixels_per_point;
        let aside = (corner.y - 0.5) * (width + 2.0);
        out.clip = select(start, end, corner.x > 0.0);
        out.clip += vec4f(vec2f(-along.y, along.x) * (2.0 * aside * out.clip.w) / view.size, 0.0, 0.0);
        out.place = vec2f(aside, 1.0) * out.clip.w;
        out.region = vec4f(width);
        return out;
    }
    if (style & KIND) == OUTLINE {
        // Room for the smooth edge, which is wider where the text is seen at a slant.
        let pixel = select(metres_per_pixel(distance(mark.position, view.position)), 1.0, (style & IN_PIXELS) != 0u);
        out.place = corner + (corner * 2.0 - 1.0) * (2.0 * pixel / abs(mark.size));
        out.region = vec4f(vec2f(mark.region), 0.0, 0.0);
        out.clip = view.clip_from_offset * vec4f(corner_offset(mark, (out.place - mark.anchor) * mark.size), 1.0);
        return out;
    }
    out.region = select(unpack_region(mark.region), vec4f(0.0, 0.0, vec2f(textureDimensions(image))), mark.region.y == 0u);
    let texels = out.region.zw - out.region.xy;
    let size = mark.size * vec2f(select(1.0, texels.x / texels.y, (style & SHAPED_BY_IMAGE) != 0u), 1.0);
    out.softness = select(0.0, abs(size.y) / 2.0, (style & (KIND | SOFT)) == (SPRITE | SOFT));
    out.place = out.region.xy + texels * vec2f(select(corner.x, 1.0 - corner.x, (style & FLIP_X) != 0u), 1.0 - corner.y);
    out.clip = view.clip_from_offset * vec4f(corner_offset(mark, (corner - mark.anchor) * size), 1.0);
    return out;
}

// Sampling stays half a texel inside the region, so a sheet's neighbouring cells never bleed in.
fn sprite_texel(in: Varyings, wanted: u32) -> vec4f {
    let level = level_within(in.region, wanted);
    let edges = in.region / f32(1u << level);
    var texel = in.place / f32(1u << level);
    if CUT_OUT && level == 0u {
        texel = floor(texel) + 0.5;
    }
    let inside = clamp(texel, ceil(edges.xy) + 0.5, floor(edges.zw) - 0.5);
    return textureSampleLevel(image, smooth_sampler, inside / size_at(image, level), f32(level));
}

// Premultiplied.
fn mark_color(in: Varyings) -> vec4f {
    let across = dpdx(in.place);
    let down = dpdy(in.place);
    let texels_per_pixel = max(length(across), length(down));
    var color = in.color;
    if (in.style & KIND) == SPRITE {
        let level = clamp(log2(texels_per_pixel), 0.0, 15.0);
        color *= mix(sprite_texel(in, u32(level)), sprite_texel(in, u32(level) + 1u), fract(level));
    } else if (in.style & KIND) == GLYPH {
        let reach = vec2f(DISTANCE_RANGE, STROKE_RADIUS * f32((in.style >> 11u) & 31u) / 8.0);
        let texel = textureSampleLevel(font, smooth_sampler, in.place / vec2f(textureDimensions(font)), 0.0).r;
        color *= stroke_coverage(texel, reach * (TEXELS_PER_EM / texels_per_pixel));
    } else if (in.style & KIND) == OUTLINE {
        color *= outline_coverage(u32(in.region.x), u32(in.region.y), in.place, sqrt(across * across + down * down));
    } else {
        color *= band_coverage(abs(in.place.x / in.place.y) - in.region.x / 2.0, in.region.x);
    }
    if !CUT_OUT && in.softness > 0.0 {
        color *= smoothstep(0.0, in.softness, solid_distance(in.clip.xy) - distance_of(in.clip.z));
    }
    if view_has(SUBMERGED) {
        color *= premultiplied(through_sea(in.clip.xy, offset_of(in)));
    }
    if (CUT_OUT && color.a < 0.5) || dot(view.clip_plane, vec4f(offset_of(in), 1.0)) < 0.0 {
        discard;
    }
    return select(color, color / color.a, CUT_OUT);
}

fn offset_of(in: Varyings) -> vec3f {
    return offset_at(in.clip.xy, distance_of(in.clip.z));
}

fn veil_of(in: Varyings) -> Veil {
    let veil = veil_before(offset_of(in), view.features);
    if (view.features & VOLUMETRIC) != 0u {
        return behind_fog(veil, in.clip.xy, distance_of(in.clip.z));
    }
    return veil;
}

@fragment
fn shade_mark(in: Varyings) -> @location(0) vec4f {
    var color = mark_color(in);
    if (in.style & PLAIN) != 0u {
        return color;
    }
    if IS_LIT && color.a > 0.0 {
        // Light is scattered many times within smoke, which makes that about twice as bright as one speck.
        let f = fragment_at(in.clip, vec3f(0.0));
        color *= vec4f(ambient_at(f.offset, vec3f(0.0)) + 2.0 * scattered_light(f, 0.1, 0.3), 1.0);
    }
    let veil = veil_of(in);
    if (in.style & ADDITIVE) != 0u {
        let added = color.rgb * (veil.clear * view.exposure);
        return vec4f(added, saturate(largest(added)));
    }
    return vec4f((color.rgb * veil.clear + veil.added * color.a) * view.exposure, color.a);
}

@fragment
fn mark_glow(in: Varyings) -> @location(0) vec4f {
    let color = mark_color(in);
    let strength = f32(in.style >> 16u) / 256.0 * veil_of(in).clear * view.exposure;
    return vec4f(color.rgb * strength, select(color.a, 0.0, (in.style & ADDITIVE) != 0u));
}

// Where only depth is drawn.
@fragment
fn cut_mark(in: Varyings) {
    _ = mark_color(in);
}
