// The view is cut into tiles and slices. A tile has a bit for each light that reaches into it. Lights are
// sorted by distance, so a slice needs only the first and the last that reach into it.

struct Light {
    offset: vec3f,
    inverse_range_squared: f32,
    color: vec3f,
    // Its first shadow tile, or 0. It is negative if there are six.
    shadow: i32,
    // Its product with (the way that light travels, 1) is 1 inside the beam and 0 at its edge.
    cone: vec4f,
    // Holds all that it reaches.
    sphere: vec4f,
}

// The inverse square law, brought smoothly to zero at the light's range.
fn lamp_share(light: Light, to_light: vec3f, squared: f32) -> f32 {
    let nearness = min(squared * light.inverse_range_squared, 1.0);
    let fade = (1.0 - nearness * nearness) * saturate(dot(light.cone, vec4f(-to_light, 1.0)));
    return fade * fade / squared;
}

fn words_per_tile() -> u32 {
    return (view.light_count + 31u) / 32u;
}

// The grid starts with one word for each slice.
fn first_word_of(tile: vec2u) -> u32 {
    return LIGHT_SLICES + (tile.y * view.light_tiles_across + tile.x) * words_per_tile();
}
