use fusee::input::InputEvent;

use super::*;

const LANTERN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/assets/lantern.gltf");

fn viewer() -> Result<Harness<Viewer>> {
    Harness::new(config().arguments([LANTERN, "--transparent", "--size", "120x120"]))
}

fn covered(viewer: &mut Harness<Viewer>) -> Result<usize> {
    Ok(viewer.picture()?.pixels().iter().filter(|pixel| pixel[3] > 0).count())
}

#[test]
fn dragging_orbits_the_wheel_zooms_and_f_resets() -> Result {
    let mut viewer = viewer()?;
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
    let (folder, mut viewer) = (tempfile::tempdir()?, viewer()?);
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
    let picture = |flags: &[&str]| {
        let camera =
            [LANTERN, "--transparent", "--size", "120x120", "--set", "render.bloom=off", "--fov", "90"];
        Harness::<Viewer>::new(config().arguments([&camera, flags].concat()))?.picture()
    };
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
