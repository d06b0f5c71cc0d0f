//! Checks a newcomer's first steps: install, `fusee new`, test, edit and package.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use super::{Sandbox, editing};
use crate::shell::{Result, cargo, ensure, output, root, run, target_folder};

/// Installs the tool from the last commit, and makes, edits and packages a game with it.
pub fn from_git(sandbox: &Sandbox) -> Result {
    let clone = std::env::temp_dir().join(format!("fusee-clone-{}", std::process::id()));
    run(Command::new("git").args(["clone", "--quiet"]).args([root(), &clone]))?;
    let installed =
        install(sandbox, "git", &["--git".into(), format!("file://{}", clone.display()), "fusee-cli".into()]);
    fs::remove_dir_all(clone)?;
    let (tool, game) = (installed?, sandbox.folder.join("first-game"));
    start_game(sandbox, &tool, &game, &[])?;
    editing::check(sandbox, &tool, &game)?;

    let shipped = sandbox.folder.join("for players");
    // These are the profile settings of the other checks, so that they share most of the build.
    run(sandbox
        .command(&tool, &game)
        .envs([("CARGO_PROFILE_RELEASE_OPT_LEVEL", "1"), ("CARGO_PROFILE_RELEASE_CODEGEN_UNITS", "16")])
        .args(["package", "--out"])
        .arg(&shipped))?;
    fs::remove_dir_all(game)?;
    let notices = fs::read_to_string(shipped.join("THIRD-PARTY-NOTICES.txt"))?;
    ensure(notices.contains("\nwgpu "), "the notices lack wgpu")?;
    ensure(notices.contains("Apache License"), "the notices lack wgpu's licence")?;
    let mut play = sandbox.command(shipped.join("first-game"), Path::new("/"));
    play.args(["--headless", "-c", "axis move 1 0; wait 40; status; quit", "--screenshot"])
        .arg(sandbox.kept.join("first-game.png"));
    let printed = output(&mut play).ok_or("the packaged game fails")?;
    ensure(printed.contains(r#""score":1"#), format!("the packaged game printed {printed}"))
}

pub fn from_packages(sandbox: &Sandbox) -> Result {
    let (version, unpacked) = (env!("CARGO_PKG_VERSION"), sandbox.folder.join("packages"));
    fs::create_dir(&unpacked)?;
    let mut names = Vec::new();
    for entry in fs::read_dir(root().join("crates"))? {
        names.push(format!("fusee-{}", entry?.file_name().display()).replace("-fusee", ""));
    }
    run(cargo("package --no-verify --allow-dirty").args(names.iter().flat_map(|name| ["--package", name])))?;
    let mut flags =
        vec!["--path".into(), unpacked.join(format!("fusee-cli-{version}")).display().to_string()];
    for name in names {
        let archive = target_folder().join(format!("package/{name}-{version}.crate"));
        let folder = unpacked.join(format!("{name}-{version}"));
        run(Command::new("tar").arg("-xf").arg(archive).current_dir(&unpacked))?;
        let licence = fs::read_to_string(folder.join("LICENSE-MIT"))?;
        ensure(licence.contains("Permission"), format!("{name} lacks its licence"))?;
        if name != "fusee-cli" {
            flags.push(format!("--config=patch.crates-io.{name}.path='{}'", folder.display()));
        }
    }
    let game = sandbox.folder.join("solid-game");
    start_game(sandbox, &install(sandbox, "packages", &flags)?, &game, &["--3d"])?;
    let mut play = sandbox.command("cargo", &game);
    run(play
        .args(["run", "--", "--headless", "--ticks", "1", "--screenshot"])
        .arg(sandbox.kept.join("solid-game.png")))
}

fn install(sandbox: &Sandbox, name: &str, source: &[String]) -> Result<PathBuf> {
    let (folder, mut install) =
        (sandbox.folder.join(name).with_extension("installed"), sandbox.command("cargo", &sandbox.folder));
    // Without this, `cargo install` would reuse the engine that an earlier check built.
    let fingerprints =
        fs::read_dir(sandbox.kept.join("target/debug/.fingerprint")).into_iter().flatten().flatten();
    fingerprints
        .filter(|entry| entry.file_name().to_string_lossy().starts_with("fusee-"))
        .try_for_each(|entry| fs::remove_dir_all(entry.path()))?;
    // These are the settings of a new game's dependencies, so that the game need not build them again.
    install.env("CARGO_PROFILE_DEV_OPT_LEVEL", "1").env("CARGO_PROFILE_DEV_DEBUG", "false");
    run(install.args(["install", "--debug", "--root"]).arg(&folder).args(source))?;
    Ok(folder.join("bin/fusee"))
}

fn start_game(sandbox: &Sandbox, tool: &Path, game: &Path, flags: &[&str]) -> Result {
    run(sandbox.command(tool, &sandbox.folder).arg("new").arg(game).args(flags))?;
    run(sandbox.command("cargo", game).args(["fmt", "--check"]))?;
    run(sandbox.command("cargo", game).arg("test"))
}
