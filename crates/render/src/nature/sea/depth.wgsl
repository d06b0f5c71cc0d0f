// Copies the depth of the solid things, which the sea both reads and draws over.

@group(0) @binding(0) var depths: Depths;

// The further of two samples: at the edge of something that stands before the water, that is what lies under it.
@fragment
fn copy_depth(in: FullScreen) -> @location(0) f32 {
    let pixel = vec2u(in.pixel.xy);
    return min(textureLoad(depths, pixel, 0), textureLoad(depths, pixel, LAST_SAMPLE));
}
