// The light that leaves the ground.

// How much the crags add to the fraying of edges. Queries leave that out.
const CRAG_FRAYING = 0.3;
// The share of the sky's light that any rough surface mirrors.
const SKY_GLOSS = 0.035;

// All layers give their mean colours. The two that show most add their patterns, as far as they outdo the third,
// so that nothing jumps where the order changes.
fn coated(f: Fragment, at: TilePlace) -> Surface {
    let place = f.offset.xz + terrain.eye.xz;
    let mottle = read_mottle(place * coating.mottle.x) * coating.mottle.z + read_mottle(place * coating.mottle.y) * coating.mottle.w;
    let footprint = footprint_of(f);
    let crags = crags_at(footprint);
    let fraying = vec4f(-crags.shade, crags.shade, crags.shade, crags.warmth) * CRAG_FRAYING;
    let cover = cover_at(at, f.position.y, length(f.normal.xz), mottle + fraying);

    var finish = Finish();
    if HAS_PICTURES || footprint.metres * GRAIN_PIXELS < coating.widest_grain {
        let greatest = greatest_of(cover.shares);
        let shares = bitcast<vec2f>(greatest.xy) - bitcast<f32>(greatest.z);
        finish = add_finish(finish, greatest.x & LAYER_BITS, shares.x, footprint);
        finish = add_finish(finish, greatest.y & LAYER_BITS, shares.y - 0.01, footprint);
    }
    let color = tinted(cover.mean.rgb + finish.color, crags, cover.cragginess);
    return paint(saturate(color), normalize(f.normal + finish.relief.tilt + crags.tilt * cover.cragginess), cover.mean.a);
}

// Ground is matte, so the sun and the sky need only a few terms of `lit`.
fn lit_ground(f: Fragment, s: Surface) -> vec3f {
    let lie = lie_under(f.position);
    var open = lie.open;
    if view_has(OCCLUDED) {
        open *= open_share(f);
    }
    var light = (s.color + SKY_GLOSS) * surroundings(s.normal, 1.0) * open / max(1.0 - s.color * (1.0 - open), vec3f(1e-4));
    if view_has(TRACED) {
        light = (s.color + SKY_GLOSS) * within_scene(surroundings(s.normal, 1.0), gathered_light(f, vec4f(f.normal, 1.0))[0]);
    }
    // Bumps cannot catch a sun that the slope itself has lost.
    let n_dot_l = saturate(min(dot(s.normal, view.to_sun), 4.0 * dot(f.normal, view.to_sun)));
    if view_has(SUNLIT) && n_dot_l > 0.0 {
        var share = select(1.0, share_over(lie, 0.0), view_has(SUN_SHADOWS)) * cloudless_share(f.offset);
        if view_has(SUN_SHADOWS) && share > 0.0 {
            share *= cascaded_share(f);
        }
        let halfway = normalize(view.to_sun + f.to_eye);
        let gloss = highlight(s.normal, s.roughness, n_dot_l, saturate(dot(s.normal, f.to_eye)) + 0.1, halfway) * COAT_HEAD_ON * saturate(2.0 - 2.0 * s.roughness);
        light += (s.color + gloss) * view.sun * (n_dot_l * share);
    }
    if view_has(LIGHTS) {
        light += clustered_light(f, s, response_of(f, s));
    }
    return light;
}

@fragment
fn shade_terrain(@builtin(position) @invariant clip: vec4f) -> @location(0) vec4f {
    var f = fragment_at(clip, vec3f());
    let at = tile_place(f);
    let gradient = read_tiles(gradients, at).xy;
    f.normal = normalize(vec3f(-gradient.x, 1.0, -gradient.y));
    let s = coated(f, at);
    let light = lit_ground(f, s);
    if is_behind_mirror(f.offset) {
        discard;
    }
    if view_has(INSPECTED) {
        return vec4f(select(vec3f(0.8), from_srgb(s.normal * 0.5 + 0.5), view.inspection == SHOW_NORMALS), 1.0);
    }
    return solid_pixel(light, f.offset);
}
