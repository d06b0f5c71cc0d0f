// Three numbers from 0 to 1 for a cell, by Jarzynski and Olano's pcg3d.
fn hash(cell: vec3u) -> vec3f {
    var v = cell * 1664525u + 1013904223u;
    for (var round = 0; round < 2; round++) {
        v.x += v.y * v.z;
        v.y += v.z * v.x;
        v.z += v.x * v.y;
        v ^= v >> vec3u(16u);
    }
    return vec3f(v >> vec3u(8u)) / 16777216.0;
}
