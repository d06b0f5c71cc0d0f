// The material of ripples.rs: lifts each vertex to its cell's height, and tilts its normal by the slope there.

var<storage> waves: array<vec2f>;

const CELLS = 192;
const CELL_WIDTH = 6.0 / 191.0;

fn height(at: vec2i) -> f32 {
    let inside = clamp(at, vec2i(0), vec2i(CELLS - 1));
    return waves[inside.y * CELLS + inside.x].x;
}

fn vertex(flat: Vertex) -> Vertex {
    var v = flat;
    let at = vec2i(round(v.uv * f32(CELLS - 1)));
    let rise = vec2f(height(at + vec2i(1, 0)) - height(at - vec2i(1, 0)), height(at + vec2i(0, 1)) - height(at - vec2i(0, 1)));
    v.position.y = height(at);
    v.normal = normalize(vec3f(-rise.x, 2.0 * CELL_WIDTH, -rise.y));
    return v;
}
