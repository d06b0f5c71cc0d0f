// The radiance cache: a hash table of cells in the world, each with the light that falls on the surfaces in it.
//
// A cell exists only where rays have ended, and sends its own rays from such a place. The outside of a closed room
// is therefore never known within it. Each update reads other cells, so light bounces once more with each frame.
// No result depends on the order of the threads, so a frame is the same every time.

// `cache_index` starts with these counters, and goes on with the keys, the claims, and the list of cells to update.
const OLD_CELLS = 0u;
const NEW_CELLS = 1u;
const LISTED = 2u;
// Cells of one level lie about equally far from the camera, and are judged together as a shell. A shell counts its
// samples, and has for indirect and then for direct light the sums of the fresh ones, of what was kept, and of the
// squared differences.
const SHELLS = 8u;
const SUMS = 8u;
// From the last frame it has its mean light, which is the unit of those sums, and the growth of both kinds of light.
const FINDINGS = CACHE_COUNTERS;
const FIRST_KEY = CACHE_HEADER;

const BUCKET = 16u;
// Frames for which a cell outlives the last ray that ended in it.
const CELL_LIFE = 40u;
// The rays of a cell that is so many bounces from the eye make no new cells.
const DEEPEST = 3u;
// The most frames that a cell averages.
const DIRECT_FRAMES = 3.0;
const INDIRECT_FRAMES = 16.0;

struct Cell {
    // In cells, and then its level and its side.
    place: vec4i,
    // From the sun and the lamps, with the frames that it is the mean of.
    direct: vec4f,
    // From the surroundings and from other cells.
    indirect: vec3f,
    // The claim that says where its rays start.
    claim: u32,
    fresh_direct: vec3f,
    age: u32,
    fresh_indirect: vec3f,
}

// `side` tells apart the six ways that a surface can face, and cracks from what is around them.
fn cell_of(position: vec3f, level: i32, side: i32) -> vec4i {
    return vec4i(vec3i(floor(position * exp2(f32(-level)))), level * 16 + side);
}

fn key_of(place: vec4i) -> u32 {
    let words = vec4u(place);
    return max(hashed(words.x + hashed(words.y + hashed(words.z + hashed(words.w)))), 1u);
}

// `NO_LINK` if there is no such cell, or no room for it.
fn slot_of(place: vec4i, makes: bool) -> u32 {
    let key = key_of(place);
    let first = hashed(key) & (gathering.cell_count - BUCKET);
    for (var slot = first; slot < first + BUCKET; slot++) {
        if atomicLoad(&cache_index[FIRST_KEY + slot]) == key {
            return slot;
        }
    }
    for (var slot = first; makes && slot < first + BUCKET;) {
        let exchange = atomicCompareExchangeWeak(&cache_index[FIRST_KEY + slot], 0u, key);
        if exchange.exchanged || exchange.old_value == key {
            cells[slot].place = place;
            return slot;
        }
        slot += u32(exchange.old_value != 0u);
    }
    return NO_LINK;
}

// The parts of a normal along the two axes that follow its main one.
fn lesser_parts(normal: vec3f, axis: i32) -> vec2f {
    return select(select(normal.xy, normal.zx, axis == 1), normal.yz, axis == 0);
}

// A claim holds how few bounces its ray is from the eye, a point of the cell, and the normal there. The greatest
// wins, and a mask that changes with each frame makes that any of them.
fn claim_mask(slot_key: u32) -> u32 {
    return hashed(slot_key + gathering.frame) >> 3u;
}

fn depth_of(cell: Cell) -> u32 {
    return 4u - (cell.claim >> 29u);
}

// The light that falls where a ray has ended, or else the `guess`. A `blur` in cells takes in the neighbours.
fn cached_light(ray: Ray, hit: Hit, depth: u32, guess: vec3f, blur: f32) -> vec3f {
    let end = ray.origin + ray.direction * hit.distance;
    // Two levels take turns, so that the next is ready when the camera has moved.
    let level = i32(floor(log2(max(gathering.cell_side.x + gathering.cell_side.y * distance(end, gathering.camera), 1e-5)) + random()));
    let size = exp2(f32(level));
    // A little back along the ray, where it is surely on the near side of every wall.
    let position = end - ray.direction * min(0.02 * size, 0.5 * hit.distance);
    let sizes = abs(hit.normal);
    let axis = select(select(2, 1, sizes.y >= sizes.z), 0, sizes.x >= max(sizes.y, sizes.z));
    let side = 2 * axis + i32(hit.normal[axis] < 0.0) + 8 * i32(hit.distance < 0.5 * size);
    let place = cell_of(position, level, side);
    var slot = slot_of(place, depth <= DEEPEST);
    if slot != NO_LINK && depth <= DEEPEST {
        let point = vec3u(fract(position / size) * 127.99);
        let tilt = vec2u(lesser_parts(hit.normal, axis) / sizes[axis] * 7.0 + 7.5);
        let claim = point.x | (point.y << 7u) | (point.z << 14u) | (tilt.x << 21u) | (tilt.y << 25u);
        atomicMax(&cache_index[FIRST_KEY + gathering.cell_count + slot], ((4u - depth) << 29u) | (claim ^ claim_mask(key_of(place))));
    }
    var sum = vec4f(guess, 1.0) * 1e-3;
    for (var tap = 0; tap < select(1, 4, blur > 0.0); tap++) {
        if tap > 0 {
            slot = slot_of(cell_of(position + axes_around(hit.normal) * vec3f(vec2f(random(), random()) * 2.0 - 1.0, 0.0) * (blur * size), level, side), false);
        }
        if slot != NO_LINK {
            sum += vec4f(cells[slot].direct.rgb + cells[slot].indirect, 1.0) * cells[slot].direct.w;
        }
    }
    return sum.rgb / sum.w;
}

// What leaves a surface that a ray has met. A tiny, bright one would only speckle its surroundings.
fn leaving_light(hit: Hit, falling: vec3f, usual: vec3f) -> vec3f {
    let brightest = 50.0 * luminance_of(usual) + 8.0 / max(view.exposure, 1e-12);
    return hit.albedo * falling + hit.emitted * min(brightest / max(luminance_of(hit.emitted), 1e-20), 1.0);
}

@compute @workgroup_size(64)
fn age_cells(@builtin(global_invocation_id) id: vec3u) {
    let key = atomicLoad(&cache_index[FIRST_KEY + id.x]);
    if key == 0u {
        return;
    }
    let claim = atomicExchange(&cache_index[FIRST_KEY + gathering.cell_count + id.x], 0u);
    cells[id.x].age = select(0u, cells[id.x].age + 1u, claim == 0u);
    if claim != 0u {
        cells[id.x].claim = claim ^ claim_mask(key);
    }
    // Cells take turns, and light needs many bounces to die away, so a change of a shell is passed on to all of it.
    let growth = vec2f(finding(shell_of(id.x), 1u), finding(shell_of(id.x), 2u));
    if any(growth != vec2f(0.0)) {
        cells[id.x].indirect *= 1.0 + growth.x;
        cells[id.x].direct *= vec4f(vec3f(1.0 + growth.y), 1.0);
    }
    if cells[id.x].age > CELL_LIFE {
        cells[id.x] = Cell();
        atomicStore(&cache_index[FIRST_KEY + id.x], 0u);
    } else {
        atomicAdd(&cache_index[select(NEW_CELLS, OLD_CELLS, is_old(id.x))], 1u);
    }
}

// A cell that no ray has ended in of late can wait, as can one that already has some light.
fn is_old(slot: u32) -> bool {
    return cells[slot].direct.w >= 2.0 || cells[slot].age > 2u;
}

// The cells take turns, and new ones get up to half of them.
@compute @workgroup_size(64)
fn list_cells(@builtin(global_invocation_id) id: vec3u) {
    let key = atomicLoad(&cache_index[FIRST_KEY + id.x]);
    if key == 0u {
        return;
    }
    let counts = vec2f(vec2u(atomicLoad(&cache_index[NEW_CELLS]), atomicLoad(&cache_index[OLD_CELLS])));
    let room = f32(gathering.most_updates) - 4.0 * sqrt(f32(gathering.most_updates));
    let for_new = min(counts.x, max(0.5 * room, room - counts.y));
    let share = select(for_new / counts.x, (room - for_new) / counts.y, is_old(id.x));
    if f32(key + gathering.frame * 2654435769u) / 4294967296.0 <= share {
        let index = atomicAdd(&cache_index[LISTED], 1u);
        if index < gathering.most_updates {
            atomicStore(&cache_index[FIRST_KEY + 2u * gathering.cell_count + index], id.x);
        }
    }
}

fn listed_slot(index: u32) -> u32 {
    if index >= min(atomicLoad(&cache_index[LISTED]), gathering.most_updates) {
        return NO_LINK;
    }
    return atomicLoad(&cache_index[FIRST_KEY + 2u * gathering.cell_count + index]);
}

struct Direct {
    // Of all lights that cast no shadows.
    unshadowed: vec3f,
    // One of the others, chosen by its brightness, stands for them all.
    chosen: vec3f,
    way: vec4f,
    total: f32,
}

fn with_light(given: Direct, light: vec3f, way: vec4f, has_shadows: bool) -> Direct {
    var direct = given;
    direct.unshadowed += select(light, vec3f(0.0), has_shadows);
    let brightness = select(0.0, luminance_of(light), has_shadows);
    direct.total += brightness;
    if brightness > 0.0 && random() * direct.total <= brightness {
        direct.chosen = light / brightness;
        direct.way = way;
    }
    return direct;
}

fn direct_light(position: vec3f, normal: vec3f, size: f32) -> Direct {
    let offset = position - view.position;
    let sun = view.sun * saturate(dot(normal, view.to_sun)) * cloudless_share(offset);
    var direct = with_light(Direct(), sun, vec4f(view.to_sun, FAR), view_has(SUN_SHADOWS));
    for (var index = 0u; index < gathering.lamp_count; index++) {
        let lamp = lamps[index];
        let towards = lamp.offset - offset;
        let to_light = unit_or_zero(towards);
        // One point stands for the whole cell, which cannot all be that near to the lamp.
        let share = lamp_share(lamp, to_light, max(dot(towards, towards), 0.1 * size * size));
        let light = lamp.color * (share * saturate(dot(normal, to_light)));
        direct = with_light(direct, light, vec4f(to_light, 0.98 * length(towards)), lamp.shadow != 0);
    }
    return direct;
}

@compute @workgroup_size(64)
fn update_cells(@builtin(global_invocation_id) id: vec3u) {
    let slot = listed_slot(id.x);
    if slot == NO_LINK {
        return;
    }
    let cell = cells[slot];
    seed_random(key_of(cell.place));
    let size = exp2(f32(cell.place.w >> 4u));
    let point = (vec3f((vec3u(cell.claim) >> vec3u(0u, 7u, 14u)) & vec3u(127u)) + 0.5) / 128.0;
    let tilt = (vec2f((vec2u(cell.claim) >> vec2u(21u, 25u)) & vec2u(15u)) - 7.0) / 7.0;
    let turned = vec3f(select(1.0, -1.0, (cell.place.w & 1) != 0), tilt);
    let axis = (cell.place.w & 7) >> 1u;
    let normal = normalize(select(select(turned.yzx, turned.zxy, axis == 1), turned, axis == 0));
    let position = (vec3f(cell.place.xyz) + point) * size;

    let direct = direct_light(position, normal, size);
    let sample = diffuse_sample(normal, sobol(gathering.frame, key_of(cell.place)));
    var fresh = array(direct.unshadowed, vec3f(0.0));
    // One call serves both rays, since each would be compiled on its own.
    for (var turn = u32(direct.total == 0.0); turn < 1u + u32(sample.weight > 0.0); turn++) {
        var ray = ray_from(position, normal, select(direct.way.xyz, sample.direction, turn == 1u), 0.03 * size);
        ray.reach = select(direct.way.w, FAR, turn == 1u);
        let hit = trace(ray, turn == 0u);
        if turn == 0u {
            fresh[0] += direct.chosen * select(0.0, direct.total, hit.distance == ray.reach);
        } else if hit.distance == ray.reach {
            fresh[1] = sky_light(ray.direction) * sample.weight;
        } else {
            let falling = cached_light(ray, hit, depth_of(cell) + 1u, cell.indirect, 0.0);
            fresh[1] = leaving_light(hit, falling, cell.indirect) * sample.weight;
        }
    }
    cells[slot].fresh_direct = valid_light(vec4f(fresh[0], 0.0)).rgb;
    cells[slot].fresh_indirect = valid_light(vec4f(fresh[1], 0.0)).rgb;
    // Only what the eye's own rays have met of late counts, or a bright outside would hide that a room has gone dark.
    if cell.direct.w > 0.0 && cell.age <= 2u && depth_of(cell) == 1u {
        let shell = shell_of(slot);
        atomicAdd(&cache_index[SUMS + 8u * shell], 1u);
        add_to_sums(SUMS + 8u * shell + 1u, unit_of(shell), cells[slot].fresh_indirect, cell.indirect);
        add_to_sums(SUMS + 8u * shell + 4u, unit_of(shell), cells[slot].fresh_direct, cell.direct.rgb);
    }
}

fn shell_of(slot: u32) -> u32 {
    return u32(cells[slot].place.w >> 4u) % SHELLS;
}

fn finding(shell: u32, index: u32) -> f32 {
    return bitcast<f32>(atomicLoad(&cache_index[FINDINGS + 4u * shell + index]));
}

fn unit_of(shell: u32) -> f32 {
    return max(finding(shell, 0u), 1e-4 / max(view.exposure, 1e-12));
}

fn add_to_sums(first: u32, unit: f32, fresh: vec3f, kept: vec3f) {
    let both = min(vec2f(luminance_of(fresh), luminance_of(kept)) / unit, vec2f(200.0));
    if any(both > vec2f(0.0)) {
        atomicAdd(&cache_index[first], u32(64.0 * both.x + random()));
        atomicAdd(&cache_index[first + 1u], u32(64.0 * both.y + random()));
        atomicAdd(&cache_index[first + 2u], u32((both.x - both.y) * (both.x - both.y) + random()));
    }
}

// The greater of the two sums, and their difference as far as noise cannot explain it.
fn change_of_sums(first: u32) -> vec2f {
    let sums = vec2f(vec2u(atomicLoad(&cache_index[first]), atomicLoad(&cache_index[first + 1u]))) / 64.0;
    let noise = 2.0 * sqrt(f32(atomicLoad(&cache_index[first + 2u])) + 1.0);
    return vec2f(max(sums.x, sums.y), sign(sums.x - sums.y) * max(abs(sums.x - sums.y) - noise, 0.0));
}

// The most frames that a history may be the mean of, if fresh samples differ from it by more than their noise.
fn frames_to_keep(change: f32, noise: f32, level: f32) -> f32 {
    return 1.0 + 0.15 * level / max(abs(change) - noise, 1e-4 * level + 1e-20);
}

@compute @workgroup_size(64)
fn average_cells(@builtin(global_invocation_id) id: vec3u) {
    if id.x < SHELLS {
        let first = SUMS + 8u * id.x;
        let count = f32(atomicLoad(&cache_index[first]));
        let indirect = change_of_sums(first + 1u);
        let direct = change_of_sums(first + 4u);
        let mean = select(unit_of(id.x) * indirect.x / count, 0.1 / max(view.exposure, 1e-12), count == 0.0);
        // A light that comes on shines elsewhere than those that are on already.
        let findings = bitcast<vec3u>(vec3f(mean, indirect.y / (indirect.x + 1.0), min(direct.y, 0.0) / (direct.x + 1.0)));
        for (var index = 0u; index < 3u; index++) {
            atomicStore(&cache_index[FINDINGS + 4u * id.x + index], findings[index]);
        }
    }
    let slot = listed_slot(id.x);
    if slot == NO_LINK {
        return;
    }
    let change = change_of_sums(SUMS + 8u * shell_of(slot) + 1u);
    // The first frames have seen few bounces, and are soon forgotten.
    let most = clamp(frames_to_keep(change.y, 0.0, change.x + 1.0), 1.0, min(1.0 + f32(gathering.frame) / 10.0, INDIRECT_FRAMES));
    let cell = cells[slot];
    let count = min(next_count(cell.direct.w), most);
    cells[slot].direct = vec4f(mix(cell.direct.rgb, cell.fresh_direct, 1.0 / min(count, DIRECT_FRAMES)), count);
    cells[slot].indirect = mix(cell.indirect, cell.fresh_indirect, 1.0 / count);
}

// Later frames count for more, since the first ones have seen few bounces.
fn next_count(count: f32) -> f32 {
    return count + select(0.5, 1.0, count < 1.0);
}
