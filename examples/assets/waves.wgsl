// One step of the wave equation for ripples.rs. Each cell holds its height and its speed.

var<storage> before: array<vec2f>;
var<storage, read_write> after: array<vec2f>;
var<uniform> splash: vec2f;

const CELLS = 192;

fn cell(at: vec2i) -> vec2f {
    let inside = clamp(at, vec2i(0), vec2i(CELLS - 1));
    return before[inside.y * CELLS + inside.x];
}

@compute @workgroup_size(8, 8)
fn spread(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    let around = cell(at + vec2i(1, 0)) + cell(at - vec2i(1, 0)) + cell(at + vec2i(0, 1)) + cell(at - vec2i(0, 1));
    let speed = (cell(at).y + 0.4 * (around.x - 4.0 * cell(at).x)) * 0.994;
    // A dent with a raised rim, so that the water's level stays.
    let away = dot(vec2f(at) - splash, vec2f(at) - splash) / 24.0;
    let dent = 0.22 * (1.0 - away) * exp(-away);
    after[at.y * CELLS + at.x] = vec2f(cell(at).x + speed - dent, speed);
}
