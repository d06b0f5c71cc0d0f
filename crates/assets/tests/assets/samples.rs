//! Files from real exporters, found through `FUSEE_TEST_DATA`.

use std::path::{Path, PathBuf};

use fusee_assets::Assets;
use fusee_jobs::{Jobs, Workers};

use crate::support::*;

pub fn data_folder() -> Option<PathBuf> {
    let folder = std::env::var_os("FUSEE_TEST_DATA").map(PathBuf::from);
    if folder.is_none() {
        println!("left out: FUSEE_TEST_DATA does not name the folder of sample files");
    }
    folder
}

pub fn open(data: &Path, name: &str) -> Opened {
    Opened::new(&Assets::new(data, Jobs::default()), name).without_faults()
}

fn models_in(path: PathBuf) -> Vec<PathBuf> {
    if path.is_dir() {
        return path.read_dir().unwrap().flat_map(|entry| models_in(entry.unwrap().path())).collect();
    }
    path.extension()
        .is_some_and(|ending| ending == "gltf" || ending == "glb" || ending == "obj")
        .then_some(path)
        .into_iter()
        .collect()
}

#[test]
fn every_sample_opens_without_a_fault() {
    let Some(data) = data_folder() else { return };
    let workers = Workers::start(2).unwrap();
    for folder in ["gltf", "kits", "obj"] {
        let paths = models_in(data.join(folder));
        assert!(!paths.is_empty(), "there are no models in {folder}");
        for path in paths {
            let opened = Opened::new(&Assets::new("", workers.jobs().clone()), &path).without_faults();
            assert!(opened.model.triangles > 0 && opened.model.bounds.radius() > 0.0, "{path:?}");
            (0..opened.model.parts.len()).for_each(|part| opened.mesh(part).validate().unwrap());
        }
    }
}

#[test]
fn samples_have_their_known_figures() {
    let Some(data) = data_folder() else { return };
    // Triangles, materials, joints and clips; then the corners of the bounds.
    let known = [
        ("gltf/Box/glTF/Box.gltf", [12, 1, 0, 0], [-0.5; 3], [0.5; 3]),
        ("gltf/OrientationTest/glTF/OrientationTest.gltf", [524, 7, 0, 0], [-5.331; 3], [5.331; 3]),
        (
            "gltf/CesiumMan/glTF-Binary/CesiumMan.glb",
            [4672, 1, 19, 1],
            [-0.569, 0.0, -0.131],
            [0.569, 1.507, 0.181],
        ),
        ("gltf/Fox/glTF/Fox.gltf", [576, 1, 24, 3], [-12.593, -0.122, -88.095], [12.593, 78.907, 66.625]),
        ("kits/kaykit-knight/Knight.glb", [6952, 1, 41, 76], [-1.303, 0.0, -0.579], [1.387, 2.467, 1.998]),
    ];
    for (name, counts, min, max) in known {
        let model = open(&data, name).model;
        assert_eq!(
            [model.triangles, model.materials.len(), model.joints, model.clips.len()],
            counts,
            "{name}"
        );
        assert_near(model.bounds.min, min);
        assert_near(model.bounds.max, max);
    }
    let walk = &open(&data, "gltf/Fox/glTF/Fox.gltf").model.clips[1];
    assert!(walk.name == "Walk" && (walk.seconds - 0.7083).abs() < 1e-4, "{walk:?}");
    let spheres = open(&data, "gltf/MetalRoughSpheresNoTextures/glTF-Binary/MetalRoughSpheresNoTextures.glb");
    assert_eq!((spheres.model.triangles, spheres.model.materials.len()), (1_040_409, 98));
}

#[test]
fn generated_tangents_match_authored_ones() {
    let Some(data) = data_folder() else { return };
    let opened = open(&data, "gltf/AlphaBlendModeTest/glTF-Binary/AlphaBlendModeTest.glb");
    let parts = (0..opened.model.parts.len()).filter(|&part| opened.material(part).normal_texture.is_some());
    let mut compared = 0;
    for authored in parts.map(|part| opened.mesh(part)) {
        let mut ours = (*authored).clone();
        ours.generate_tangents();
        for (&theirs, &mine) in authored.indices.iter().zip(&ours.indices) {
            let (theirs, mine) =
                (authored.vertices[theirs as usize].tangent, ours.vertices[mine as usize].tangent);
            assert!(mine.abs_diff_eq(theirs, 0.01), "{mine} is not {theirs}");
            compared += 1;
        }
    }
    assert!(compared > 30, "{compared}");
}
