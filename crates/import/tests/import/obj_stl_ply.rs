//! OBJ, STL and PLY files: good, untidy, bad and mutated.

use fusee_assets::{Alpha, Topology};
use fusee_math::{Color, Random, Vec3, vec2};
use image::ImageFormat;

use crate::support::*;

const CORNERS: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
const OBJ: &str = "v 0 0 0 1 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nvt 0.25 0.25\nvn 0 0 2\ns 1\n\
    f 1/1/1 2/1/1 3/1/1\nf -4 -2 -1\nl 1 2 3\np 4\n";
const STL: &str = "solid a\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\n\
    endloop\nendfacet\nendsolid a\n";
const PLY: &str = "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n\
    property short z\nproperty uchar red\nproperty float t\nproperty float nx\nelement other 1\n\
    property list uchar uchar things\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n\
    0 0 -2 0 0.25 2\n1 0 -2 0 0.25 2\n0 1 -2 0 0.25 2\n2 7 7\n3 0 1 2\n";

fn open(name: &str, bytes: impl AsRef<[u8]>) -> Opened {
    Folder::new().open(name, bytes).without_faults()
}

fn binary_stl(count: u32) -> Vec<u8> {
    let title = format!("{:80}", "solid a");
    [title.as_bytes(), &count.to_le_bytes(), &[0; 12], bytemuck::cast_slice(&TRIANGLE), &[0; 2]].concat()
}

fn binary_ply(order: &str) -> Vec<u8> {
    let header = PLY.split_inclusive("end_header\n").next().unwrap();
    let mut bytes = header.replace("ascii", &format!("binary_{order}_endian")).into_bytes();
    let mut put = |little: &[u8]| match order {
        "big" => bytes.extend(little.iter().rev()),
        _ => bytes.extend(little),
    };
    for [x, y, _] in TRIANGLE {
        let [x, y, t, nx] = [x, y, 0.25, 2.0].map(f32::to_le_bytes);
        [&x[..], &y, &(-2_i16).to_le_bytes(), &[0], &t, &nx].into_iter().for_each(&mut put);
    }
    [2, 7, 7, 3].into_iter().for_each(|byte| put(&[byte]));
    (0..3_i32).for_each(|index| put(&index.to_le_bytes()));
    bytes
}

#[test]
fn obj_gives_faces_lines_and_points() {
    let opened = open("a.obj", OBJ);
    let mesh = opened.mesh(0);
    let first = mesh.vertices[0];
    assert_eq!((first.uv, first.normal, first.color), (vec2(0.25, 0.75), Vec3::Z, Color::RED));
    assert_near(mesh.vertices[3].normal, Vec3::X);
    assert_eq!(opened.corners(0)[3..], [[0.0; 3], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]);
    assert_eq!((opened.mesh(1).topology, &opened.mesh(1).indices), (Topology::Lines, &vec![0, 1, 1, 2]));
    assert_eq!((opened.mesh(2).topology, opened.corners(2)), (Topology::Points, vec![[0.0, 0.0, 1.0]]));
}

#[test]
fn a_concave_face_is_not_cut_as_a_fan() {
    let mesh = open("a.obj", "v 0 0 0\nv 2 0 1\nv 4 0 0\nv 2 0 4\nf 1 2 3 4").mesh(0);
    assert_eq!((mesh.triangles(), mesh.vertices.len()), (2, 4));
    assert_normals_follow_winding(&mesh);
}

#[test]
fn a_smoothing_group_spans_materials() {
    for (between, normal) in [("usemtl b", [0.707, 0.0, 0.707]), ("s 2", [0.0, 0.0, 1.0])] {
        let opened = open("a.obj", format!("{CORNERS}v 0 0 1\nusemtl a\ns 1\nf 1 2 3\n{between}\nf 1 3 4"));
        assert_near(opened.mesh(0).vertices[0].normal, normal);
    }
}

#[test]
fn mtl_becomes_metallic_roughness() {
    let folder = Folder::with("looks/maps/a b.png", picture(ImageFormat::Png));
    folder.write(
        "looks/my set.mtl",
        "newmtl Paint #1\nKd 0.5 0.25 0\nNs 30\nTr 0.25\nKe 2\nnewmtl Paint #2\nPr 0.125\nPm 1\n\
        map_Kd -s 2 2 1 maps\\a b.png\nmap_Ke maps/a b.png\nnorm -bm 0.5 maps/a b.png",
    );
    let faces = "usemtl Paint #1\nf 1 2 3\nusemtl Paint #2\nf 1 2 3";
    let opened = folder.open("a.obj", format!("mtllib looks\\my set.mtl\n{CORNERS}{faces}")).without_faults();
    let (paint, metal) = (opened.material(0), opened.material(1));
    assert_eq!((paint.color, paint.alpha), (Color::linear(0.5, 0.25, 0.0).alpha(0.75), Alpha::Blend));
    assert_eq!((paint.roughness, paint.metallic, paint.emissive.g), (0.5, 0.0, 2.0));
    assert_eq!(
        (metal.roughness, metal.metallic, metal.normal_scale, metal.emissive.g),
        (0.125, 1.0, 0.5, 1.0)
    );
    let texture = metal.color_texture.unwrap();
    assert_eq!(opened.assets.get(texture.image).size().x, 32);
    assert_eq!(texture.transform.transform_point2(vec2(1.0, 1.0)), vec2(2.0, 1.0));
    assert_ne!(opened.mesh(1).vertices[0].tangent.w, 0.0);
}

#[test]
fn a_missing_library_material_or_texture_is_one_fault() {
    for (name, library, words) in [
        ("b.mtl", "", "\"a.mtl\" not found"),
        ("a.mtl", "newmtl b", "material \"a\""),
        ("a.mtl", "newmtl a\nKd red", "a.mtl: line 2"),
        ("a.mtl", "newmtl a\nmap_Kd x.png\nmap_Ke x.png", "\"x.png\" not found"),
    ] {
        let folder = Folder::with(name, library);
        let opened = folder.open("a.obj", format!("mtllib a.mtl\n{CORNERS}usemtl a\nf 1 2 3"));
        assert_one_fault(&opened.assets, words);
        assert_eq!(opened.corners(0), TRIANGLE);
    }
}

#[test]
fn stl_is_read_in_both_encodings() {
    for opened in [open("a.stl", STL), open("a.stl", binary_stl(1))] {
        assert_eq!(opened.corners(0), TRIANGLE);
        assert_normals_follow_winding(&opened.mesh(0));
    }
}

#[test]
fn ply_is_read_in_all_encodings() {
    for bytes in [PLY.into(), binary_ply("little"), binary_ply("big")] {
        let opened = open("a.ply", bytes);
        assert_eq!(opened.corners(0), TRIANGLE.map(|[x, y, _]| [x, y, -2.0]));
        let first = opened.mesh(0).vertices[0];
        assert_eq!((first.uv, first.normal, first.color), (vec2(0.0, 0.75), Vec3::X, Color::CYAN));
    }
    let cloud = open("a.ply", PLY.replace("face 1", "face 0")).mesh(0);
    assert_eq!((cloud.topology, cloud.vertices.len()), (Topology::Points, 3));
}

#[test]
fn ply_faces_may_come_before_their_vertices() {
    let text = "ply\nformat ascii 1.0\nelement face 2\nproperty list uchar int vertex_index\nelement vertex 3\n\
        property float x\nproperty float y\nproperty float z\nend_header\n3 0 1 2\n3 2 1 0\n0 0 0\n1 0 0\n0 1 0";
    assert_eq!(open("a.ply", text).corners(0), [0, 1, 2, 2, 1, 0].map(|corner| TRIANGLE[corner]));
}

#[test]
fn ply_edges_are_lines() {
    let wire = "ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\nproperty float y\nproperty float z\n\
        element edge 1\nproperty int vertex1\nproperty int vertex2\nend_header\n0 0 0\n1 2 3\n1 0\n";
    let opened = open("a.ply", wire);
    assert_eq!(
        (opened.mesh(0).topology, opened.corners(0)),
        (Topology::Lines, vec![[1.0, 2.0, 3.0], [0.0; 3]])
    );
    assert_one_fault(
        &Folder::new().open("a.ply", wire.replace("\n1 0\n", "\n2 0\n")).assets,
        "vertex 2 is used",
    );
}

#[test]
fn untidy_files_match_clean_ones() {
    let continued = OBJ.replace("f -4", "# C:\\\nf \\\n-4");
    for (name, clean, text, comment) in
        [("A.OBJ", OBJ, &*continued, "#"), ("A.Stl", STL, STL, "solid"), ("A.PLY", PLY, PLY, "comment")]
    {
        let text = text.to_uppercase().replace(' ', " \t").replace('\n', " \r\n\r\n");
        let (first, rest) = text.split_once("\r\n").unwrap();
        let bytes =
            [format!("\u{feff}{first}\n{comment} caf").as_bytes(), b"\xe9\n", rest.as_bytes()].concat();
        assert_eq!(open(name, bytes).mesh(0), open(name, clean).mesh(0), "{name}");
    }
}

#[test]
fn utf16_files_match_utf8_ones() {
    for (name, text) in [("a.obj", OBJ), ("a.stl", STL), ("a.ply", PLY)] {
        for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            assert_eq!(open(name, utf16(text, to_bytes)).mesh(0), open(name, text).mesh(0), "{name}");
        }
    }
    let folder = Folder::with("a.mtl", utf16("newmtl café\nKd 1 0 0", u16::to_le_bytes));
    let opened = folder.open("a.obj", format!("mtllib a.mtl\n{CORNERS}usemtl café\nf 1 2 3"));
    assert_eq!(opened.without_faults().material(0).color, Color::RED);
}

#[test]
fn names_in_another_encoding_match_and_are_never_mixed_up() {
    let obj = [b"mtllib a.mtl\nusemtl caf\xe9\n", CORNERS.as_bytes(), b"f 1 2 3"].concat();
    let folder = Folder::with("a.mtl", b"newmtl caf\xe9\nKd 1 0 0");
    assert_eq!(folder.open("a.obj", &obj).without_faults().material(0).color, Color::RED);
    folder.write("a.mtl", b"newmtl caf\xe8\nKd 0 1 0\nnewmtl caf\xe9\nKd 1 0 0");
    assert_eq!(folder.open("b.obj", &obj).corners(0), TRIANGLE);
    assert_one_fault(&folder.assets, "a.mtl: line 3: its materials' names are not UTF-8");
}

#[test]
fn a_binary_ply_may_have_a_header_from_windows() {
    let clean = binary_ply("little");
    let (header, data) = clean.split_at(clean.windows(11).position(|word| word == b"end_header\n").unwrap());
    let header = str::from_utf8(header).unwrap().replace('\n', "\r\n");
    let bytes = [header.as_bytes(), b"comment caf\xe9\r\nend_header\r\n", &data[11..]].concat();
    assert_eq!(open("a.ply", bytes).mesh(0), open("a.ply", clean).mesh(0));
}

#[test]
fn normals_that_are_absent_or_not_numbers_are_made() {
    for rest in [
        "f 1//1 2//2 3//3",
        "f 1/1/1 2/2/2 3/-1/-1",
        "vn 0 0 1\nf 1//1 2//2 3//7",
        "vn -nan(ind) 1.#QNAN nan\nvt nan -1.#IND00\nf 1/1/1 2/1/1 3/1/1",
    ] {
        let mesh = open("a.obj", format!("{CORNERS}{rest}")).mesh(0);
        let read = Vec::from_iter(mesh.vertices.iter().map(|vertex| (vertex.normal, vertex.uv)));
        assert_eq!(read, [(Vec3::Z, vec2(0.0, 0.0)); 3], "{rest}");
    }
    let ply = open("a.ply", PLY.replace("0.25 2", "0.25 -nan(ind)"));
    assert_eq!(ply.mesh(0).vertices[0].normal, Vec3::Z);
}

#[test]
fn ply_strips_are_triangles_that_face_one_way() {
    let header = "ply\nformat ascii 1.0\nelement vertex 5\nproperty float x\nproperty float y\nproperty float z\n\
        element tristrips 1\nproperty list int int vertex_indices\nend_header\n";
    let mesh =
        open("a.ply", format!("{header}0 0 0\n1 0 0\n0 1 0\n1 1 0\n0 2 0\n9 0 1 2 3 3 -1 2 3 4\n")).mesh(0);
    assert_eq!(mesh.triangles(), 3);
    assert!(mesh.vertices.iter().all(|vertex| vertex.normal == Vec3::Z));
}

#[test]
fn a_library_is_found_beside_the_model() {
    for line in [r"mtllib C:\work\red.mtl", "mtllib /home/me/red.mtl", "mtllib ../out/red.mtl", ""] {
        let folder = Folder::with("red.mtl", "newmtl red\nKd 1 0 0");
        let name = if line.is_empty() { "red.obj" } else { "a.obj" };
        let opened = folder.open(name, format!("{line}\nusemtl red\n{CORNERS}f 1 2 3")).without_faults();
        assert_eq!(opened.material(0).color, Color::RED, "{line}");
    }
}

#[test]
fn errors_give_the_place_and_the_cause() {
    let zigzag = format!("{CORNERS}v 0.2 0.2 0\nf{}", " 1 2 4 3".repeat(2000));
    for (name, bytes, words) in [
        ("a.obj", format!("{CORNERS}f 1 2 -4").into_bytes(), "line 4: vertex -4 is used"),
        ("a.obj", "v 0 nan 0".into(), "line 1: a vertex is at"),
        ("a.obj", "v 0 1.#INF 0".into(), "line 1: a vertex is at"),
        ("a.obj", format!("{CORNERS}f 1/1 2/1 3/1\nvt 0 0").into(), "line 5: texture coordinates come after"),
        ("a.obj", format!("{CORNERS}surf 0 1 0 1 1 2 3").into(), "free-form curves and surfaces"),
        ("a.obj", "".into(), "no faces"),
        ("a.obj", zigzag.into(), "line 5: the model is over the limit"),
        ("a.stl", binary_stl(4_000_000_000), "declares 4000000000 triangles"),
        ("a.stl", STL.replace("1 0 0", "1,5 0 0").into(), "line 5: \"1,5\" is not a number"),
        ("a.stl", STL.replace("endsolid", "").into(), "ends before"),
        ("a.ply", PLY.replace("vertex 3", "vertex 4000000000").into(), "line 3: the file is too short"),
        ("a.ply", PLY.replace("3 0 1 2", "3 0 1 3").into(), "line 19: \"face\" 0: vertex 3 is used"),
    ] {
        assert_one_fault(&Folder::new().open(name, bytes).assets, words);
    }
}

#[test]
fn no_mutation_panics() {
    let (folder, mut random) = (Folder::new(), Random::new(1));
    let obj = format!("mtllib a.mtl\nusemtl a\n{OBJ}f 1 2 3 4 2\n");
    let mtl = "newmtl a\nKd 1 0 0\nNs 9\nd 0.5\nnorm -bm 2 -o 1 1 -clamp on a.png\n";
    let files = [
        ("a.mtl", "a.obj", mtl.into()),
        ("b.obj", "b.obj", obj.clone().into()),
        ("a.stl", "a.stl", STL.into()),
        ("a.stl", "a.stl", binary_stl(1)),
        ("a.ply", "a.ply", PLY.into()),
        ("a.ply", "a.ply", binary_ply("big")),
    ];
    folder.write("a.obj", obj);
    let odd: [&[u8]; 10] = [b"", b"0", b"-", b" ", b"\n", b"\\", b"\xff", b"3e38", b"nan", b"99999999999"];
    for round in 0..effort(3000, 200_000) {
        let (name, model, mut bytes): (_, _, Vec<u8>) = files[round % files.len()].clone();
        for _ in 0..random.range(1..4_u32) {
            let place = random.range(0..bytes.len());
            bytes.splice(place..=place, random.pick(&odd).unwrap().iter().copied());
        }
        if random.chance(0.1) {
            bytes.truncate(random.range(0..bytes.len()));
        }
        folder.write(name, bytes);
        folder.open_mutant(model, format_args!("round {round}"));
    }
}
