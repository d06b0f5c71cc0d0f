use std::{
    path::Path,
    process::{Child, Command},
};

/// The game, with no display, and with `home` for its working directory and the player's files.
pub fn starship(home: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_starship"));
    command.args(arguments).current_dir(home).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
        .env("XDG_CONFIG_HOME", home.join("config"))
        .env("XDG_DATA_HOME", home.join("data"))
        .env("XDG_RUNTIME_DIR", home);
    command
}

pub struct Finished {
    pub status: i32,
    pub output: String,
    pub errors: String,
}

pub fn finish(command: &mut Command) -> Finished {
    let ended = command.output().unwrap();
    let [output, errors] = [ended.stdout, ended.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Finished { status: ended.status.code().unwrap(), output, errors }
}

/// A process that does not outlive its test.
pub struct Guarded(pub Child);

impl Guarded {
    pub fn start(command: &mut Command) -> Self {
        let program = command.get_program().to_owned();
        Self(
            command
                .spawn()
                .unwrap_or_else(|error| panic!("{program:?}: {error}; `cargo xtask test` installs it")),
        )
    }

    /// Asks it to end, as Ctrl-C would, and gives its exit status.
    #[cfg(unix)]
    pub fn interrupt(&mut self) -> Option<i32> {
        if self.0.try_wait().ok()?.is_none() {
            Command::new("sh").args(["-c", &format!("kill {}", self.0.id())]).status().ok()?;
        }
        self.0.wait().ok()?.code()
    }
}

impl Drop for Guarded {
    fn drop(&mut self) {
        #[cfg(unix)]
        self.interrupt();
        _ = self.0.kill();
    }
}
