use std::{
    fs,
    panic::{AssertUnwindSafe, catch_unwind},
    path::{Path, PathBuf},
    time::{SystemTime, UNIX_EPOCH},
};

use fusee_base::{Context, Result};
use fusee_sim::Runner;

use crate::build_id::build_id;
use crate::{Config, folders::PlayerFolders};

const CRASHES_KEPT: usize = 10;
const PREFIX: &str = "crash-";

/// The folder in which a panic leaves its recording, and a desync its saves.
pub struct CrashFolder {
    path: PathBuf,
    headless: bool,
    /// The words that the program needs before the game's flags, as in `fusee view`.
    subcommand: Vec<String>,
}

impl CrashFolder {
    pub fn of_game(config: &Config, id: &str, headless: bool) -> Option<Self> {
        let own_count = config.arguments.as_ref().map_or(usize::MAX, Vec::len);
        let words = std::env::args_os().skip(1);
        let count = words.len().saturating_sub(own_count);
        let subcommand = words.take(count).map(|word| for_shell(word.as_ref())).collect();
        Some(Self { path: PlayerFolders::of_game(config, id).data?.join("crashes"), headless, subcommand })
    }

    fn new_file(&self) -> Result<(PathBuf, fs::File)> {
        let path = self.path.join(self.make_room(PREFIX)? + ".replay");
        Ok((path.clone(), fs::File::create(path)?))
    }

    /// Deletes the oldest files that start with `prefix`, and returns the start of a name for a new one.
    fn make_room(&self, prefix: &str) -> Result<String> {
        fs::create_dir_all(&self.path)?;
        let is_crash =
            |path: &PathBuf| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(prefix));
        let mut earlier: Vec<_> =
            fs::read_dir(&self.path)?.flatten().map(|entry| entry.path()).filter(is_crash).collect();
        earlier.sort();
        for old in earlier.iter().rev().skip(CRASHES_KEPT - 1) {
            _ = fs::remove_file(old);
        }
        #[expect(clippy::disallowed_methods, reason = "it only names the file")]
        let milliseconds = SystemTime::now().duration_since(UNIX_EPOCH)?.as_millis();
        Ok(format!("{prefix}{milliseconds:015}"))
    }

    /// Writes this machine's state and the match's after a desync, and keeps only those of the last few.
    #[cfg(feature = "online")]
    pub fn write_desync(&self, tick: u64, saves: &[Vec<u8>; 2]) -> Result<[PathBuf; 2]> {
        let stem = self.make_room("desync-")?;
        let paths = ["here", "match"].map(|whose| self.path.join(format!("{stem}-tick-{tick}-{whose}.save")));
        paths
            .iter()
            .zip(saves)
            .try_for_each(|(path, save)| fusee_base::files::write_atomically(path, save))?;
        Ok(paths)
    }

    /// Writes a recording of the run, and logs how to play it. This is called while a panic unwinds.
    pub fn write_recording(&self, runner: &mut Runner) {
        let mut write = || -> Result<PathBuf> {
            let (path, file) = self.new_file().about(self.path.display())?;
            runner.record_crash(&path.display().to_string(), Box::new(file), &build_id()).map(|()| path)
        };
        // This runs the game's code for saving, and a second panic would abort without a word.
        match catch_unwind(AssertUnwindSafe(&mut write)).unwrap_or_else(|_| Err("that panicked too".into())) {
            Ok(path) => {
                let program = for_shell(&std::env::current_exe().unwrap_or_default());
                let subcommand: String = self.subcommand.iter().map(|word| format!(" {word}")).collect();
                let headless = if self.headless { " --headless" } else { "" };
                let command = format!("{program}{subcommand}{headless} --replay {}", for_shell(&path));
                tracing::error!("the game crashed. This command plays the run up to the crash:\n{command}");
            }
            Err(error) => {
                tracing::error!("the game crashed, and no recording of it could be written: {error}")
            }
        }
    }
}

fn for_shell(path: &Path) -> String {
    let text = path.display().to_string();
    if cfg!(windows) { format!("\"{text}\"") } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
