//! Extensions that change what is drawn, and numbers as other programs write them.

use fusee_math::Vec3;
use serde_json::{Value, json};

use crate::{gltf_animation::animate, gltf_geometry::skinned, support::*};

fn instanced(gltf: &mut Gltf, attributes: Value) {
    gltf.json["extensionsUsed"] = json!(["EXT_mesh_gpu_instancing"]);
    gltf.json["extensionsRequired"] = json!(["EXT_mesh_gpu_instancing"]);
    gltf.json["nodes"][0]["extensions"] = json!({"EXT_mesh_gpu_instancing": {"attributes": attributes}});
}

#[test]
fn instances_are_scaled_turned_and_moved_within_their_node() {
    let mut gltf = Gltf::of(&TRIANGLE);
    let attributes = json!({
        "TRANSLATION": gltf.accessor("VEC3", F32, &[Vec3::ZERO, Vec3::X * 10.0]),
        "ROTATION": gltf.accessor("VEC4", I16, &[[0_i16, 0, 0, 32767], [0, 0, 23170, 23170]]),
        "SCALE": gltf.accessor("VEC3", F32, &[Vec3::ONE, Vec3::new(3.0, 1.0, 1.0)]),
    });
    instanced(&mut gltf, attributes);
    gltf.json["nodes"][0]["scale"] = json!([2, 2, 2]);
    gltf.json["nodes"][0]["children"] = json!([1]);
    gltf.push("nodes", json!({"mesh": 0}));
    let rise = gltf.accessor("VEC3", F32, &[Vec3::ZERO, Vec3::Z * 4.0]);
    animate(&mut gltf, 0, "translation", "LINEAR", rise);

    let opened = gltf.open();
    let parts = &opened.model.parts;
    assert_eq!((opened.model.triangles, parts[0].mesh), (3, parts[1].mesh), "a child is not instanced");
    assert_near(parts[0].transform.transform_point3(Vec3::X), [2.0, 0.0, 0.0]);
    assert_near(parts[1].transform.transform_point3(Vec3::X), [20.0, 6.0, 0.0]);
    assert_near(opened.posed(&opened.pose(0, 1.0), 1).vertices[0].position, [20.0, 0.0, 2.0]);
}

#[test]
fn every_instance_follows_its_nodes_morph_weights() {
    let mut gltf = Gltf::of(&TRIANGLE);
    gltf.primitive()["targets"] = json!([{"POSITION": gltf.accessor("VEC3", F32, &[Vec3::Z; 3])}]);
    let places = gltf.accessor("VEC3", F32, &[Vec3::ZERO, Vec3::X]);
    instanced(&mut gltf, json!({"TRANSLATION": places}));
    let weights = gltf.accessor("SCALAR", F32, &[0.0_f32, 1.0]);
    animate(&mut gltf, 0, "weights", "LINEAR", weights);
    let opened = gltf.open();
    for piece in [0, 1] {
        assert_near(opened.posed(&opened.pose(0, 1.0), piece).vertices[0].position, [piece as f32, 0.0, 0.5]);
    }
}

#[test]
fn instances_that_cannot_be_placed_are_named() {
    let (mut uneven, mut vast, mut bent) = (Gltf::of(&TRIANGLE), Gltf::of(&TRIANGLE), skinned());
    let one = uneven.accessor("VEC3", F32, &[Vec3::ONE]);
    instanced(&mut uneven, json!({"TRANSLATION": 0, "SCALE": one}));
    let zeros = vast.push("accessors", json!({"type": "VEC3", "componentType": F32, "count": u32::MAX}));
    instanced(&mut vast, json!({"TRANSLATION": zeros}));
    instanced(&mut bent, json!({"TRANSLATION": 0}));
    for (gltf, words) in [
        (uneven, "differ in length"),
        (vast, "limit of 1000000 instances"),
        (bent, "EXT_mesh_gpu_instancing"),
    ] {
        assert_one_fault(&Folder::new().open("a.glb", gltf.glb()).assets, words);
    }
}

#[test]
fn a_hidden_node_hides_the_meshes_and_lights_below_it_but_no_camera() {
    let mut gltf = Gltf::of(&TRIANGLE);
    let with = |visible: bool| json!({"KHR_node_visibility": {"visible": visible}, "KHR_lights_punctual": {"light": 0}});
    gltf.json["extensionsUsed"] = json!(["KHR_node_visibility", "KHR_lights_punctual"]);
    gltf.json["extensions"] = json!({"KHR_lights_punctual": {"lights": [{"type": "point"}]}});
    gltf.json["cameras"] = json!([{"perspective": {"yfov": 1, "znear": 1}}]);
    gltf.json["scenes"][0]["nodes"] = json!([1, 2]);
    gltf.json["nodes"] = json!([
        {"mesh": 0, "camera": 0, "extensions": with(true)},
        {"mesh": 0, "children": [0], "translation": [5, 0, 0], "extensions": with(false)},
        {"mesh": 0, "extensions": with(true)},
    ]);
    let model = gltf.open().model;
    assert_eq!((model.triangles, model.bounds.max.x), (1, 1.0));
    assert_eq!((model.rig.lights().len(), model.rig.cameras().len()), (1, 1));
}

#[test]
fn an_animation_pointer_moves_a_node_and_one_to_what_cannot_move_is_reported() {
    let pointing = |pointer: &str| {
        let mut gltf = Gltf::of(&TRIANGLE);
        let rise = gltf.accessor("VEC3", F32, &[Vec3::ZERO, Vec3::Y * 4.0]);
        animate(&mut gltf, 0, "translation", "LINEAR", rise);
        gltf.json["extensionsUsed"] = json!(["KHR_animation_pointer"]);
        gltf.json["animations"][0]["channels"][0]["target"] =
            json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}});
        Folder::new().open("a.glb", gltf.glb())
    };
    let opened = pointing("/nodes/0/translation").without_faults();
    assert_near(opened.posed(&opened.pose(0, 1.0), 0).vertices[0].position, [0.0, 2.0, 0.0]);
    pointing("/materials/0/emissiveFactor").without_faults();
    assert_one_fault(&pointing("/nodes/0/matrix").assets, "KHR_animation_pointer");
}

/// A textured triangle with an extension on the object at a JSON pointer.
fn extended(name: &str, pointer: &str) -> Gltf {
    let mut gltf = Gltf::textured(json!({"uri": data_uri(&png_row(&[[0; 4]]))}));
    gltf.json["extensionsUsed"] = json!([name]);
    gltf.json.pointer_mut(pointer).unwrap()["extensions"] = json!({name: {}});
    gltf
}

#[test]
fn an_unknown_extension_is_reported_where_it_may_change_geometry() {
    for pointer in ["", "/scenes/0", "/nodes/0", "/meshes/0/primitives/0", "/accessors/0", "/bufferViews/0"] {
        let opened = Folder::new().open("a.glb", extended("ACME_magic", pointer).glb());
        assert_one_fault(&opened.assets, "\"ACME_magic\"");
        assert_eq!(opened.corners(0), TRIANGLE);
    }
    for (name, pointer) in [
        ("ACME_magic", "/materials/0"),
        ("MSFT_lod", "/nodes/0"),
        ("KHR_xmp_json_ld", ""),
        ("KHR_draco_mesh_compression", "/meshes/0/primitives/0"),
        ("EXT_meshopt_compression", "/bufferViews/0"),
        ("EXT_texture_webp", "/textures/0"),
    ] {
        assert_eq!(extended(name, pointer).open().corners(0), TRIANGLE);
    }
}

#[test]
fn msft_lod_gives_levels_with_their_distance_from_the_first_as_their_error() {
    let with_levels = |ids: Value| {
        let mut gltf = Gltf::of(&TRIANGLE);
        gltf.json["extensionsUsed"] = json!(["MSFT_lod"]);
        gltf.json["nodes"][0]["extensions"] = json!({"MSFT_lod": {"ids": ids}});
        gltf.push("nodes", json!({"mesh": 0, "translation": [0, 0, 0.5]}));
        gltf.push("nodes", json!({"mesh": 0, "translation": [0, 0, 0.125]}));
        gltf
    };
    let model = with_levels(json!([2, 1])).open().model;
    let mut errors =
        Vec::from_iter(model.rig.pieces_with_lods().iter().map(|piece| piece.lod.unwrap().errors));
    errors.sort_by(|a, b| a[0].total_cmp(&b[0]));
    assert_eq!((model.parts.len(), errors), (1, vec![[0.0, 0.125], [0.125, 0.5], [0.5, f32::MAX]]));
    for ids in [json!([0]), json!([1, 1])] {
        assert_eq!(with_levels(ids).open().corners(0), TRIANGLE);
    }
    assert_one_fault(&Folder::new().open("a.glb", with_levels(json!([7])).glb()).assets, "node 7");
}

#[test]
fn an_optional_extension_with_no_fallback_is_named() {
    let names = ["KHR_draco_mesh_compression", "EXT_meshopt_compression", "EXT_texture_avif"];
    let mut files = names.map(|name| extended(name, ""));
    files[0].json["accessors"][0]["bufferView"] = Value::Null;
    files[1].push("buffers", json!({"byteLength": 36}));
    files[2].json["textures"][0]["source"] = Value::Null;
    let is_decoded = [cfg!(feature = "draco"), cfg!(feature = "meshopt"), false];
    for ((gltf, name), _) in files.iter().zip(names).zip(is_decoded).filter(|(_, is_decoded)| !is_decoded) {
        assert_one_fault(&Folder::new().open("a.glb", gltf.glb()).assets, name);
    }
}

fn as_floats(value: &mut Value) {
    match value {
        Value::Number(number) => *value = json!(number.as_f64()),
        Value::Array(items) => items.iter_mut().for_each(as_floats),
        Value::Object(fields) => fields.values_mut().for_each(as_floats),
        _ => {}
    }
}

#[test]
fn any_integer_may_be_written_as_a_float() {
    let mut textured = extended("KHR_xmp", "");
    textured.json["samplers"] =
        json!([{"magFilter": 9728, "minFilter": 9728, "wrapS": 33071, "wrapT": 33648}]);
    textured.json["textures"][0]["sampler"] = json!(0);
    textured.json["scene"] = json!(0);
    textured.json["accessors"][0]["sparse"] = textured.sparse(&[1], &[[5.0, 0.0, 0.0]]);
    textured.primitive()["indices"] = json!(textured.accessor("SCALAR", U16, &[0_u16, 1, 2]));
    textured.primitive()["mode"] = json!(4);
    let mut moving = skinned();
    animate(&mut moving, 2, "translation", "LINEAR", 0);
    moving.json["animations"][0]["samplers"][0]["output"] =
        json!(moving.accessor("VEC3", F32, &[Vec3::X; 2]));
    for mut gltf in [textured, moving] {
        let clean = gltf.open();
        as_floats(&mut gltf.json);
        let read = gltf.open();
        assert_eq!((read.mesh(0), read.material(0)), (clean.mesh(0), clean.material(0)));
        assert_eq!(
            (read.model.joints, read.model.clips.len()),
            (clean.model.joints, clean.model.clips.len())
        );
        gltf.json["accessors"][0]["count"] = json!(2.5);
        assert_one_fault(&Folder::new().open("a.glb", gltf.glb()).assets, "2.5 cannot be an index");
    }
}
