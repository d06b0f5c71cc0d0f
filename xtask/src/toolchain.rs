//! Finds or fetches a Rust that can build for another system.

use std::{
    env,
    path::{Path, PathBuf},
    process::Command,
};

use crate::{
    packages::agreed,
    shell::{Result, ensure, output, run, target_folder},
};

pub const WEB: &str = "wasm32-unknown-unknown";
pub const WINDOWS: &str = "x86_64-pc-windows-gnu";
pub const MAC: &str = "aarch64-apple-darwin";
/// The oldest Rust version for which conda-forge has the libraries of other systems.
const FROM_CONDA: &str = "1.96.0";

pub struct Toolchain {
    target: &'static str,
    /// Where the toolchain is installed, or `None` for the one that runs this program.
    prefix: Option<PathBuf>,
}

impl Toolchain {
    /// Finds a toolchain for the target. A missing one comes from rustup or, where that fails, from
    /// conda-forge by micromamba.
    pub fn for_target(target: &'static str) -> Result<Self> {
        let library = output(Command::new("rustc").args(["--print=target-libdir", "--target", target]));
        if library.is_some_and(|folder| Path::new(folder.trim()).is_dir()) {
            return Ok(Self { target, prefix: None });
        }
        let prefix = target_folder().join("toolchain");
        // conda-forge has no library for MinGW, so that one is built from its source.
        let (package, folder) = if target == WINDOWS {
            ("rust-src".into(), "src")
        } else {
            (format!("rust-std-{target}"), target)
        };
        if !prefix.join("lib/rustlib").join(folder).is_dir() {
            let missing =
                format!("Rust's library for {target} is missing; get it with `rustup target add {target}`");
            ensure(agreed(&format!("Rust's library for {target}"))?, &missing)?;
            if output(Command::new("rustup").args(["target", "add", target])).is_some() {
                return Ok(Self { target, prefix: None });
            }
            let mut conda = Command::new("micromamba");
            conda.arg(if prefix.join("conda-meta").is_dir() { "install" } else { "create" });
            conda.args(["--yes", "--quiet", "--channel", "conda-forge", "--prefix"]).arg(&prefix);
            run(conda.args(["rust", &package].map(|name| format!("{name}={FROM_CONDA}"))))
                .map_err(|error| format!("{error}\n{missing}"))?;
        }
        Ok(Self { target, prefix: Some(prefix) })
    }

    /// Makes a command, and any cargo that it runs, use this toolchain.
    pub fn lend<'a>(&self, command: &'a mut Command) -> Result<&'a mut Command> {
        let Some(prefix) = &self.prefix else { return Ok(command) };
        let (programs, path) = (prefix.join("bin"), env::var_os("PATH").unwrap_or_default());
        command.env("PATH", env::join_paths([programs.clone()].into_iter().chain(env::split_paths(&path)))?);
        command.env("CARGO", programs.join("cargo")).env("CARGO_TARGET_DIR", target_folder().join("cross"));
        if self.target == WINDOWS {
            command.env("RUSTC_BOOTSTRAP", "1").env("CARGO_UNSTABLE_BUILD_STD", "std,panic_unwind");
        }
        Ok(command)
    }

    /// Has the compiler check the engine for this target.
    pub fn check(&self, features: &str) -> Result {
        let mut cargo =
            Command::new(self.prefix.as_ref().map_or("cargo".into(), |prefix| prefix.join("bin/cargo")));
        cargo.args(["clippy", "--locked", "--package", "fusee", "--target", self.target, features]);
        cargo.args(["--", "--deny", "warnings"]);
        run(self.lend(&mut cargo)?)
    }
}
