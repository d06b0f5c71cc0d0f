//! Files from real exporters, found through `FUSEE_TEST_DATA`.

use std::{
    f32::consts::FRAC_PI_4,
    path::{Path, PathBuf},
};

use fusee_assets::{Assets, Mesh, Track, Vertex};
use fusee_jobs::{Jobs, Workers};
use fusee_math::{DVec3, Vec3};

use crate::support::*;

const KNIGHT: &str = "kits/kaykit-knight/Knight.glb";

/// The path of one of Khronos's samples in its text form.
fn gltf(name: &str) -> String {
    format!("gltf/{name}/glTF/{name}.gltf")
}

/// The path of one of Khronos's samples in its binary form.
fn glb(name: &str) -> String {
    format!("gltf/{name}/glTF-Binary/{name}.glb")
}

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
    let is_model = ["gltf", "glb", "obj"].iter().any(|ending| path.extension() == Some(ending.as_ref()));
    if is_model { vec![path] } else { Vec::new() }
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
        (gltf("Box"), [12, 1, 0, 0], [-0.5; 3], [0.5; 3]),
        (gltf("OrientationTest"), [524, 7, 0, 0], [-5.331; 3], [5.331; 3]),
        (glb("CesiumMan"), [4672, 1, 19, 1], [-0.569, 0.0, -0.131], [0.569, 1.507, 0.181]),
        (gltf("Fox"), [576, 1, 24, 3], [-12.593, -0.122, -88.095], [12.593, 78.907, 66.625]),
        (KNIGHT.into(), [6952, 1, 41, 76], [-1.303, 0.0, -0.579], [1.387, 2.467, 1.998]),
    ];
    for (name, counts, min, max) in known {
        let model = open(&data, &name).model;
        assert_eq!(
            [model.triangles, model.materials.len(), model.joints, model.clips.len()],
            counts,
            "{name}"
        );
        assert_near(model.bounds.min, min);
        assert_near(model.bounds.max, max);
    }
    let walk = &open(&data, &gltf("Fox")).model.clips[1];
    assert!(walk.name == "Walk" && (walk.seconds - 0.7083).abs() < 1e-4, "{walk:?}");
    let spheres = open(&data, &glb("MetalRoughSpheresNoTextures"));
    assert_eq!((spheres.model.triangles, spheres.model.materials.len()), (1_040_409, 98));
}

#[test]
fn generated_tangents_match_authored_ones() {
    let Some(data) = data_folder() else { return };
    let opened = open(&data, &glb("AlphaBlendModeTest"));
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

#[test]
fn samples_move_as_the_specification_says() {
    let Some(data) = data_folder() else { return };
    // A clip and a time; then the mean and the standard deviation of all corners, worked out in doubles
    // from the specification's formulas.
    let known = [
        (gltf("SimpleSkin"), 0, 1.2, [-0.20833, 0.83333, 0.0], [0.45453, 0.4714, 0.0]),
        (glb("RiggedSimple"), 0, 0.7, [0.58323, -0.11144, -7e-05], [0.95731, 3.5789, 0.48632]),
        (glb("AnimatedMorphCube"), 0, 2.1, [0.0, 0.0, -0.82229], [1.0, 1.0, 0.26352]),
        (gltf("SimpleMorph"), 0, 1.4, [0.7, 0.63333, 0.0], [0.49666, 0.89567, 0.0]),
        (glb("BoxAnimated"), 0, 1.9, [1e-05, 0.60814, -0.00085], [0.40729, 1.1831, 0.44634]),
        (glb("CesiumMan"), 0, 0.93, [-0.03065, 0.98738, 0.02696], [0.09619, 0.43486, 0.19135]),
        (gltf("Fox"), 2, 0.4, [-0.04131, 38.118, 1.3972], [7.647, 14.198, 47.504]),
        (KNIGHT.into(), 5, 0.31, [0.05796, 0.94385, 0.23629], [0.27781, 0.50295, 0.2807]),
        (glb("InterpolationTest"), 0, 0.62, [0.00819, 3.2868, 0.01923], [2.9006, 2.9869, 0.9581]),
        (glb("InterpolationTest"), 1, 0.62, [0.00819, 3.2868, 0.01923], [2.9057, 2.9918, 0.97341]),
        (glb("InterpolationTest"), 2, 0.62, [0.00819, 3.2868, 0.01923], [2.9053, 2.9915, 0.97229]),
        (glb("InterpolationTest"), 6, 0.62, [0.00819, 3.6505, 0.01923], [2.9147, 3.5415, 0.99989]),
        (glb("InterpolationTest"), 7, 0.62, [0.00819, 3.4327, 0.01923], [2.9147, 3.1912, 0.99989]),
        (glb("InterpolationTest"), 8, 0.62, [0.00819, 3.4056, 0.01923], [2.9147, 3.1609, 0.99989]),
    ];
    for (name, clip, seconds, mean, deviation) in known {
        let opened = open(&data, &name);
        let (pose, mut corners) = (opened.pose(clip, seconds), Vec::new());
        for mesh in (0..opened.model.parts.len()).map(|piece| opened.posed(&pose, piece)) {
            corners
                .extend(mesh.indices.iter().map(|&index| mesh.vertices[index as usize].position.as_dvec3()));
        }
        let found_mean = corners.iter().sum::<DVec3>() / corners.len() as f64;
        let squares = corners.iter().map(|corner| (corner - found_mean) * (corner - found_mean));
        let found_deviation = (squares.sum::<DVec3>() / corners.len() as f64).map(f64::sqrt);
        for (found, expected) in [(found_mean, mean), (found_deviation, deviation)] {
            let expected = Vec3::from(expected);
            let is_near = found.as_vec3().abs_diff_eq(expected, 1e-4 * expected.length().max(1.0));
            assert!(is_near, "{name}, clip {clip}: {found} is not {expected}");
        }
    }
    let curves = open(&data, &glb("InterpolationTest"));
    for (clip, radians) in [(3, -FRAC_PI_4), (4, -1.09974), (5, -1.13383)] {
        let Track::Rotation(node, _) = curves.model.clips[clip].tracks[0] else { panic!("clip {clip}") };
        assert_near(curves.pose(clip, 0.62).locals[node].right(), Vec3::X.rotate_z(radians));
    }
}

/// Checks that each vertex has a twin in the other mesh, as near as quantisation allows.
#[track_caller]
pub fn assert_twins(found: &Mesh, plain: &Mesh) {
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
