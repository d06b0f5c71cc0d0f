// Culls lists of spheres for things that draw themselves, such as plants, and keeps their order. `geometry` has each
// one's sphere and then a unit of its own. For each list, `table` has its first item and the one after its last, and
// the same of its draws. `output` has those draws, and from `first_index` on the items that are left.

@compute @workgroup_size(GROUP)
fn cull_lists(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let list = table[group.x];
    var left = 0u;
    for (var start = list.x; start < list.y; start += GROUP) {
        let item = start + lane;
        var is_kept = false;
        if item < list.y {
            let sphere = bitcast<vec4f>(geometry[2u * item]);
            let box = Box(sphere.xyz, mat3x3f(sphere.w, 0.0, 0.0, 0.0, sphere.w, 0.0, 0.0, 0.0, sphere.w));
            is_kept = is_in_frustum(0u, box) && !is_hidden(extent_of_box(box, run.clip_from_offset_of_pyramid, run.pyramid_size));
        }
        let before = sum_before(u32(is_kept), lane);
        if is_kept {
            output[run.first_index + 8u * (list.x + left + before) + 4u] = geometry[2u * item + 1u].x;
        }
        if lane == GROUP - 1u {
            shared_count = before + u32(is_kept);
        }
        left += workgroupUniformLoad(&shared_count);
    }
    for (var draw = list.z + lane; draw < list.w; draw += GROUP) {
        output[5u * draw + 1u] = left;
    }
}
