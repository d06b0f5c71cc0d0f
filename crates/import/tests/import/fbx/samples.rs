//! Files from real exporters. Each OBJ file holds what its exporter makes of the FBX file of that name.

use fusee_assets::Vertex;
use fusee_import::LoadFile;
use fusee_math::{Aabb, Mat4};

use super::*;
use crate::samples::{data_folder, open};

const SAUSAGE: &str = "fbx/ufbx/maya_game_sausage_7500_binary_combined.fbx";

/// Each vertex of either mesh is like one of the other. `metres` is the OBJ file's unit.
#[track_caller]
fn assert_matches(found: &Mesh, obj: &Opened, metres: f32, is_alike: impl Fn(&Vertex, &Vertex) -> bool) {
    let expected = posed(obj, None).transformed(Mat4::from_scale(Vec3::splat(metres)));
    assert_eq!(found.triangles(), expected.triangles());
    for (these, those) in [(found, &expected), (&expected, found)] {
        for this in &these.vertices {
            let matches =
                |that: &Vertex| this.position.distance(that.position) < 1e-4 * metres && is_alike(this, that);
            assert!(those.vertices.iter().any(matches), "nothing is like {this:?}");
        }
    }
}

#[test]
fn geometry_matches_the_exporters_own() {
    let Some(data) = data_folder() else { return };
    for (name, encoding, metres) in [
        ("maya_cube", "7500_ascii", 0.01),
        ("maya_cube", "7500_binary", 0.01),
        ("maya_pivots", "7500_binary", 0.01),
        ("blender_282_suzanne", "7400_binary", 1.0),
    ] {
        let found = posed(&open(&data, &format!("fbx/ufbx/{name}_{encoding}.fbx")), None);
        let is_alike =
            |a: &Vertex, b: &Vertex| a.normal.distance(b.normal) < 1e-2 && a.uv.distance(b.uv) < 1e-4;
        assert_matches(&found, &open(&data, &format!("fbx/ufbx/{name}.obj")), metres, is_alike);
    }
}

#[test]
fn animated_frames_match_the_exporters_own() {
    let Some(data) = data_folder() else { return };
    let sausage = open(&data, SAUSAGE);
    assert_eq!((sausage.model.joints, sausage.model.clips.len()), (3, 3));
    // The first clip starts at frame 1, and the frames of the others are counted from their starts.
    for (clip, frames, first) in [("wiggle", [10, 18], 1), ("spin", [7, 15], 0), ("deform", [8, 15], 0)] {
        for frame in frames {
            let found = posed(&sausage, Some((clip, (frame - first) as f32 / 24.0)));
            let obj = open(&data, &format!("fbx/ufbx/maya_game_sausage_{clip}_{frame}.obj"));
            assert_matches(&found, &obj, 0.01, |a, b| a.uv.distance(b.uv) < 1e-4);
        }
    }
}

#[test]
fn blend_shapes_are_named_and_animated() {
    let Some(data) = data_folder() else { return };
    let cube = open(&data, "fbx/ufbx/maya_blend_shape_cube_7700_binary.fbx");
    let names: Vec<_> = cube.model.rig.morphs().iter().map(|morph| &*morph.name).collect();
    assert_eq!(names, ["TopH", "TopV"]);
    // The shapes draw the top in by 0.317 cm along x and 0.284 cm along z, and each is keyed to 0 once.
    for (frame, axis, half) in
        [(1, 0, 0.183), (1, 2, 0.216), (24, 0, 0.5), (40, 2, 0.5), (60, 0, 0.183), (90, 2, 0.216)]
    {
        let mesh = posed(&cube, Some(("Take 001", (frame - 1) as f32 / 24.0)));
        let places = mesh.vertices.iter().map(|vertex| vertex.position * 100.0);
        let found = Aabb::around(places.filter(|place| place.y > 0.0)).max[axis];
        assert!((found - half).abs() < 1e-3, "{found} at frame {frame}");
    }
}

#[test]
fn embedded_textures_reach_their_channels() {
    let Some(data) = data_folder() else { return };
    let opened = open(&data, "fbx/ufbx/blender_293_embedded_textures_7400_binary.fbx");
    let material = opened.material(0);
    let packed = material.metallic_roughness_texture;
    let maps = [
        (material.color_texture, 0),
        (material.emissive_texture, 0),
        (packed, 1),
        (packed, 2),
        (material.color_texture, 3),
    ];
    let maps = maps.map(|(texture, channel)| opened.channel(texture, channel));
    for (index, map) in maps.iter().enumerate() {
        assert!(map.iter().any(|&texel| texel != map[0]) && !maps[..index].contains(map), "map {index}");
    }
}

#[test]
fn a_kits_texture_is_found_beside_its_models() {
    let Some(data) = data_folder() else { return };
    for name in ["sword_1handed", "shield_badge"] {
        let opened = open(&data, &format!("fbx/kaykit-adventurers/{name}.fbx"));
        let image = opened.material(0).color_texture.unwrap().image;
        let file = "fbx/kaykit-adventurers/knight_texture.png";
        assert_eq!(opened.assets.name_of(image.id().source), file);
        assert!(opened.assets.get(image) == opened.assets.get(opened.assets.load(file)));
        assert!((0.5..2.0).contains(&opened.model.bounds.size().y), "{:?}", opened.model.bounds);
    }
}

#[test]
fn no_mutation_of_a_binary_file_panics() {
    let Some(data) = data_folder() else { return };
    for name in [SAUSAGE, "fbx/ufbx/blender_293_embedded_textures_7400_binary.fbx"] {
        let accepted = bad::open_mutants(
            &std::fs::read(data.join(name)).unwrap(),
            effort(200, 20_000),
            |bytes, random| {
                let place = random.range(0..bytes.len());
                bytes[place] = random.bits() as u8;
            },
        );
        assert!(accepted > 0);
    }
}
