@group(0) @binding(0) var picture: texture_2d<f32>;

@fragment
fn as_linear(in: FullScreen) -> @location(0) vec4f {
    return textureLoad(picture, vec2i(in.pixel.xy), 0);
}

@fragment
fn as_srgb(in: FullScreen) -> @location(0) vec4f {
    let color = textureLoad(picture, vec2i(in.pixel.xy), 0);
    let curved = 1.055 * pow(max(color.rgb, vec3f(1e-6)), vec3f(1.0 / 2.4)) - 0.055;
    return vec4f(select(curved, color.rgb * 12.92, color.rgb <= vec3f(0.0031308)), color.a);
}
