use fusee_math::{Color, vec2};

use super::*;

#[test]
fn units_become_metres_and_axes_become_ours() {
    let axes = |front_sign| {
        let signs = [("UpAxisSign", "1"), ("FrontAxisSign", front_sign), ("CoordAxisSign", "1")];
        let axes = [("UpAxis", "2"), ("FrontAxis", "1"), ("CoordAxis", "0"), ("UnitScaleFactor", "10")];
        properties(&[&axes[..], &signs].concat())
    };
    // +Z is up, in a right-handed and then in a left-handed space.
    for (front_sign, z) in [("-1", -0.1), ("1", 0.1)] {
        let fbx = Fbx { settings: axes(front_sign), ..Fbx::triangle(&[("Lcl Translation", "0,0,3")]) };
        let opened = fbx.open();
        let mesh = posed(&opened, None);
        assert_corners(&mesh, &[[0.0, 0.3, 0.0], [0.1, 0.3, 0.0], [0.0, 0.3, z]]);
        assert_normals_follow_winding(&mesh);
        assert_near(mesh.vertices[0].normal, Vec3::Y);
        opened.model.rig.nodes().iter().for_each(|node| assert_near(node.rest.scale, Vec3::ONE));
    }
}

#[test]
fn a_pivot_moves_children_and_a_geometric_transform_does_not() {
    let mut fbx = Fbx::triangle(&[
        ("RotationPivot", "1,0,0"),
        ("Lcl Rotation", "0,0,90"),
        ("GeometricTranslation", "0,0,5"),
    ]);
    let child = fbx.add("Model", "child", "Mesh", "", NODE);
    fbx.connect(MESH, child);
    let opened = fbx.open();
    let turned = |z| [[1.0, -1.0, z], [1.0, 0.0, z], [0.0, -1.0, z]];
    assert_corners(&posed(&opened, None), &[turned(5.0), turned(0.0)].concat());
    assert_eq!(opened.model.parts[0].mesh, opened.model.parts[1].mesh);
}

#[test]
fn scale_is_inherited_in_each_of_three_ways() {
    // The parent's scale applies along the child's axes, along its own, or not at all.
    for (mode, x, y) in [("0", 1.0, 2.0), ("1", 2.0, 1.0), ("2", 1.0, 1.0)] {
        let mut fbx = Fbx::of("", &[("Lcl Scaling", "2,1,1")]);
        let values = [("InheritType", mode), ("Lcl Translation", "1,0,0"), ("Lcl Rotation", "0,0,90")];
        let child = fbx.add("Model", "child", "Mesh", &properties(&values), NODE);
        fbx.add("Geometry", "", "Mesh", &triangle(), child);
        assert_corners(&posed(&fbx.open(), None), &[[2.0, 0.0, 0.0], [2.0, y, 0.0], [2.0 - x, 0.0, 0.0]]);
    }
}

#[test]
fn faces_are_cut_into_triangles_and_grouped_by_material() {
    let geometry = [
        array("Vertices", "0,0,0, 2,1,0, 4,0,0, 4,2,0, 2,4,0"),
        array("PolygonVertexIndex", "0,1,2,3,-5, 0,2,-5"),
        layer("Material", 0, "ByPolygon", &array("Materials", "1,0")),
    ];
    let mut fbx = Fbx::of(&geometry.concat(), &[]);
    fbx.material("lambert", &[("DiffuseColor", "1,0,0")]);
    fbx.material("lambert", &[("DiffuseColor", "0,0,1")]);
    let opened = fbx.open();
    let parts = [0, 1].map(|part| (opened.mesh(part).triangles(), opened.material(part).color.b));
    assert_eq!(parts, [(1, 0.0), (3, 1.0)]);
    assert_normals_follow_winding(&opened.mesh(1));
}

#[test]
fn both_uv_sets_and_colours_are_read() {
    let geometry = [
        triangle(),
        layer("UV", 0, "ByPolygonVertex", &array("UV", "0.5,0.25,1,0,0,1")),
        layer("UV", 1, "ByPolygonVertex", &array("UV", "0,0,0,1,1,0")),
        layer("Color", 0, "ByPolygonVertex", &array("Colors", "1,0.5,0,0.25,1,1,1,1,1,1,1,1")),
    ];
    let mut fbx = Fbx::of(&geometry.concat(), &[]);
    let material = fbx.material("phong", &[]);
    fbx.texture(material, "NormalMap", "n.png", &[("UVSet", "\"set1\"")]);
    let folder = Folder::with("n.png", png_row(&[[128, 128, 255, 255]]));
    let opened = folder.open("a.fbx", fbx.text()).without_faults();
    let first = opened.mesh(0).vertices[0];
    assert_eq!((first.uv, first.uv2), (vec2(0.5, 0.75), vec2(0.0, 1.0)));
    assert_eq!(first.color, Color::srgb(1.0, 0.5, 0.0).alpha(0.25));
    assert!(opened.material(0).normal_texture.unwrap().uses_uv2);
    assert_near(first.tangent.truncate(), Vec3::Y);
}

#[test]
fn hidden_nodes_are_not_drawn_and_a_lod_groups_children_are_its_levels() {
    let mut fbx = Fbx::triangle(&[("Visibility", "0")]);
    let group = fbx.add("Model", "group", "LodGroup", "", 0);
    fbx.add("NodeAttribute", "", "LodGroup", "", group);
    for (z, parent) in [(1, NODE), (2, group), (3, group)] {
        let node =
            fbx.add("Model", "", "Mesh", &properties(&[("Lcl Translation", &format!("0,0,{z}"))]), parent);
        fbx.connect(MESH, node);
    }
    let opened = fbx.open();
    assert_corners(&posed(&opened, None), &TRIANGLE.map(|[x, y, _]| [x, y, 2.0]));
    let levels = opened.model.rig.pieces_with_lods().iter().map(|piece| piece.lod.unwrap().errors[0] > 0.0);
    assert_eq!(Vec::from_iter(levels), [false, true]);
}
