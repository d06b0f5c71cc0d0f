// Plants cover each pixel many times over, so nearly all their light is found at their corners.

// As a share of the sun's: what a leaf that is edge on to it still gets, and what shines through one from behind.
const WRAPPED = 0.22;
const SHINING_THROUGH = 0.6;
// How much of the ground's normal is taken on by what blends in wholly.
const FLATTENING = 0.85;

// Factors on a plant's colour, with its tint, the air and the exposure in them; and what the air adds.
struct Daylight {
    clear: vec3f,
    ambient: vec3f,
    sun: vec3f,
    haze: vec3f,
}

// `upness` is the y of the normal.
fn daylight_at(plant: Plant, offset: vec3f, upness: f32) -> Daylight {
    let haze = through_air(vec3f(0.0), offset, VIEW_FEATURES);
    let clear = (through_air(vec3f(1.0), offset, VIEW_FEATURES) - haze) * plant.tint * view.exposure;
    let lie = lie_under(view.position + plant.root);
    var ambient = mix(surroundings(-UP, 1.0), surroundings(UP, 1.0) * select(lie.open, 1.0, view_has(TRACED)), saturate(0.5 + 0.5 * upness));
    if view_has(TRACED) {
        ambient = within_scene(ambient, probed_light(offset, UP * upness));
    }
    var sun = select(vec3f(0.0), view.sun * cloudless_share(plant.root), view_has(SUNLIT));
    if view_has(SUN_SHADOWS) {
        sun *= share_over(lie, max(offset.y - plant.root.y, 0.0));
    }
    return Daylight(clear, ambient * clear, sun * clear, haze * view.exposure);
}

// The share of the sun's light that leaves a surface is `facing * x + y`, and at least z.
fn sun_response(offset: vec3f, leafiness: f32) -> vec3f {
    let leafy = leafiness * (1.0 - FLATTENING * kind.blend);
    let towards_sun = saturate(dot(unit_or_zero(offset), view.to_sun));
    let through = SHINING_THROUGH * towards_sun * towards_sun * towards_sun * leafy;
    return vec3f(1.0 - WRAPPED * leafy - through, WRAPPED * leafy + through, 0.4 * WRAPPED * leafy + 0.5 * through);
}

fn sun_share(facing: f32, response: vec3f) -> f32 {
    return max(facing * response.x + response.y, response.z);
}

// Where no shadow map reaches, a guess at the share of the sun that its neighbours leave, so far up a plant.
fn unmapped_share(up: f32) -> f32 {
    let at_foot = 0.15 + 0.5 * saturate(view.to_sun.y);
    return mix(1.0, mix(at_foot, 1.0, up), select(0.0, kind.shades * kind.leafiness, view_has(SUN_SHADOWS)));
}

// One filtered comparison, since leaves hide what a wider filter would smooth. The cascades dissolve into each other.
fn mapped_share(offset: vec3f, ahead: f32, noise: f32, unmapped: f32) -> f32 {
    let cascade = u32(dot(vec4f(view.cascade_ends <= vec4f(ahead * (1.0 + CASCADE_OVERLAP * noise))), vec4f(1.0)));
    if !view_has(SUN_SHADOWS) || cascade >= view.cascades {
        return unmapped;
    }
    let lifted = offset + (view.to_sun + UP) * (2.0 * shadow_tiles[cascade].texel);
    let place = (shadow_tiles[cascade].map_from_offset * vec4f(lifted, 1.0)).xyz;
    return textureSampleCompareLevel(shadow_maps, shadow_sampler, place.xy, cascade, place.z);
}

// Light scatters among leaves, so their shadows are looked up from further out.
fn shadow_lift(plant: Plant, leafiness: f32) -> vec3f {
    return view.to_sun * (0.1 * kind.radius * plant.size * leafiness * kind.shades);
}

fn lamplight(pixel: vec4f, color: vec3f, normal: vec3f) -> vec3f {
    let f = fragment_at(pixel, normal);
    var s = paint(color, normal, 1.0);
    s.specular = 0.0;
    return clustered_light(f, s, response_of(f, s));
}
