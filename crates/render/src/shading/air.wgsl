// Light in the air and in the water, between the surfaces.

// What a speck at a fragment scatters towards the eye of the sun and the lights. No light counts as nearer than `blur`.
fn scattered_light(f: Fragment, forwardness: f32, blur: f32) -> vec3f {
    var sum = vec3f(0.0);
    if view_has(SUNLIT) {
        sum = view.sun * (forward_phase(-dot(f.to_eye, view.to_sun), forwardness) * sunlit_share(f));
    }
    if view_has(LIGHTS) {
        let cluster = cluster_of(f);
        for (var word = cluster.y / 32u; word <= cluster.z / 32u; word++) {
            for (var bits = lights_in(cluster, word); bits != 0u; bits &= bits - 1u) {
                let light = lights[word * 32u + firstTrailingBit(bits)];
                let towards = light.offset - f.offset;
                let to_light = unit_or_zero(towards);
                var share = lamp_share(light, to_light, max(dot(towards, towards), blur * blur));
                if view_has(LIGHT_SHADOWS) && light.shadow != 0 && share > 0.0 {
                    share *= lamplit_share(f, light, to_light, length(towards));
                }
                sum += light.color * (share * forward_phase(-dot(f.to_eye, to_light), forwardness));
            }
        }
    }
    // A sphere has four times the area of its shadow.
    return sum / 4.0;
}

// `place` is in froxels. Each holds the exposed light that the fog adds up to its far end, and the share that it hides.
fn fog_slice(place: vec2f, slice: f32) -> vec4f {
    let texel = fog_corner(u32(slice)) + clamp(place, vec2f(0.5), view.froxels - 0.5) + vec2f(0.0, REFLECTANCE_SIDE);
    return textureSampleLevel(tables, smooth_sampler, texel / vec2f(textureDimensions(tables)), 0.0);
}

// The volumetric fog between the eye and a point, premultiplied.
fn fog_before(pixel: vec2f, distance: f32) -> vec4f {
    let place = pixel / view.size * view.froxels;
    let reached = min(distance, view.fog_reach);
    let slice = min(floor(sqrt(reached / view.fog_reach) * FOG_SLICES), FOG_SLICES - 1.0);
    let before = select(fog_slice(place, max(slice - 1.0, 0.0)), vec4f(0.0), slice == 0.0);
    let start = fog_distance(slice);
    return mix(before, fog_slice(place, slice), (reached - start) / (fog_distance(slice + 1.0) - start));
}

// A veil with the volumetric fog in front of it.
fn behind_fog(veil: Veil, pixel: vec2f, distance: f32) -> Veil {
    let fog = fog_before(pixel, distance);
    return Veil(veil.clear * (1.0 - fog.a), veil.added * (1.0 - fog.a) + fog.rgb / max(view.exposure, 1e-12));
}

// The share of light from under the sea that reaches its surface, as the tint and the opacity of what it leaves.
fn through_sea(pixel: vec2f, offset: vec3f) -> vec4f {
    let depth = max(view.sea_level - view.position.y - offset.y, 0.0);
    let steepness = max(abs(direction_at(pixel).y), 0.4);
    let clear = exp(-view.sea_extinction * (depth * (1.0 + 1.0 / steepness)));
    let is_hidden = dot(offset, view.forward) > solid_distance(pixel);
    return vec4f(clear / max(largest(clear), 1e-9), select(largest(clear), 0.0, is_hidden));
}
