//! Keeps the files that a run writes from replacing what they should not.

use std::{
    fs,
    path::{Path, PathBuf},
};

use fusee_base::{Context, Result, files};
use fusee_sim::Runner;

/// A kind of file that a run writes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OutputKind {
    Save,
    Recording,
    Screenshot,
    Sound,
    Trace,
}

impl OutputKind {
    /// The kind's name, and the magic bytes that such a file starts with, with `?` for any byte.
    fn name_and_signature(self) -> (&'static str, &'static [u8]) {
        match self {
            Self::Save => ("a save", b"FUSEESAV"),
            Self::Recording => ("a recording", b"FUSEEREC"),
            Self::Screenshot => ("a PNG picture", b"\x89PNG\r\n\x1a\n"),
            Self::Sound => ("a WAV file", b"RIFF????WAVE"),
            Self::Trace => ("a trace", b"{\"traceEvents\":"),
        }
    }

    /// Fails if `path` is a file of another kind, or a file that the run reads.
    pub fn check(self, path: &Path, runner: &Runner) -> Result {
        if !matches!(files::size(path), Ok(Some(1..))) {
            return Ok(());
        }
        let (name, signature) = self.name_and_signature();
        let start = files::read_start(path, signature.len() as u64).about(path.display())?;
        let is_same_kind = start.len() == signature.len()
            && start.iter().zip(signature).all(|(found, wanted)| found == wanted || *wanted == b'?');
        let cause = if !is_same_kind {
            format!("it is not {name}")
        } else if runner.input_files().iter().any(|input| real_path(input) == real_path(path)) {
            "this run reads it".into()
        } else {
            return Ok(());
        };
        Err(refusal(path, &cause).into())
    }

    /// Checks, as [`check`](Self::check) does, a file that is written as the run goes. The game could load such a
    /// file after it was emptied, so a sound must not be among the assets.
    ///
    /// This removes an earlier output, so that any hard link to that keeps its contents.
    pub fn make_room(self, path: &Path, runner: &Runner) -> Result {
        self.check(path, runner)?;
        if !matches!(files::size(path), Ok(Some(1..))) {
            return Ok(());
        }
        let (real, assets_folder) = (real_path(path), runner.assets().folder());
        // A game whose assets are named from the working directory has no folder of its own.
        let is_an_asset = !assets_folder.as_os_str().is_empty() && real.starts_with(real_path(assets_folder));
        if self == Self::Sound && is_an_asset {
            return Err(refusal(path, "it is among the game's assets").into());
        }
        files::remove(&real).about(format_args!("{}: cannot write", path.display()))
    }
}

/// Fails if `path` is a named pipe. A command must not wait for a pipe's reader, since the game stands still
/// meanwhile.
pub fn refuse_pipe(path: &Path) -> Result {
    #[cfg(unix)]
    if path.metadata().is_ok_and(|found| std::os::unix::fs::FileTypeExt::is_fifo(&found.file_type())) {
        return Err("this is a pipe, which could hold up the game; name a regular file")
            .about(path.display());
    }
    #[cfg(not(unix))]
    let _ = path;
    Ok(())
}

fn refusal(path: &Path, cause: &str) -> String {
    format!(
        "{}: the file is not overwritten, since {cause}; choose another name, or delete it first",
        path.display()
    )
}

fn real_path(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}
