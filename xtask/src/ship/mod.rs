//! The slow checks: from installing the tool to playing what it packages, on each system that can be run here.

mod browser;
mod editing;
mod formats;
mod installing;
mod online;
mod systems;
mod web;

use std::{
    env, fs,
    net::TcpListener,
    path::{Path, PathBuf},
    process::{Child, Command},
};

use crate::{
    packages,
    shell::{Result, ensure, target_folder},
};

type Check = fn(&Sandbox) -> Result;

const CHECKS: [(&str, Check); 7] = [
    ("git", installing::from_git),
    ("packages", installing::from_packages),
    ("web", systems::web),
    ("formats", formats::on_the_web),
    ("windows", systems::windows),
    ("online", online::across_systems),
    ("macos", systems::macos),
];

/// The folders that the checks work in.
pub struct Sandbox {
    /// A scratch folder outside the checkout, with a name that is awkward on purpose.
    folder: PathBuf,
    /// The folder for what is worth keeping: builds and pictures.
    kept: PathBuf,
}

impl Sandbox {
    /// Makes a command that builds into the target folder that all checks share.
    fn command(&self, program: impl AsRef<Path>, folder: &Path) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .current_dir(folder)
            .env("CARGO_TARGET_DIR", self.kept.join("target"))
            .env_remove("CARGO_MANIFEST_DIR")
            .env("XDG_CONFIG_HOME", self.folder.join("config"))
            .env("XDG_DATA_HOME", self.folder.join("data"))
            .env("FUSEE_CONSOLE_TOKEN", "shipping");
        command
    }
}

/// A child process that is killed when its check ends.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// An address on loopback that nothing listens on.
fn free_address() -> Result<String> {
    Ok(TcpListener::bind("127.0.0.1:0")?.local_addr()?.to_string())
}

pub fn ship(chosen: &[&str]) -> Result {
    let names = CHECKS.map(|(name, _)| name);
    ensure(chosen.iter().all(|name| names.contains(name)), format!("the checks are {}", names.join(", ")))?;
    packages::install(&[packages::TO_PLAY, packages::TO_TEST, packages::TO_SHIP].concat())?;
    let sandbox = Sandbox {
        folder: env::temp_dir().join(format!("fusée ship {}", std::process::id())),
        kept: target_folder().join("ship"),
    };
    fs::create_dir(&sandbox.folder)?;
    fs::create_dir_all(&sandbox.kept)?;
    for (name, check) in CHECKS {
        if chosen.is_empty() || chosen.contains(&name) {
            check(&sandbox)?;
            println!("{name}: passed");
        }
    }
    Ok(fs::remove_dir_all(&sandbox.folder)?)
}
