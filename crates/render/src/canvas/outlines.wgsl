// How much of a pixel a glyph's outline covers. `curves` are quadratic Béziers that each run one way along both axes.

fn curve_at(curve: mat3x2f, t: f32) -> vec2f {
    return mix(mix(curve[0], curve[1], t), mix(curve[1], curve[2], t), t);
}

// When one coordinate of a curve reaches 0 and 1, or gets as near as it can; the earlier first.
fn passing_times(values: vec3f) -> vec2f {
    let way = select(-1.0, 1.0, values.z >= values.x);
    let rise = (clamp(vec2f(0.0, 1.0), vec2f(min(values.x, values.z)), vec2f(max(values.x, values.z))) - values.x) * way;
    let slope = (values.y - values.x) * way;
    let bend = (values.x - 2.0 * values.y + values.z) * way;
    // This form of the quadratic formula also holds for a straight line.
    let times = saturate(rise / max(slope + sqrt(max(slope * slope + bend * rise, vec2f(0.0))), vec2f(1e-12)));
    return vec2f(min(times.x, times.y), max(times.x, times.y));
}

// The area of the unit square to the left of a curve; negative if the curve falls.
fn area_left_of(curve: mat3x2f) -> f32 {
    let low = min(curve[0], curve[2]);
    let high = max(curve[0], curve[2]);
    if high.x <= 0.0 || high.y <= 0.0 || low.y >= 1.0 {
        return 0.0;
    }
    if low.x >= 1.0 {
        return saturate(curve[2].y) - saturate(curve[0].y);
    }
    let by_axis = transpose(curve);
    let in_row = passing_times(by_axis[1]);
    let in_pixel = clamp(passing_times(by_axis[0]), in_row.xx, in_row.yy);
    let a = saturate(curve_at(curve, in_row.x));
    let b = saturate(curve_at(curve, in_pixel.x));
    let c = saturate(curve_at(curve, in_pixel.y));
    let d = saturate(curve_at(curve, in_row.y));
    return ((b.y - a.y) * (a.x + b.x) + (c.y - b.y) * (b.x + c.x) + (d.y - c.y) * (c.x + d.x)) / 2.0;
}

// `place` is the pixel's middle, and `pixel` its size, in fractions of the glyph's box.
fn outline_coverage(first: u32, count: u32, place: vec2f, pixel: vec2f) -> f32 {
    var area = 0.0;
    for (var index = first; index < first + count; index++) {
        let curve = curves[index];
        area += area_left_of(mat3x2f((curve[0] - place) / pixel + 0.5, (curve[1] - place) / pixel + 0.5, (curve[2] - place) / pixel + 0.5));
    }
    return saturate(abs(area));
}
