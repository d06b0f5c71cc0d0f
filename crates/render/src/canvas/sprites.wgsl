// What the canvas's quads and the stage's marks share. `image` is the one that the draw shows.

// Texel edges: left, top, right and bottom.
fn unpack_region(words: vec2u) -> vec4f {
    return vec4f(vec4u(words.x & 0xffffu, words.x >> 16u, words.y & 0xffffu, words.y >> 16u));
}

// Four 16-bit floats, none negative. Some software drivers lack `unpack2x16float`.
fn unpack_tint(words: vec2u) -> vec4f {
    let halves = vec4u(words.x & 0xffffu, words.x >> 16u, words.y & 0xffffu, words.y >> 16u);
    return bitcast<vec4f>(halves << vec4u(13u)) * 0x1p112f;
}

// How much of a pixel a band covers, if the pixel's middle lies `outside` pixels beyond its outer edge.
fn band_coverage(outside: f32, width: f32) -> f32 {
    return saturate(0.5 - outside) - saturate(0.5 - outside - width);
}

// `distance` is the font's texel. `reach` is what 1 stands for there, and the stroke's radius, in pixels.
fn stroke_coverage(distance: f32, reach: vec2f) -> f32 {
    return band_coverage(distance * reach.x - reach.y, 2.0 * reach.y) * f32(distance < 0.99);
}

// The mip level nearest to the one wanted that still has a texel wholly inside the region.
fn level_within(region: vec4f, wanted: u32) -> u32 {
    var level = min(wanted, textureNumLevels(image) - 1u);
    while level > 0u && any(ceil(region.xy / f32(1u << level)) >= floor(region.zw / f32(1u << level))) {
        level--;
    }
    return level;
}
