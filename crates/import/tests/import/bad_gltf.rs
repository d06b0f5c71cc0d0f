use image::ImageFormat;
use serde_json::{Value, json};

use crate::{gltf_geometry::skinned, support::*};

#[track_caller]
fn assert_refused(bytes: impl AsRef<[u8]>, words: &str) {
    let folder = Folder::new();
    assert_eq!(folder.open("bad.gltf", bytes).model.triangles, 12, "it should be the placeholder cube");
    assert_one_fault(&folder.assets, "bad.gltf: ");
    assert_one_fault(&folder.assets, words);
}

/// `gltf` with a field of the object at a JSON pointer set.
fn with(mut gltf: Gltf, pointer: &str, value: Value) -> Vec<u8> {
    let (object, field) = pointer.rsplit_once('/').unwrap();
    gltf.json.pointer_mut(object).unwrap()[field] = value;
    gltf.glb()
}

#[test]
fn other_kinds_of_file_are_named() {
    assert_refused("", "the file is empty");
    assert_refused(picture(ImageFormat::Png), "not a glTF or GLB file");
    assert_refused(r#"{"name": "some other JSON"}"#, "not a glTF or GLB file");
    assert_refused(r#"{"asset": {"version": "1.0"}, "nodes": {"root": {}}}"#, "this is glTF 1.0");
    assert_refused(b"glTF\x01\0\0\0\x0c\0\0\0", "this is glTF 1.0");
    assert_refused(format!(r#"{{"extras": {}"#, "[".repeat(1_000_000)), "cut short");
}

#[test]
fn a_file_cut_anywhere_says_so() {
    let gltf = Gltf::of(&TRIANGLE);
    for bytes in [gltf.glb(), gltf.text(&data_uri(&gltf.buffer)).into_bytes()] {
        (4..bytes.len())
            .step_by(effort(7, 1))
            .for_each(|length| assert_refused(&bytes[..length], "cut short"));
    }
    for length_field in [8, 12] {
        let mut glb = gltf.glb();
        glb[length_field..][..4].fill(0xff);
        assert_refused(glb, "cut short");
    }
}

#[test]
fn bad_fields_are_named() {
    let cases = [
        #[cfg(not(feature = "draco"))]
        (
            "/extensionsRequired",
            json!(["KHR_draco_mesh_compression"]),
            "\"KHR_draco_mesh_compression\"; turn on the cargo feature \"draco\"",
        ),
        ("/extensionsRequired", json!(["EXT_texture_avif"]), "with PNG or JPEG textures"),
        ("/extensionsRequired", json!(["ACME_magic"]), "ACME_magic"),
        ("/scene", json!(3), "scene 3 is used, but there are only 1"),
        ("/scene", json!(-1), "not valid glTF 2.0"),
        ("/scenes/0/nodes", json!([5]), "node 5"),
        ("/nodes/0/mesh", json!(5), "mesh 5"),
        ("/nodes/0/skin", json!(5), "skin 5"),
        ("/nodes/0/children", json!([5]), "node 5"),
        ("/nodes/0/children", json!([0]), "cycle"),
        ("/nodes", json!([{"children": [1]}, {"children": [2]}, {"children": [1]}]), "cycle"),
        ("/nodes/0/scale", json!([1e39, 1, 1]), "not finite"),
        ("/meshes/0/primitives/0/material", json!(5), "material 5"),
        ("/meshes/0/primitives/0/indices", json!(5), "accessor 5"),
        ("/meshes/0/primitives/0/mode", json!(7), "7 is not a primitive mode"),
        ("/materials", json!([{"normalTexture": {"index": 5}}]), "texture 5"),
        ("/materials", json!([{"emissiveFactor": [1e39, 0, 0]}]), "not finite"),
        ("/accessors/0/count", json!(u32::MAX), "reach past the end of buffer view 0"),
        ("/accessors/0/byteOffset", json!(usize::MAX), "reach past the end of buffer view 0"),
        ("/accessors/0/type", json!("VEC2"), "where VEC3 is needed"),
        ("/accessors/0/componentType", json!(1), "1 is not a component type"),
        ("/bufferViews/0/byteLength", json!(usize::MAX), "past the end of its buffer"),
        ("/bufferViews/0/byteStride", json!(4), "do not fit a stride of 4"),
        ("/buffers/0/byteLength", json!(usize::MAX), "buffer 0 is cut short"),
        ("/buffers/0/uri", json!("gone.bin"), "buffer \"gone.bin\" not found beside it"),
        ("/buffers/0/uri", json!("http://example.invalid/a.bin"), "not a relative path"),
        ("/buffers/0/uri", json!("%2Fabsolute.bin"), "not a relative path"),
        ("/buffers/0/uri", json!("."), "not a regular file"),
    ];
    for (pointer, value, words) in cases {
        assert_refused(with(Gltf::of(&TRIANGLE), pointer, value), words);
    }
    assert_refused(with(skinned(), "/skins/0/joints", json!([2])), "joint 1 is used");
    assert_refused(with(skinned(), "/skins/0/joints", json!([2, 9])), "joint node 9");
    assert_refused(with(Gltf::textured(json!({})), "/textures/0/source", json!(5)), "image 5");
}

#[test]
fn bad_data_is_named() {
    assert_refused(Gltf::of(&[TRIANGLE[0], TRIANGLE[1], [f32::INFINITY; 3]]).glb(), "not finite");
    let mut gltf = Gltf::of(&TRIANGLE);
    for (places, words) in [([1, 3], "sparse index 3 is out of range"), ([1, 1], "do not rise")] {
        let sparse = gltf.sparse(&places, &TRIANGLE);
        assert_refused(with(gltf.clone(), "/accessors/0/sparse", sparse), words);
    }
    gltf.primitive()["indices"] = json!(gltf.accessor("SCALAR", U16, &[0_u16, 1, 3]));
    assert_refused(gltf.glb(), "index 3 is out of range");
}

#[test]
fn small_files_that_ask_for_much_are_refused() {
    let triangle = || Gltf::of(&TRIANGLE);
    let zeros = json!([{"type": "VEC3", "componentType": F32, "count": 4_000_000_000_u32}]);
    assert_refused(with(triangle(), "/accessors", zeros), "limit of 1000000 corners");

    let chain = |levels: usize, ways: usize| {
        let parents = (1..levels).map(|child| json!({"children": vec![child; ways]}));
        with(triangle(), "/nodes", parents.chain([json!({"mesh": 0})]).collect())
    };
    assert_eq!(Folder::new().open("deep.glb", chain(4096, 1)).without_faults().model.triangles, 1);
    assert_refused(chain(50_000, 1), "limit of 4096 deep");
    assert_refused(chain(64, 2), "a child twice");

    let mut crowd = triangle();
    crowd.json["meshes"][0]["primitives"] = json!(vec![crowd.primitive().clone(); 1001]);
    crowd.json["scenes"] = json!([]);
    assert_refused(with(crowd, "/nodes", json!(vec![json!({"mesh": 0}); 1000])), "limit of 1000000 parts");

    let mut forest = Gltf::of(&vec![[0.0; 3]; 60_000]);
    forest.json["scenes"] = json!([]);
    assert_refused(with(forest, "/nodes", json!(vec![json!({"mesh": 0}); 10_000])), "each instance counted");
}

#[cfg(unix)]
#[test]
fn a_pipe_is_not_waited_on() {
    let folder = Folder::new();
    assert!(
        std::process::Command::new("mkfifo").arg(folder.root.path().join("pipe")).status().unwrap().success()
    );
    Opened::new(&folder.assets, "pipe");
    assert_one_fault(&folder.assets, "not a regular file");
}
