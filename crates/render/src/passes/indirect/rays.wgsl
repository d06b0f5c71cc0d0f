// Finds what a ray meets. The hierarchy has these records, in units of four words:
// - a node: a corner; the size of a step; and then, for its four children, their boxes as bytes of such steps, and
//   their links, whose addresses count from the node;
// - an instance: three rows from the world to its shape; then that shape's root, its finish and its scale;
// - a triangle: three corners, which are followed by the two words of its finish and by how far it may be off the
//   drawn surface. The lowest bit of that says whether it is glossy.

const FAR = 1e20;
const STACK = 40u;
// A ray ends after so many steps, with what it has met by then.
const MOST_STEPS = 1000;
// The ground's own colours are in its shader, which rays cannot run.
const LAND_ALBEDO = vec3f(0.2, 0.19, 0.15);

struct Ray {
    origin: vec3f,
    direction: vec3f,
    reach: f32,
    // Of the surface that it leaves, if any, and the metres by which that may be off.
    normal: vec3f,
    slack: f32,
}

struct Hit {
    // The ray's reach if it met nothing.
    distance: f32,
    // Of the side that was met.
    normal: vec3f,
    albedo: vec3f,
    emitted: vec3f,
}

fn ray_from(position: vec3f, normal: vec3f, direction: vec3f, slack: f32) -> Ray {
    let rounding = largest(abs(position)) * 5e-7;
    return Ray(position + normal * (0.25 * slack + rounding), direction, FAR, normal, slack + 2.0 * rounding);
}

fn floats_at(address: u32) -> vec4f {
    return bitcast<vec4f>(hierarchy[address]);
}

fn inverse_of(direction: vec3f) -> vec3f {
    return 1.0 / select(direction, vec3f(1e-12), abs(direction) < vec3f(1e-12));
}

// For each child of a node, the bits of the distance at which the ray enters it, with its number in the lowest two.
// They are sorted, and those that the ray misses are `NO_LINK`.
fn children_met(node: u32, origin: vec3f, inverse: vec3f, reach: f32) -> vec4u {
    let first = hierarchy[node];
    let second = hierarchy[node + 1u];
    let third = hierarchy[node + 2u];
    let start = (bitcast<vec3f>(first.xyz) - origin) * inverse;
    let step = bitcast<vec3f>(second.xyz) * inverse * 255.0;
    let lows = vec3u(first.w, third.xz);
    let highs = vec3u(second.w, third.yw);
    let near = select(lows, highs, inverse < vec3f(0.0));
    let far = select(highs, lows, inverse < vec3f(0.0));
    let enters = max(
        max(unpack4x8unorm(near.x) * step.x + start.x, unpack4x8unorm(near.y) * step.y + start.y),
        max(unpack4x8unorm(near.z) * step.z + start.z, vec4f(0.0)),
    );
    let leaves = min(
        min(unpack4x8unorm(far.x) * step.x + start.x, unpack4x8unorm(far.y) * step.y + start.y),
        min(unpack4x8unorm(far.z) * step.z + start.z, vec4f(reach)),
    );
    let is_met = (enters <= leaves * 1.000002) & (hierarchy[node + 3u] != vec4u(NO_LINK));
    var keys = select(vec4u(NO_LINK), (bitcast<vec4u>(enters) & vec4u(0x7ffffffcu)) | vec4u(0u, 1u, 2u, 3u), is_met);
    keys = vec4u(min(keys.xz, keys.yw), max(keys.xz, keys.yw));
    keys = vec4u(min(keys.xz, keys.yw), max(keys.xz, keys.yw));
    return vec4u(keys.x, min(keys.y, keys.z), max(keys.y, keys.z), keys.w);
}

fn child_link(node: u32, links: vec4u, key: u32) -> u32 {
    let pair = select(links.xy, links.zw, (key & 2u) != 0u);
    let link = select(pair.x, pair.y, (key & 1u) != 0u);
    return (link & ~ADDRESS) | ((link + node) & ADDRESS);
}

fn rows_of(instance: u32) -> mat3x4f {
    return mat3x4f(floats_at(instance), floats_at(instance + 1u), floats_at(instance + 2u));
}

// Both sides of a triangle stop a ray. With `takes_any` it need not be the nearest.
fn trace_meshes(ray: Ray, takes_any: bool) -> Hit {
    var stack: array<u32, STACK>;
    var top = 0u;
    // The height of the stack when the ray entered the instance that it is in.
    var entered = NO_LINK;
    var instance = 0u;
    var origin = ray.origin;
    var direction = ray.direction;
    var inverse = inverse_of(direction);
    var hit = Hit(ray.reach, vec3f(0.0), vec3f(0.0), vec3f(0.0));
    var met = vec2u(NO_LINK);
    var link = gathering.root;
    for (var steps = 0; steps < MOST_STEPS; steps++) {
        let address = link & ADDRESS;
        if link < TRIANGLE {
            let keys = children_met(address, origin, inverse, hit.distance);
            let links = hierarchy[address + 3u];
            if keys.y != NO_LINK && top + 3u <= STACK {
                if keys.w != NO_LINK {
                    stack[top] = child_link(address, links, keys.w);
                    top++;
                }
                if keys.z != NO_LINK {
                    stack[top] = child_link(address, links, keys.z);
                    top++;
                }
                stack[top] = child_link(address, links, keys.y);
                top++;
            }
            link = select(child_link(address, links, keys.x), NO_LINK, keys.x == NO_LINK);
        } else if link < 2u * TRIANGLE {
            // After Möller and Trumbore, with edges that overlap a little so that no ray slips between.
            let corner = hierarchy[address];
            let last = hierarchy[address + 2u];
            let first_edge = floats_at(address + 1u).xyz - bitcast<vec3f>(corner.xyz);
            let second_edge = bitcast<vec3f>(last.xyz) - bitcast<vec3f>(corner.xyz);
            let across = cross(first_edge, second_edge);
            let to_corner = bitcast<vec3f>(corner.xyz) - origin;
            let turn = cross(to_corner, direction);
            let facing = dot(across, direction);
            let found = vec3f(dot(turn, second_edge), -dot(turn, first_edge), dot(across, to_corner)) / facing;
            if facing != 0.0 && min(found.x, found.y) >= -1e-5 && found.x + found.y <= 1.00001 && found.z > 0.0 && found.z < hit.distance {
                let normal = normalize((rows_of(instance) * (across / largest(abs(across)))).xyz);
                let slack = ray.slack + bitcast<f32>(last.w) * floats_at(instance + 3u).w;
                // The ray may have started under its own surface, which was drawn in other detail.
                let is_own = abs(dot(normal, ray.normal)) > 0.7 && found.z * abs(dot(normal, ray.direction)) < slack;
                if !is_own && hashed(address ^ random_state) % 255u < corner.w >> 24u {
                    hit.distance = found.z;
                    hit.normal = select(normal, -normal, dot(normal, ray.direction) > 0.0);
                    met = vec2u(instance, address);
                    top = select(top, 0u, takes_any);
                }
            }
            link = NO_LINK;
        } else {
            let rows = rows_of(address);
            origin = vec4f(ray.origin, 1.0) * rows;
            direction = vec4f(ray.direction, 0.0) * rows;
            inverse = inverse_of(direction);
            instance = address;
            entered = top;
            link = hierarchy[address + 3u].x;
        }
        if link == NO_LINK {
            if top == 0u {
                break;
            }
            if top == entered {
                origin = ray.origin;
                inverse = inverse_of(ray.direction);
                entered = NO_LINK;
            }
            top--;
            link = stack[top];
        }
    }
    if met.x != NO_LINK {
        let own = hierarchy[met.x + 3u];
        let albedo = unpack4x8unorm(own.y).rgb * unpack4x8unorm(hierarchy[met.y].w).rgb;
        hit.albedo = mix(albedo * albedo, vec3f(1.0), 0.04 * f32(hierarchy[met.y + 2u].w & 1u));
        hit.emitted = unpack_emitted(own.z) * unpack_emitted(hierarchy[met.y + 1u].w);
    }
    return hit;
}

fn unpack_emitted(word: u32) -> vec3f {
    let roots = unpack4x8unorm(word).rgb;
    return roots * roots * exp2(f32(word >> 24u) / 4.0 - 32.0);
}

// Marches over the terrain's coarse map, which is lowered to where the ray starts if that is under it.
fn trace_land(ray: Ray) -> f32 {
    var above = ray.origin.y - lie_under(ray.origin).height;
    let lift = max(0.02 - above, 0.0);
    above += lift;
    var before = 0.0;
    for (var ahead = 0.5 + 0.5 * random(); before < min(ray.reach, 3000.0); ahead *= 2.0) {
        let place = ray.origin + ray.direction * ahead;
        let height = place.y + lift - lie_under(place).height;
        if height < 0.0 {
            return min(mix(before, ahead, above / (above - height)), ray.reach);
        }
        above = height;
        before = ahead;
    }
    return ray.reach;
}

fn trace(ray: Ray, takes_any: bool) -> Hit {
    var shortened = ray;
    if relief.size.x != 0u {
        shortened.reach = trace_land(ray);
    }
    let hit = trace_meshes(shortened, takes_any);
    if hit.distance == shortened.reach {
        return Hit(hit.distance, vec3f(0.0, 1.0, 0.0), LAND_ALBEDO, vec3f(0.0));
    }
    return hit;
}
