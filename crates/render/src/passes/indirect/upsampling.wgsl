// Finds the light of each pixel of the prepass, so that shading has only to read it. The probes follow below the pixels.

@compute @workgroup_size(8, 8)
fn upsample(@builtin(global_invocation_id) id: vec3u) {
    let rows = textureDimensions(first_target).y - 2u * u32(PROBES.y);
    if any(id.xy >= textureDimensions(first_target)) {
        return;
    }
    if id.y >= rows {
        textureStore(first_target, id.xy, textureLoad(first_source, vec2u(id.x, id.y - rows + 2u * view.gathered_size.y), 0));
        return;
    }
    let pixel = vec2f(id.xy) + 0.5;
    if depth_at(pixel) == 0.0 {
        let open = pack_light(vec4f(0.0, 0.0, 0.0, 1.0));
        textureStore(first_target, id.xy, vec4u(open, open));
        return;
    }
    let finish = textureLoad(finishes, vec2u(min(pixel, view.size - 0.5)), 0).x;
    let spot = Spot(pixel, solid_at(pixel), normal_at(pixel));
    let diffuse = diffuse_at(first_source, spot);
    let reflected = reflected_at(first_source, spot, vec4f(finish_normal(finish), finish_roughness(finish)), diffuse);
    let open = crease_share(spot, dither_at(pixel) + 0.618 * f32(gathering.frame % 64u));
    textureStore(first_target, id.xy, vec4u(pack_light(diffuse * open), pack_light(reflected * mix(1.0, open, finish_roughness(finish)))));
}
