//! glTF's animation pointers, directional lights and material variants, by their pixels.

use std::{fs, path::Path};

use fusee::{
    json::{Value, json},
    prelude::*,
    scene::{LUX_PER_UNIT, Projection},
};

use crate::studio::{Studio, assert_near, from_the_front, grey};

/// Writes a glTF file whose accessors 0 to 2 are a square that faces +Z: its positions, normals and UVs. Each of
/// `channels` is a pointer with its values at 0 and at 2 seconds.
pub fn write_gltf(path: &Path, mut json: Value, channels: &[(&str, &[f32])]) -> Result {
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
    let mut lists = vec![
        (3, corners.map(|[x, y]| [x, y, 0.0]).concat()),
        (3, [[0.0, 0.0, 1.0]; 6].concat()),
        (2, vec![0.25; 12]),
        (1, vec![0.0, 2.0]),
    ];
    let (mut samplers, mut targets) = (Vec::new(), Vec::new());
    for (pointer, values) in channels {
        let target =
            json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}});
        targets.push(json!({"sampler": samplers.len(), "target": target}));
        samplers.push(json!({"input": 3, "output": lists.len()}));
        lists.push((values.len() / 2, values.to_vec()));
    }
    let (mut bytes, mut accessors) = (Vec::new(), Vec::new());
    for (width, values) in lists {
        let (shape, count) = (["SCALAR", "VEC2", "VEC3", "VEC4"][width - 1], values.len() / width);
        accessors.push(json!({"bufferView": 0, "byteOffset": bytes.len(), "componentType": 5126, "type": shape, "count": count}));
        bytes.extend(values.iter().flat_map(|value: &f32| value.to_le_bytes()));
    }
    json["asset"] = json!({"version": "2.0"});
    json["scenes"] = json!([{"nodes": Vec::from_iter(0..json["nodes"].as_array().map_or(0, Vec::len))}]);
    json["accessors"] = accessors.into();
    json["bufferViews"] = json!([{"buffer": 0, "byteLength": bytes.len()}]);
    json["buffers"] = json!([{"uri": "square.bin", "byteLength": bytes.len()}]);
    json["animations"] = json!([{"samplers": samplers, "channels": targets}]);
    fs::write(path.with_file_name("square.bin"), bytes)?;
    Ok(fs::write(path, json.to_string())?)
}

pub fn square(material: usize) -> Value {
    json!({"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}, "material": material}]})
}

pub fn unlit(name: &str, color: [f32; 4]) -> Value {
    json!({"name": name, "pbrMetallicRoughness": {"baseColorFactor": color}, "extensions": {"KHR_materials_unlit": {}}})
}

fn chalk() -> Value {
    json!({"pbrMetallicRoughness": {"metallicFactor": 0}, "extensions": {"KHR_materials_specular": {"specularFactor": 0}}})
}

fn load(studio: &Studio, json: Value, channels: &[(&str, &[f32])]) -> Result<Handle<Model>> {
    write_gltf(&studio.file("a.gltf"), json, channels)?;
    let model = studio.assets.load("a.gltf");
    studio.assets.try_get(model).map(|_| model)
}

fn pose(model: &Model, seconds: f32) -> Pose {
    let mut pose = Pose::rest(model);
    pose.sample(&model.clips[0], seconds);
    pose
}

/// Draws two copies side by side, at these times of the clip, and returns a pixel of each.
fn pixels_at(studio: &mut Studio, handle: Handle<Model>, times: [f32; 2]) -> [[u8; 4]; 2] {
    let model = studio.assets.get(handle);
    let picture = studio.dark_stage(&from_the_front(2.0), |stage| {
        for (seconds, x) in times.into_iter().zip([-1.0, 1.0]) {
            stage.posed(handle, &pose(&model, seconds), Vec3::X * x);
        }
    });
    assert_eq!(studio.faults(), [""; 0]);
    [4, 12].map(|x| picture.pixel(x, 4))
}

#[test]
fn a_clip_changes_the_material_of_each_copy_by_itself() -> Result {
    let mut studio = Studio::new(16, 8, false);
    let json = json!({"nodes": [{"mesh": 0}], "meshes": [square(0)], "materials": [unlit("Lamp", [1.0; 4])]});
    let fade =
        ("/materials/0/pbrMetallicRoughness/baseColorFactor", &[1.0, 0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 1.0][..]);
    let model = load(&studio, json, &[fade])?;
    for times in [[0.0, 2.0], [0.5, 1.0], [2.0, 0.0]] {
        for (pixel, seconds) in pixels_at(&mut studio, model, times).into_iter().zip(times) {
            assert_near(pixel, Color::linear(1.0 - seconds / 2.0, 0.0, seconds / 2.0), 1);
        }
    }
    let at_rest = studio.dark_stage(&from_the_front(2.0), |stage| stage.model(model, Vec3::ZERO));
    assert_near(at_rest.pixel(8, 4), Color::WHITE, 0);
    Ok(())
}

#[test]
fn a_clip_scrolls_a_texture_and_keeps_its_scale() -> Result {
    let mut studio = Studio::new(16, 8, false);
    let stripes = [Color::RED, Color::GREEN, Color::BLUE, Color::WHITE];
    Image::from_fn(4, 1, |x, _| stripes[x as usize]).save(studio.file("a.png"))?;
    let mut material = unlit("Belt", [1.0; 4]);
    material["pbrMetallicRoughness"]["baseColorTexture"] =
        json!({"index": 0, "extensions": {"KHR_texture_transform": {"scale": [0.5, 1]}}});
    let json = json!({
        "nodes": [{"mesh": 0}], "meshes": [square(0)], "materials": [material],
        "textures": [{"source": 0}], "images": [{"uri": "a.png"}],
    });
    let offset = "/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform/offset";
    let model = load(&studio, json, &[(offset, &[0.0, 0.0, 0.5, 0.0])])?;
    // u is 0.25 × 0.5 plus the offset, which is the middle of a stripe.
    let [first, third] = pixels_at(&mut studio, model, [0.0, 2.0]);
    assert_near(first, stripes[0], 1);
    assert_near(third, stripes[2], 1);
    Ok(())
}

#[test]
fn a_clip_shows_a_hidden_node_unless_the_game_hides_it() -> Result {
    let mut studio = Studio::new(16, 8, false);
    let node = json!({"name": "Flash", "mesh": 0, "extensions": {"KHR_node_visibility": {"visible": false}}});
    let json = json!({"nodes": [node], "meshes": [square(0)], "materials": [unlit("", [1.0; 4])]});
    let model = load(&studio, json, &[("/nodes/0/extensions/KHR_node_visibility/visible", &[0.0, 1.0])])?;
    let (black, white) = ([0, 0, 0, 255], [255; 4]);
    assert_eq!(pixels_at(&mut studio, model, [0.0, 2.0]), [black, white]);
    let hidden = studio.assets.generate(ModelEdit::new(model).hide("Flash"));
    assert_eq!(pixels_at(&mut studio, hidden, [0.0, 2.0]), [black, black]);
    Ok(())
}

/// A white wall, and for each of `suns` a directional light of that strength, turned by that angle from the wall's normal.
fn sunlit(suns: &[(f32, f32)]) -> Value {
    let mut nodes = vec![json!({"mesh": 0})];
    let mut lights = Vec::new();
    for &(strength, angle) in suns {
        let light = json!({"KHR_lights_punctual": {"light": lights.len()}});
        nodes.push(json!({"rotation": Quat::from_rotation_y(angle), "extensions": light}));
        lights.push(json!({"type": "directional", "intensity": strength * LUX_PER_UNIT}));
    }
    json!({"nodes": nodes, "meshes": [square(0)], "materials": [chalk()], "extensions": {"KHR_lights_punctual": {"lights": lights}}})
}

#[test]
fn directional_lights_follow_lamberts_law_and_give_way_to_the_games_sun() -> Result {
    let mut studio = Studio::new(16, 8, false);
    let brighten = (
        "/extensions/KHR_lights_punctual/lights/1/intensity",
        &[0.4, 0.8].map(|share| share * LUX_PER_UNIT)[..],
    );
    let model = load(&studio, sunlit(&[(0.1, 0.0), (0.4, PI / 3.0)]), &[brighten])?;
    let camera = from_the_front(2.0);
    let twice = studio
        .dark_stage(&camera, |stage| [-1.0, 1.0].into_iter().for_each(|x| stage.model(model, Vec3::X * x)));
    assert_near(twice.pixel(4, 4), grey(0.1 + 0.4 * 0.5), 2);
    assert_near(pixels_at(&mut studio, model, [2.0, 2.0])[0], grey(0.1 + 0.8 * 0.5), 2);
    let chosen = studio.dark_stage(&camera, |stage| {
        stage.sun(Sun::OFF);
        stage.model(model, Vec3::ZERO);
    });
    assert_near(chosen.pixel(8, 4), grey(0.1), 2);
    Ok(())
}

#[test]
fn a_props_dim_preview_light_leaves_the_default_sun() -> Result {
    let mut studio = Studio::new(4, 4, false);
    let model = load(&studio, sunlit(&[(0.001, 0.0)]), &[])?;
    studio.picture(|frame| frame.stage(&from_the_front(2.0)).model(model, Vec3::ZERO));
    assert_eq!(studio.frame.stages()[0].sun, Sun::default());
    Ok(())
}

#[test]
fn a_lamp_that_starts_dark_reaches_as_far_as_its_brightest_keyframe() -> Result {
    let studio = Studio::new(4, 4, false);
    let json = json!({
        "nodes": [{"extensions": {"KHR_lights_punctual": {"light": 0}}}],
        "extensions": {"KHR_lights_punctual": {"lights": [{"type": "point", "intensity": 0}]}},
    });
    let flash = ("/extensions/KHR_lights_punctual/lights/0/intensity", &[0.0, 1e6][..]);
    let model = studio.assets.get(load(&studio, json, &[flash])?);
    // A million candela give 1 lux at a kilometre.
    assert!((model.rig.lights()[0].light.range - 1000.0).abs() < 0.01);
    Ok(())
}

#[test]
fn a_clip_zooms_a_camera() -> Result {
    let studio = Studio::new(4, 4, false);
    let json = json!({"nodes": [{"camera": 0}], "cameras": [{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.5}}]});
    let model = studio.assets.get(load(&studio, json, &[("/cameras/0/perspective/yfov", &[1.0, 0.5])])?);
    let zoomed = model.rig.projection_in(&pose(&model, 1.0).weights, &model.rig.cameras()[0]);
    assert_eq!(zoomed, Projection::Perspective { fov: 0.75, near: 0.5 });
    Ok(())
}

#[test]
fn a_variant_is_chosen_by_name() -> Result {
    let mut studio = Studio::new(4, 4, false);
    let mut mesh = square(0);
    mesh["primitives"][0]["extensions"] =
        json!({"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [1]}]}});
    let json = json!({
        "nodes": [{"mesh": 0}], "meshes": [mesh],
        "materials": [unlit("Red", [1.0, 0.0, 0.0, 1.0]), unlit("Blue", [0.0, 0.0, 1.0, 1.0])],
        "extensions": {"KHR_materials_variants": {"variants": [{"name": "noon"}, {"name": "midnight"}]}},
    });
    let model = load(&studio, json, &[])?;
    for (name, color) in
        [("midnight", [0, 0, 255, 255]), ("noon", [255, 0, 0, 255]), ("midnite", [255, 0, 0, 255])]
    {
        let variant = studio.assets.generate(ModelEdit::new(model).variant(name));
        let picture = studio.dark_stage(&from_the_front(2.0), |stage| stage.model(variant, Vec3::ZERO));
        assert_eq!(picture.pixel(2, 2), color);
    }
    let [fault] = &studio.faults()[..] else { panic!("{:?}", studio.faults()) };
    assert!(
        fault.contains(r#"a.gltf: unknown material variant "midnite" (did you mean "midnight"?)"#),
        "{fault}"
    );
    Ok(())
}
