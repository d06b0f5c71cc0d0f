//! Installs what is missing on Debian and Ubuntu.

use std::io::{self, IsTerminal};

use crate::shell::{Result, cargo, command, output, run};

/// The packages for building with sound and gamepads, and the Vulkan, X11 and Wayland libraries that a
/// running game loads.
pub const TO_PLAY: &[&str] = &[
    "pkg-config",
    "libasound2-dev",
    "libudev-dev",
    "libvulkan1",
    "mesa-vulkan-drivers",
    "libxkbcommon-x11-0",
    "libxcursor1",
    "libxi6",
    "libx11-xcb1",
    "libwayland-client0",
];

/// The packages for the tests that play in real windows or compare with other programs, for Doom's levels,
/// and for running and linting the scripts.
pub const TO_TEST: &[&str] = &[
    "xvfb",
    "xdotool",
    "x11-xkb-utils",
    "openbox",
    "weston",
    "python3",
    "flake8",
    "mypy",
    "shellcheck",
    "eslint",
    "node-typescript",
    "tiled",
    "ffmpeg",
    "gltfpack",
    "fonts-dejavu-core",
    "freedoom",
];

/// The packages for the checks of `cargo xtask ship`.
pub const TO_SHIP: &[&str] = &["gcc-mingw-w64-x86-64", "wine", "wine64", "chromium", "git"];

pub fn install(packages: &[&str]) -> Result {
    if output(&mut command("apt-get --version")).is_none() {
        if cfg!(target_os = "linux") {
            eprintln!(
                "This is not Debian or Ubuntu; make sure that it has the likes of: {}",
                packages.join(" ")
            );
        }
        return Ok(());
    }
    let is_installed = |package: &str| {
        let states = output(command("dpkg-query --show --showformat=${db:Status-Status}\n").arg(package));
        states.is_some_and(|states| states.lines().any(|state| state == "installed"))
    };
    let missing: Vec<&str> = packages.iter().copied().filter(|package| !is_installed(package)).collect();
    if missing.is_empty() || !agreed(&format!("these system packages: {}", missing.join(" ")))? {
        return Ok(());
    }
    let is_root = output(&mut command("id -u")).is_some_and(|id| id.trim() == "0");
    let prefix = if is_root { "env" } else { "sudo" };
    let apt = || command(&format!("{prefix} DEBIAN_FRONTEND=noninteractive apt-get --quiet --yes"));
    // One broken source of packages fails the update, but need not keep these from being installed.
    _ = run(apt().arg("update"));
    run(apt().args(["install", "--no-install-recommends"]).args(&missing))
        .map_err(|error| format!("{error}; install these as root: {}", missing.join(" ")).into())
}

pub fn install_components() -> Result {
    for (subcommand, component) in [("fmt", "rustfmt"), ("clippy", "clippy")] {
        if output(&mut cargo(&format!("{subcommand} --version"))).is_none() && agreed(component)? {
            run(command("rustup component add").arg(component))?;
        }
    }
    Ok(())
}

/// Asks whether to install something. Without a terminal, the answer is yes.
pub fn agreed(what: &str) -> Result<bool> {
    if !io::stdin().is_terminal() {
        return Ok(true);
    }
    eprint!("Install {what}? [Y/n] ");
    let mut answer = String::new();
    let has_answered = io::stdin().read_line(&mut answer)? > 0;
    Ok(has_answered && matches!(answer.trim().to_lowercase().as_str(), "" | "y" | "yes"))
}
