//! A newcomer's way: install, `fusee new`, test, edit and package.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use super::{Bench, editing, ensure};
use crate::shell::{Result, cargo, output, root, run, target_folder};

/// Of the last commit.
pub fn from_git(bench: &Bench) -> Result {
    let clone = std::env::temp_dir().join(format!("fusee-clone-{}", std::process::id()));
    run(Command::new("git").args(["clone", "--quiet"]).args([root(), &clone]))?;
    let installed =
        install(bench, "git", &["--git".into(), format!("file://{}", clone.display()), "fusee-cli".into()]);
    fs::remove_dir_all(clone)?;
    let (tool, game) = (installed?, bench.folder.join("first-game"));
    start_game(bench, &tool, &game, &[])?;
    editing::check(bench, &tool, &game)?;

    let shipped = bench.folder.join("for players");
    // As the other checks build, so that they share most of it.
    run(bench
        .command(&tool, &game)
        .envs([("CARGO_PROFILE_RELEASE_OPT_LEVEL", "1"), ("CARGO_PROFILE_RELEASE_CODEGEN_UNITS", "16")])
        .args(["package", "--out"])
        .arg(&shipped))?;
    fs::remove_dir_all(game)?;
    let notices = fs::read_to_string(shipped.join("THIRD-PARTY-NOTICES.txt"))?;
    ensure(
        notices.contains("\nwgpu ") && notices.contains("Apache License"),
        "the notices lack wgpu or its licence",
    )?;
    let mut play = bench.command(shipped.join("first-game"), Path::new("/"));
    play.args(["--headless", "-c", "axis move 1 0; wait 40; status; quit", "--screenshot"])
        .arg(bench.kept.join("first-game.png"));
    let printed = output(&mut play).ok_or("the packaged game fails")?;
    ensure(printed.contains(r#""score":1"#), format!("the packaged game printed {printed}"))
}

pub fn from_packages(bench: &Bench) -> Result {
    let (version, unpacked) = (env!("CARGO_PKG_VERSION"), bench.folder.join("packages"));
    fs::create_dir(&unpacked)?;
    let names = fs::read_dir(root().join("crates"))?
        .map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
    let names: Vec<_> = names
        .collect::<Result<Vec<_>>>()?
        .iter()
        .map(|name| format!("fusee-{name}").replace("-fusee", ""))
        .collect();
    run(cargo("package --no-verify --allow-dirty").args(names.iter().flat_map(|name| ["--package", name])))?;
    let mut flags =
        vec!["--path".into(), unpacked.join(format!("fusee-cli-{version}")).display().to_string()];
    for name in names {
        let (archive, folder) = (
            target_folder().join(format!("package/{name}-{version}.crate")),
            unpacked.join(format!("{name}-{version}")),
        );
        run(Command::new("tar").arg("-xf").arg(archive).current_dir(&unpacked))?;
        ensure(
            fs::read_to_string(folder.join("LICENSE-MIT"))?.contains("Permission"),
            format!("{name} lacks its licence"),
        )?;
        flags.extend(
            (name != "fusee-cli")
                .then(|| format!("--config=patch.crates-io.{name}.path='{}'", folder.display())),
        );
    }
    let game = bench.folder.join("solid-game");
    start_game(bench, &install(bench, "packages", &flags)?, &game, &["--3d"])?;
    let mut play = bench.command("cargo", &game);
    run(play
        .args(["run", "--", "--headless", "--ticks", "1", "--screenshot"])
        .arg(bench.kept.join("solid-game.png")))
}

fn install(bench: &Bench, name: &str, source: &[String]) -> Result<PathBuf> {
    let (folder, mut install) =
        (bench.folder.join(name).with_extension("installed"), bench.command("cargo", &bench.folder));
    // `cargo install` would take the engine of an earlier check for this one.
    let fingerprints =
        fs::read_dir(bench.kept.join("target/debug/.fingerprint")).into_iter().flatten().flatten();
    fingerprints
        .filter(|entry| entry.file_name().to_string_lossy().starts_with("fusee-"))
        .try_for_each(|entry| fs::remove_dir_all(entry.path()))?;
    // As a new game has its dependencies, so that it need not build them again.
    install.env("CARGO_PROFILE_DEV_OPT_LEVEL", "1").env("CARGO_PROFILE_DEV_DEBUG", "false");
    run(install.args(["install", "--debug", "--root"]).arg(&folder).args(source))?;
    Ok(folder.join("bin/fusee"))
}

fn start_game(bench: &Bench, tool: &Path, game: &Path, flags: &[&str]) -> Result {
    run(bench.command(tool, &bench.folder).arg("new").arg(game).args(flags))?;
    run(bench.command("cargo", game).args(["fmt", "--check"]))?;
    run(bench.command("cargo", game).arg("test"))
}
