// What a stage may ask for beyond plain shadow maps: shadows that soften with distance (PCSS), and contact shadows.

const BLOCKER_TAPS = 16.0;
const PENUMBRA_TAPS = 24.0;
const CONTACT_STEPS = 16.0;

// A point as one tile of the shadow maps sees it.
struct Sighting {
    tile: u32,
    offset: vec3f,
    to_light: vec3f,
    // A texel's side at the point, in metres.
    texel: f32,
    is_lamp: bool,
}

// From a tap in texels, with its length, to a step in the map. Taps lie on the surface, and rise a little away from
// the middle, so that neither a slope nor a hollow shades itself.
fn steps_on_map(f: Fragment, at: Sighting) -> mat3x4f {
    let axes = axes_around(at.to_light);
    let cosine = dot(f.normal, at.to_light);
    let rise = -(f.normal * axes).xy / (max(abs(cosine), 0.2) * select(1.0, -1.0, cosine < 0.0));
    let steps = mat3x4f(vec4f(axes[0] + axes[2] * rise.x, 0.0), vec4f(axes[1] + axes[2] * rise.y, 0.0), vec4f(0.3 * axes[2], 0.0));
    return shadow_tiles[at.tile].map_from_offset * steps * at.texel;
}

fn sighted_share(f: Fragment, at: Sighting) -> f32 {
    let sharp = lit_share(at.tile, at.offset);
    if !view_has(SOFT_SHADOWS) {
        return sharp;
    }
    let tile = shadow_tiles[at.tile];
    let middle = tile.map_from_offset * vec4f(at.offset, 1.0);
    let steps = steps_on_map(f, at);
    let side = f32(textureDimensions(shadow_maps).x);
    let turn = dither_at(f.pixel);
    var blockers = vec2f(0.0);
    for (var tap = 0.0; tap < BLOCKER_TAPS; tap += 1.0) {
        // More taps lie near the middle, where a thin thing's shadow is.
        let way = spiral_tap(tap, BLOCKER_TAPS, turn);
        let place = middle + steps * (way * (way.z * tile.reach * f32(tap > 0.0)));
        let over = textureLoad(shadow_maps, vec2i(place.xy / place.w * side), tile.layer, 0) - place.z / place.w;
        blockers += vec2f(over, 1.0) * f32(over > 0.0);
    }
    let gap = blockers.x / max(blockers.y, 1.0);
    let per_metre = length(vec3f(tile.map_from_offset[0].z, tile.map_from_offset[1].z, tile.map_from_offset[2].z));
    let metres = select(view.sun_spread * gap / max(per_metre, 1e-30), view.light_radius * gap * middle.w / middle.z, at.is_lamp);
    let radius = min(metres / at.texel, tile.reach);
    if radius <= 2.0 {
        return sharp;
    }
    var sum = 0.0;
    for (var tap = 0.0; tap < PENUMBRA_TAPS; tap += 1.0) {
        let place = middle + steps * (spiral_tap(tap, PENUMBRA_TAPS, turn) * radius);
        sum += textureSampleCompareLevel(shadow_maps, shadow_sampler, place.xy / place.w, tile.layer, place.z / place.w);
    }
    return mix(sharp, sum / PENUMBRA_TAPS, saturate(radius - 2.0));
}

// Takes from a light's share what a short ray through the depth finds in its way.
fn with_contact(share: f32, f: Fragment, to_light: vec3f, reach: f32) -> f32 {
    let pixel_side = metres_per_pixel(f.distance) / view.drawn_share.y;
    let strength = saturate(reach / pixel_side / 2.0 - 1.0);
    if !view_has(CONTACT_SHADOWS) || share == 0.0 || strength == 0.0 || dot(f.normal, to_light) <= 0.0 {
        return share;
    }
    let start = f.offset + f.normal * (1.5 * pixel_side);
    let stagger = dither_at(f.pixel);
    for (var step = 0.0; step < CONTACT_STEPS; step += 1.0) {
        let part = (step + stagger) / CONTACT_STEPS;
        let place = start + to_light * (reach * part);
        let pixel = pixel_of(place);
        if any(pixel < vec2f(0.0)) || any(pixel > view.size) {
            break;
        }
        // The depth tells nothing of how thick a thing is.
        let behind = dot(place, view.forward) - solid_distance(pixel);
        if behind > 0.0 && behind < 0.5 * reach {
            return share * (1.0 - strength * saturate(3.0 - 3.0 * part));
        }
    }
    return share;
}
