// What a stage keeps of each pixel that it shows, in two words: the pixels that it has moved since the frame before,
// its distance, and its normal as the prepass has one.

fn surface_motion(texel: vec2u) -> vec2f {
    return unpack2x16float(texel.x);
}

fn surface_distance(texel: vec2u) -> f32 {
    return unpack2x16float(texel.y).x;
}
