// An old television, for image_filter.rs. Edit it while the example runs.

var<uniform> bulge: f32;
var<uniform> lines: f32;

fn effect(uv: vec2f) -> vec4f {
    let flat = uv * 2.0 - 1.0;
    let curved = flat * (1.0 + bulge * dot(flat, flat) / 2.0);
    let rim = smoothstep(vec2f(0.0), vec2f(0.04), 1.0 - abs(curved));
    let scan = 0.8 + 0.2 * cos(curved.y * lines * PI);
    return vec4f(picture_at(curved / 2.0 + 0.5).rgb * scan * rim.x * rim.y, 1.0);
}
