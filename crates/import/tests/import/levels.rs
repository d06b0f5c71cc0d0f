//! Models as levels: custom properties, suffixes, places, and edits that hide or show nodes.

use std::{f32::consts::FRAC_1_SQRT_2, path::PathBuf, sync::Arc};

use fusee_animation::Pose;
use fusee_assets::{Assets, Deformation, Handle, Material, Mesh, Model, ModelEdit, NodeSuffix};
use fusee_base::Result;
use fusee_import::LoadFile;
use fusee_math::{Color, Vec3, vec3};
use serde::Deserialize;
use serde_json::{Value, from_value, json};

use crate::support::*;

/// A quarter turn about +Y, which takes +X to −Z.
const QUARTER: [f32; 4] = [0.0, FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2];

/// A file of these nodes, in which mesh 0 is a triangle and light 0 a point.
fn level(nodes: Value) -> Gltf {
    let mut gltf = Gltf::of(&TRIANGLE);
    gltf.json["extensions"] = json!({"KHR_lights_punctual": {"lights": [{"type": "point"}]}});
    gltf.json["scenes"] = json!([]);
    gltf.json["nodes"] = nodes;
    gltf
}

fn edited(gltf: &Gltf, edit: impl FnOnce(ModelEdit) -> ModelEdit) -> Opened {
    let folder = Folder::with("level.glb", gltf.glb());
    let derived = folder.assets.generate(edit(ModelEdit::new(folder.assets.load("level.glb"))));
    Opened { model: folder.assets.get(derived), assets: folder.assets }
}

/// The names of the nodes whose meshes are drawn, sorted.
fn drawn(model: &Model) -> String {
    assert_eq!(model.parts.len(), model.rig.pieces().len());
    let mut names: Vec<_> =
        model.rig.pieces().iter().map(|piece| &*model.rig.nodes()[piece.node].name).collect();
    names.sort_unstable();
    names.join(" ")
}

#[derive(Debug, PartialEq, Deserialize)]
enum Key {
    Iron,
    Gold,
}

#[derive(Debug, PartialEq, Deserialize)]
struct Door {
    locked: bool,
    price: u8,
    seconds: f32,
    tint: Color,
    slide: Vec3,
    key: Key,
    leads_to: String,
    note: Option<String>,
}

fn door_with(changes: Value) -> Result<Door> {
    let mut extras = json!({
        "locked": 1, "price": 3.0, "seconds": 2, "tint": [1, 0.5, 0.25], "slide": [0, 2, 0.5], "key": "GOLD",
        "leads_to": {"name": "Cellar", "type": "Object"}, "note": null, "cycles": {"junk": [[], {}, null]},
    });
    for (key, value) in changes.as_object().unwrap() {
        extras[key] = value.clone();
    }
    let model = level(json!([{"name": "Door-col.001", "extras": extras}])).open().model;
    Ok(model.object::<Door>("Door.001")?.properties)
}

#[test]
fn properties_arrive_as_the_games_types_however_blender_wrote_them() -> Result {
    let (tint, slide) = (Color::linear(1.0, 0.5, 0.25), vec3(0.0, 2.0, 0.5));
    let leads_to = "Cellar".into();
    let door =
        Door { locked: true, price: 3, seconds: 2.0, tint, slide, key: Key::Gold, leads_to, note: None };
    assert_eq!(door_with(json!({}))?, door);
    assert_eq!(
        door_with(json!({"locked": false, "key": 0, "tint": "#ff000000", "note": "hi"}))?,
        Door { locked: false, key: Key::Iron, tint: Color::RED.alpha(0.0), note: Some("hi".into()), ..door }
    );
    Ok(())
}

#[test]
fn a_bad_property_names_the_file_the_node_and_the_field() {
    for (changes, words) in [
        (json!({"locked": 2}), "property \"locked\": invalid type: integer `2`, expected a boolean"),
        (json!({"price": 2.5}), "property \"price\": invalid type: floating point `2.5`, expected u8"),
        (json!({"price": 256}), "property \"price\": invalid value: integer `256`"),
        (json!({"tint": [1, 1]}), "property \"tint\": expected a colour"),
        (json!({"slide": [1, 2, 3, 4]}), "property \"slide\": invalid length 4"),
        (json!({"key": "tin"}), "property \"key\": unknown variant `tin`, expected `Iron` or `Gold`"),
        (json!({"key": 2}), "property \"key\": expected one of Iron, Gold"),
        (
            json!({"price": null, "Prize": 1}),
            "the property \"price\" is missing (is \"Prize\" meant to be it?)",
        ),
    ] {
        let error = door_with(changes).unwrap_err().to_string();
        assert!(error.starts_with(&format!("model.glb: node \"Door-col.001\": {words}")), "{error}");
    }
}

#[test]
fn objects_are_listed_by_name_or_key_with_their_meshs_properties_as_a_fallback() -> Result {
    #[derive(Debug, Deserialize)]
    struct Worth {
        value: u32,
    }
    let mut gltf = level(json!([
        {"name": "Coin.001", "mesh": 0, "translation": [1, 0, 0], "extras": {"value": 5}},
        {"name": "Coin", "mesh": 0, "extras": "not an object"},
        {"name": "Room", "children": [0, 1], "translation": [0, 3, 0], "rotation": QUARTER, "scale": [2, 2, 2]},
        {"name": "Coin-noimp", "mesh": 0},
    ]));
    gltf.json["meshes"][0]["extras"] = json!({"value": 1});
    gltf.json["scenes"] = json!([{"nodes": [2, 3], "extras": {"value": 9}}]);
    let model = gltf.open().model;
    for coins in [model.objects_named::<Worth>("Coin*")?, model.objects_with("value")?] {
        let found: Vec<_> = coins.iter().map(|coin| (&*coin.name, coin.properties.value)).collect();
        assert_eq!(found, [("Coin", 1), ("Coin.001", 5)]);
        assert_near(coins[1].place.position, [0.0, 3.0, -2.0]);
        assert_near(coins[1].scale, [2.0; 3]);
    }
    assert_near(model.place("Coin")?.matrix().transform_vector3(Vec3::X), Vec3::NEG_Z);
    let room = model.object::<()>("Room")?.bounds;
    assert_near(room.min, [0.0, 3.0, -4.0]);
    assert_near(room.max, [0.0, 5.0, 0.0]);
    assert_eq!(model.scene_properties::<Worth>()?.value, 9);
    let error = model.place("Rooom").unwrap_err().to_string();
    assert_eq!(error, "model.glb: unknown node \"Rooom\" (did you mean \"Room\"?)");
    Ok(())
}

#[test]
fn suffixes_are_read_as_godot_reads_them() {
    use NodeSuffix::*;
    for (name, suffix) in [
        ("a-col", Some(Col)),
        ("a_COL.001", Some(Col)),
        ("a.001$ColOnly", Some(ColOnly)),
        ("ä-convcol_2 ", Some(ConvCol)),
        ("-convcolonly", Some(ConvColOnly)),
        ("a-noimp7", Some(NoImp)),
        ("a-Trigger.010", Some(Trigger)),
        ("Pistol_Trigger", None),
        ("col", None),
        ("a-column", None),
        ("a-col-b", None),
        ("", None),
    ] {
        assert_eq!(NodeSuffix::of(name), suffix, "{name}");
    }
}

/// A knight with a hidden bag of two things, and a collider whose child is drawn.
fn knight() -> Gltf {
    let lamp = json!({"KHR_lights_punctual": {"light": 0}});
    level(json!([
        {"name": "body", "mesh": 0, "children": [1, 3, 6], "translation": [0, 0, 7], "rotation": QUARTER},
        {"name": "sword", "mesh": 0, "children": [2], "translation": [3, 0, 0], "scale": [2, 2, 2]},
        {"name": "gem", "mesh": 0, "extensions": lamp},
        {"name": "bag", "mesh": 0, "children": [4, 5], "extensions": {"KHR_node_visibility": {"visible": false}}},
        {"name": "apple", "mesh": 0, "extensions": lamp},
        {"name": "pear", "mesh": 0},
        {"name": "shell-colonly", "mesh": 0, "children": [7]},
        {"name": "cape", "mesh": 0},
        {"name": "notes-noimp", "children": [9]},
        {"name": "ruler", "mesh": 0},
    ]))
}

#[test]
fn an_edit_hides_shows_and_isolates_nodes() {
    type Edit = fn(ModelEdit) -> ModelEdit;
    let cases: [(Edit, &str, usize); 9] = [
        (|edit| edit, "body cape gem sword", 1),
        (|edit| edit.hide("sword"), "body cape", 0),
        (|edit| edit.hide("s*").show("gem"), "body gem", 1),
        (|edit| edit.show("bag"), "apple bag body cape gem pear sword", 2),
        (|edit| edit.show("pear"), "body cape gem pear sword", 1),
        (|edit| edit.show("shell").show("notes"), "body cape gem ruler shell-colonly sword", 1),
        (|edit| edit.only("sword"), "gem sword", 1),
        (|edit| edit.only("cape").only("apple"), "apple cape", 1),
        (|edit| edit.only("body").hide("gem"), "body cape sword", 0),
    ];
    for (edit, names, lights) in cases {
        let model = edited(&knight(), edit).without_faults().model;
        assert_eq!((&*drawn(&model), model.rig.rest_lights().len()), (names, lights));
        assert_eq!((model.triangles, model.rig.all_pieces().len()), (names.split(' ').count(), 9));
    }
    let misspelt = edited(&knight(), |edit| edit.hide("swrod").hide("cape"));
    assert_eq!(drawn(&misspelt.model), "body gem sword");
    assert_one_fault(&misspelt.assets, "level.glb: unknown node \"swrod\" (did you mean \"sword\"?)");
}

#[test]
fn an_edit_changes_materials_and_shadows_below_a_node() {
    let red = Assets::default().add(Material::new(Color::RED));
    let model = edited(&knight(), |edit| edit.show("bag").material("sword", red).light_shadows("bag")).model;
    let name = |node: usize| &*model.rig.nodes()[node].name;
    let pieces = model.parts.iter().zip(model.rig.pieces());
    let painted = pieces.filter(|(part, piece)| part.material == red && piece.material == red);
    assert!(painted.map(|(_, piece)| name(piece.node)).eq(["sword", "gem"]));
    let lights = model.rig.lights().iter().zip(model.rig.rest_lights());
    assert!(
        lights.map(|(held, light)| (name(held.node), light.shadows)).eq([("gem", false), ("apple", true)])
    );
}

#[test]
fn a_node_alone_is_at_the_origin_at_rest_and_in_its_clips() {
    let mut gltf = knight();
    let times = gltf.accessor("SCALAR", F32, &[0.0_f32, 1.0]);
    let places = gltf.accessor("VEC3", F32, &[[0.0_f32, 0.0, 7.0], [0.0, 0.0, 5.0]]);
    gltf.json["animations"] = json!([{
        "samplers": [{"input": times, "output": places}],
        "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}],
    }]);
    let sword = edited(&gltf, |edit| edit.alone("sword")).without_faults();
    assert_near(sword.model.bounds.min, Vec3::ZERO);
    assert_near(sword.model.bounds.max, [2.0, 2.0, 0.0]);
    assert_near(sword.model.parts[0].transform.transform_point3(Vec3::X), [2.0, 0.0, 0.0]);
    assert_near(sword.posed(&Pose::rest(&sword.model), 0).vertices[1].position, [2.0, 0.0, 0.0]);
    // The body moves a metre along −Z, which is the sword's +X.
    assert_near(sword.posed(&sword.pose(0, 0.5), 0).vertices[1].position, [3.0, 0.0, 0.0]);
}

#[test]
fn the_suffix_of_a_mesh_or_a_group_applies_to_the_nodes_that_hold_it() {
    let mut gltf = level(json!([
        {"name": "group-colonly", "children": [1, 2]},
        {"name": "plain", "mesh": 0},
        {"name": "own-col", "mesh": 0},
        {"name": "by_mesh", "mesh": 1},
        {"name": "both-convcol", "mesh": 1},
    ]));
    let mesh = json!({"name": "Cube-colonly.003", "primitives": gltf.json["meshes"][0]["primitives"]});
    gltf.push("meshes", mesh);
    assert_eq!(drawn(&gltf.open().model), "both-convcol own-col");
}

#[test]
fn a_mesh_on_an_unnamed_child_keeps_its_suffix_from_the_other_children() {
    let gltf = level(json!([
        {"name": "ramp-colonly", "children": [1, 2]},
        {"mesh": 0},
        {"name": "stairs", "mesh": 0},
    ]));
    assert_eq!(drawn(&gltf.open().model), "stairs");
}

#[test]
fn a_hidden_mesh_does_not_renumber_the_meshes_and_morph_targets_that_saves_hold() {
    let shown = |hidden_mesh: Option<usize>| {
        let mut gltf = level(json!([
            {"mesh": hidden_mesh, "extensions": {"KHR_node_visibility": {"visible": false}}},
            {"mesh": 0},
        ]));
        gltf.primitive()["targets"] = json!([{"POSITION": 0}]);
        gltf.push("meshes", gltf.json["meshes"][0].clone());
        let Opened { assets, model } = gltf.open();
        let piece = &model.rig.pieces()[0];
        // The default material is the first part.
        let second: Handle<Mesh> = from_value(json!({"source": piece.mesh.id().source, "part": 2})).unwrap();
        let third: Handle<Deformation> =
            from_value(json!({"source": piece.mesh.id().source, "part": 3})).unwrap();
        assert!(Arc::ptr_eq(&assets.get(second), &assets.get(piece.mesh)));
        assert!(Arc::ptr_eq(&assets.get(third), &assets.get(piece.deformation.unwrap())));
        piece.morphs.clone()
    };
    assert_eq!([None, Some(1)].map(shown), [0..1, 0..1]);
}

#[test]
fn kaykits_knight_shows_one_sword() -> Result {
    let Some(data) = std::env::var_os("FUSEE_TEST_DATA").map(PathBuf::from) else {
        println!("left out: FUSEE_TEST_DATA does not name the folder of sample files");
        return Ok(());
    };
    let assets = Assets::default();
    let file: Handle<Model> = assets.load(data.join("kits/kaykit-knight/Knight.glb"));
    let armed = assets.generate(ModelEdit::new(file).hide("2H_Sword").hide("1H_Sword_Offhand"));
    let swords = |model: Arc<Model>| drawn(&model).matches("Sword").count();
    assert_eq!([file, armed].map(|model| swords(assets.get(model))), [3, 1]);
    assert_eq!((assets.get(armed).clips.len(), assets.faults().len()), (76, 0));
    Ok(())
}
