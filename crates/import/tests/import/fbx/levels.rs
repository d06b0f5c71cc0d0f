//! What makes an FBX file a level: user properties, hidden nodes, lights and cameras.

use std::f32::consts::PI;

use fusee_assets::LUX_PER_UNIT;
use fusee_base::Result;
use fusee_math::{Color, Projection, vec3};
use serde::Deserialize;

use super::*;

#[test]
fn user_properties_of_blender_maya_and_3ds_max_arrive_as_the_games_type() -> Result {
    #[derive(Debug, PartialEq, Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Door {
        locked: bool,
        price: u32,
        seconds: f32,
        slide: Vec3,
        tint: Color,
        key: String,
        weight: f32,
        creaks: bool,
        wood: String,
        leads_to: String,
    }
    let mut fbx = Fbx::triangle(&[]);
    let own = r#"Properties70: {
        P: "Lcl Translation", "Lcl Translation", "", "A",1,2,3
        P: "locked", "Bool", "", "A+U",1
        P: "price", "int", "Integer", "U",3
        P: "slide", "Vector3D", "Vector", "U",0,2,0.5
        P: "tint", "KString", "", "U", "[1.0, 0.5, 0.25, 1.0]"
        P: "leads_to", "KString", "", "U", "<bpy_struct, Object(&quot;Cellar&quot;) at 0x7f00>"
        P: "key", "Enum", "", "A+U",1, "iron~gold"
        P: "UDP3DSMAX", "KString", "", "U", "weight = 2.5&cr;&lf;creaks&cr;&lf;wood=oak&cr;&lf;"
    }"#;
    let of_mesh = r#"Properties70: {
        P: "price", "int", "Integer", "U",9
        P: "seconds", "double", "Number", "U",1.5
    }"#;
    let node = fbx.add("Model", "Door", "Mesh", own, 0);
    fbx.add("Geometry", "Slab-colonly", "Mesh", &format!("{of_mesh}\n{}", triangle()), node);
    let model = fbx.open().model;
    let door = model.object::<Door>("Door")?;
    let (slide, tint) = (vec3(0.0, 2.0, 0.5), Color::linear(1.0, 0.5, 0.25));
    let [key, wood, leads_to] = ["gold", "oak", "Cellar"].map(String::from);
    assert_eq!(
        door.properties,
        Door {
            locked: true,
            price: 3,
            seconds: 1.5,
            slide,
            tint,
            key,
            weight: 2.5,
            creaks: true,
            wood,
            leads_to
        }
    );
    assert_near(door.place.position, [1.0, 2.0, 3.0]);
    assert_eq!((model.parts.len(), model.rig.all_pieces().len()), (1, 2));
    Ok(())
}

#[test]
fn a_light_shines_down_its_y_axis_and_a_camera_looks_along_its_x_axis() -> Result {
    let mut fbx = Fbx::triangle(&[]);
    let lamp = fbx.add(
        "Model",
        "lamp",
        "Light",
        &properties(&[("Lcl Translation", "0,4,0"), ("Lcl Scaling", "3,3,3")]),
        0,
    );
    let spot = [
        ("LightType", "2"),
        ("DecayType", "2"),
        ("Intensity", "200"),
        ("Color", "1,0.5,0"),
        ("InnerAngle", "30"),
        ("OuterAngle", "90"),
    ];
    fbx.add("NodeAttribute", "", "Light", &properties(&spot), lamp);
    let sun = fbx.add("Model", "sun", "Light", &properties(&[("Lcl Rotation", "0,0,90")]), 0);
    fbx.add("NodeAttribute", "", "Light", &properties(&[("LightType", "1"), ("Intensity", "50")]), sun);
    let eye = fbx.add("Model", "eye", "Camera", "", 0);
    let lens = [("ApertureMode", "2"), ("FieldOfView", "30"), ("NearPlane", "0.25")];
    fbx.add("NodeAttribute", "", "Camera", &properties(&lens), eye);
    let model = fbx.open().model;

    let (light, camera) = (model.rig.rest_lights()[0], &model.rig.cameras()[0]);
    let cone = light.cone.unwrap();
    assert_near(light.position, [0.0, 4.0, 0.0]);
    assert_near(cone.direction.normalize(), Vec3::NEG_Y);
    assert_near(vec3(cone.inner, cone.outer, light.candela / LUX_PER_UNIT), [PI / 12.0, PI / 4.0, 2.0]);
    assert_eq!((light.color, &*camera.name), (Color::linear(1.0, 0.5, 0.0), "eye"));
    let Projection::Perspective { fov, near } = camera.projection else { panic!("{camera:?}") };
    assert_near(vec3(fov, near, 0.0), [PI / 6.0, 0.25, 0.0]);
    assert_eq!((model.rig.lights().len(), model.rig.suns()[0].lux), (1, LUX_PER_UNIT / 2.0));
    assert_near(model.rig.rest_place(model.rig.suns()[0].node).forward(), Vec3::X);
    assert_near(model.place("eye")?.forward(), Vec3::X);
    assert_near(model.place("eye")?.up(), Vec3::Y);
    Ok(())
}
