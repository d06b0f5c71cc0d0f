// Foam: where the water is shallow, and where waves break.

// Metres after which the lace repeats, in each of two layers.
const LACE_SIDES = vec2f(4.7, 13.1);

// From 0 to 1: how much foam the shore, or anything else just under the surface, stirs up.
fn surf(f: Fragment, depth: f32) -> f32 {
    let deepest = 0.12 + 0.8 * min(water.wave_height, 2.5);
    let shallowness = 1.0 - depth / deepest;
    if shallowness <= 0.0 {
        return 0.0;
    }
    // Fronts run up the slope, each with a fading wake.
    let behind_front = fract(surf_phase(f.position.xz) + 1.6 * sqrt(depth / deepest));
    let front = smoothstep(0.0, 0.04, behind_front) * exp(-3.5 * behind_front);
    let edge = saturate(1.0 - depth / (0.1 * deepest));
    return water.foam * max(sqrt(shallowness) * (0.15 * shallowness + 0.9 * front), 0.7 * edge);
}

// The same for crests. Far away, it is the share of the pixel that they cover.
fn whitecaps(facets: Facets) -> f32 {
    let spread = sqrt(0.15 * water.usual_squeeze * water.usual_squeeze + facets.squeeze_variance);
    return smoothstep(-2.2, 2.2, (facets.squeeze - water.breaking_squeeze) / spread);
}

// The share of a pixel that so much foam covers. Thin foam is lace, and thick foam has no holes.
fn foam_cover(pixel: Footprint, amount: f32) -> f32 {
    if amount < 0.01 {
        return 0.0;
    }
    let sway = 0.02 * water.heading * sin(2.0 * PI * every(SURF_SECONDS));
    let lace = (pattern(pixel, LACE_SIDES.x, sway).x + pattern(pixel, LACE_SIDES.y, -0.3 * sway).x) / 2.0;
    let near = smoothstep(0.0, 0.22, lace - mix(0.68, 0.2, amount)) * saturate(8.0 * amount);
    let blur = saturate(sqrt(length(pixel.across) * length(pixel.along)) / 0.5);
    return mix(near, saturate(amount), blur);
}
