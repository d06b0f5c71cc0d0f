// How much of a light reaches a point.

// One square of the shadow maps. The sun's cascades come first.
struct ShadowTile {
    // To the layer's texture coordinates and depth.
    map_from_offset: mat4x4f,
    layer: u32,
    // A texel's side in metres; for a point or spot light, at one metre from it.
    texel: f32,
    // The texels that a filter may reach.
    reach: f32,
}

@group(0) @binding(4) var<storage> shadow_tiles: array<ShadowTile>;
@group(0) @binding(5) var shadow_maps: texture_depth_2d_array;
@group(0) @binding(13) var shadow_sampler: sampler_comparison;

// The point, lifted just far enough that its own surface cannot shade it anywhere under the filter.
fn lifted(f: Fragment, to_light: vec3f, texel: f32) -> vec3f {
    let cosine = dot(f.normal, to_light);
    // The point comes from depth, and GPUs snap vertices to 1/256 of a pixel, which matters in a very small picture.
    let snapping = metres_per_pixel(f.distance) / 256.0;
    let lit_side = select(f.normal, -f.normal, has(TRANSLUCENT) && cosine < 0.0);
    return f.offset + lit_side * (snapping + texel * (0.3 + 2.0 * sqrt(saturate(1.0 - cosine * cosine))));
}

// A tent of 5 × 5 texels in nine filtered comparisons, after Castaño.
fn lit_share(tile: u32, offset: vec3f) -> f32 {
    let projected = shadow_tiles[tile].map_from_offset * vec4f(offset, 1.0);
    let place = projected.xyz / projected.w;
    let side = f32(textureDimensions(shadow_maps).x);
    let texels = place.xy * side + 0.5;
    let part = fract(texels);
    let weights = mat3x2f(4.0 - 3.0 * part, vec2f(7.0), 1.0 + 3.0 * part);
    let corner = floor(texels) - 0.5;
    let first = (corner + (3.0 - 2.0 * part) / weights[0] - 2.0) / side;
    let middle = (corner + (3.0 + part) / weights[1]) / side;
    let last = (corner + part / weights[2] + 2.0) / side;
    let across = vec3f(first.x, middle.x, last.x);
    let layer = shadow_tiles[tile].layer;
    let rows = mat3x3f(
        lit_row(across, first.y, layer, place.z),
        lit_row(across, middle.y, layer, place.z),
        lit_row(across, last.y, layer, place.z),
    );
    let by_axis = transpose(weights);
    return dot(by_axis[0], rows * by_axis[1]) / 144.0;
}

fn lit_row(across: vec3f, down: f32, layer: u32, depth: f32) -> vec3f {
    return vec3f(
        textureSampleCompareLevel(shadow_maps, shadow_sampler, vec2f(across.x, down), layer, depth),
        textureSampleCompareLevel(shadow_maps, shadow_sampler, vec2f(across.y, down), layer, depth),
        textureSampleCompareLevel(shadow_maps, shadow_sampler, vec2f(across.z, down), layer, depth),
    );
}

// A game's shader may have changed `position`, so what follows from it is brought in line.
fn at_its_position(given: Fragment) -> Fragment {
    var f = given;
    if (FEATURES & CUSTOM) != 0u {
        // As a difference, so that a fragment that was not moved keeps its exact offset far from the origin.
        let shift = f.position - (view.position + f.offset);
        f.offset += shift;
        f.distance += dot(shift, view.forward);
        f.pixel = clamp(f.pixel + (pixel_of(f.offset) - pixel_of(given.offset)), vec2f(0.5), view.size - 0.5);
    }
    return f;
}

// From 0 in the sun's shadow to 1 outside it.
fn sunlit_share(given: Fragment) -> f32 {
    let f = at_its_position(given);
    var share = cloudless_share(f.offset);
    if !view_has(SUN_SHADOWS) {
        return share;
    }
    share *= cascaded_share(f);
    if relief.size.x != 0u {
        let lie = lie_under(f.position);
        share *= share_over(lie, max(f.position.y - lie.height, 0.0));
    }
    return share;
}

// The same by the shadow maps alone. The end of each cascade fades into the next, and the last into light.
fn cascaded_share(f: Fragment) -> f32 {
    var shaded = 0.0;
    var left = 1.0;
    var cascade = u32(dot(vec4f(view.cascade_ends <= vec4f(f.distance)), vec4f(1.0)));
    for (; cascade < view.cascades && left > 0.0; cascade++) {
        let own = left * saturate((1.0 - f.distance / view.cascade_ends[cascade]) / CASCADE_OVERLAP);
        let texel = shadow_tiles[cascade].texel;
        shaded += own * (1.0 - sighted_share(f, Sighting(cascade, lifted(f, view.to_sun, texel), view.to_sun, texel, false)));
        left -= own;
    }
    return with_contact(1.0 - shaded, f, view.to_sun, view.contact_reach);
}

fn lamplit_share(f: Fragment, light: Light, to_light: vec3f, metres: f32) -> f32 {
    var tile = u32(abs(light.shadow));
    let offset = lifted(f, to_light, shadow_tiles[tile].texel * metres);
    if light.shadow < 0 {
        // The faces are in the order +X, −X, +Y, −Y, +Z, −Z.
        let away = offset - light.offset;
        let sizes = abs(away);
        let axis = select(select(2u, 1u, sizes.y >= sizes.z), 0u, sizes.x >= max(sizes.y, sizes.z));
        tile += 2u * axis + u32(away[axis] < 0.0);
    }
    let share = sighted_share(f, Sighting(tile, offset, to_light, shadow_tiles[tile].texel * metres, true));
    return with_contact(share, f, to_light, min(view.contact_reach, 0.8 * metres));
}
