//! Buffer views that are compressed with meshopt.

use std::process::Command;

use bytemuck::{Pod, cast_slice};
use fusee_math::{Quat, Random, Vec3, Vec4};
use optimesh::{indexcodec, vertexcodec};
use serde_json::{Value, json};

use crate::{
    gltf_animation::animate,
    mutations::mutate,
    samples::{assert_twins, data_folder, open},
    support::*,
};

const EXT: &str = "EXT_meshopt_compression";

/// Moves an accessor's view to a fallback buffer that has no data, and stores `data` compressed in its place.
fn compress<T: Pod>(gltf: &mut Gltf, accessor: usize, mode: &str, filter: &str, data: &[T]) {
    let (bytes, stride) = (cast_slice::<T, u8>(data), size_of::<T>());
    let wide = |index: &[u8]| index.iter().rfold(0, |higher, &byte| higher << 8 | u32::from(byte));
    let indices = || Vec::from_iter(bytes.chunks(stride).map(wide));
    let mut packed = vec![0; 4096];
    let length = match mode {
        "ATTRIBUTES" => vertexcodec::encode_vertex_buffer(&mut packed, bytes, data.len(), stride),
        "TRIANGLES" => indexcodec::encode_index_buffer(&mut packed, &indices()),
        _ => indexcodec::encode_index_sequence(&mut packed, &indices()),
    };
    let view = gltf.view(&packed[..length]);
    let mut source = gltf.json["bufferViews"][view].take();
    for (key, value) in [("mode", json!(mode)), ("filter", json!(filter)), ("byteStride", json!(stride))] {
        source[key] = value;
    }
    source["count"] = json!(data.len());
    gltf.json["bufferViews"][view] =
        json!({"buffer": 1, "byteLength": bytes.len(), "byteStride": stride, "extensions": {EXT: source}});
    gltf.json["accessors"][accessor]["bufferView"] = json!(view);
    gltf.json["buffers"] = json!([gltf.json["buffers"][0], {"byteLength": 4096}]);
    (gltf.json["extensionsUsed"], gltf.json["extensionsRequired"]) = (json!([EXT]), json!([EXT]));
}

fn add<T: Pod>(gltf: &mut Gltf, shape: &str, component: u32, mode: &str, filter: &str, data: &[T]) -> usize {
    let normalized = mode == "ATTRIBUTES";
    let accessor =
        json!({"type": shape, "componentType": component, "count": data.len(), "normalized": normalized});
    let accessor = gltf.push("accessors", accessor);
    compress(gltf, accessor, mode, filter, data);
    accessor
}

/// A triangle with every filter. The values are worked out from the specification's formulas.
fn filtered() -> Gltf {
    let mut gltf = Gltf::of(&[[9.0; 3]; 3]);
    // 4 × 2⁻² is 1.
    let one = 0xfe00_0004_u32;
    compress(&mut gltf, 0, "ATTRIBUTES", "EXPONENTIAL", &[[0, 0, 0], [one, 0, 0], [0, one, 0]]);
    let normals = add(&mut gltf, "VEC3", I8, "ATTRIBUTES", "OCTAHEDRAL", &[[127_i8, 127, 127, 0]; 3]);
    let tangents = add(&mut gltf, "VEC4", I16, "ATTRIBUTES", "OCTAHEDRAL", &[[511_i16, 0, 511, -32767]; 3]);
    // Red is Y + Co − Cg, green is Y + Cg, and blue is Y − Co − Cg.
    let colors = add(&mut gltf, "VEC4", U8, "ATTRIBUTES", "COLOR", &[[102_u8, 51, 51, 255]; 3]);
    gltf.primitive()["attributes"] =
        json!({"POSITION": 0, "NORMAL": normals, "TANGENT": tangents, "COLOR_0": colors});
    gltf.primitive()["indices"] = json!(add(&mut gltf, "SCALAR", U16, "TRIANGLES", "NONE", &[0_u16, 1, 2]));
    // The low bits of the last number say that w is left out.
    let turns = add(&mut gltf, "VEC4", I16, "ATTRIBUTES", "QUATERNION", &[[0_i16, 2047, 0, 2047]; 2]);
    animate(&mut gltf, 0, "rotation", "LINEAR", turns);
    gltf
}

#[test]
fn every_filter_is_undone_under_both_names() {
    for name in [EXT, "KHR_meshopt_compression"] {
        let mut gltf = filtered();
        gltf.json = serde_json::from_str(&gltf.json.to_string().replace(EXT, name)).unwrap();
        let opened = gltf.open();
        assert_eq!(opened.corners(0), TRIANGLE);
        let vertex = opened.mesh(0).vertices[1];
        assert_eq!((vertex.normal, vertex.tangent), (Vec3::NEG_Z, Vec4::new(1.0, 0.0, 0.0, -1.0)));
        assert_eq!(vertex.color.to_array(), [0.4, 0.6, 0.0, 1.0]);
        let turned = opened.posed(&opened.pose(0, 0.0), 0).vertices[1].position;
        assert_near(turned, Quat::from_rotation_y(90_f32.to_radians()) * Vec3::X);
    }
}

#[test]
fn both_index_modes_are_read_at_both_widths() {
    for (mode, component) in [("TRIANGLES", U16), ("TRIANGLES", U32), ("INDICES", U16), ("INDICES", U32)] {
        let mut gltf = Gltf::of(&TRIANGLE);
        gltf.primitive()["indices"] = json!(match component {
            U16 => add(&mut gltf, "SCALAR", U16, mode, "NONE", &[0_u16, 2, 1]),
            _ => add(&mut gltf, "SCALAR", U32, mode, "NONE", &[0_u32, 2, 1]),
        });
        assert_eq!(gltf.open().corners(0), [0, 2, 1].map(|corner| TRIANGLE[corner]), "{mode}");
    }
}

#[test]
fn a_fallback_file_need_not_be_there() {
    let mut gltf = filtered();
    gltf.json["buffers"][1]["uri"] = json!("model.fallback.bin");
    gltf.json["extensionsRequired"] = json!([]);
    assert_eq!(gltf.open().corners(0), TRIANGLE);
}

#[test]
fn bad_views_are_named() {
    let changes: [(&str, Value, &str); 5] = [
        ("count", json!(4), "buffer view 1: 4 elements of 12 bytes do not make its 36 bytes"),
        ("mode", json!("TRIANGLES"), "no mode \"TRIANGLES\" with a stride of 12"),
        ("filter", json!("QUATERNION"), "no filter \"QUATERNION\" with a stride of 12"),
        ("byteLength", json!(9), "its meshopt data is damaged"),
        ("byteOffset", json!(9999), "buffer view 1 reaches past the end"),
    ];
    for (key, value, words) in changes {
        let mut gltf = filtered();
        gltf.json["bufferViews"][1]["extensions"][EXT][key] = value;
        assert_one_fault(&Folder::new().open("a.glb", gltf.glb()).assets, words);
    }
    let mut vast = filtered();
    vast.json["bufferViews"][1]["byteLength"] = json!(3_000_000_000_u32);
    assert_one_fault(&Folder::new().open("a.glb", vast.glb()).assets, "over the limit of 2147483648 bytes");
}

#[test]
fn no_mutation_panics() {
    let (good, folder, mut random) = (filtered(), Folder::new(), Random::new(1));
    for round in 0..effort(2000, 100_000) {
        let mut gltf = good.clone();
        if round % 2 == 0 {
            mutate(&mut gltf.json["bufferViews"], &mut random);
        }
        for _ in 0..random.range(0..4_u32) {
            let place = random.range(0..gltf.buffer.len());
            gltf.buffer[place] = random.bits() as u8;
        }
        folder.write("mutant.glb", gltf.glb());
        folder.open_mutant("mutant.glb", format_args!("round {round}"));
    }
}

#[test]
fn bistro_has_all_its_meshes() {
    let Some(data) = data_folder() else { return };
    let opened = open(&data, "scenes/bistro/Bistro.glb");
    let meshes = std::collections::BTreeSet::from_iter(opened.model.parts.iter().map(|part| part.mesh.id()));
    assert_eq!(meshes.len(), 473);
}

#[test]
fn what_gltfpack_writes_matches_its_plain_twin_when_posed() {
    let Some(data) = data_folder() else { return };
    let name = "gltf/CesiumMan/glTF-Binary/CesiumMan.glb";
    let (plain, folder) = (open(&data, name), Folder::new());
    // The second level adds the filters. Quantised texture coordinates would move into the material's transform.
    for level in ["-c", "-cc"] {
        let packed = format!("packed{level}.glb");
        let mut gltfpack = Command::new("gltfpack");
        gltfpack.args([level, "-noq", "-i"]).arg(data.join(name));
        assert!(gltfpack.arg("-o").arg(folder.root.path().join(&packed)).status().unwrap().success());
        let found = open(folder.root.path(), &packed);
        assert_twins(&found.posed(&found.pose(0, 0.6), 0), &plain.posed(&plain.pose(0, 0.6), 0));
    }
}
