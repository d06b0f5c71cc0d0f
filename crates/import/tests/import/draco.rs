//! Primitives that are compressed with Draco.

use fusee_assets::{Mesh, Vertex};

use crate::samples::{data_folder, open};

/// Checks that each vertex has a twin in the other mesh, as near as Draco's quantisation allows.
#[track_caller]
fn assert_twins(found: &Mesh, plain: &Mesh) {
    assert_eq!(found.triangles(), plain.triangles());
    let step = plain.bounds().size().max_element() / 500.0;
    let is_twin = |a: &Vertex, b: &Vertex| {
        a.position.abs_diff_eq(b.position, step)
            && a.normal.dot(b.normal) > 0.98
            && a.uv.abs_diff_eq(b.uv, 0.01)
    };
    for vertex in &found.vertices {
        assert!(plain.vertices.iter().any(|other| is_twin(vertex, other)), "{vertex:?}");
    }
    let volume = |mesh: &Mesh| {
        let corners = |triangle: &[u32; 3]| triangle.map(|index| mesh.vertices[index as usize].position);
        mesh.indices.as_chunks().0.iter().map(corners).map(|[a, b, c]| a.dot(b.cross(c))).sum::<f32>()
    };
    assert!((volume(found) / volume(plain) - 1.0).abs() < 0.01);
}

#[test]
fn samples_match_their_plain_twins_at_rest_and_posed() {
    let Some(data) = data_folder() else { return };
    for name in ["Box", "CesiumMan"] {
        let found = open(&data, &format!("compressed/{name}-Draco/{name}.gltf"));
        let plain = open(&data, &format!("gltf/{name}/glTF-Binary/{name}.glb"));
        assert_twins(&found.mesh(0), &plain.mesh(0));
        assert_eq!(found.model.clips.len(), plain.model.clips.len());
        for clip in 0..plain.model.clips.len() {
            assert_twins(&found.posed(&found.pose(clip, 0.6), 0), &plain.posed(&plain.pose(clip, 0.6), 0));
        }
    }
}
