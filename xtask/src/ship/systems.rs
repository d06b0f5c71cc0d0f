//! Starship and the 3D platformer, recorded on Linux and replayed on other systems.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use super::{Bench, Running, editing::Desktop, ensure, web};
use crate::{
    shell::{Result, cargo, output, root, run, target_folder},
    toolchain::{MAC, Toolchain, WEB, WINDOWS},
};

/// Each with the script that is recorded.
const GAMES: [(&str, &str); 2] = [
    ("starship", "autoplay; press start; wait 3600; quit"),
    (
        "platformer3d",
        "axis move 0.3 1; wait 50; press jump; wait 30; release jump; axis move -0.6 1; wait 200; press jump; wait 320; quit",
    ),
];

/// Between them they use every shader of the engine's, and each kind of a game's own. Browsers are stricter with those.
const EXAMPLES: [&str; 11] = [
    "craters",
    "gpu_particles",
    "image_filter",
    "lights",
    "materials",
    "mirror",
    "plants",
    "platformer",
    "ripples",
    "sea",
    "billboards",
];

/// Wine 8 lacks the library that Rust takes random numbers from.
const RANDOM_FOR_WINE: &str = "#include <windows.h>\nBOOLEAN NTAPI SystemFunction036(PVOID, ULONG);\n\
    __declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T length) { return SystemFunction036(data, length); }\n";

pub fn web(bench: &Bench) -> Result {
    let (toolchain, lock) = (Toolchain::for_target(WEB)?, fs::read_to_string(root().join("Cargo.lock"))?);
    let version = lock
        .split_once("name = \"wasm-bindgen\"\nversion = \"")
        .and_then(|(_, rest)| rest.split('"').next())
        .unwrap_or_default();
    if !output(Command::new("wasm-bindgen").arg("--version"))
        .is_some_and(|found| found.trim().ends_with(version))
    {
        ensure(crate::packages::agreed("wasm-bindgen")?, "the web build needs wasm-bindgen")?;
        run(&mut cargo(&format!(
            "install --debug --locked wasm-bindgen-cli --bin wasm-bindgen --version {version}"
        )))?;
    }
    for (game, script) in GAMES {
        let (recording, hash) = record(bench, game, script)?;
        let folder = package(bench, game, "web", Some(&toolchain))?;
        let replayed = web::replay(bench, &folder, &recording)?;
        ensure(
            replayed == hash,
            format!("{game} ends with {hash} on Linux, and with {replayed} in Chromium"),
        )?;
        println!("{game}: {hash} on Linux and in Chromium");
        if game == "starship" {
            web::play_starship(bench, &folder)?
        } else {
            web::show(bench, &folder, game)?
        }
    }
    let project = bench.kept.join("examples");
    write_project(
        &project,
        &EXAMPLES.map(|name| (name, format!("examples/{name}.rs"))),
        "'physics2d', 'physics3d', 'terrain', 'tiled', 'fonts'",
    )?;
    run(Command::new("cp").arg("-R").arg(root().join("examples/assets")).arg(&project))?;
    EXAMPLES.iter().try_for_each(|name| {
        web::show(bench, &package_from(bench, &project, name, "web", Some(&toolchain))?, name)
    })
}

pub fn windows(bench: &Bench) -> Result {
    let (toolchain, prefix, desktop) =
        (Toolchain::for_target(WINDOWS)?, bench.kept.join("wine"), Desktop::start()?);
    let wine = |program: &Path| {
        let mut command = bench.command("wine", &bench.folder);
        command
            .arg(program)
            .env("WINEPREFIX", &prefix)
            .env("WINEDEBUG", "-all")
            .env("DISPLAY", &desktop.display);
        command.env("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe=").env("LC_ALL", "C.UTF-8");
        command
    };
    run(wine("wineboot".as_ref()).arg("--init"))?;
    let library = prefix.join("drive_c/windows/system32/bcryptprimitives.dll");
    if !library.exists() {
        fs::write(prefix.join("random.c"), RANDOM_FOR_WINE)?;
        run(Command::new("x86_64-w64-mingw32-gcc")
            .arg("-shared")
            .arg(prefix.join("random.c"))
            .args(["-ladvapi32", "-o"])
            .arg(library))?;
    }
    for (game, script) in GAMES {
        let (recording, hash) = record(bench, game, script)?;
        let program = package(bench, game, "windows", Some(&toolchain))?.join(game).with_extension("exe");
        let headers =
            output(Command::new("x86_64-w64-mingw32-objdump").arg("-p").arg(&program)).unwrap_or_default();
        ensure(headers.contains("(Windows GUI)"), format!("{game} would open a console"))?;
        let replayed = last_line(
            wine(&program).args(["--headless", "--replay"]).arg(recording.file_name().unwrap_or_default()),
        )?;
        ensure(
            replayed == hash,
            format!("{game} ends with {hash} on Linux, and with {replayed} under Wine"),
        )?;
        println!("{game}: {hash} on Linux and under Wine");

        let script = format!("set audio.volume 0.5; wait 120; screenshot {game}.png; quit");
        let mut window = Running(wine(&program).args(["--size", "640x360", "-c", &script]).spawn()?);
        ensure(window.0.wait()?.success(), format!("{game} fails in a window"))?;
        fs::copy(bench.folder.join(format!("{game}.png")), bench.kept.join(format!("{game}-windows.png")))?;
    }
    let mut users = fs::read_dir(prefix.join("drive_c/users"))?.flatten();
    ensure(
        users.any(|user| user.path().join("AppData/Roaming/fusee/starship/settings.toml").exists()),
        "the settings are not in AppData",
    )
}

/// Nothing here can run it.
pub fn macos(_: &Bench) -> Result {
    Toolchain::for_target(MAC)?.check("--features=fonts,tiled,terrain")
}

/// Gives the recording, and the line with its last hash.
fn record(bench: &Bench, game: &str, script: &str) -> Result<(PathBuf, String)> {
    let (program, recording) =
        (package(bench, game, "linux", None)?.join(game), bench.folder.join(game).with_extension("replay"));
    let hash = last_line(
        bench
            .command(program, &bench.folder)
            .args(["--headless", "--seed", "7", "-c", script, "--record"])
            .arg(&recording),
    )?;
    Ok((recording, hash))
}

fn last_line(command: &mut Command) -> Result<String> {
    let printed = output(command).ok_or_else(|| format!("{command:?} failed"))?;
    Ok(printed.lines().last().unwrap_or_default().trim().into())
}

/// Both games are programs of one package, so that each system builds the engine once.
fn package(bench: &Bench, game: &str, platform: &str, toolchain: Option<&Toolchain>) -> Result<PathBuf> {
    let programs = [
        ("starship", "games/starship/src/main.rs".into()),
        ("platformer3d", "examples/platformer3d.rs".into()),
    ];
    write_project(&bench.kept.join("games"), &programs, "'physics3d'")?;
    package_from(bench, &bench.kept.join("games"), game, platform, toolchain)
}

fn package_from(
    bench: &Bench,
    project: &Path,
    game: &str,
    platform: &str,
    toolchain: Option<&Toolchain>,
) -> Result<PathBuf> {
    let (mut tool, out) = (
        bench.command(target_folder().join("debug/fusee"), project),
        bench.folder.join(format!("{game} for {platform}")),
    );
    if let Some(toolchain) = toolchain {
        toolchain.lend(&mut tool)?;
    }
    run(tool.args(["package", "--bin", game, "--target", platform, "--out"]).arg(&out)).map(|()| out)
}

fn write_project(project: &Path, programs: &[(&str, String)], features: &str) -> Result {
    run(&mut cargo("build --workspace --all-features --bin fusee"))?;
    let [engine, starship] = ["crates/fusee", "games/starship"].map(|folder| root().join(folder));
    let programs: String = programs
        .iter()
        .map(|(name, file)| format!("[[bin]]\nname = '{name}'\npath = {:?}\n", root().join(file)))
        .collect();
    let manifest = format!(
        "[package]\nname = 'games'\nedition = '2024'\n[workspace]\n{programs}\
         [dependencies]\nfusee = {{ path = {engine:?}, features = [{features}] }}\nstarship = {{ path = {starship:?} }}\n\
         serde = {{ version = '1', features = ['derive'] }}\n[profile.release]\nopt-level = 1\nstrip = true\n",
    );
    fs::create_dir_all(project)?;
    fs::write(project.join("Cargo.toml"), manifest)?;
    Ok(fs::copy(root().join("Cargo.lock"), project.join("Cargo.lock")).map(drop)?)
}
