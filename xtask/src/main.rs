//! The project's own commands, run as `cargo xtask`.

mod bench;
mod builds;
mod cycles;
mod gallery;
mod layers;
mod packages;
mod shell;
mod ship;
mod toolchain;

use std::{env, path::Path, process::ExitCode};

use crate::shell::{Result, cargo, command, root, run, target_folder};
use crate::toolchain::{Toolchain, WEB};

const PAGE_SCRIPT: &str = "crates/cli/templates/page.js";

const USAGE: &str = "\
usage: cargo xtask run [GAME FLAGS]   play Starship
       cargo xtask test [--full]      check and test everything; --full runs the long sweeps whole
       cargo xtask ship [CHECK...]    the slow checks of shipping: git, packages, web, formats, windows, online, macos
       cargo xtask bench [PEER...]    time the scenes, in turns with other programs that draw them
           --scenes NAME[:COUNT],...  --rounds N  --model Fox.gltf  --street Bistro.glb
           --out FOLDER  --program FUSEE_BENCH
       cargo xtask builds             time a first game's cold build, beside that of wgpu and winit
       cargo xtask gallery            draw the examples' page anew";

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let outcome = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["run", "--", ref flags @ ..] | ["run", ref flags @ ..] => play(flags),
        ["test"] => test(false),
        ["test", "--full"] => test(true),
        ["bench", ref flags @ ..] => bench::bench(flags),
        ["ship", ref checks @ ..] => ship::ship(checks),
        ["gallery"] => gallery::draw(),
        ["builds"] => builds::measure(),
        _ => {
            eprintln!("{USAGE}");
            return 2.into();
        }
    };
    if let Err(error) = outcome {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn play(flags: &[&str]) -> Result {
    packages::install(packages::TO_PLAY)?;
    let mut starship = cargo("run --release --package starship --");
    let has_display = !cfg!(target_os = "linux")
        || ["DISPLAY", "WAYLAND_DISPLAY"]
            .iter()
            .any(|name| env::var_os(name).is_some_and(|value| !value.is_empty()));
    if has_display || flags.contains(&"--headless") {
        return run(starship.args(flags));
    }
    // Mesa's layer that picks a GPU for the display would only complain that there is none.
    starship.env("NODEVICE_SELECT", "1");
    let picture = target_folder().join("starship.png");
    let demo = ["--headless", "--ticks", "4000", "-c", "autoplay; press start", "--screenshot"];
    run(starship.args(demo).arg(&picture).args(flags))?;
    println!(
        "There is no display, so the demo's pilot played headless. Its last frame is {}",
        picture.display()
    );
    Ok(())
}

fn test(full: bool) -> Result {
    packages::install(&[packages::TO_PLAY, packages::TO_TEST].concat())?;
    packages::install_components()?;
    run(&mut cargo("fmt --all --check"))?;
    layers::check()?;
    let lint = |line: &str| run(command(line).current_dir(root()));
    lint("shellcheck .ci/run")?;
    lint("flake8 docs")?;
    lint("mypy --strict --cache-dir=target/mypy docs")?;
    // `NODE_PATH` names Debian's modules, which a Node from elsewhere does not look for.
    lint(&format!("env NODE_PATH=/usr/share/nodejs eslint --format=unix {PAGE_SCRIPT}"))?;
    lint(&format!(
        "tsc --noEmit --allowJs --checkJs --strict --target es2020 --module es2020 {PAGE_SCRIPT}"
    ))?;
    run(&mut cargo("clippy --locked --workspace --all-targets --all-features -- --deny warnings"))?;
    run(&mut cargo("clippy --locked --package fusee --no-default-features -- --deny warnings"))?;
    run(&mut cargo("clippy --locked --package fusee -- --deny warnings"))?;

    Toolchain::for_target(WEB)?.check("--all-features")?;

    // The release build is for the test that debug and release builds compute the same.
    let release = target_folder().join(format!("release/starship{}", env::consts::EXE_SUFFIX));
    if full {
        run(&mut cargo("build --locked --release --package starship"))?;
    }
    // Tests run in their own packages' folders, so they need the whole path.
    let data = env::var_os("FUSEE_TEST_DATA").and_then(|folder| Path::new(&folder).canonicalize().ok());
    // Examples are compiled above, and run from one test binary instead of being linked one by one.
    for targets in ["--lib --bins --tests", "--doc"] {
        let mut tests = cargo(&format!("test --locked --workspace --all-features --no-fail-fast {targets}"));
        match &data {
            Some(folder) => tests.env("FUSEE_TEST_DATA", folder),
            None => tests.env_remove("FUSEE_TEST_DATA"),
        };
        if full {
            tests.env("FUSEE_FULL_TESTS", "1").env("STARSHIP_RELEASE", &release);
        }
        run(&mut tests)?;
    }
    if data.is_none() {
        println!(
            "Left out: the tests on real models, maps, heightmaps and sounds, since FUSEE_TEST_DATA names no folder."
        );
    }
    if !full {
        println!("Long sweeps took a sample, and no release build was compared; --full does both.");
    }
    Ok(())
}
