// The fragment shaders of meshes. `vertex` and `surface` are a material's own, or else change nothing.

fn finished_surface(in: Varyings, f: Fragment) -> Surface {
    var s = surface(f, material_surface(in, f));
    s.alpha = saturate(s.alpha);
    if (FEATURES & CUSTOM) != 0u {
        s.normal = unit_or_zero(s.normal);
    }
    // A general pipeline culls nothing by itself.
    let is_culled = (FEATURES & GENERAL) != 0u && !has(DOUBLE_SIDED) && f.is_front == has(INSIDE_OUT);
    let is_clipped = view_has(CLIPPED) && dot(view.clip_plane, vec4f(f.offset, 1.0)) < 0.0;
    if view_has(SUBMERGED) {
        let clear = through_sea(f.pixel, f.offset);
        s.color *= clear.rgb;
        s.emissive *= clear.rgb;
        s.alpha *= clear.a;
    }
    if is_culled || is_clipped || (has(DECAL) && s.alpha == 0.0) || (has(MASKED) && s.alpha < material.cutoff) {
        discard;
    }
    return s;
}

fn veil_of(f: Fragment) -> Veil {
    let veil = veil_before(f.offset, select(0u, FOG, view_has(FOG)) | select(0u, SKY, view_has(SKY)));
    if view_has(VOLUMETRIC) {
        return behind_fog(veil, f.pixel, f.distance);
    }
    return veil;
}

fn inspected(in: Varyings, f: Fragment, s: Surface) -> vec3f {
    switch view.inspection {
        case SHOW_NORMALS: { return from_srgb(saturate(s.normal * 0.5 + 0.5)); }
        case SHOW_LODS, SHOW_CLUSTERS: { return unpack_color(in.tint).rgb * (0.35 + 0.55 * abs(dot(f.normal, f.to_eye))); }
        default: { return vec3f(0.8); }
    }
}

@fragment
fn shade_mesh(in: Varyings, @builtin(front_facing) front_facing: bool) -> @location(0) vec4f {
    let f = fragment_of(in, front_facing);
    let s = finished_surface(in, f);
    var light = s.color;
    if !has(UNLIT) {
        light = select(lit(f, s), light, s.unlit || all(s.normal == vec3f(0.0)));
    }
    // Only reflected light is capped, so that a highlight is never lost to infinity.
    light = min(light, vec3f(BRIGHTEST_HALF / 2.0 / max(view.exposure, 1e-12))) + s.emissive;
    let veil = veil_of(f);
    if has(MULTIPLIED) {
        let factor = mix(vec3f(1.0), light, s.alpha * veil.clear);
        return vec4f(factor, saturate(1.0 - dot(factor, vec3f(1.0 / 3.0))));
    }
    if has(ADDED) {
        // It covers the background as far as it outshines it, which is the only way that it can show there.
        let added = light * veil.clear * (s.alpha * view.exposure);
        return vec4f(added, saturate(largest(added)));
    }
    light = (light * veil.clear + veil.added) * view.exposure;
    if view_has(INSPECTED) {
        light = inspected(in, f, s);
    }
    if view_has(OVERDRAW) {
        // Each layer adds so much, which leads from red through yellow to white.
        return vec4f(0.25, 0.08, 0.03, 1.0);
    }
    return vec4f(light, 1.0) * select(1.0, s.alpha, has(BLENDED));
}

@fragment
fn mesh_glow(in: Varyings, @builtin(front_facing) front_facing: bool) -> @location(0) vec4f {
    let f = fragment_of(in, front_facing);
    let s = finished_surface(in, f);
    let covering = select(1.0, 0.0, has(ADDED | TRANSMISSIVE));
    // Some GPUs store infinity as the largest finite half, which the bloom could not tell from real light.
    let glow = valid_light(vec4f(s.emissive * (veil_of(f).clear * view.exposure), covering));
    return glow * select(1.0, s.alpha, has(BLENDED));
}

// Where only depth is drawn, for a surface that has holes.
@fragment
fn cut_holes(in: Varyings, @builtin(front_facing) front_facing: bool) {
    _ = finished_surface(in, fragment_of(in, front_facing));
}

@fragment
fn mesh_prepass(in: Varyings, @builtin(front_facing) front_facing: bool) -> @location(0) vec2u {
    let f = fragment_of(in, front_facing);
    if (FEATURES & (MASKED | GENERAL)) != 0u || view_has(CLIPPED) {
        _ = finished_surface(in, f);
    }
    return pack_prepass(f.normal, in.moved);
}

struct Finished {
    @location(0) prepass: vec2u,
    @location(1) finish: u32,
}

@fragment
fn mesh_finish(in: Varyings, @builtin(front_facing) front_facing: bool) -> Finished {
    let f = fragment_of(in, front_facing);
    let s = finished_surface(in, f);
    let unlit = s.unlit || all(s.normal == vec3f(0.0));
    let finish = pack_finish(traced_lobe(f, s), s.metallic > 0.3 || is_coated(s), unlit, (FEATURES & UNTRACED) == 0u);
    return Finished(pack_prepass(f.normal, in.moved), finish);
}
