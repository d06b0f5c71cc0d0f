@fragment
fn as_it_is(in: FullScreen) -> @location(0) vec4f {
    return valid_light(textureLoad(source, vec2i(in.pixel.xy), 0));
}

@fragment
fn halve(in: FullScreen) -> @location(0) vec4f {
    return valid_light(four_taps(in.uv));
}

@fragment
fn as_srgb(in: FullScreen) -> @location(0) vec4f {
    let color = textureLoad(source, vec2i(in.pixel.xy), 0);
    return vec4f(to_srgb(color.rgb), color.a);
}
