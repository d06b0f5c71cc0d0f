// Sobel's edge filter, for image_filter.rs.

var source: texture_2d<f32>;
var result: texture_storage_2d<rgba16float, write>;
var<uniform> ink: vec3f;

@compute @workgroup_size(8, 8)
fn find_edges(@builtin(global_invocation_id) id: vec3u) {
    let last = vec2i(textureDimensions(source)) - 1;
    var across = vec3f(0.0);
    var down = vec3f(0.0);
    for (var y = -1; y <= 1; y++) {
        for (var x = -1; x <= 1; x++) {
            let color = textureLoad(source, clamp(vec2i(id.xy) + vec2i(x, y), vec2i(0), last), 0).rgb;
            across += color * f32(x * (2 - abs(y)));
            down += color * f32(y * (2 - abs(x)));
        }
    }
    textureStore(result, id.xy, vec4f(ink * saturate(sqrt(dot(across, across) + dot(down, down)) / 2.0), 1.0));
}
