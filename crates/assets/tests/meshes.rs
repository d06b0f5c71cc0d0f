use std::f32::consts::{PI, TAU};

use fusee_assets::{Mesh, Topology, Vertex};
use fusee_math::{Color, Mat4, Vec2, Vec3, Vec4, cos, sin, vec2, vec3};

fn volume(mesh: &Mesh) -> f32 {
    let corners = mesh.indices.as_chunks::<3>().0.iter();
    let corners = corners.map(|triangle| triangle.map(|index| mesh.vertices[index as usize].position));
    corners.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

/// Each shape with its size and volume.
fn shapes() -> [(Mesh, Vec3, f32); 10] {
    let ball = 4.0 / 3.0 * PI;
    [
        (Mesh::cube(2.0), Vec3::splat(2.0), 8.0),
        (Mesh::cuboid(vec3(1.0, 2.0, 3.0)), vec3(1.0, 2.0, 3.0), 6.0),
        (Mesh::plane(vec2(2.0, 3.0)), vec3(2.0, 0.0, 3.0), 0.0),
        (Mesh::quad(vec2(2.0, 3.0)), vec3(2.0, 3.0, 0.0), 0.0),
        (Mesh::sphere(2.0), Vec3::splat(4.0), ball * 8.0),
        (Mesh::cylinder(2.0, 3.0), vec3(4.0, 3.0, 4.0), PI * 4.0 * 3.0),
        (Mesh::cone(2.0, 3.0), vec3(4.0, 3.0, 4.0), PI * 4.0),
        (Mesh::capsule(1.0, 5.0), vec3(2.0, 5.0, 2.0), ball + PI * 3.0),
        (Mesh::capsule(1.0, 0.5), Vec3::splat(2.0), ball),
        (Mesh::torus(2.0, 1.0), vec3(5.0, 1.0, 5.0), TAU * 2.0 * PI * 0.25),
    ]
}

/// Tangents lean towards rising u, and bitangents up the picture.
#[track_caller]
fn assert_tangents_follow_uvs(mesh: &Mesh) {
    for triangle in mesh.indices.as_chunks::<3>().0 {
        let [a, b, c] = triangle.map(|index| mesh.vertices[index as usize]);
        let (ab, ac, uv_ab, uv_ac) =
            (b.position - a.position, c.position - a.position, b.uv - a.uv, c.uv - a.uv);
        let along_u = ((ab * uv_ac.y - ac * uv_ab.y) / uv_ab.perp_dot(uv_ac)).normalize();
        let along_v = ((ac * uv_ab.x - ab * uv_ac.x) / uv_ab.perp_dot(uv_ac)).normalize();
        for vertex in [a, b, c] {
            let tangent = vertex.tangent.truncate();
            assert!(tangent.is_normalized() && tangent.dot(vertex.normal).abs() < 1e-4, "{vertex:?}");
            assert!(tangent.dot(along_u) > 0.9, "{vertex:?}");
            assert!(vertex.normal.cross(tangent).dot(along_v) * vertex.tangent.w < -0.5, "{vertex:?}");
        }
    }
}

#[test]
fn shapes_match_their_formulas() {
    for (mesh, size, exact) in shapes() {
        mesh.validate().unwrap();
        assert_near(mesh.bounds().center(), Vec3::ZERO);
        assert_near(mesh.bounds().size(), size);
        assert!((exact * 0.965..=exact * 1.0001).contains(&volume(&mesh)), "{} of {exact}", volume(&mesh));
        assert_normals_follow_winding(&mesh);
        assert_tangents_follow_uvs(&mesh);
        assert!(
            mesh.vertices.iter().all(|vertex| vertex.uv == vertex.uv.clamp(Vec2::ZERO, Vec2::splat(1.0001)))
        );
        let mut welded = mesh.clone();
        welded.weld();
        assert_eq!(welded, mesh);
    }
    assert_eq!((Mesh::cube(1.0).vertices.len(), Mesh::cube(1.0).indices.len()), (24, 36));
    assert_eq!(Mesh::plane(Vec2::ONE).vertices[0].normal, Vec3::Y);
    assert_eq!(Mesh::quad(Vec2::ONE).vertices[0].normal, Vec3::Z);
    Mesh::sphere(2.0).vertices.iter().for_each(|vertex| assert_near(vertex.normal, vertex.position / 2.0));
}

#[test]
fn solid_shapes_have_no_cracks() {
    for (mut mesh, ..) in shapes().into_iter().filter(|&(.., volume)| volume > 0.0) {
        mesh.vertices
            .iter_mut()
            .for_each(|vertex| *vertex = Vertex::new(vertex.position, Vec3::Y, Vec2::ZERO));
        mesh.weld();
        let triangles = mesh.indices.as_chunks::<3>().0.iter();
        let edges: std::collections::BTreeSet<_> =
            triangles.flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
        assert!(edges.iter().all(|&(from, to)| edges.contains(&(to, from))));
    }
}

#[test]
fn generated_tangents_follow_the_uvs_even_when_mirrored() {
    for (mesh, ..) in shapes() {
        let mut mesh = mesh.transformed(Mat4::from_scale(vec3(-1.0, 1.0, 1.0)));
        assert_tangents_follow_uvs(&mesh);
        mesh.vertices.iter_mut().for_each(|vertex| vertex.tangent = Vec4::ZERO);
        mesh.generate_tangents();
        assert_tangents_follow_uvs(&mesh);
    }
}

#[test]
fn a_huge_fan_gets_tangents_without_overflowing_the_stack() {
    const BLADES: u32 = 30_000;
    let rim =
        (0..BLADES).map(|blade| TAU * blade as f32 / BLADES as f32).map(|angle| vec2(cos(angle), sin(angle)));
    let vertices = rim.chain([Vec2::ZERO]).map(|at| Vertex::new(at.extend(0.0), Vec3::Z, vec2(at.x, -at.y)));
    let indices = (0..BLADES).flat_map(|blade| [BLADES, blade, (blade + 1) % BLADES]);
    let mut fan = Mesh { vertices: vertices.collect(), indices: indices.collect(), ..Mesh::default() };
    fan.generate_tangents();
    assert!(fan.vertices.iter().all(|vertex| vertex.tangent.abs_diff_eq(Vec3::X.extend(1.0), 1e-2)));
}

#[test]
fn welding_merges_drops_and_orders() {
    let at = |x| Vertex::new(vec3(x, 0.0, 0.0), Vec3::Y, Vec2::ZERO);
    let red = Vertex { color: Color::RED, ..at(1.0) };
    let vertices = vec![at(9.0), at(-0.0), at(1.0), at(0.0), red];
    let mut mesh =
        Mesh { vertices, indices: vec![2, 1, 3, 4, 2], topology: Topology::Points, ..Mesh::default() };
    mesh.weld();
    assert_eq!((mesh.vertices, mesh.indices), (vec![at(1.0), at(0.0), red], vec![0, 1, 1, 2, 0]));
}

#[test]
fn a_million_vertices_weld() {
    let vertices = (0..1_000_000).map(|index| Vertex::new(Vec3::X * (index / 2) as f32, Vec3::Y, Vec2::ZERO));
    let mut mesh = Mesh {
        vertices: vertices.collect(),
        indices: (0..1_000_000).collect(),
        topology: Topology::Points,
        ..Mesh::default()
    };
    mesh.weld();
    assert_eq!((mesh.vertices.len(), mesh.indices[999_999]), (500_000, 499_999));
}

#[test]
fn a_cube_turns_smooth_and_flat_again() {
    let mut cube = Mesh::cube(2.0);
    cube.smooth_normals();
    for vertex in &cube.vertices {
        assert_near(vertex.normal, vertex.position.normalize());
        assert!(vertex.normal.dot(vertex.tangent.truncate()).abs() < 1e-5);
    }
    cube.flat_normals();
    let normals = |mesh: &Mesh| mesh.vertices.iter().map(|vertex| vertex.normal).collect::<Vec<_>>();
    assert_eq!(normals(&cube), normals(&Mesh::cube(2.0)));
}

#[test]
fn a_stretched_and_mirrored_sphere_is_an_ellipsoid_right_side_out() {
    let scale = vec3(-2.0, 1.0, 3.0);
    let mesh = Mesh::sphere(1.0).transformed(Mat4::from_translation(Vec3::Y) * Mat4::from_scale(scale));
    assert_normals_follow_winding(&mesh);
    for vertex in &mesh.vertices {
        assert_near(vertex.normal, ((vertex.position - Vec3::Y) / (scale * scale)).normalize());
    }
}

#[test]
fn appended_meshes_keep_their_shapes_and_colours() {
    let mut mesh = Mesh::cube(1.0).colored(Color::RED);
    mesh.append(&Mesh::cube(2.0));
    assert!((volume(&mesh) - 9.0).abs() < 1e-4);
    assert_eq!([23, 24].map(|index| mesh.vertices[index].color), [Color::RED, Color::WHITE]);
    let (mut empty, lines) = (Mesh::default(), Mesh { topology: Topology::Lines, ..mesh });
    empty.append(&lines);
    assert_eq!(empty, lines);
}

#[test]
fn validation_names_what_is_wrong() {
    let error = |spoil: fn(&mut Mesh)| {
        let mut mesh = Mesh::cube(1.0);
        spoil(&mut mesh);
        mesh.validate().unwrap_err().to_string()
    };
    assert!(error(|mesh| mesh.indices[5] = 24).contains("index 24 is out of range"));
    assert!(error(|mesh| mesh.indices.push(0)).contains("37 indices"));
    assert!(error(|mesh| mesh.vertices[3].position.y = f32::NAN).contains("not finite"));
}

#[track_caller]
fn assert_near(found: Vec3, expected: impl Into<Vec3>) {
    let expected = expected.into();
    assert!(found.abs_diff_eq(expected, 1e-3), "{found} is not {expected}");
}

/// Every triangle has area, and unit normals on the side from which it is counter-clockwise.
#[track_caller]
fn assert_normals_follow_winding(mesh: &Mesh) {
    for triangle in mesh.indices.as_chunks::<3>().0 {
        let corners = triangle.map(|index| mesh.vertices[index as usize]);
        let [a, b, c] = corners.map(|vertex| vertex.position);
        let front = (b - a).cross(c - a);
        assert!(front.length() > 1e-6, "{corners:?}");
        let agrees = |normal: Vec3| normal.is_normalized() && normal.dot(front.normalize()) > 0.5;
        assert!(corners.iter().all(|vertex| agrees(vertex.normal)), "{corners:?}");
    }
}
