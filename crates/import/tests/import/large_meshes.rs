//! Meshes that are read in pieces and in parallel, and whose flat faces share their vertices.

use std::fmt::Write;

use bytemuck::cast_slice;
use fusee_assets::{Assets, Mesh};
use fusee_base::hash_bytes;
use fusee_jobs::Workers;
use fusee_math::{Vec3, vec2};
use serde_json::json;

use crate::support::*;

/// A roof of this many cells a side has 51,200 triangles, which makes it large.
const CELLS: u32 = 160;
const VERTICES: usize = (CELLS as usize + 1).pow(2);

/// A roof whose ridge runs along Z, and whose sides slope by 45°.
fn positions() -> Vec<[f32; 3]> {
    let at = |x: u32, z: u32| [x as f32, x.min(CELLS - x) as f32, z as f32];
    (0..VERTICES as u32).map(|index| at(index % (CELLS + 1), index / (CELLS + 1))).collect()
}

fn faces() -> Vec<[u32; 3]> {
    let cell = |near: u32, far: u32| [[near, far, near + 1], [near + 1, far, far + 1]];
    (0..CELLS * CELLS)
        .map(|index| index + index / CELLS)
        .flat_map(|near| cell(near, near + CELLS + 1))
        .collect()
}

fn corners() -> Vec<[f32; 3]> {
    let positions = positions();
    faces().as_flattened().iter().map(|&index| positions[index as usize]).collect()
}

fn lines<T>(items: &[T], line: impl Fn(&T) -> String) -> String {
    items.iter().fold(String::new(), |mut text, item| {
        writeln!(text, "{}", line(item)).unwrap();
        text
    })
}

fn obj() -> String {
    let faces = lines(&faces(), |[a, b, c]| format!("f {} {} {}", a + 1, b + 1, c + 1));
    lines(&positions(), |[x, y, z]| format!("v {x} {y} {z}")) + &faces
}

fn ply_header(format: &str) -> String {
    format!(
        "ply\nformat {format} 1.0\nelement vertex {VERTICES}\nproperty float x\nproperty float y\nproperty float z\n\
        element face {}\nproperty list uint uint vertex_indices\nend_header\n",
        faces().len()
    )
}

fn text_ply() -> String {
    let faces = lines(&faces(), |[a, b, c]| format!("3 {a} {b} {c}"));
    ply_header("ascii") + &lines(&positions(), |[x, y, z]| format!("{x} {y} {z}")) + &faces
}

fn text_stl() -> String {
    let facet = |corners: &[[f32; 3]; 3]| {
        format!("facet\n{}endloop", lines(corners, |[x, y, z]| format!("vertex {x} {y} {z}")))
    };
    format!("solid\n{}endsolid\n", lines(corners().as_chunks().0, facet))
}

fn open_in_parallel(name: &str, bytes: impl AsRef<[u8]>) -> Opened {
    let (folder, workers) = (Folder::with(name, bytes), Workers::start(3).unwrap());
    Opened::new(&Assets::new(folder.root.path(), workers.jobs().clone()), name)
}

#[track_caller]
fn assert_roof(name: &str, bytes: impl AsRef<[u8]>) -> std::sync::Arc<Mesh> {
    let opened = open_in_parallel(name, bytes).without_faults();
    let mesh = opened.mesh(0);
    assert!(opened.corners(0) == corners(), "{name}");
    assert_eq!(mesh.vertices.len(), VERTICES, "{name}");
    assert_near(mesh.vertices[0].normal, Vec3::new(-1.0, 1.0, 0.0).normalize());
    mesh
}

#[test]
fn every_format_shares_its_vertices_and_is_shaded_flat() {
    let counted = Vec::from_iter(faces().iter().map(|&[a, b, c]| [3, a, b, c]));
    let ply = [ply_header("binary_little_endian").as_bytes(), cast_slice(&positions()), cast_slice(&counted)]
        .concat();
    let mut stl = [&[0; 80][..], &(faces().len() as u32).to_le_bytes()].concat();
    corners()
        .chunks(3)
        .for_each(|triangle| stl.extend([&[0; 12], cast_slice(triangle), &[0; 2][..]].concat()));
    let mut indexed = Gltf::of(&positions());
    indexed.primitive()["indices"] = json!(indexed.accessor("SCALAR", U32, faces().as_flattened()));
    let relative = lines(corners().as_chunks::<3>().0, |corners| {
        lines(corners, |[x, y, z]| format!("v {x} {y} {z}")) + "f -3 -2 -1"
    });
    for (name, bytes) in [
        ("indexed.obj", obj().into_bytes()),
        ("relative.obj", relative.into_bytes()),
        ("text.ply", text_ply().into_bytes()),
        ("binary.ply", ply),
        ("text.stl", text_stl().into_bytes()),
        ("binary.stl", stl),
        ("indexed.glb", indexed.glb()),
        ("unindexed.glb", Gltf::of(&corners()).glb()),
    ] {
        assert!(assert_roof(name, bytes).flat_shaded, "{name}");
    }
}

#[test]
fn a_smooth_one_gets_normals_instead() {
    let mesh = assert_roof("a.obj", format!("s 1\n{}", obj()));
    let ridge = mesh.vertices.iter().find(|vertex| vertex.position == Vec3::splat(CELLS as f32 / 2.0));
    assert_near(ridge.unwrap().normal, Vec3::Y);
    assert!(!mesh.flat_shaded);
}

#[test]
fn a_seam_in_the_texture_splits_only_its_own_vertices() {
    let face = |&[a, b, c]: &[u32; 3]| {
        let side = 1 + u32::from(a.min(b) % (CELLS + 1) >= CELLS / 2 && c % (CELLS + 1) > CELLS / 2);
        format!("f {}/{side} {}/{side} {}/{side}", a + 1, b + 1, c + 1)
    };
    let text = lines(&positions(), |[x, y, z]| format!("v {x} {y} {z}"))
        + "vt 0 1\nvt 1 1\n"
        + &lines(&faces(), face);
    let mesh = open_in_parallel("a.obj", text).without_faults().mesh(0);
    assert_eq!(mesh.vertices.len(), VERTICES + CELLS as usize + 1);
    assert_eq!(
        [0, mesh.vertices.len() - 1].map(|index| mesh.vertices[index].uv),
        [vec2(0.0, 0.0), vec2(1.0, 0.0)]
    );
}

#[test]
fn pieces_do_not_cut_lines_or_statements_however_the_text_was_saved() {
    let continued = obj().replace("\nf ", "\nf \\\n\n# more\n");
    assert_roof("continued.obj", continued.replace('\n', "\r\n"));
    assert_roof("cr.obj", format!("\u{feff}{}", obj().replace('\n', "\r")));
    assert_roof("utf16.ply", utf16(&text_ply(), u16::to_be_bytes));
    let (header, one_line) = (ply_header("ascii"), text_ply().replace('\n', "    \t    "));
    assert_roof("one line.ply", header + one_line.split_once("end_header").unwrap().1);
}

#[test]
fn an_error_far_into_a_file_has_its_line() {
    let ply = text_ply();
    for (name, good, last, words) in [
        ("a.obj", obj(), "f 1 2 x", "\"x\" is not a number"),
        ("a.obj", obj(), "f 1 2 99999", "vertex 99999 is used"),
        ("a.stl", text_stl(), "endloop", "a facet has fewer"),
        (
            "a.ply",
            ply[..ply.rfind("\n3 ").unwrap() + 1].into(),
            "3 1 2 x\n\n",
            "\"face\" 51199: \"x\" is not",
        ),
    ] {
        let opened = open_in_parallel(name, format!("{good}{last}").replace('\n', "\r\n"));
        assert_one_fault(&opened.assets, &format!("line {}: {words}", good.lines().count() + 1));
    }
}

#[test]
fn tangents_are_the_same_from_the_cache_and_split_where_the_texture_is_mirrored() {
    let mut gltf = Gltf::textured(json!({"uri": data_uri(&png_row(&[[128, 128, 255, 255]]))}));
    gltf.set_material(json!({"normalTexture": {"index": 0}}));
    let rows = &faces()[..8 * CELLS as usize];
    gltf.attribute(
        "POSITION",
        "VEC3",
        F32,
        &Vec::from_iter(positions().iter().map(|&[x, _, z]| [x, 0.0, z])),
    );
    gltf.attribute("NORMAL", "VEC3", F32, &vec![[0.0_f32, 1.0, 0.0]; VERTICES]);
    gltf.attribute("TEXCOORD_0", "VEC2", F32, &Vec::from_iter(positions().iter().map(|&[_, y, z]| [y, z])));
    gltf.primitive()["indices"] = json!(gltf.accessor("SCALAR", U32, rows.as_flattened()));
    let folder = Folder::with("a.glb", gltf.glb());
    let (root, plain) = (folder.root.path(), Opened::new(&folder.assets, "a.glb").without_faults().mesh(0));
    assert_eq!(plain.vertices.len(), 5 * (CELLS as usize + 2));
    for corners in
        plain.indices.as_chunks::<3>().0.iter().map(|it| it.map(|index| plain.vertices[index as usize]))
    {
        let is_left = corners.iter().any(|corner| corner.position.x < CELLS as f32 / 2.0);
        corners
            .iter()
            .for_each(|it| assert_near(it.tangent.truncate(), if is_left { Vec3::X } else { -Vec3::X }));
    }
    for _ in 0..2 {
        let assets = Assets::with_cache(root, Default::default(), Some(root.join("cache")));
        assert!(Opened::new(&assets, "a.glb").mesh(0) == plain);
        assert!(assets.cache().files_used().iter().any(|name| name.starts_with("tangents")));
    }
}

#[test]
fn a_streamed_file_has_the_hash_of_all_its_bytes() {
    // The reader has no need for the text after the last face.
    let text = text_ply() + &"\n".repeat(3 << 20);
    let opened = Folder::new().open("a.ply", &text).without_faults();
    assert_eq!(opened.assets.files_read(0)[0].1, hash_bytes(0, text.as_bytes()));
}
