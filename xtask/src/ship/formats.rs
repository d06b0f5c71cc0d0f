//! A file of each optional format, read on Linux and in Chromium.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use super::{
    Sandbox,
    systems::{compare, install_wasm_bindgen, last_line, package, write_project},
    web,
};
use crate::shell::{Result, cargo, command, run, target_folder};

const FEATURES: &str = "'aac', 'aseprite', 'dds', 'draco', 'exr', 'gif', 'ktx2', 'ldtk', 'meshopt', 'opus', 'ron', \
    'texture-compression', 'webp'";

/// What is copied from the sample files.
const SAMPLES: [&str; 6] = [
    "aseprite/layers_and_tags.aseprite",
    "compressed/AnisotropyBarnLamp-KTX2",
    "compressed/CesiumMan-Draco",
    "compressed/ktx2",
    "ldtk/Typical_2D_platformer_example.ldtk",
    "ldtk/atlas",
];

const FILES: &str = r#"(
    images: ["a.webp", "a.gif", "a.dds", "ktx2/StainedGlassLamp_hardware_basecolor.ktx2", "ktx2/StainedGlassLamp_hardware_normal.ktx2"],
    panoramas: ["a.exr"],
    sounds: ["a.opus", "a.m4a", "a.aiff"],
    sheets: ["layers_and_tags.aseprite", "a.gif", "frames", "a.json"],
    maps: ["Typical_2D_platformer_example.ldtk"],
    models: ["CesiumMan-Draco/CesiumMan.gltf", "AnisotropyBarnLamp-KTX2/AnisotropyBarnLamp.gltf", "packed.glb"],
)"#;

const SHEET: &str =
    r#"{"frames": {"one": {"frame": {"x": 0, "y": 0, "w": 32, "h": 32}}}, "meta": {"image": "a.webp"}}"#;

pub fn on_the_web(sandbox: &Sandbox) -> Result {
    let Some(data) = env::var_os("FUSEE_TEST_DATA").map(PathBuf::from) else {
        println!("left out: FUSEE_TEST_DATA does not name the folder of sample files");
        return Ok(());
    };
    install_wasm_bindgen()?;
    let project = sandbox.kept.join("formats");
    write_project(&project, &[("formats", "crates/fusee/examples/formats.rs".into())], FEATURES)?;
    write_assets(&data, &project.join("assets"))?;

    run(&mut cargo("build --workspace --all-features --example formats"))?;
    let recording = sandbox.folder.join("formats.replay");
    // A program takes the assets that are beside it.
    fs::copy(target_folder().join("debug/examples/formats"), project.join("formats"))?;
    let mut play = sandbox.command(project.join("formats"), &project);
    play.args(["--headless", "--ticks", "1", "--record"]).arg(&recording);
    let hash = last_line(&mut play)?;

    let folder = package(sandbox, &project, "formats", "web")?;
    compare("formats", &hash, &web::replay(sandbox, &folder, &recording)?, "in Chromium")?;
    web::show(sandbox, &folder, "formats")
}

fn write_assets(data: &Path, assets: &Path) -> Result {
    fs::create_dir_all(assets.join("frames"))?;
    run(Command::new("cp")
        .args(["-R", "--no-preserve=mode"])
        .args(SAMPLES.map(|name| data.join(name)))
        .arg(assets))?;
    let ffmpeg = |source: &str, outputs: &str| {
        run(command(&format!("ffmpeg -v error -y -f lavfi -i {source} {outputs}")).current_dir(assets))
    };
    ffmpeg(
        "testsrc=size=128x64:rate=4:duration=1",
        "-frames:v 1 a.webp -frames:v 1 a.exr a.gif frames/run_%d.png",
    )?;
    ffmpeg("sine=frequency=440:duration=1", "a.opus a.m4a a.aiff")?;
    let model = data.join("gltf/CesiumMan/glTF-Binary/CesiumMan.glb");
    run(command("gltfpack -cc -i").arg(model).arg("-o").arg(assets.join("packed.glb")))?;
    fs::write(assets.join("a.dds"), orange_dds())?;
    fs::write(assets.join("a.json"), SHEET)?;
    Ok(fs::write(assets.join("files.ron"), FILES)?)
}

/// One BC1 block with the legacy header.
fn orange_dds() -> Vec<u8> {
    let mut words = [0_u32; 34];
    words[..6].copy_from_slice(&[u32::from_le_bytes(*b"DDS "), 124, 0x8_1007, 4, 4, 8]);
    words[19..22].copy_from_slice(&[32, 4, u32::from_le_bytes(*b"DXT1")]);
    (words[27], words[32]) = (0x1000, 0xfc00);
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}
