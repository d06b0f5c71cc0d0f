// Three steps instead of one atomic counter: the visible instances keep their order, so surfaces
// in one plane do not flicker, and a frame is the same every time.

const CHUNK = 256u;
const WORDS = CHUNK / 32u;

struct View {
    position: vec4f,
    planes: array<vec4f, 5>,
}

struct Instance {
    words: array<vec2u, 7>,
}

struct Span {
    first: u32,
    count: u32,
}

struct Marks {
    // One bit for each instance of the chunk.
    bits: array<u32, WORDS>,
    count: u32,
    // Where in `visible` the chunk's first visible instance goes.
    destination: u32,
}

struct Draw {
    index_count: u32,
    instance_count: u32,
    first_index: u32,
    base_vertex: i32,
    first_instance: u32,
}

@group(0) @binding(0) var<uniform> view: View;
@group(1) @binding(0) var<storage> instances: array<Instance>;
@group(1) @binding(1) var<storage> spheres: array<vec4f>;
@group(1) @binding(2) var<storage> chunks: array<Span>;
@group(1) @binding(3) var<storage> batches: array<Span>;
@group(1) @binding(4) var<storage, read_write> marks: array<Marks>;
@group(1) @binding(5) var<storage, read_write> draws: array<Draw>;
@group(1) @binding(6) var<storage, read_write> visible: array<Instance>;

var<workgroup> bits: array<atomic<u32>, WORDS>;
var<workgroup> totals: array<u32, CHUNK>;

fn may_see(sphere: vec4f) -> bool {
    let center = vec4f(sphere.xyz - view.position.xyz, 1.0);
    var nearest = dot(view.planes[0], center);
    for (var plane = 1; plane < 5; plane++) {
        nearest = min(nearest, dot(view.planes[plane], center));
    }
    return nearest >= -sphere.w;
}

@compute @workgroup_size(CHUNK)
fn mark(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let chunk = chunks[group.x];
    if lane < chunk.count && may_see(spheres[chunk.first + lane]) {
        atomicOr(&bits[lane / 32u], 1u << (lane % 32u));
    }
    workgroupBarrier();
    if lane == 0u {
        var count = 0u;
        for (var word = 0u; word < WORDS; word++) {
            let marked = atomicLoad(&bits[word]);
            marks[group.x].bits[word] = marked;
            count += countOneBits(marked);
        }
        marks[group.x].count = count;
    }
}

// Each lane adds up an equal share of one batch's chunks.
@compute @workgroup_size(CHUNK)
fn sum(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let batch = batches[group.x];
    let share = (batch.count + CHUNK - 1u) / CHUNK;
    let start = batch.first + min(lane * share, batch.count);
    let end = batch.first + min((lane + 1u) * share, batch.count);
    var total = 0u;
    for (var chunk = start; chunk < end; chunk++) {
        total += marks[chunk].count;
    }
    totals[lane] = total;
    workgroupBarrier();
    var before = 0u;
    for (var other = 0u; other < lane; other++) {
        before += totals[other];
    }
    for (var chunk = start; chunk < end; chunk++) {
        marks[chunk].destination = chunks[batch.first].first + before;
        before += marks[chunk].count;
    }
    if lane == CHUNK - 1u {
        draws[group.x].instance_count = before;
    }
}

@compute @workgroup_size(CHUNK)
fn gather(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let own_word = marks[group.x].bits[lane / 32u];
    let own_bit = 1u << (lane % 32u);
    if (own_word & own_bit) == 0u {
        return;
    }
    var destination = marks[group.x].destination + countOneBits(own_word & (own_bit - 1u));
    for (var word = 0u; word < lane / 32u; word++) {
        destination += countOneBits(marks[group.x].bits[word]);
    }
    visible[destination] = instances[chunks[group.x].first + lane];
}
