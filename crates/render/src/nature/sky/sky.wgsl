// What a view shows of the sky: the air with the sun, the moon and the stars, and then the clouds.

// Along a face of the cube that holds them. Each cell has one.
const STAR_CELLS = 44.0;
const MOON_RADIUS = 0.02;

// A star is a blur a little wider than a pixel, so its light stays the same wherever it falls between pixels.
fn star_light(direction: vec3f) -> vec3f {
    const MILKY_WAYS_POLE = vec3f(0.48, 0.46, -0.747);
    let fixed = sky.to_stars * direction;
    let on_cube = fixed / largest(abs(fixed));
    let is_face = abs(fixed) == vec3f(largest(abs(fixed)));
    let cell = select(floor(on_cube * (STAR_CELLS / 2.0)), sign(fixed) * STAR_CELLS, is_face);
    let place = hash(vec3u(cell + STAR_CELLS));
    let kind = hash(vec3u(cell + 4.0 * STAR_CELLS));
    let star = normalize(select((cell + 0.25 + 0.5 * place) / (STAR_CELLS / 2.0), sign(fixed), is_face));
    let width = max(0.7 * pixel_angle(), 0.0005);
    let gap = (fixed - star) / width;
    let off_band = dot(fixed, MILKY_WAYS_POLE);
    let band = exp(-40.0 * off_band * off_band);
    // Few are bright, and those in the Milky Way are more.
    let brightness = 0.012 * (1.0 + 2.0 * band) / (kind.x + 0.012) * min(0.0012 / width, 1.0);
    let color = mix(vec3f(1.0, 0.82, 0.65), vec3f(0.7, 0.85, 1.0), kind.y);
    return color * (brightness * exp(-0.5 * dot(gap, gap))) + vec3f(0.006, 0.006, 0.007) * band;
}

// Premultiplied. Its seas are dark blots.
fn moon_color(direction: vec3f) -> vec4f {
    let away = distance(direction, sky.to_moon);
    let halo = vec3f(0.05, 0.065, 0.09) / (1.0 + 300.0 * away * away);
    let covered = saturate((MOON_RADIUS - away) / pixel_angle() + 0.5);
    var shine = 1.15;
    if covered > 0.0 {
        let place = (sky.to_stars * direction * axes_around(sky.to_stars * sky.to_moon)).xy / MOON_RADIUS;
        for (var blot = 0u; blot < 9u; blot++) {
            let sea = hash(vec3u(blot, 3u, 5u));
            shine *= mix(0.68, 1.0, smoothstep(0.4, 1.2, distance(place, 1.3 * sea.xy - 0.65) / (0.14 + 0.24 * sea.z)));
        }
    }
    return vec4f(halo + vec3f(0.95, 0.96, 1.0) * (shine * covered), covered);
}

// Its depth is 0, as far as can be.
@fragment
fn shade_sky(in: FullScreen) -> @location(0) vec4f {
    let direction = normalize(sky_ray(in.pixel.xy));
    var light = air_light(direction);
    let on_sun = saturate((sun_radius() - distance(direction, view.haze.to_sun)) / pixel_angle() + 0.5);
    light += sky.sun_disc * (on_sun * saturate(direction.y / 0.004));
    if sky.night > 0.0 && direction.y > 0.0 {
        let moon = moon_color(direction);
        let clear = exp(-(0.03 + 2000.0 * view.haze.mie * view.haze.densities.y) / max(direction.y, 1e-4));
        light += (moon.rgb * sqrt(sky.night) + star_light(direction) * (sky.night * sky.night * (1.0 - moon.a))) * clear;
    }
    light = fogged(light, direction, 1e7) * view.exposure;
    // About one level of the final picture, against bands.
    light += sqrt(light) * (0.006 * (dither(in.pixel.xy) - 0.5));
    return vec4f(clamp(light, vec3f(0.0), vec3f(BRIGHTEST_HALF)), 1.0);
}

// Into a picture that is smaller than the view.
@fragment
fn find_clouds(in: FullScreen) -> @location(0) vec4f {
    // Every square of four texels has all four offsets, so `lay_clouds` evens them out.
    let odd = vec2u(in.pixel.xy) & vec2u(1u);
    let jitter = f32(2u * (odd.x ^ odd.y) + odd.y) / 4.0;
    return march_clouds(normalize(sky_ray(in.uv * view.size)), jitter, 1.0);
}

struct Cloud {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

fn cloud_texel(place: vec2f, x: f32, y: f32) -> vec4f {
    return textureSampleLevel(drawn, smooth_sampler, place + vec2f(x, y) / sky.cloud_size, 0.0);
}

// From under the clouds, the part of the view below the horizon gets a negative depth, and so is clipped.
@vertex
fn cover_sky(@builtin(vertex_index) index: u32) -> FullScreen {
    var corner = corner_of_screen(index);
    if sky.cloud_base >= 0.0 {
        corner.pixel.z = sky_ray(corner.uv * view.size).y / (2.0 * length(sky_ray(vec2f(0.0))));
    }
    return corner;
}

// Over the sky, and over whatever else is further away than they are.
@fragment
fn lay_clouds(in: FullScreen) -> Cloud {
    let ray = sky_ray(in.pixel.xy);
    var marched = vec4f(0.0);
    if ray.y > 0.0 || sky.cloud_base < 0.0 {
        marched = cloud_texel(in.uv, -0.5, -0.5) + cloud_texel(in.uv, 0.5, 0.5);
    }
    if marched.a < 0.002 {
        discard;
    }
    marched = (marched + cloud_texel(in.uv, 0.5, -0.5) + cloud_texel(in.uv, -0.5, 0.5)) / 4.0;
    let direction = normalize(ray);
    let color = cloud_color(marched, direction);
    // Scattered in depth, so that a mountain does not cut a sharp line through them.
    let ahead = cloud_distance(marched) * dot(direction, view.forward) * (0.96 + 0.08 * dither(in.pixel.xy));
    let depth = select(saturate(view.depth_scale / max(ahead, 1e-3)), 0.0, view.orthographic != 0u);
    return Cloud(vec4f(min(color.rgb * view.exposure, vec3f(BRIGHTEST_HALF)), color.a), depth);
}
