//! Primitives that are compressed with Draco.

use base64::{Engine, engine::general_purpose::STANDARD};
use fusee_assets::Topology;
use fusee_math::Random;
use serde_json::json;

use crate::{
    mutations::mutate,
    samples::{assert_twins, data_folder, open},
    support::*,
};

const DRACO: &str = "KHR_draco_mesh_compression";

/// [`POSITIONS`] and [`COLORS`], as Google's encoder writes them: as two triangles in order, and as a point cloud.
const QUAD: &str = "RFJBQ08CAgEAAAACBAEAAQICAQMBAgAJAwAAAgIDAAECAQABAQADAwEwARADACiCiBEAAAAA/wAAAAABAQAJ\
    AwEQASATARADAJCQMTAz5mUAAAAA/wAAAAAAAAAAAAAAAAAAAAAAgD8I";
const CLOUD: &str = "RFJBQ08CAwABAAAEAAAAAQIACQMAAAICAwABBQgAAAAEAAAA/wER/wERAQEAAQEAAQEAAQEAAQEAAQEAAQEA\
    AQEAAQEAAQEAAQEAAQEAAQEAAQEAAQEAAQEAAQEAAQEAAQEAAQEAAQEAAQEAAQEAAQEAAQEAAQEAAQEAAQEA\
    AQEAAQEAAQEAGAAAAP8AAABmAP4A/P8zzQAA/AMHAAAAAPgH+AQAAAAAAAAABAAAAAAAAAAAAAAAAAAAAAAA\
    AAAAAIA/CA==";
const POSITIONS: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 1.0, 0.0]];
const COLORS: [[f32; 4]; 4] =
    [[1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0], [0.0, 0.0, 1.0, 1.0], [0.2, 0.4, 0.6, 1.0]];

/// A file whose accessors have no data, and counts that are not those of the compressed data.
fn compressed(data: &str, mode: u32) -> Gltf {
    let mut gltf = Gltf::of(&TRIANGLE);
    let view = gltf.view(&STANDARD.decode(data).unwrap());
    gltf.json["accessors"] = json!([
        {"type": "VEC3", "componentType": F32, "count": 3},
        {"type": "VEC3", "componentType": U8, "count": 3, "normalized": true},
    ]);
    let attributes = json!({"POSITION": 0, "COLOR_0": 1});
    let extensions = json!({DRACO: {"bufferView": view, "attributes": attributes}});
    *gltf.primitive() = json!({"attributes": attributes, "mode": mode, "extensions": extensions});
    (gltf.json["extensionsUsed"], gltf.json["extensionsRequired"]) = (json!([DRACO]), json!([DRACO]));
    gltf
}

#[test]
fn decoded_triangles_take_plain_morph_targets_and_attributes() {
    const TRIANGLE_STRIP: u32 = 5;
    let mut gltf = compressed(QUAD, TRIANGLE_STRIP);
    gltf.attribute("TEXCOORD_0", "VEC2", F32, &POSITIONS.map(|[x, y, _]| [y, x]));
    let offsets = gltf.accessor("VEC3", F32, &POSITIONS.map(|[x, ..]| [0.0, 0.0, x]));
    gltf.primitive()["targets"] = json!([{"POSITION": offsets}]);
    gltf.json["meshes"][0]["weights"] = json!([0.5]);
    let mesh = gltf.open().mesh(0);
    assert_eq!(mesh.indices.len(), 6);
    for (&index, corner) in mesh.indices.iter().zip([0, 1, 2, 2, 1, 3]) {
        let (vertex, [x, y, _]) = (mesh.vertices[index as usize], POSITIONS[corner]);
        assert_near(vertex.position, [x, y, x / 2.0]);
        assert_eq!((vertex.color.to_array(), vertex.uv.to_array()), (COLORS[corner], [y, x]));
    }
}

#[test]
fn a_point_cloud_keeps_its_colours() {
    let mesh = compressed(CLOUD, 0).open().mesh(0);
    assert_eq!((mesh.topology, mesh.indices.len()), (Topology::Points, 4));
    for (position, color) in POSITIONS.into_iter().zip(COLORS) {
        let point = mesh.vertices.iter().find(|vertex| vertex.position.abs_diff_eq(position.into(), 1e-3));
        assert_eq!(point.unwrap().color.to_array(), color);
    }
}

#[test]
fn bad_data_is_named() {
    let (mut short, mut lacking) = (compressed(QUAD, 4), compressed(QUAD, 4));
    short.json["bufferViews"][1]["byteLength"] = json!(20);
    lacking.primitive()["extensions"][DRACO]["attributes"]["COLOR_0"] = json!(7);
    for (gltf, words) in [(short, "mesh 0: its Draco data is damaged"), (lacking, "has no \"COLOR_0\"")] {
        assert_one_fault(&Folder::new().open("a.glb", gltf.glb()).assets, words);
    }
}

#[test]
fn no_mutation_panics() {
    let (files, folder, mut random) =
        ([compressed(QUAD, 4), compressed(CLOUD, 0)], Folder::new(), Random::new(1));
    for round in 0..effort(1000, 100_000) {
        let mut gltf = files[round % 2].clone();
        if random.chance(0.3) {
            mutate(&mut gltf.json, &mut random);
        }
        let place = random.range(size_of_val(&TRIANGLE)..gltf.buffer.len());
        gltf.buffer[place] = random.bits() as u8;
        folder.write("mutant.glb", gltf.glb());
        folder.open_mutant("mutant.glb", format_args!("round {round}"));
    }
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
