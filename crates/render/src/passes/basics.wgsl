// What compute shaders and effects can use.

struct View {
    // Of the picture, in pixels.
    size: vec2f,
    // On the game's main clock.
    seconds: f32,
    // Real seconds since the frame before.
    elapsed: f32,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var smooth_sampler: sampler;
@group(0) @binding(2) var repeating_sampler: sampler;
