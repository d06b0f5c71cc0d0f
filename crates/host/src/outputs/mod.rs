//! The files that a run writes: those that flags ask for, and the recording of a crash.

mod crash;
mod kind;

use std::{
    fs,
    path::{Path, PathBuf},
};

use fusee_base::{Context, Result};
use fusee_sim::Runner;

pub use self::{
    crash::CrashFolder,
    kind::{OutputKind, refuse_pipe},
};
use crate::{arguments::OutputFiles, build_id::build_id, profiler};

/// The files that are written when the run ends.
#[derive(Default)]
pub struct Outputs {
    pub screenshot: Option<PathBuf>,
    trace: Option<PathBuf>,
    pub crashes: Option<CrashFolder>,
}

impl Outputs {
    /// Checks the files that flags name, starts the recording, and makes room for the sound file.
    /// Call it once the game has started, and so has named the files that it reads.
    pub fn open(files: &OutputFiles, runner: &mut Runner) -> Result<Self> {
        // All are checked before any is touched. Those that are written at the end are checked again then.
        let all = [
            (OutputKind::Recording, &files.record),
            (OutputKind::Screenshot, &files.screenshot),
            (OutputKind::Sound, &files.sound),
            (OutputKind::Trace, &files.trace),
        ];
        for (kind, path) in all {
            if let Some(path) = path {
                kind.check(path, runner)?;
            }
        }
        if let Some(path) = &files.record {
            record(path, runner)?;
        }
        if let Some(path) = &files.sound
            && cfg!(feature = "sound")
        {
            OutputKind::Sound.make_room(path, runner)?;
        }
        Ok(Self { screenshot: files.screenshot.clone(), trace: files.trace.clone(), crashes: None })
    }

    pub fn write_trace(&self, runner: &Runner) -> Result {
        let Some(path) = &self.trace else { return Ok(()) };
        OutputKind::Trace.check(path, runner)?;
        profiler::write_trace(path)
    }
}

fn record(path: &Path, runner: &mut Runner) -> Result {
    OutputKind::Recording.make_room(path, runner)?;
    let name = path.display().to_string();
    let folder = path.parent().unwrap_or(Path::new(""));
    let file = fs::create_dir_all(folder).and_then(|()| fs::File::create(path));
    runner.record(&name, Box::new(file.about(format_args!("{name}: cannot write"))?), &build_id())
}
