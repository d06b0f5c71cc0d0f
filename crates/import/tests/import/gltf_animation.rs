use std::f32::consts::FRAC_PI_2;

use fusee_animation::Pose;
use fusee_math::{Mat4, Projection, Vec3, vec3};
use serde_json::json;

use crate::{gltf_geometry::skinned, support::*};

/// Adds a channel to the first animation, with keys at 0 and 2 seconds.
pub fn animate(gltf: &mut Gltf, node: usize, path: &str, interpolation: &str, output: usize) {
    let input = gltf.accessor("SCALAR", F32, &[0.0_f32, 2.0]);
    if gltf.json["animations"].is_null() {
        gltf.json["animations"] = json!([{"samplers": [], "channels": []}]);
    }
    let sampler = json!({"input": input, "output": output, "interpolation": interpolation});
    let sampler = gltf.push("animations/0/samplers", sampler);
    gltf.push("animations/0/channels", json!({"sampler": sampler, "target": {"node": node, "path": path}}));
}

fn first_corner(opened: &Opened, seconds: f32) -> Vec3 {
    opened.posed(&opened.pose(0, seconds), 0).vertices[0].position
}

#[test]
fn nodes_between_and_above_joints_count_in_the_pose() {
    let mut gltf = skinned();
    // Children come first in the file: 4 is above joint 2, and 1 between that and joint 3.
    gltf.json["scenes"][0]["nodes"] = json!([0, 4]);
    gltf.json["nodes"] = json!([
        {"mesh": 0, "skin": 0, "translation": [100, 0, 0]},
        {"children": [3], "name": "between"},
        {"children": [1]},
        {"translation": [0, 0, 10]},
        {"children": [2]},
    ]);
    let rise = gltf.accessor("VEC3", F32, &[Vec3::ZERO, Vec3::Y * 6.0]);
    animate(&mut gltf, 4, "translation", "LINEAR", rise);
    let turn = gltf.accessor("VEC4", I16, &[[0_i16, 0, 0, 32767], [0, 23170, 0, 23170]]);
    gltf.json["accessors"][turn]["normalized"] = json!(true);
    animate(&mut gltf, 1, "rotation", "STEP", turn);

    let opened = gltf.open();
    assert_near(first_corner(&opened, 1.0), [0.0, 3.0, 4.0]);
    assert_near(first_corner(&opened, 2.0), [4.0, 6.0, 0.0]);
    let between = opened.pose(0, 2.0).matrix(&opened.model, opened.model.node("between").unwrap());
    assert!(
        between.abs_diff_eq(Mat4::from_translation(Vec3::Y * 6.0) * Mat4::from_rotation_y(FRAC_PI_2), 1e-4)
    );
}

#[test]
fn named_morph_targets_follow_cubic_weights_and_turn_flat_normals() {
    let mut gltf = Gltf::of(&TRIANGLE);
    let sparse = gltf.sparse(&[2], &[[0.0, -1.0, 1.0]]);
    let fold =
        gltf.push("accessors", json!({"type": "VEC3", "componentType": F32, "count": 3, "sparse": sparse}));
    let slide = gltf.accessor("VEC3", F32, &[Vec3::X; 3]);
    gltf.primitive()["targets"] = json!([{"POSITION": fold}, {"POSITION": slide}]);
    gltf.json["meshes"][0]["extras"] = json!({"targetNames": ["fold", "slide"]});
    // For each key: both rates in, both weights, both rates out. The second weight is t².
    let weights =
        gltf.accessor("SCALAR", F32, &[0.0_f32, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 4.0, 1.0, 4.0, 0.0, 0.0]);
    animate(&mut gltf, 0, "weights", "CUBICSPLINE", weights);

    let opened = gltf.open();
    assert_eq!(opened.model.morph("slide").unwrap(), 1);
    assert_eq!(opened.pose(0, 1.0).weights, [0.5, 1.0]);
    let folded = opened.posed(&opened.pose(0, 2.0), 0);
    assert_near(folded.vertices[2].position, [4.0, 0.0, 1.0]);
    assert_near(folded.vertices[0].normal, Vec3::NEG_Y);
    assert_eq!(opened.model.parts[0].mesh, opened.model.rig.pieces()[0].mesh);
}

#[test]
fn channels_without_a_target_are_ignored_and_senseless_keys_reported() {
    let mut gltf = Gltf::of(&TRIANGLE);
    let [good, short, endless] = [&[Vec3::X; 2][..], &[Vec3::X], &[Vec3::INFINITY; 2]]
        .map(|values| gltf.accessor("VEC3", F32, values));
    for path in ["scale", "pointer", "weights", "translation"] {
        animate(&mut gltf, 0, path, "LINEAR", good);
    }
    gltf.json["animations"][0]["channels"][0]["target"] = json!({"path": "scale"});
    assert_eq!(gltf.open().model.clips[0].tracks.len(), 1);

    for (output, words) in [(short, "2 keys need 2 values, but there are 1"), (endless, "not finite")] {
        let mut gltf = gltf.clone();
        animate(&mut gltf, 0, "scale", "LINEAR", output);
        let opened = Folder::new().open("odd.glb", gltf.glb());
        assert_one_fault(&opened.assets, words);
        assert_near(first_corner(&opened, 1.0), Vec3::X);
    }
    animate(&mut gltf, 8, "scale", "LINEAR", good);
    assert_one_fault(&Folder::new().open("bad.glb", gltf.glb()).assets, "animation 0: node 8 is used");
}

#[test]
fn a_matrix_that_shears_or_flattens_is_kept() {
    for axis in [[0.0, 1.0, 0.0], [0.0, -3.0, 0.0], [0.5, 1.0, 0.0], [0.0; 3]] {
        let mut gltf = Gltf::of(&TRIANGLE);
        gltf.json["nodes"][0]["matrix"] =
            json!([1, 0, 0, 0, axis[0], axis[1], axis[2], 0, 0, 0, 1, 0, 7, 0, 0, 1]);
        let model = gltf.open().model;
        for matrix in [model.parts[0].transform, Pose::rest(&model).matrix(&model, 0)] {
            assert_near(matrix.transform_point3(Vec3::Y), Vec3::X * 7.0 + Vec3::from(axis));
        }
    }
}

/// Hangs a spot, a bulb, a sun and two cameras on further nodes of the scene.
pub fn furnish(gltf: &mut Gltf) {
    gltf.json["extensions"] = json!({"KHR_lights_punctual": {"lights": [
        {"type": "spot", "intensity": 50, "range": 8, "spot": {"outerConeAngle": 0.5}},
        {"type": "point", "intensity": 40_000, "color": [1, 0.5, 0]},
        {"type": "directional"},
    ]}});
    gltf.json["cameras"] = json!([
        {"name": "lens", "perspective": {"yfov": 0.7, "znear": 0.1}},
        {"orthographic": {"ymag": 3, "znear": 0, "zfar": 20}},
    ]);
    let light = |light: u32| json!({"KHR_lights_punctual": {"light": light}});
    let nodes = [
        json!({"extensions": light(0), "translation": [0, 2, 0], "rotation": [0, 1, 0, 0], "scale": [5, 5, 5]}),
        json!({"extensions": light(1), "camera": 0}),
        json!({"extensions": light(2), "camera": 1, "name": "plan"}),
    ];
    for node in nodes {
        let node = gltf.push("nodes", node);
        gltf.push("scenes/0/nodes", json!(node));
    }
}

#[test]
fn lights_and_cameras_hang_on_their_nodes() {
    let mut gltf = Gltf::of(&TRIANGLE);
    furnish(&mut gltf);
    let rig = &gltf.open().model.rig;
    let [spot, bulb] = rig.rest_lights() else { panic!("{:?}", rig.lights()) };
    let cone = spot.cone.unwrap();
    assert_near(spot.position + cone.direction.normalize(), [0.0, 2.0, 1.0]);
    assert_near(vec3(spot.candela, spot.range, cone.outer), [50.0, 8.0, 0.5]);
    assert_near(vec3(bulb.range, bulb.color.g, bulb.color.b), [200.0, 0.5, 0.0]);
    let cameras: Vec<_> =
        rig.cameras().iter().map(|camera| (&*camera.name, camera.node, camera.projection)).collect();
    let (lens, plan) = (
        Projection::Perspective { fov: 0.7, near: 0.1 },
        Projection::Orthographic { height: 6.0, far: 20.0 },
    );
    assert_eq!(cameras, [("lens", 2, lens), ("plan", 3, plan)]);
}

#[test]
fn the_parts_keep_the_positions_that_the_first_saves_know_them_by() {
    let mut gltf = skinned();
    gltf.json["nodes"][1]["mesh"] = json!(0);
    let opened = gltf.open();
    assert_eq!(opened.model.parts.len(), 2);
    for (part, position) in opened.model.parts.iter().zip([2, 3]) {
        let mut saved = fusee_base::Tree::of(&part.mesh).unwrap();
        saved.insert("part", &position).unwrap();
        assert!(std::sync::Arc::ptr_eq(
            &opened.assets.get(saved.to().unwrap()),
            &opened.assets.get(part.mesh)
        ));
        opened.assets.name_parts_in(&mut saved);
        assert_eq!(saved, fusee_base::Tree::of(&part.mesh).unwrap());
    }
}

#[test]
fn countless_morph_targets_and_keys_are_refused() {
    let mut faces = Gltf::of(&vec![[0.0; 3]; 30_000]);
    faces.primitive()["targets"] = json!(vec![json!({}); 1000]);
    let mut endless = Gltf::of(&TRIANGLE);
    let zeros = endless.push("accessors", json!({"type": "VEC3", "componentType": F32, "count": u32::MAX}));
    animate(&mut endless, 0, "scale", "STEP", zeros);
    for (gltf, words) in [(faces, "vertices in morph targets"), (endless, "animation keys")] {
        assert_one_fault(&Folder::new().open("vast.glb", gltf.glb()).assets, words);
    }
}
