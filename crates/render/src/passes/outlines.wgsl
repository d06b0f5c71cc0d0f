// Draws a line around a silhouette, by a distance transform along the rows and then along the columns.

struct Outline {
    color: vec4f,
    // In pixels.
    width: f32,
    x_ray: u32,
}

@group(0) @binding(1) var<uniform> outline: Outline;
@group(0) @binding(2) var silhouette: texture_depth_multisampled_2d;
@group(0) @binding(3) var solid_depth: texture_depth_2d;
@group(0) @binding(4) var source: texture_2d<f32>;

fn source_at(pixel: vec2i) -> vec4f {
    return select(vec4f(0.0), textureLoad(source, pixel, 0), all(vec2u(pixel) < textureDimensions(source)));
}

// The share of the pixel where the silhouette shows, and that where it is at all.
@fragment
fn cover(in: FullScreen) -> @location(0) vec4f {
    var covered = 0.0;
    var nearest = 0.0;
    for (var sample = 0u; sample < textureNumSamples(silhouette); sample++) {
        let depth = textureLoad(silhouette, vec2u(in.pixel.xy), sample);
        covered += f32(depth > 0.0) / f32(textureNumSamples(silhouette));
        nearest = max(nearest, depth);
    }
    // The solid depth has other samples, so the farthest around counts.
    var farthest = 1.0;
    for (var tap = 0; tap < 9 && covered > 0.0; tap++) {
        let pixel = vec2i(in.pixel.xy * view.drawn_share) + vec2i(tap % 3, tap / 3) - 1;
        farthest = min(farthest, textureLoad(solid_depth, clamp(pixel, vec2i(0), vec2i(textureDimensions(solid_depth)) - 1), 0));
    }
    let distance = distance_of(nearest);
    let shows = outline.x_ray != 0u || distance - 4.0 * metres_per_pixel(distance) < distance_of(farthest);
    return vec4f(covered * f32(shows), covered, 0.0, 0.0);
}

// Of the nearest pixel in the row where it shows, that share and the way there. The middle one stays as it is.
@fragment
fn across(in: FullScreen) -> @location(0) vec4f {
    let reach = i32(ceil(outline.width));
    var best = vec2f(0.0, 1e3);
    for (var way = -reach; way <= reach; way++) {
        let found = vec2f(source_at(vec2i(in.pixel.xy) + vec2i(way, 0)).x, f32(abs(way)));
        best = select(best, found, found.x > 0.0 && found.y - found.x < best.y - best.x);
    }
    return vec4f(best.x, source_at(vec2i(in.pixel.xy)).y, best.y, 0.0);
}

@fragment
fn down(in: FullScreen) -> @location(0) vec4f {
    let reach = i32(ceil(outline.width));
    var nearest = 1e3;
    for (var way = -reach; way <= reach; way++) {
        let found = source_at(vec2i(in.pixel.xy) + vec2i(0, way));
        nearest = select(nearest, min(nearest, length(vec2f(found.z, f32(way))) - found.x), found.x > 0.0);
    }
    return premultiplied(outline.color) * saturate(saturate(outline.width - nearest) - source_at(vec2i(in.pixel.xy)).y);
}
