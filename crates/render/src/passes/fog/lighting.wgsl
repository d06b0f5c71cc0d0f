// Lights one point of each froxel, and averages that with what the last frame found there.

struct Fog {
    last_clip_from_offset: mat4x4f,
    last_ahead: vec4f,
    albedo: vec3f,
    forwardness: f32,
    // Where in its froxel the point lies, from 0 to 1.
    jitter: vec3f,
    // The share of the last frame.
    kept: f32,
    // The logarithm of the density at the eye, and its fall with each metre of height.
    density: vec2f,
    // From the last frame's exposure to this one's.
    rescale: f32,
}

@group(1) @binding(0) var<uniform> fog: Fog;
@group(1) @binding(1) var last_froxels: texture_2d<f32>;

fn last_froxel(uv: vec2f, slice: f32) -> vec4f {
    let texel = fog_corner(u32(clamp(slice, 0.0, FOG_SLICES - 1.0))) + clamp(uv * view.froxels, vec2f(0.5), view.froxels - 0.5);
    return textureSampleLevel(last_froxels, smooth_sampler, texel / vec2f(textureDimensions(last_froxels)), 0.0);
}

// The exposed light that a froxel scatters to the eye, and its extinction for each metre.
@fragment
fn light_froxels(in: FullScreen) -> @location(0) vec4f {
    let tile = floor(in.pixel.xy / view.froxels);
    let slice = tile.x + tile.y * f32(FOG_COLUMNS);
    let froxel = floor(in.pixel.xy) - tile * view.froxels;
    let scale = view.size / view.froxels;
    var f: Fragment;
    f.pixel = (froxel + fog.jitter.xy) * scale;
    f.distance = fog_distance(slice + fog.jitter.z);
    f.offset = offset_at(f.pixel, f.distance);
    f.position = view.position + f.offset;
    f.to_eye = -direction_at(f.pixel);
    let blur = max(0.5 * (fog_distance(slice + 1.0) - fog_distance(slice)), 0.1);
    let light = fog.albedo * (ambient_at(f.offset, vec3f(0.0)) + scattered_light(f, fog.forwardness, blur)) * view.exposure;
    let density = exp(min(fog.density.x - fog.density.y * f.offset.y, 10.0));
    let fresh = min(valid_light(vec4f(light, density)), vec4f(BRIGHTEST_HALF));

    let middle = vec4f(offset_at((froxel + 0.5) * scale, fog_distance(slice + 0.5)), 1.0);
    let clip = fog.last_clip_from_offset * middle;
    let uv = vec2f(clip.x, -clip.y) / clip.w * 0.5 + 0.5;
    let ahead = dot(fog.last_ahead, middle);
    if fog.kept == 0.0 || ahead <= 0.0 || any(uv != saturate(uv)) {
        return fresh;
    }
    let place = sqrt(ahead / view.fog_reach) * FOG_SLICES - 0.5;
    let before = mix(last_froxel(uv, floor(place)), last_froxel(uv, floor(place) + 1.0), fract(place));
    return min(mix(fresh, before * vec4f(vec3f(fog.rescale), 1.0), fog.kept), vec4f(BRIGHTEST_HALF));
}
