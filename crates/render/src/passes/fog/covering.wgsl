// Lays the fog over what has left its depth.

@group(1) @binding(0) var depths: Depths;

@fragment
fn cover_with_fog(in: FullScreen, @builtin(sample_index) sample: u32) -> @location(0) vec4f {
    return fog_before(floor(in.pixel.xy) + 0.5, distance_of(textureLoad(depths, vec2u(in.pixel.xy), i32(sample))));
}
