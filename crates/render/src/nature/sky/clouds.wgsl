// A layer of heaped clouds. Points are metres from the camera along x and z, and above the layer's base along y.

// No clouds are drawn beyond it.
const CLOUD_REACH = 110000.0;
const FRAYED_REACH = 24000.0;
// What a metre of cloud scatters.
const CLOUD_DENSITY = 0.016;
// How far billows move a cloud's surface, and the depth over which it gets dense, both as `bulk_at` counts.
const BILLOW_HEIGHT = 0.7;
const CLOUD_EDGE = 0.12;

// How high the cloud over a point is heaped: negative where there is none, and below 0.8.
fn heap_at(point: vec2f) -> f32 {
    let cover = textureSampleLevel(cover_map, repeating_sampler, point / COVER_PERIOD + sky.cover_shift, 0.0).x;
    let excess = 0.5 * (cover - sky.threshold) + 0.06;
    return excess / (1.0 + 1.25 * max(excess, 0.0));
}

// Roughly the kilometres by which a point is inside a cloud with a flat base, a domed top and no billows.
fn bulk_at(point: vec3f) -> f32 {
    let up = point.y / CLOUD_DEPTH;
    return min(heap_at(point.xz) - up * up, 2.4 * up - 0.3);
}

fn billow_at(point: vec3f) -> f32 {
    return (textureSampleLevel(billows, repeating_sampler, point / BILLOW_PERIOD + sky.billow_shift, 0.0).x - 0.52) * BILLOW_HEIGHT;
}

// The optical depth towards the light, from two points on the way.
fn shade_at(point: vec3f, inside: f32) -> f32 {
    let near = point + sky.to_light * 130.0;
    let depths = vec3f(inside, bulk_at(near) + billow_at(near), bulk_at(point + sky.to_light * 520.0));
    return dot(saturate(depths / vec3f(0.2, 0.2, 0.4) + vec3f(0.0, 0.1, 0.15)), vec3f(50.0, 260.0, 700.0)) * CLOUD_DENSITY;
}

// Gives the shares of direct and of ambient light, and the kilometres away, all times the opacity; then that.
// With a `coarseness` above 1, steps are longer and fewer.
fn march_clouds(direction: vec3f, jitter: f32, coarseness: f32) -> vec4f {
    const OPAQUE = 0.97;
    let climb = select(min(direction.y, -1e-5), max(direction.y, 1e-5), direction.y > 0.0);
    let ends = (sky.cloud_base + vec2f(0.0, CLOUD_DEPTH)) / climb;
    let last = min(max(ends.x, ends.y), CLOUD_REACH);
    var metres = max(min(ends.x, ends.y), 0.0);
    let cosine = dot(direction, sky.to_light);
    let silver = 0.2 + 0.22 * forward_phase(cosine, 0.7);
    var sum = vec4f(0.0);
    metres += jitter * coarseness * (30.0 + 0.007 * metres);
    for (var left = 48.0; left > 0.0 && metres < last && sum.a < OPAQUE; left -= coarseness) {
        let point = direction * metres - vec3f(0.0, sky.cloud_base, 0.0);
        // Steps lengthen as they run out.
        let stride = coarseness * (30.0 + 0.007 * metres) * max(1.0, 16.0 / left);
        var inside = bulk_at(point);
        if inside > -0.4 * BILLOW_HEIGHT {
            inside += billow_at(point);
        }
        if inside > 0.0 && metres < FRAYED_REACH {
            // The same bulges, much smaller, fray the edges.
            inside -= (0.1 - 0.4 * billow_at(point.zxy * 4.3)) * saturate(2.0 - 2.0 * metres / FRAYED_REACH);
        }
        if inside > 0.0 {
            let shade = shade_at(point, inside);
            // Light that comes straight through lines the edges; what has bounced about reaches much deeper.
            let direct = silver * exp(-shade) + 0.75 / (1.0 + shade * (0.2 + 0.03 * shade));
            let ambient = mix(0.62, 1.0, saturate(point.y / CLOUD_DEPTH * 2.0));
            let density = CLOUD_DENSITY * saturate(inside / (CLOUD_EDGE + 0.0004 * stride));
            sum += vec4f(direct, ambient, metres / 1000.0, 1.0) * ((1.0 - sum.a) * (1.0 - exp(-density * stride)));
        }
        metres += max(stride, -inside * 750.0);
    }
    let fade = saturate(1.4 - 1.4 * sum.z * 1000.0 / (CLOUD_REACH * max(sum.a, 1e-6)));
    return sum * (fade / max(sum.a, OPAQUE));
}

fn cloud_distance(marched: vec4f) -> f32 {
    return 1000.0 * marched.z / marched.a;
}

// Premultiplied, and as it reaches the eye.
fn cloud_color(marched: vec4f, direction: vec3f) -> vec4f {
    let light = (sky.cloud_light * marched.x + sky.cloud_ambient * marched.y) / marched.a;
    let veil = haze_before(direction * cloud_distance(marched));
    return vec4f(fogged(light * veil.clear + veil.added, direction, cloud_distance(marched)), 1.0) * marched.a;
}

// How much of the light the clouds keep from the sea at this offset from the camera.
fn shade_on(offset: vec2f) -> f32 {
    let up = 0.25 * CLOUD_DEPTH;
    let point = offset + view.haze.shadow_slope * (view.position.y + sky.cloud_base + up);
    return smoothstep(-0.06, 0.26, heap_at(point));
}
