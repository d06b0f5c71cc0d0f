//! Starship and the 3D platformer, recorded on Linux and replayed on other systems.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
    thread,
    time::Duration,
};

use super::{Running, Sandbox, editing::Desktop, free_address, web};
use crate::{
    shell::{Result, cargo, command, ensure, output, root, run, target_folder},
    toolchain::{MAC, Toolchain, WEB, WINDOWS},
};

/// The games, each with its source file and the script that is recorded.
const GAMES: [(&str, &str, &str); 2] = [
    ("starship", "games/starship/src/main.rs", "autoplay; press start; wait 3600; quit"),
    (
        "platformer3d",
        "examples/platformer3d.rs",
        "axis move 0.3 1; wait 50; press jump; wait 30; release jump; axis move -0.6 1; wait 200; press jump; wait 320; quit",
    ),
];

/// Between them, these examples use every shader of the engine's, and each kind of a game's own. Browsers are
/// stricter with shaders.
const EXAMPLES: [&str; 16] = [
    "bounce",
    "shafts",
    "decals",
    "lens",
    "glass",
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

/// With an argument, this program starts to drag Starship's window by its title. Without one, it checks that
/// the window is still dragged, and lets go.
const DRAG_FOR_WINE: &str = r#"#include <windows.h>
int main(int count, char **arguments) {
    HWND window = FindWindowA(NULL, "Starship");
    GUITHREADINFO state = { sizeof state };
    if (!window) return 2;
    if (count > 1) PostMessageA(window, WM_SYSCOMMAND, SC_MOVE | HTCAPTION, 0);
    for (int tries = 0; tries < 200 && !(state.flags & GUI_INMOVESIZE); tries++) {
        Sleep(50);
        GetGUIThreadInfo(GetWindowThreadProcessId(window, NULL), &state);
    }
    if (count == 1) PostMessageA(window, WM_LBUTTONUP, 0, 0);
    return !(state.flags & GUI_INMOVESIZE);
}
"#;

pub fn install_wasm_bindgen() -> Result {
    let lock = fs::read_to_string(root().join("Cargo.lock"))?;
    let version = lock
        .split_once("name = \"wasm-bindgen\"\nversion = \"")
        .and_then(|(_, rest)| rest.split('"').next())
        .unwrap_or_default();
    let installed = output(&mut command("wasm-bindgen --version"));
    if !installed.is_some_and(|found| found.trim().ends_with(version)) {
        ensure(crate::packages::agreed("wasm-bindgen")?, "the web build needs wasm-bindgen")?;
        run(cargo("install --debug --locked wasm-bindgen-cli --bin wasm-bindgen --version").arg(version))?;
    }
    Ok(())
}

pub fn web(sandbox: &Sandbox) -> Result {
    install_wasm_bindgen()?;
    for (game, _, script) in GAMES {
        let (recording, hash) = record(sandbox, game, script)?;
        let folder = package(sandbox, &write_games(sandbox)?, game, "web")?;
        compare(game, &hash, &web::replay(sandbox, &folder, &recording)?, "in Chromium")?;
        if game == "starship" {
            web::play_starship(sandbox, &folder)?
        } else {
            web::show(sandbox, &folder, game)?
        }
    }
    let programs = EXAMPLES.map(|name| (name, format!("examples/{name}.rs")));
    let project = sandbox.kept.join("examples");
    write_project(&project, &programs, "'physics2d', 'physics3d', 'terrain', 'tiled', 'fonts'")?;
    run(Command::new("cp").arg("-R").arg(root().join("examples/assets")).arg(&project))?;
    EXAMPLES.iter().try_for_each(|name| web::show(sandbox, &package(sandbox, &project, name, "web")?, name))
}

/// Prepares Wine, and returns what makes a command that runs a program in it.
pub fn start_wine<'a>(sandbox: &'a Sandbox, desktop: &'a Desktop) -> Result<impl Fn(&Path) -> Command + 'a> {
    let wine = move |program: &Path| {
        let mut command = sandbox.command("wine", &sandbox.folder);
        command
            .arg(program)
            .env("WINEPREFIX", sandbox.kept.join("wine"))
            .env("WINEDEBUG", "-all")
            .env("DISPLAY", &desktop.display);
        command.env("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe=").env("LC_ALL", "C.UTF-8");
        command
    };
    run(wine("wineboot".as_ref()).arg("--init"))?;
    let library = sandbox.kept.join("wine/drive_c/windows/system32/bcryptprimitives.dll");
    if !library.exists() {
        compile_for_wine(RANDOM_FOR_WINE, &["-shared", "-ladvapi32"], &library)?;
    }
    Ok(wine)
}

pub fn windows(sandbox: &Sandbox) -> Result {
    let (prefix, desktop) = (sandbox.kept.join("wine"), Desktop::start()?);
    let wine = start_wine(sandbox, &desktop)?;
    for (game, _, script) in GAMES {
        let (recording, hash) = record(sandbox, game, script)?;
        let program =
            package(sandbox, &write_games(sandbox)?, game, "windows")?.join(game).with_extension("exe");
        let headers = output(command("x86_64-w64-mingw32-objdump -p").arg(&program)).unwrap_or_default();
        ensure(headers.contains("(Windows GUI)"), format!("{game} would open a console"))?;
        let name = recording.file_name().unwrap_or_default();
        let replayed = last_line(wine(&program).args(["--headless", "--replay"]).arg(name))?;
        compare(game, &hash, &replayed, "under Wine")?;

        let file = format!("{game}-windows.png");
        let script = format!("set audio.volume 0.5; wait 120; screenshot {file}; quit");
        let mut window = Running(wine(&program).args(["--size", "640x360", "-c", &script]).spawn()?);
        ensure(window.0.wait()?.success(), format!("{game} fails in a window"))?;
        fs::copy(sandbox.folder.join(&file), sandbox.kept.join(file))?;
        if game == "starship" {
            name_keys(sandbox, &desktop, || wine(&program))?;
            tick_while_dragged(sandbox, &wine, &program)?;
        }
    }
    let mut users = fs::read_dir(prefix.join("drive_c/users"))?.flatten();
    ensure(
        users.any(|user| user.path().join("AppData/Roaming/fusee/starship/settings.toml").exists()),
        "the settings are not in AppData",
    )
}

fn compile_for_wine(code: &str, flags: &[&str], out: &Path) -> Result {
    fs::write(out.with_extension("c"), code)?;
    run(Command::new("x86_64-w64-mingw32-gcc").arg(out.with_extension("c")).args(flags).arg("-o").arg(out))
}

/// With a French layout, the title screen must be that of a US one with Z and Q bound in place of W and A.
fn name_keys(sandbox: &Sandbox, desktop: &Desktop, starship: impl Fn() -> Command) -> Result {
    let picture = |layout: &str, bindings: &str| -> Result<Vec<u8>> {
        let file = format!("starship-windows-{layout}.png");
        let script = format!("{bindings}; step 5; screenshot {file}; set input default; quit");
        run(Command::new("setxkbmap").arg(layout).env("DISPLAY", &desktop.display))?;
        run(starship().args(["--size", "640x360", "--seed", "1", "-c", &script]))?;
        fs::copy(sandbox.folder.join(&file), sandbox.kept.join(&file))?;
        Ok(fs::read(sandbox.folder.join(file))?)
    };
    let french = picture("fr", "set input default")?;
    let rebound = picture("us", "set input.keys.thrust z; set input.keys.left q")?;
    ensure(french == rebound, "with a French layout, the hints do not say Z and Q")
}

/// A second of ticks must pass while the window is in the system's loop for moving it.
fn tick_while_dragged(sandbox: &Sandbox, wine: &dyn Fn(&Path) -> Command, program: &Path) -> Result {
    let drag = sandbox.kept.join("drag.exe");
    compile_for_wine(DRAG_FOR_WINE, &[], &drag)?;
    // Wine has that loop only for a window that it does not leave to the window manager.
    let set_managed = |answer: &str| {
        let key = r"HKCU\Software\Wine\AppDefaults\starship.exe\X11 Driver";
        run(wine("reg".as_ref()).args(["add", key, "/v", "Managed", "/d", answer, "/f"]))
    };
    set_managed("N")?;
    let address = free_address()?;
    let mut game = Running(wine(program).args(["--size", "320x200", "--console", &address]).spawn()?);
    let ask = |lines: &str| {
        let mut tool = sandbox.command("timeout", &sandbox.folder);
        tool.arg("30").arg(target_folder().join("debug/fusee")).args(["console", &address, "-c", lines]);
        output(&mut tool).is_some()
    };
    let has_started = (0..120).any(|_| {
        thread::sleep(Duration::from_millis(500));
        ask("wait 10")
    });
    set_managed("Y")?;
    ensure(has_started, "starship does not answer under Wine")?;
    run(wine(&drag).arg("start"))?;
    ensure(ask("wait 60"), "ticks stop while the window is dragged")?;
    run(&mut wine(&drag))?;
    ensure(ask("quit") && game.0.wait()?.success(), "starship does not end after its window was dragged")
}

/// Only checks that the engine compiles for macOS, since nothing here can run it.
pub fn macos(_: &Sandbox) -> Result {
    Toolchain::for_target(MAC)?.check("--features=fonts,tiled,terrain")
}

/// Records a game on Linux, and returns the recording and the line with its last hash.
fn record(sandbox: &Sandbox, game: &str, script: &str) -> Result<(PathBuf, String)> {
    let program = package(sandbox, &write_games(sandbox)?, game, "linux")?.join(game);
    let recording = sandbox.folder.join(game).with_extension("replay");
    let mut play = sandbox.command(program, &sandbox.folder);
    play.args(["--headless", "--seed", "7", "-c", script, "--record"]).arg(&recording);
    Ok((recording, last_line(&mut play)?))
}

/// Checks that a replay in another `place` ended with the same hash as the game did on Linux.
pub fn compare(game: &str, hash: &str, replayed: &str, place: &str) -> Result {
    ensure(replayed == hash, format!("{game} ends with {hash} on Linux, and with {replayed} {place}"))?;
    println!("{game}: {hash} on Linux and {place}");
    Ok(())
}

pub fn last_line(command: &mut Command) -> Result<String> {
    let printed = output(command).ok_or_else(|| format!("{command:?} failed"))?;
    Ok(printed.lines().last().unwrap_or_default().trim().into())
}

/// Both games are programs of one package, so that each system builds the engine once.
fn write_games(sandbox: &Sandbox) -> Result<PathBuf> {
    let programs = GAMES.map(|(name, file, _)| (name, file.into()));
    let project = sandbox.kept.join("games");
    write_project(&project, &programs, "'physics3d'").map(|()| project)
}

pub fn package(sandbox: &Sandbox, project: &Path, game: &str, platform: &str) -> Result<PathBuf> {
    let mut tool = sandbox.command(target_folder().join("debug/fusee"), project);
    let out = sandbox.folder.join(format!("{game} for {platform}"));
    let tool = match platform {
        "web" => Toolchain::for_target(WEB)?.lend(&mut tool)?,
        "windows" => Toolchain::for_target(WINDOWS)?.lend(&mut tool)?,
        _ => &mut tool,
    };
    run(tool.args(["package", "--bin", game, "--target", platform, "--out"]).arg(&out))?;
    Ok(out)
}

pub fn write_project(project: &Path, programs: &[(&str, String)], features: &str) -> Result {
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
