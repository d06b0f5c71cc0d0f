// Reads the light that global illumination has gathered.

const OPEN = vec4f(0.0, 0.0, 0.0, 1.0);

// What is left of the surroundings, with what the scene adds.
fn within_scene(around: vec3f, gathered: vec4f) -> vec3f {
    return max(around * mix(gathered.a, 1.0, view.sky_leak) + gathered.rgb / max(view.exposure, 1e-12), vec3f(0.0));
}

// The diffuse light at any place in the view.
fn probed_light(offset: vec3f, normal: vec3f) -> vec4f {
    let first_row = select(2u * view.gathered_size.y, textureDimensions(screen_light).y - 2u * u32(PROBES.y), view_has(UPSAMPLED));
    return probed_in(screen_light, first_row, offset, normal);
}

// The diffuse light of a fragment, and then that of a lobe.
fn gathered_light(f: Fragment, lobe: vec4f) -> mat2x4f {
    if !view_has(UPSAMPLED) {
        let spot = Spot(f.pixel, f.offset, f.normal);
        let diffuse = diffuse_at(screen_light, spot);
        var open = 1.0;
        if !has(BLENDED | TRANSMISSIVE | SORTED) {
            open = crease_share(spot, 0.0);
        }
        return mat2x4f(diffuse * open, reflected_at(screen_light, spot, lobe, diffuse) * mix(1.0, open, lobe.w));
    }
    // What has a depth bias lies on a surface of the prepass.
    if has(BLENDED | TRANSMISSIVE | SORTED) && !has(DECAL | BIASED) {
        let probed = probed_light(f.offset, f.normal);
        return mat2x4f(probed, probed);
    }
    let texel = textureLoad(screen_light, vec2u(f.pixel * view.drawn_share), 0);
    return mat2x4f(unpack_light(texel.xy), unpack_light(texel.zw));
}

fn is_coated(s: Surface) -> bool {
    return has(CLEARCOAT) && s.clearcoat > 0.5;
}

// The normal and the roughness of the lobe whose reflections are traced.
fn traced_lobe(f: Fragment, s: Surface) -> vec4f {
    return select(vec4f(mirroring_normal(s, f.to_eye), s.roughness), vec4f(s.clearcoat_normal, s.clearcoat_roughness), is_coated(s));
}

// The diffuse light that comes from around a normal, for what is not a solid surface. Zero stands for all sides.
fn ambient_at(offset: vec3f, normal: vec3f) -> vec3f {
    var around = surroundings(select(normal, vec3f(0.0, 1.0, 0.0), all(normal == vec3f(0.0))), 1.0);
    if all(normal == vec3f(0.0)) {
        around = (around + surroundings(vec3f(0.0, -1.0, 0.0), 1.0)) / 2.0;
    }
    if view_has(TRACED) {
        return within_scene(around, probed_light(offset, normal));
    }
    return around;
}
