// Turns the distances that TAA keeps into a depth buffer with no jitter, at the size that is shown.

@group(0) @binding(1) var distances: texture_2d<u32>;

@fragment
fn steady_depth(in: FullScreen) -> @builtin(frag_depth) f32 {
    let found = bitcast<f32>(textureLoad(distances, vec2u(in.pixel.xy), 0).x);
    // It is an estimate, so it gives way by a pixel to what is drawn right on a surface.
    let distance = found + metres_per_pixel(found);
    return saturate(select(view.depth_scale / distance, 1.0 - distance / view.depth_scale, view.orthographic != 0u));
}
