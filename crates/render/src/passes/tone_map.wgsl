struct Layer {
    background: vec4f,
    behind: vec4f,
    origin: vec2f,
    // In the order of `ToneMap`.
    tone_map: u32,
    glows: u32,
    has_outlines: u32,
    // Light above it blooms.
    threshold: f32,
    // The strength of the bloom that `replace` adds.
    bloom: f32,
}

@group(0) @binding(0) var stage: StageTexture;
@group(0) @binding(1) var stage_glow: texture_2d<f32>;
@group(0) @binding(2) var<uniform> layer: Layer;
@group(0) @binding(3) var outlines: texture_2d<f32>;
// Of automatic exposure.
@group(0) @binding(4) var<uniform> gain: f32;
@group(0) @binding(5) var smooth_sampler: sampler;
@group(0) @binding(6) var blurred_glow: texture_2d<f32>;

// Khronos's PBR Neutral.
fn neutral(light: vec3f) -> vec3f {
    const KNEE = 0.76;
    const DESATURATION = 0.15;
    let darkest = min(light.r, min(light.g, light.b));
    let color = light - select(0.04, darkest - 6.25 * darkest * darkest, darkest < 0.08);
    let peak = largest(color);
    if peak < KNEE {
        return color;
    }
    let new_peak = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
    return mix(vec3f(new_peak), color * (new_peak / peak), 1.0 / (DESATURATION * (peak - new_peak) + 1.0));
}

// Stephen Hill's fit of ACES, of the colour divided by 0.6.
fn aces(light: vec3f) -> vec3f {
    const INTO = mat3x3f(0.59719, 0.35458, 0.04823, 0.07600, 0.90834, 0.01566, 0.02840, 0.13383, 0.83777);
    const BACK = mat3x3f(1.60475, -0.53108, -0.07367, -0.10208, 1.10813, -0.00605, -0.00327, -0.07276, 1.07602);
    let v = (light / 0.6) * INTO;
    return ((v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.4329510) + 0.238081)) * BACK;
}

// Troy Sobotka's AgX, with Benjamin Wrensch's polynomial for its curve.
fn agx(light: vec3f) -> vec3f {
    const INTO = mat3x3f(0.842479, 0.078434, 0.079224, 0.042328, 0.878469, 0.079166, 0.042376, 0.078434, 0.879143);
    const BACK = mat3x3f(1.196879, -0.098021, -0.099030, -0.052897, 1.151903, -0.098961, -0.052972, -0.098043, 1.151074);
    const LOWEST_STOP = -12.47393;
    const STOPS = 16.5;
    let x = saturate((log2(max(light * INTO, vec3f(1e-10))) - LOWEST_STOP) / STOPS);
    let curve = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
    return pow(max(curve * BACK, vec3f(1e-10)), vec3f(2.2));
}

fn tone_mapped(light: vec3f) -> vec3f {
    switch layer.tone_map {
        case 0u: { return neutral(light); }
        case 1u: { return aces(light); }
        case 2u: { return agx(light); }
        default: { return light; }
    }
}

@fragment
fn lay_over(in: FullScreen) -> ColorAndGlow {
    let pixel = vec2i(in.pixel.xy) - vec2i(layer.origin);
    if any(vec2u(pixel) >= textureDimensions(stage)) {
        discard;
    }
    return shown_at(pixel);
}

@fragment
fn replace(in: FullScreen) -> ColorAndGlow {
    let shown = shown_at(vec2i(in.pixel.xy));
    var color = shown.color + layer.behind * (1.0 - shown.color.a);
    if layer.bloom > 0.0 {
        let bloom = leaving_bloom(textureSampleLevel(blurred_glow, smooth_sampler, in.uv, 0.0).rgb, layer.bloom);
        color = vec4f(color.rgb + bloom * (1.0 - saturate(color.rgb)), color.a);
    }
    return ColorAndGlow(color, shown.glow);
}

fn over_threshold(light: vec3f) -> vec3f {
    return light * saturate(1.0 - layer.threshold / max(largest(light), 1e-6));
}

fn shown_at(pixel: vec2i) -> ColorAndGlow {
    var sum = vec4f(0.0);
    var coverage = 0.0;
    for (var sample = 0; sample < SAMPLES; sample++) {
        let light = valid_light(textureLoad(stage, pixel, sample));
        // Bright samples count for less, or they would swamp the others and leave edges jagged.
        sum += light * select(1.0, 1.0 / (1.0 + largest(light.rgb)), SAMPLES > 1);
        coverage += light.a / f32(SAMPLES);
    }
    var color = vec4f(0.0);
    var glow = vec3f(0.0);
    if coverage > 0.0 {
        let light = sum.rgb * (gain / sum.a);
        color = vec4f(saturate(tone_mapped(light)), 1.0) * min(coverage, 1.0);
        glow = over_threshold(light) * color.a;
    }
    color += layer.background * (1.0 - color.a);
    if layer.glows != 0u {
        glow = max(glow, textureLoad(stage_glow, pixel, 0).rgb * gain);
    }
    if layer.has_outlines != 0u {
        let line = textureLoad(outlines, pixel, 0);
        color = line + color * (1.0 - line.a);
    }
    return ColorAndGlow(color, vec4f(min(glow, vec3f(BRIGHTEST_HALF)), color.a));
}
