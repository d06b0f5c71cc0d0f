use fusee::input::InputEvent;

use super::*;

const LANTERN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/assets/lantern.gltf");

/// A viewer of a file, 120 pixels square unless the flags say otherwise.
fn viewer(file: &str, flags: &[&str]) -> Result<Harness<Viewer>> {
    let config = config().set("render.global_illumination", false);
    Harness::new(config.arguments([&[file, "--transparent", "--size", "120x120"], flags].concat()))
}

fn covered(viewer: &mut Harness<Viewer>) -> Result<usize> {
    Ok(viewer.picture()?.pixels().iter().filter(|pixel| pixel[3] > 0).count())
}

#[test]
fn dragging_orbits_the_wheel_zooms_and_f_resets() -> Result {
    let mut viewer = viewer(LANTERN, &[])?;
    let (first, area) = (viewer.picture()?, covered(&mut viewer)?);
    viewer.send(InputEvent::Pressed(MouseButton::Left.into()));
    viewer.run("wait 1; pointer 0 20; wait 1")?;
    assert_ne!(viewer.picture()?, first);
    viewer.run("key f; wait 2")?;
    assert_eq!(viewer.picture()?, first);
    viewer.run("scroll -5; wait 1")?;
    let share = covered(&mut viewer)? as f32 / area as f32;
    assert!((0.2..0.33).contains(&share), "twice as far should be a quarter of the area, not {share}");
    Ok(())
}

#[test]
fn a_dropped_file_replaces_the_shown_one_unless_it_is_broken() -> Result {
    let (folder, mut viewer) = (tempfile::tempdir()?, viewer(LANTERN, &[])?);
    let mut drop_file = |name: &str| {
        viewer.send(InputEvent::FileDropped(folder.path().join(name).display().to_string()));
        viewer.tick().map(|()| (viewer.state().name.clone(), viewer.state().complaint.clone()))
    };
    std::fs::write(folder.path().join("broken.glb"), "glTF")?;
    let (name, complaint) = drop_file("broken.glb")?;
    assert!(name == "lantern.gltf" && complaint.is_some_and(|complaint| complaint.contains("broken.glb")));
    Image::from_fn(120, 120, |_, _| Color::hex(0x336699)).save(folder.path().join("blue.PNG"))?;
    assert_eq!(drop_file("blue.PNG")?, ("blue.PNG".into(), None));
    assert!(viewer.picture()?.pixels().iter().all(|&pixel| pixel == [0x33, 0x66, 0x99, 255]));
    Ok(())
}

#[test]
fn flags_place_the_camera_and_set_the_look() -> Result {
    let camera = ["--set", "render.bloom=off", "--fov", "90"];
    let picture = |flags: &[&str]| viewer(LANTERN, &[&camera, flags].concat())?.picture();
    // From 2 m straight above the 1 m lid, 90° span 4 m. The target is 1 m to its left, so that side shows.
    let above = ["--orbit", "-360,0,2", "--target", "-1,1.5,0"];
    let lid = picture(&above)?;
    assert_eq!([72, 75, 104, 105].map(|x| lid.pixel(x, 46)[3]), [0, 255, 255, 0]);
    let red = |exposure| {
        picture(&[&above[..], &["--tonemap", "NONE", "--exposure", exposure]].concat())
            .map(|lid| Color::from_srgb8(lid.pixel(90, 60)).r)
    };
    assert!((red("0.2")? / red("0.1")? - 2.0).abs() < 0.1);
    for flags in [["--orbit", "1,2"], ["--target", "0,0,nan"], ["--fov", "180"], ["--tonemap", "film"]] {
        assert!(picture(&flags).is_err_and(|error| error.is::<fusee::UsageError>()), "{flags:?}");
    }
    Ok(())
}

/// A grey square that slides along X in the clip "Slide", with a camera before it.
fn write_slider(folder: &Path) -> Result<String> {
    let numbers: [f32; 20] =
        [-1., -1., 0., 1., -1., 0., -1., 1., 0., 1., 1., 0., 0., 2., 0., 0., 0., 4., 0., 0.];
    std::fs::write(folder.join("slider.bin"), numbers.map(f32::to_le_bytes).as_flattened())?;
    let accessor = |first: u32, count: u32, shape| fusee::json::json!({ "bufferView": 0, "byteOffset": 4 * first, "componentType": 5126, "count": count, "type": shape });
    let gltf = fusee::json::json!({
        "asset": { "version": "2.0" },
        "buffers": [{ "uri": "slider.bin", "byteLength": 80 }],
        "bufferViews": [{ "buffer": 0, "byteLength": 80 }],
        "accessors": [accessor(0, 4, "VEC3"), accessor(12, 2, "SCALAR"), accessor(14, 2, "VEC3")],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "mode": 5, "material": 0 }] }],
        "materials": [{
            "pbrMetallicRoughness": { "baseColorFactor": [0.8, 0.8, 0.8, 1], "metallicFactor": 0, "roughnessFactor": 0.5 },
        }],
        "cameras": [{ "type": "orthographic", "orthographic": { "xmag": 2, "ymag": 2, "znear": 0, "zfar": 9 } }],
        "nodes": [{ "mesh": 0 }, { "camera": 0, "translation": [0, 0, 5] }],
        "animations": [{
            "name": "Slide",
            "samplers": [{ "input": 1, "output": 2 }],
            "channels": [{ "sampler": 0, "target": { "node": 0, "path": "translation" } }],
        }],
    });
    std::fs::write(folder.join("slider.gltf"), gltf.to_string())?;
    Ok(folder.join("slider.gltf").display().to_string())
}

#[test]
fn flags_and_keys_choose_the_clip_the_time_and_the_camera() -> Result {
    let folder = tempfile::tempdir()?;
    let slider = write_slider(folder.path())?;
    // 10 pixels to a metre.
    let left_edge = |flags: &str, lines: &str| -> Result<_> {
        let flags = ["--size", "120x40", "--camera", "0"].into_iter().chain(flags.split_whitespace());
        let mut viewer = viewer(&slider, &Vec::from_iter(flags))?;
        viewer.run(lines)?;
        let picture = viewer.picture()?;
        Ok((0..120).find(|&x| picture.pixel(x, 20)[3] > 127))
    };
    assert_eq!(left_edge("", "wait 30")?, Some(60));
    assert_eq!(left_edge("--orbit 0,90,5", "wait 30")?, Some(50));
    assert_eq!(left_edge("--orbit 0,90,5 --clip slide --time 1.5", "wait 30")?, Some(80));
    assert_eq!(left_edge("--clip 0 --time 9", "")?, Some(90));
    assert_eq!(left_edge("", "wait 30; key space; wait 30")?, Some(60));
    assert_eq!(left_edge("", "wait 30; key up; wait 30")?, Some(50));
    let error = left_edge("--clip Run", "").unwrap_err().to_string();
    assert!(error.ends_with(r#"slider.gltf: the model has no clip "Run"; it has 0 "Slide""#), "{error}");
    Ok(())
}

#[test]
fn an_environment_is_the_only_light_and_v_shows_normals_wires_and_the_skeleton() -> Result {
    let folder = tempfile::tempdir()?;
    let (slider, panorama) = (write_slider(folder.path())?, folder.path().join("red.png"));
    Image::from_fn(8, 4, |_, _| Color::linear(1.0, 0.0, 0.0)).save(&panorama)?;
    let flags = "--size 64x64 --orbit 0,90,4 --tonemap none --environment".split(' ');
    let mut viewer = viewer(&slider, &Vec::from_iter(flags.chain([&*panorama.to_string_lossy()])))?;
    let mut next = || {
        let picture = viewer.picture()?;
        viewer.run("key v; wait 2").map(|_| (picture.pixel(25, 40), picture.pixel(33, 32)))
    };
    assert!(matches!(next()?.0, [225..=235, 0, 0, 255]));
    assert!(matches!(next()?.0, [127..=128, 127..=128, 255, 255]));
    assert_eq!(next()?.0[3], 0);
    let (surface, joint) = next()?;
    assert!(surface[1] == 0 && joint[1] > 0, "{joint:?}");
    Ok(())
}

#[test]
fn a_click_moves_a_sound_and_f_restarts_it() -> Result {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("a.wav");
    let mut file = fusee::audio::WavFile::create(&path)?;
    file.write(&[vec![[0.0; 2]; 48_000], vec![[0.5; 2]; 48_000]].concat())?;
    file.finish()?;
    let mut viewer = viewer(&path.display().to_string(), &[])?;
    assert_eq!(viewer.listen("pointer 80 60; wait 5")?.peak(), 0.0);
    viewer.send(InputEvent::Pressed(MouseButton::Left.into()));
    assert!((viewer.listen("wait 5")?.peak() - 0.5).abs() < 0.01);
    viewer.listen("key f; wait 5")?;
    assert!(viewer.listen("wait 5")?.peak() < 1e-6);
    Ok(())
}

#[test]
fn flags_hide_a_node_or_show_it_alone() -> Result {
    let level = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/assets/courtyard.glb");
    let summary = |flags: &[&str]| viewer(level, flags).map(|viewer| viewer.state().summary.clone());
    assert_eq!(summary(&["--only", "Door"])?, "model of 12 triangles, 2.40 × 3.00 × 0.20 m");
    assert!(
        summary(&["--only", "Step*", "--hide", "Step", "--hide", "Step.001"])?.starts_with("model of 48 ")
    );
    assert!(summary(&["--hide", "Dor"]).unwrap_err().to_string().contains("(did you mean \"Door\"?)"));
    Ok(())
}
