// The light that leaves the sea, seen from above and from below. docs/sea.md has the equations.

const FOAM_ALBEDO = 0.85;
// The least variance of slopes, which spreads a glint as widely as the sun's disc and a pixel do.
const CALMEST = 4e-4;
// Metres beyond which the air hides no more.
const FURTHEST = 1e6;

// Fresnel's equations for unpolarised light. `ratio` is the index beyond the surface over that before it.
fn fresnel(cosine: f32, ratio: f32) -> f32 {
    let beyond = sqrt(max(ratio * ratio - 1.0 + cosine * cosine, 0.0));
    let before = vec2f(cosine, ratio * ratio * cosine);
    let amplitudes = (before - beyond) / max(before + beyond, vec2f(1e-6));
    return dot(amplitudes, amplitudes) / 2.0;
}

// The mean of the facets that are seen: those that lean towards the eye hide the others.
fn seen_normal(facets: Facets, to_eye: vec3f) -> vec3f {
    let cosine = dot(facets.normal, to_eye);
    let deviation = sqrt(facets.variance / 2.0);
    let lean = deviation * deviation / (max(cosine, 0.0) + 0.8 * deviation + 1e-6);
    return normalize(facets.normal + to_eye * (lean + max(-cosine, 0.0)));
}

// The share of sunlight that glitters towards the eye. Slopes follow a bell curve, as Cox and Munk found.
fn glitter(facets: Facets, to_eye: vec3f) -> f32 {
    let halfway = unit_or_zero(to_eye + view.to_sun);
    let n_dot_l = saturate(dot(facets.normal, view.to_sun));
    let n_dot_h = max(dot(facets.normal, halfway), 0.01);
    let squared = n_dot_h * n_dot_h;
    let variance = facets.variance + CALMEST;
    let spread = exp((squared - 1.0) / (squared * variance)) / (variance * squared * squared);
    let unhidden = smith(n_dot_l, max(dot(facets.normal, to_eye), 0.02), variance);
    return spread * unhidden * n_dot_l * fresnel(saturate(dot(halfway, to_eye)), WATER_IOR);
}

// What deep water sends back of the light on it. A crest before the sun glows with what comes through.
fn body_light(f: Fragment, sky: vec3f, sun: vec3f) -> vec3f {
    let crest = saturate(0.3 + (f.position.y - water.level) / (water.wave_height + 0.2));
    let is_backlit = saturate(-dot(f.to_eye, view.to_sun));
    let facing = saturate(4.0 * dot(f.normal.xz, f.to_eye.xz));
    let through = exp(-6.0 * water.extinction) * largest(water.color) * (crest * facing * (0.15 + is_backlit * is_backlit));
    return water.color * (sky + sun * saturate(dot(f.normal + UP, view.to_sun) / 2.0)) + through * sun * 0.5;
}

// Ripples gather sunlight into bright lines on a shallow bed.
fn caustics(pixel: Footprint, f: Fragment, depth: f32) -> f32 {
    let strength = saturate(2.0 * depth) * saturate(1.0 - depth / 8.0) * saturate(1.0 - length(pixel.across) / 0.2);
    if strength <= 0.0 {
        return 0.0;
    }
    let on_bed = Footprint(pixel.rest - f.to_eye.xz * (depth / max(f.to_eye.y, 0.2)), pixel.across, pixel.along);
    let squeeze = slopes(on_bed, 2u, 1.0).w;
    return strength * (1.0 / max(1.0 - 3.0 * squeeze, 0.45) - 1.0);
}

// The water's own light, as it is all around an eye that is under it.
fn murk(direction: vec3f) -> vec3f {
    let daylight = surroundings(UP, 1.0) + view.sun * saturate(view.to_sun.y);
    let depth = max(water.level - view.position.y, 0.0);
    let color = water.color + largest(water.color) * exp(-8.0 * water.extinction) * saturate(0.6 + direction.y);
    return color * daylight * exp(-0.5 * water.extinction * depth);
}

fn through_water(light: vec3f, direction: vec3f, metres: f32) -> vec4f {
    let seen = mix(murk(direction), light, exp(-water.extinction * metres));
    return vec4f(min(seen * view.exposure, vec3f(BRIGHTEST_HALF)), 1.0);
}

// The sky shows in a window overhead; outside that, the surface mirrors the deep.
fn from_below(f: Fragment) -> vec4f {
    let mirrored = fresnel(saturate(-dot(f.normal, f.to_eye)), 1.0 / WATER_IOR);
    let outside = unit_or_zero(refract(-f.to_eye, -f.normal, WATER_IOR) + 1e-3 * UP);
    let sun = view.sun * (4.0 * pow(saturate(dot(outside, view.to_sun)), 200.0));
    let light = mix(surroundings(outside, 0.2) + sun, murk(reflect(-f.to_eye, f.normal)), mirrored);
    return through_water(light, -f.to_eye, length(f.offset));
}

fn from_above(f: Fragment, pixel: Footprint, facets: Facets) -> vec4f {
    let bed = bed_under(f, facets.normal);
    // The water thins out to nothing at its edge.
    let wetness = saturate(bed.depth / 0.03);
    let foam = wetness * foam_cover(pixel, max(surf(f, bed.depth), whitecaps(facets)));
    let sky = surroundings(UP, 1.0);
    var sun = vec3f(0.0);
    if view_has(SUNLIT) {
        sun = view.sun * sunlit_share(f);
    }

    let normal = seen_normal(facets, f.to_eye);
    let mirrored = wetness * fresnel(saturate(dot(normal, f.to_eye)), WATER_IOR);
    let roughness = sqrt(sqrt(facets.variance));
    // A ray that would go down meets another wave, and so the sky.
    var direction = reflect(-f.to_eye, normal);
    direction.y = max(abs(direction.y), 0.02);
    var hit = vec3f(0.0);
    if mirrored > 0.03 {
        // By a flatter normal, or the image would break up into specks.
        hit = mirrored_hit(f, reflect(-f.to_eye, normalize(mix(UP, normal, 0.4))));
        hit.z *= saturate((mirrored - 0.03) / 0.02) * (1.0 - 0.8 * roughness);
    }
    let clearness = clearness_to(bed, f.to_eye);
    var light = mirrored * (1.0 - hit.z) * surroundings(normalize(direction), 0.6 * roughness);
    light += (1.0 - mirrored) * (1.0 - clearness) * body_light(f, sky, sun);
    light += wetness * (1.0 - hit.z) * sun * glitter(facets, f.to_eye);
    light = mix(light, FOAM_ALBEDO * (sky + sun * saturate(dot(f.normal, view.to_sun))), foam);
    if view_has(LIGHTS) {
        var s = paint(mix(water.color * (1.0 - clearness), vec3f(FOAM_ALBEDO), foam), f.normal, roughness);
        s.ior = WATER_IOR;
        light += wetness * clustered_light(f, s, response_of(f, s));
    }

    // What was drawn has come through the air already, so only the rest does now.
    let of_bed = (1.0 - foam) * (1.0 - mirrored) * clearness;
    let of_hit = (1.0 - foam) * mirrored * hit.z;
    let own = max(1.0 - of_bed - of_hit, vec3f(1e-3));
    light = own * through_air(light / own, f.offset, VIEW_FEATURES);
    if largest(of_bed) > 1e-3 {
        let sunniness = largest(sun) * saturate(view.to_sun.y) / (largest(sun + sky) + 1e-6);
        light += of_bed * drawn_at(bed.pixel) * (1.0 + sunniness * caustics(pixel, f, bed.seen_depth));
    }
    if of_hit > 0.0 {
        light += of_hit * drawn_at(hit.xy);
    }
    return vec4f(min(light * view.exposure, vec3f(BRIGHTEST_HALF)), 1.0);
}

@fragment
fn shade_water(in: WaterVaryings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    if is_behind_mirror(in.offset) {
        discard;
    }
    var f = fragment_at(in.clip, UP);
    f.offset = in.offset * min(FURTHEST / length(in.offset), 1.0);
    f.position = view.position + f.offset;
    f.distance = max(dot(f.offset, view.forward), 1e-3);
    let pixel = footprint_of(f, in.rest);
    let facets = facets_of(pixel);
    f.normal = facets.normal;
    let is_under_all_waves = view.position.y < water.level - water.wave_height;
    if water.may_be_under != 0u && (!is_front || is_under_all_waves) {
        return from_below(f);
    }
    return from_above(f, pixel, facets);
}

// Dims the solid things wherever the lens is under water.
@fragment
fn shade_murk(in: FullScreen) -> @location(0) vec4f {
    let lens = offset_at(in.pixel.xy, distance_of(1.0));
    let cell = water.rings.first_cell;
    let moved = displacement(lens.xz - displacement(lens.xz, cell).xz, cell);
    if view.position.y + lens.y > water.level + moved.y {
        discard;
    }
    let depth = bed_depth_at(in.pixel.xy);
    let offset = offset_at(in.pixel.xy, distance_of(depth));
    let sunk = max(water.level - view.position.y - offset.y, 0.0);
    let metres = select(min(distance(offset, lens), BOTTOMLESS), BOTTOMLESS, depth == 0.0);
    return through_water(drawn_at(in.pixel.xy) * exp(-water.extinction * sunk), direction_at(in.pixel.xy), metres);
}
