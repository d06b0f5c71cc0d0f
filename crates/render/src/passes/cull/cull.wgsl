// Culls one section for some views: its instances, then their clusters, then their triangles. What is left becomes one
// index buffer, with an indirect draw for each span and view. An entry is an instance in a view.

// There is no pyramid; it is of an older frame, and what it hides is put off; it is of this one, and decides on those.
const ONLY_PHASE = 0u;
const FIRST_PHASE = 1u;
const SECOND_PHASE = 2u;
// In place of a cluster's box, for one that bends.
const NO_BOX = (1u << 26u) - 1u;

struct Round {
    clip_from_offset_of_pyramid: mat4x4f,
    // Offsets are from here.
    origin: vec3f,
    phase: u32,
    pyramid_size: vec2f,
    // These and the next four are places in `work`.
    entry_sums: vec2u,
    slot_sums: vec2u,
    // Two words for each slot, with a bit for each triangle: those that this phase draws, and those that are put off.
    kept: u32,
    put_off: u32,
    // The slots whose triangles this phase tests, in any order.
    candidates: u32,
    // For each slot, its box and its view.
    boxes: u32,
    instances: u32,
    batches: u32,
    spans: u32,
    views: u32,
    most_slots: u32,
    most_triangles: u32,
    // The place in `output` of the first index. Before it are the draws, and the corners of one spilled slot.
    first_index: u32,
    is_for_shadows: u32,
    is_counted: u32,
    // 0 to keep all that is in the frustum.
    tests_triangles: u32,
    // How many workgroups share the slots in each step that has a lane for each, and how many the triangles.
    slot_groups: u32,
    triangle_groups: u32,
    // In the steps that have a lane for each triangle.
    lanes_per_slot: u32,
}

struct CullView {
    clip_from_offset: mat4x4f,
    planes: array<vec4f, 5>,
    // Where it looks from, and how far a level may be off for each metre from there; if `is_parallel`, anywhere.
    offset: vec3f,
    lod_error: f32,
    size: vec2f,
    samples_across: f32,
    is_parallel: u32,
    // 32 rows of 32 bits, for the cells of a shadow map that are due.
    cells: array<vec4u, 8>,
}

struct Work {
    candidate_count: atomic<u32>,
    tested_count: u32,
    slot_count: u32,
    // From this slot on there is no room for indices.
    first_spilled: u32,
    // The triangles that earlier phases have written, and that all have.
    triangles_before: u32,
    triangles: u32,
    words: array<u32>,
}

struct Counts {
    instances: atomic<u32>,
    triangles: atomic<u32>,
    shadow_triangles: atomic<u32>,
    overflows: atomic<u32>,
}

@group(0) @binding(0) var<uniform> run: Round;
@group(0) @binding(1) var<uniform> views: array<CullView, MOST_VIEWS>;
@group(0) @binding(2) var pyramid: texture_2d<f32>;
@group(0) @binding(3) var<storage> geometry: array<vec4u>;
@group(0) @binding(4) var<storage> instances: array<vec2u>;
@group(0) @binding(5) var<storage> skinned: array<vec4u>;
// For each batch: its first instance, first record, stride with flags and mesh; then its reach, and
// the radius, errors and centre of its `LodRange`, with the first record of its model.
// After those, for each span, its first instance and the one after its last.
@group(0) @binding(6) var<storage> table: array<vec4u>;
@group(0) @binding(7) var<storage, read_write> work: Work;
@group(0) @binding(8) var<storage, read_write> slots: array<Slot>;
@group(0) @binding(9) var<storage, read_write> output: array<u32>;
@group(0) @binding(10) var<storage, read_write> counts: Counts;

var<workgroup> seen: atomic<u32>;
var<workgroup> shared_count: u32;
var<workgroup> verdicts: array<atomic<u32>, 4u * CLUSTER / FEWEST_LANES>;

struct Entry {
    view: u32,
    copy: u32,
    flags: u32,
    mesh: u32,
    // Its batch's place in the table, and its record's distance from the batch's first.
    row: u32,
    along: u32,
}

fn entry_at(index: u32) -> Entry {
    let instance = index % run.instances;
    var low = 0u;
    for (var bit = 1u << firstLeadingBit(run.batches); bit != 0u; bit >>= 1u) {
        if low + bit < run.batches && table[3u * (low + bit)].x <= instance {
            low += bit;
        }
    }
    let batch = table[3u * low];
    let along = (instance - batch.x) * (batch.z & 255u);
    let flags = (batch.z & ~255u) | select(IS_DISPLACED, 0u, run.tests_triangles != 0u);
    return Entry(index / run.instances, batch.y + along, flags, batch.w, 3u * low, along);
}

fn greatest_scale(placement: mat4x3f) -> f32 {
    return sqrt(max(dot(placement[0], placement[0]), max(dot(placement[1], placement[1]), dot(placement[2], placement[2]))));
}

fn allowed_error(view: u32, distance: f32) -> f32 {
    return views[view].lod_error * select(distance, 1.0, views[view].is_parallel != 0u);
}

// All of an artist's levels work from the same numbers, so that exactly one is chosen.
fn is_another_level_chosen(entry: Entry) -> bool {
    let range = bitcast<vec4f>(table[entry.row + 1u]);
    if range.w == 0.0 {
        return false;
    }
    let whole = table[entry.row + 2u];
    let placement = placement_at(record_of(whole.w + entry.along));
    let scale = greatest_scale(placement);
    let distance = length(offset_from(run.origin, placement, bitcast<vec3f>(whole.xyz)) - views[entry.view].offset) - range.y * scale;
    let allowed = allowed_error(entry.view, max(distance, 0.0)) / scale;
    return allowed < range.z || allowed >= range.w;
}

// The coarsest level that is near enough to the full mesh. `scale` is from the mesh's units to metres.
fn level_for(entry: Entry, box: Box, scale: f32) -> u32 {
    let half_size = abs(box.axes[0]) + abs(box.axes[1]) + abs(box.axes[2]);
    let distance = length(max(abs(box.center - views[entry.view].offset) - half_size, vec3f(0.0)));
    let allowed = allowed_error(entry.view, distance);
    var level = geometry[entry.mesh + 1u].w - 1u;
    while level > 0u && !(bitcast<f32>(geometry[entry.mesh + 2u + 2u * level].w) * scale < allowed) {
        level--;
    }
    return level;
}

// How many slots an entry needs, and its level.
fn choose(entry: Entry) -> vec2u {
    if (run.is_for_shadows != 0u && (entry.flags & CASTS_SHADOW) == 0u) || is_another_level_chosen(entry) {
        return vec2u(0u);
    }
    let placement = placement_at(record_of(entry.copy));
    let sphere = bitcast<vec4f>(geometry[entry.mesh]);
    let half_size = bitcast<vec3f>(geometry[entry.mesh + 1u].xyz);
    let reach = bitcast<f32>(table[entry.row + 1u].x);
    var box = placed_box(placement, sphere.xyz, half_size + reach);
    var scale = greatest_scale(placement);
    var finest = 0u;
    if (entry.copy & IS_POSED) != 0u {
        let posed = posed_sphere(entry.copy);
        box = placed_box(placement, posed.xyz, vec3f(posed.w + reach));
        scale *= posed.w / length(half_size);
        finest = skinning_of(entry.copy).y;
    }
    if !is_in_frustum(entry.view, box) {
        return vec2u(0u);
    }
    atomicAdd(&seen, 1u);
    let extent = extent_of_box(box, views[entry.view].clip_from_offset, views[entry.view].size);
    if (entry.flags & IS_DISPLACED) == 0u && !has_samples(entry.view, extent) {
        return vec2u(0u);
    }
    let level = max(level_for(entry, box, scale), finest);
    let at = entry.mesh + 2u + 2u * level;
    return vec2u(max((geometry[at].y + CLUSTER - 1u) / CLUSTER, (geometry[at + 1u].x + SLOT_VERTICES - 1u) / SLOT_VERTICES), level);
}

@compute @workgroup_size(GROUP)
fn choose_levels(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let index = group.x * GROUP + lane;
    var chosen = vec2u(0u);
    if index < run.instances * run.views {
        chosen = choose(entry_at(index));
    }
    store_term(run.entry_sums, group.x, lane, chosen.x, chosen.y << 28u);
    if lane == 0u && run.is_counted != 0u && run.is_for_shadows == 0u {
        atomicAdd(&counts.instances, atomicLoad(&seen));
    }
}

@compute @workgroup_size(GROUP)
fn sum_entries(@builtin(local_invocation_index) lane: u32) {
    let entries = run.instances * run.views;
    sum_groups(run.entry_sums, entries, lane);
    if lane == 0u {
        work.slot_count = total_before(run.entry_sums, entries);
        if work.slot_count > run.most_slots {
            // An instance has all its slots or none.
            work.slot_count = total_before(run.entry_sums, index_at(run.entry_sums, entries, run.most_slots));
            atomicAdd(&counts.overflows, 1u);
        }
        work.triangles = 0u;
    }
}

// Fills a slot, and returns the bits of all its triangles.
fn make_slot(index: u32) -> vec2u {
    let number = index_at(run.entry_sums, run.instances * run.views, index);
    let in_row = index - total_before(run.entry_sums, number);
    let level = work.words[run.entry_sums.x + number] >> 28u;
    let entry = entry_at(number);
    let list = geometry[entry.mesh + 2u + 2u * level];
    let start = min(in_row * CLUSTER, list.y);
    let triangles = min(list.y - start, CLUSTER);
    let placement = placement_at(record_of(entry.copy));
    let is_flipped = dot(cross(placement[0], placement[1]), placement[2]) < 0.0;
    let part = in_row | (triangles << 16u) | (level << 23u) | entry.flags;
    let first_index = 4u * entry.mesh + list.x + select(3u * start, 0u, triangles == 0u);
    slots[index] = Slot(entry.copy | select(0u, IS_FLIPPED, is_flipped), first_index, part, entry.mesh + 2u + 2u * geometry[entry.mesh + 1u].w);
    let has_box = (entry.copy & IS_POSED) == 0u && (entry.flags & IS_DISPLACED) == 0u;
    work.words[run.boxes + index] = select(NO_BOX, entry.mesh + list.z + 2u * in_row, has_box) | (entry.view << 26u);
    return vec2u(extractBits(~0u, 0u, min(triangles, 32u)), extractBits(~0u, 0u, max(triangles, 32u) - 32u));
}

fn bits_at(place: u32, slot: u32) -> vec2u {
    return vec2u(work.words[place + 2u * slot], work.words[place + 2u * slot + 1u]);
}

fn set_bits(place: u32, slot: u32, bits: vec2u) {
    work.words[place + 2u * slot] = bits.x;
    work.words[place + 2u * slot + 1u] = bits.y;
}

// Leaves the triangles that are still undecided as those that are put off, and returns whether to test them now.
fn cull_cluster(index: u32) -> bool {
    set_bits(run.kept, index, vec2u(0u));
    if run.phase != SECOND_PHASE {
        set_bits(run.put_off, index, make_slot(index));
    }
    let view = work.words[run.boxes + index] >> 26u;
    let at = work.words[run.boxes + index] & NO_BOX;
    let is_undecided = any(bits_at(run.put_off, index) != vec2u(0u));
    if !is_undecided || at == NO_BOX {
        return is_undecided;
    }
    let placement = placement_at(record_of(slots[index].copy));
    let box = placed_box(placement, bitcast<vec3f>(geometry[at].xyz), bitcast<vec3f>(geometry[at + 1u].xyz));
    if run.phase != SECOND_PHASE && !(is_in_frustum(view, box) && has_samples(view, extent_of_box(box, views[view].clip_from_offset, views[view].size))) {
        set_bits(run.put_off, index, vec2u(0u));
        return false;
    }
    return run.phase == ONLY_PHASE || !is_hidden(extent_of_box(box, run.clip_from_offset_of_pyramid, run.pyramid_size));
}

@compute @workgroup_size(GROUP)
fn cull_clusters(@builtin(global_invocation_id) id: vec3u) {
    for (var index = id.x; index < work.slot_count; index += run.slot_groups * GROUP) {
        if cull_cluster(index) {
            work.words[run.candidates + atomicAdd(&work.candidate_count, 1u)] = index;
        }
    }
}

const KEPT = 0u;
const HIDDEN = 1u;
const DROPPED = 2u;

fn verdict_on(slot: Slot, view: u32, triangle: u32) -> u32 {
    if (slot.part & IS_DISPLACED) != 0u {
        return KEPT;
    }
    let placement = placement_at(record_of(slot.copy));
    let corners = mat3x4f(corner_at(slot, placement, 3u * triangle), corner_at(slot, placement, 3u * triangle + 1u), corner_at(slot, placement, 3u * triangle + 2u));
    let clips = views[view].clip_from_offset * corners;
    let extent = extent_of_corners(clips[0], clips[1], clips[2], views[view].size);
    if !has_samples(view, extent) || !is_rasterised(view, slot.part, clips, extent) {
        return DROPPED;
    }
    if run.phase == ONLY_PHASE {
        return KEPT;
    }
    let in_pyramid = run.clip_from_offset_of_pyramid * corners;
    return select(KEPT, HIDDEN, is_hidden(extent_of_corners(in_pyramid[0], in_pyramid[1], in_pyramid[2], run.pyramid_size)));
}

fn corner_at(slot: Slot, placement: mat4x3f, corner: u32) -> vec4f {
    let position = bitcast<vec3f>(position_and_normal(slot, vertex_at_corner(slot, corner)).xyz);
    return vec4f(offset_from(run.origin, placement, position), 1.0);
}

@compute @workgroup_size(CLUSTER)
fn cull_triangles(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    if lane == 0u {
        shared_count = atomicLoad(&work.candidate_count);
    }
    let count = workgroupUniformLoad(&shared_count);
    let at_once = CLUSTER / run.lanes_per_slot;
    let own = lane / run.lanes_per_slot;
    let triangle = lane % run.lanes_per_slot;
    for (var first = group.x * at_once; first < count; first += run.triangle_groups * at_once) {
        let is_used = first + own < count;
        let index = work.words[run.candidates + min(first + own, count - 1u)];
        let bit = 1u << (triangle % 32u);
        if is_used && (work.words[run.put_off + 2u * index + triangle / 32u] & bit) != 0u {
            let verdict = verdict_on(slots[index], work.words[run.boxes + index] >> 26u, triangle);
            if verdict != DROPPED {
                atomicOr(&verdicts[4u * own + 2u * verdict + triangle / 32u], bit);
            }
        }
        workgroupBarrier();
        if is_used && triangle < 4u {
            work.words[select(run.kept, run.put_off, triangle >= 2u) + 2u * index + triangle % 2u] = atomicExchange(&verdicts[4u * own + triangle], 0u);
        }
        workgroupBarrier();
    }
}

@compute @workgroup_size(GROUP)
fn count_triangles(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    if lane == 0u {
        shared_count = work.slot_count;
    }
    let count = workgroupUniformLoad(&shared_count);
    for (var group = id.x; group * GROUP <= count; group += run.slot_groups) {
        var kept = vec2u(0u);
        if group * GROUP + lane < count {
            kept = countOneBits(bits_at(run.kept, group * GROUP + lane));
        }
        store_term(run.slot_sums, group, lane, kept.x + kept.y, 0u);
    }
}

// A draw for the slots that had room, and one with an instance for each that had not.
fn write_draw(number: u32, before: u32, first_spilled: u32) {
    let span = table[3u * run.batches + number % run.spans].xy + number / run.spans * run.instances;
    let own = min(vec2u(total_before(run.entry_sums, span.x), total_before(run.entry_sums, span.y)), vec2u(work.slot_count));
    let start = total_before(run.slot_sums, min(own.x, first_spilled));
    let spilled = max(own, vec2u(first_spilled));
    let at = DRAW_WORDS * (number + select(0u, run.spans * run.views, run.phase == SECOND_PHASE));
    output[at] = 3u * (total_before(run.slot_sums, min(own.y, first_spilled)) - start);
    output[at + 1u] = 1u;
    output[at + 2u] = run.first_index + 3u * (before + start);
    output[at + 3u] = 0u;
    output[at + 4u] = 0u;
    output[at + 5u] = 3u * CLUSTER;
    output[at + 6u] = spilled.y - spilled.x;
    output[at + 7u] = run.first_index - 3u * CLUSTER;
    output[at + 8u] = 3u * CLUSTER * spilled.x;
    output[at + 9u] = 0u;
}

@compute @workgroup_size(GROUP)
fn write_draws(@builtin(local_invocation_index) lane: u32) {
    sum_groups(run.slot_sums, work.slot_count, lane);
    if lane == 0u {
        work.triangles_before = work.triangles;
        work.first_spilled = index_at(run.slot_sums, work.slot_count, run.most_triangles - work.triangles);
        work.triangles += total_before(run.slot_sums, work.first_spilled);
        work.tested_count = atomicExchange(&work.candidate_count, 0u);
        let drawn = total_before(run.slot_sums, work.slot_count) * run.is_counted;
        atomicAdd(&counts.triangles, select(drawn, 0u, run.is_for_shadows != 0u));
        atomicAdd(&counts.shadow_triangles, select(0u, drawn, run.is_for_shadows != 0u));
    }
    if lane < 3u * CLUSTER {
        output[run.first_index - 3u * CLUSTER + lane] = FIRST_SPILLED + lane;
    }
    storageBarrier();
    for (var number = lane; number < run.spans * run.views; number += GROUP) {
        write_draw(number, work.triangles_before, work.first_spilled);
    }
}

@compute @workgroup_size(CLUSTER)
fn write_indices(@builtin(global_invocation_id) id: vec3u) {
    let triangle = id.x % run.lanes_per_slot;
    for (var candidate = id.x / run.lanes_per_slot; candidate < work.tested_count; candidate += run.triangle_groups * CLUSTER / run.lanes_per_slot) {
        let index = work.words[run.candidates + candidate];
        let kept = bits_at(run.kept, index);
        let bit = 1u << (triangle % 32u);
        if index >= work.first_spilled || (kept[triangle / 32u] & bit) == 0u {
            continue;
        }
        let rank = countOneBits(kept[triangle / 32u] & (bit - 1u)) + select(0u, countOneBits(kept.x), triangle >= 32u);
        let at = run.first_index + 3u * (work.triangles_before + total_before(run.slot_sums, index) + rank);
        let slot = slots[index];
        for (var corner = 0u; corner < 3u; corner++) {
            var vertex = vertex_at_corner(slot, 3u * triangle + corner);
            if run.is_for_shadows != 0u && (slot.part & IS_WELDED) != 0u {
                vertex = geometry[slot.first_vertex + 3u * vertex + 2u].w >> 2u;
            }
            // The vertex shader finds the slot from the index. Any of the copy's row will do.
            output[at + corner] = (index - number_in_row(slot)) * SLOT_VERTICES + vertex;
        }
    }
}
