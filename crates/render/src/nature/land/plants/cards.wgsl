// A plant further off, as the one of its impostor's pictures that was taken from nearest to where it is seen from.
// An instance is a page of plants.

// The share of the angle between two pictures over which one dissolves into the next.
const CHANGING = 0.08;
// Levels below 4 × 4 texels have no shape left.
const SMALLEST_PICTURE = 4.0;

// A plant's card, which faces whoever sees it.
struct Card {
    right: vec3f,
    up: vec3f,
    front: vec3f,
    // Its column and row in the impostor, with fractions.
    picture: vec2f,
    outline: vec4f,
    normal: vec3f,
}

fn card_of(plant: Plant) -> Card {
    let to_camera = select(unit_or_zero(-plant.root - UP * (kind.middle * plant.size)), -view.forward, view.orthographic != 0u);
    let to_viewer = select(to_camera, view.to_sun, FOR_SHADOW);
    let level = normalize(to_viewer.xz + vec2f(0.0, 1e-6));
    // No picture is from below, so from there it stands upright.
    let sine = saturate(to_viewer.y);
    let cosine = sqrt(1.0 - sine * sine);
    let column = fract(atan2(level.x, level.y) / TAU - plant.turn) * f32(COLUMNS);
    let row = min(asin(sine) / ROW_ANGLE, f32(ROWS - 1u));
    let below = min(u32(row), ROWS - 2u);
    let part = row - f32(below);
    let outline = mix(kind.outlines[below], kind.outlines[below + 1u], part);
    return Card(
        vec3f(level.y, 0.0, -level.x),
        vec3f(-level.x * sine, cosine, -level.y * sine),
        vec3f(level.x * cosine, sine, level.y * cosine),
        vec2f(column, row),
        vec4f(outline.xy, max(kind.outlines[below].zw, kind.outlines[below + 1u].zw)),
        mix(kind.normals[below].xyz, kind.normals[below + 1u].xyz, part),
    );
}

// The offset of a place in its picture, whose v runs upwards.
fn on_card(plant: Plant, card: Card, uv: vec2f) -> vec3f {
    let aside = card.right * ((2.0 * uv.x - 1.0) * kind.half_width);
    let above = mix(card.outline.x, card.outline.y, uv.y) - kind.middle * card.up.y;
    var place = UP * kind.middle + aside + card.up * above;
    if FOR_SHADOW {
        // A card that leans to the sun would shade the foot of a solid thing, so that one stands more upright.
        place += card.front * (above * min(card.front.y / max(card.up.y, 0.01), 1.5) * (1.0 - kind.leafiness));
    }
    return plant.root + (place + plant.lean * (kind.height * uv.y * 0.8) + slope_lift(plant, aside)) * plant.size;
}

// From the world to right, up and front.
fn in_card(card: Card, direction: vec3f) -> vec3f {
    return direction * mat3x3f(card.right, card.up, card.front);
}

fn level_of(plant: Plant) -> f32 {
    let level = log2(metres_per_pixel(length(plant.root)) / (kind.texel * plant.size));
    return clamp(level, 0.0, log2(kind.picture_side / SMALLEST_PICTURE));
}

// That of its mean normal, which turns upwards towards its top.
fn upness_of(plant: Plant, card: Card, v: f32) -> f32 {
    let own = dot(card.normal, in_card(card, UP)) + 0.6 * (v - 0.55) * card.up.y;
    return mix(own, plant.ground.y, FLATTENING * kind.blend);
}

// Its product with (a normal of the impostor, 1) is how much that faces the sun.
fn facing_of(plant: Plant, card: Card) -> vec4f {
    let flattening = FLATTENING * kind.blend;
    return vec4f(in_card(card, view.to_sun) * (1.0 - flattening), dot(plant.ground, view.to_sun) * flattening);
}

// From 0 at its foot to 1 at its top. From above, the top is what shows.
fn height_on(card: Card, v: f32) -> f32 {
    return mix(v, 0.7, card.front.y);
}

fn layer_of(picture: vec2f) -> u32 {
    return u32(picture.x) % COLUMNS + COLUMNS * min(u32(picture.y), ROWS - 1u);
}

fn plant_of(entry: u32, number: u32) -> Plant {
    var plant = plant_at((entry & ((1u << COUNT_SHIFT) - 1u)) * PAGE + number);
    let is_mesh = (entry & BESIDE_MESHES) != 0u && plant.nearness == 1.0;
    if is_mesh || number >= (entry & ~BESIDE_MESHES) >> COUNT_SHIFT {
        plant.size = 0.0;
    }
    return plant;
}

struct OnCard {
    @builtin(position) pixel: vec4f,
    @location(0) uv: vec2f,
    // Adding noise and rounding down gives a column and row.
    @location(1) @interpolate(flat) picture: vec2f,
    @location(2) @interpolate(flat) level_nearness: vec2f,
    // The first is `facing_of` with the first two terms of `sun_response` in it; the second is its third.
    @location(3) @interpolate(flat) sun_terms: vec4f,
    @location(4) least_sun_unmapped: vec2f,
    @location(5) shaded_at: vec3f,
    // From the card to the front of the plant's sphere.
    @location(6) @interpolate(flat) depth: vec3f,
    @location(7) ambient: vec3f,
    @location(8) sun: vec3f,
    @location(9) haze: vec3f,
    // Only lamps need it.
    @location(10) clear: vec3f,
}

@vertex
fn place_card(@location(0) entry: u32, @builtin(vertex_index) index: u32) -> OnCard {
    var out: OnCard;
    out.pixel = NOWHERE;
    let plant = plant_of(entry, index / 4u);
    if !(plant.size > 0.0) {
        return out;
    }
    let card = card_of(plant);
    let v = f32((index >> 1u) & 1u);
    out.uv = vec2f(0.5 + (f32(index & 1u) - 0.5) * mix(card.outline.z, card.outline.w, v), v);
    let offset = on_card(plant, card, out.uv);
    out.pixel = view.clip_from_offset * vec4f(offset, 1.0);
    out.picture = floor(card.picture) + saturate((fract(card.picture) - 0.5) / CHANGING + 0.5);
    out.level_nearness = vec2f(level_of(plant), plant.nearness);

    let light = daylight_at(plant, offset, upness_of(plant, card, v));
    let response = sun_response(plant.root + UP * (kind.middle * plant.size), kind.leafiness);
    out.sun_terms = facing_of(plant, card) * response.x + vec4f(0.0, 0.0, 0.0, response.y);
    out.least_sun_unmapped = vec2f(response.z, unmapped_share(height_on(card, v)));
    out.shaded_at = offset + shadow_lift(plant, kind.leafiness);
    out.depth = card.front * (kind.radius * plant.size);
    out.ambient = light.ambient;
    out.sun = light.sun;
    out.haze = light.haze;
    out.clear = light.clear;
    return out;
}

@fragment
fn shade_card(in: OnCard) -> Covering {
    let noise = dither(in.pixel.xy);
    let layer = layer_of(in.picture + noise);
    let level = in.level_nearness.x;
    let texel = textureSampleLevel(colors, smooth_sampler, in.uv, layer, level);
    let samples = samples_under(texel.a);
    if samples == 0u || noise < in.level_nearness.y || is_behind_mirror(in.shaded_at) {
        discard;
    }
    // A whole level takes one fetch in place of two.
    let shape = textureSampleLevel(shapes, smooth_sampler, in.uv, layer, round(level)) * 2.0 - 1.0;
    let facing = max(dot(in.sun_terms, vec4f(shape.xyz, 1.0)), in.least_sun_unmapped.x);
    let sunlit = mapped_share(in.shaded_at + in.depth * shape.w, distance_of(in.pixel.z), noise, in.least_sun_unmapped.y);
    var light = texel.rgb * (in.ambient + in.sun * (facing * sunlit));
    if view_has(LIGHTS) {
        light += lamplight(in.pixel, texel.rgb, normalize(unit_or_zero(in.depth) + UP)) * in.clear;
    }
    return covering(light, in.haze, samples);
}

@fragment
fn cut_card(in: OnCard) {
    if textureSample(colors, smooth_sampler, in.uv, layer_of(in.picture + 0.5)).a < 0.5 {
        discard;
    }
}

struct OnSpeck {
    @builtin(position) pixel: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat) layer_level: vec2f,
    @location(2) light: vec3f,
    @location(3) @interpolate(flat) haze: vec3f,
}

@vertex
fn place_speck(@location(0) entry: u32, @builtin(vertex_index) index: u32) -> OnSpeck {
    var out: OnSpeck;
    out.pixel = NOWHERE;
    let plant = plant_of(entry, index / 3u);
    if !(plant.size > 0.0) {
        return out;
    }
    // The triangle holds the card's trapezium: twice as high, with sides through the top corners.
    let card = card_of(plant);
    let corner = index % 3u;
    let width = max(card.outline.z, 2.0 * card.outline.w);
    out.uv = select(vec2f(0.5 + (f32(corner) - 0.5) * width, 0.0), vec2f(0.5, 2.0), corner == 2u);
    out.pixel = view.clip_from_offset * vec4f(on_card(plant, card, out.uv), 1.0);
    out.layer_level = vec2f(f32(layer_of(card.picture + 0.5)), round(level_of(plant)));

    let middle = plant.root + UP * (kind.middle * plant.size);
    let light = daylight_at(plant, middle, upness_of(plant, card, out.uv.y));
    let facing = facing_of(plant, card);
    let response = sun_response(middle, kind.leafiness);
    // Its normals are taken to spread from its middle, as those of a ball do, so that it keeps a sunny side.
    let sunnier = dot(facing.xy, out.uv - 0.5) * response.x;
    let unmapped = unmapped_share(height_on(card, 0.5));
    let higher = unmapped_share(height_on(card, out.uv.y)) - unmapped;
    let mean = sun_share(dot(facing, vec4f(card.normal, 1.0)), response);
    out.light = light.ambient + light.sun * (mean * (unmapped + higher) + sunnier * unmapped * min(4.0 * mean, 1.0));
    out.haze = light.haze;
    return out;
}

fn speck_texel(in: OnSpeck) -> vec4f {
    let texel = textureSampleLevel(colors, smooth_sampler, in.uv, u32(in.layer_level.x), in.layer_level.y);
    return select(vec4f(0.0), texel, all(abs(in.uv - 0.5) < vec2f(0.5)));
}

@fragment
fn shade_speck(in: OnSpeck) -> Covering {
    let texel = speck_texel(in);
    return covering(texel.rgb * max(in.light, vec3f(0.0)), in.haze, samples_under(texel.a));
}

@fragment
fn cut_speck(in: OnSpeck) {
    if speck_texel(in).a < 0.5 {
        discard;
    }
}
