//! Files on a disk.

use std::{
    fs::{self, File, TryLockError},
    io::{self, ErrorKind, Read, Write},
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

use super::{explain, too_large};
use crate::{Context, Result};

/// Returns whether there is a file or a folder at the path.
pub fn exists(path: &Path) -> bool {
    path.exists()
}

/// Returns whether there is a folder at the path.
pub fn is_folder(path: &Path) -> bool {
    Path::new(".").join(path).is_dir()
}

/// Returns the length of a regular file, or `None` for anything else that is there.
pub fn size(path: &Path) -> io::Result<Option<u64>> {
    path.metadata().map(|found| found.is_file().then_some(found.len()))
}

/// Lists the names in a folder, in no order. A folder that cannot be read counts as empty.
pub fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
    entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect()
}

/// Deletes a file.
pub fn remove(path: &Path) -> io::Result<()> {
    fs::remove_file(path)
}

/// Reads a whole file of at most `limit` bytes. The error gives the cause, without the path.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let metadata = fs::metadata(path).map_err(|error| explain(path, &error))?;
    if metadata.is_dir() {
        return Err("this is a folder; name a file in it".into());
    }
    if metadata.len() > limit {
        return Err(too_large(limit));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    // Pipes and devices have no length to check beforehand.
    File::open(path)?.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit { Err(too_large(limit)) } else { Ok(bytes) }
}

/// Reads the first `count` bytes of a file, or all of a shorter one.
pub fn read_start(path: &Path, count: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(count).read_to_end(&mut bytes).map(|_| bytes)
}

/// Fails for a pipe, a socket or a device, on which a running game could wait for ever.
pub fn refuse_streams(path: &Path) -> Result {
    if path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir()) {
        return Err("this is not a regular file; save the data to one".into());
    }
    Ok(())
}

/// Runs `change`, which reads a file and replaces it, while no other process does the same.
pub fn with_lock<T>(path: &Path, change: impl FnOnce() -> Result<T>) -> Result<T> {
    const TRIES: u32 = 1000;
    let folder = folder_of(path);
    // The file itself is replaced, so its folder holds the lock. Windows cannot lock a folder.
    let open = || if cfg!(windows) { File::create(folder.join(".lock")) } else { File::open(&folder) };
    let lock = fs::create_dir_all(&folder).and_then(|()| open());
    let lock = lock.about(format_args!("{}: cannot write", path.display()))?;
    for _ in 0..TRIES {
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => thread::sleep(Duration::from_millis(2)),
            // Not every file system has locks.
            Ok(()) | Err(TryLockError::Error(_)) => return change(),
        }
    }
    Err("cannot write, since another copy of the game holds it locked; end that one").about(path.display())
}

/// Replaces a file atomically, making its folder if need be. Whatever happens, either the old or the new file
/// is there, whole.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result {
    // Renaming onto a link would replace the link and leave its target stale.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    // Renaming would also replace a device or a pipe, such as /dev/null.
    if fs::metadata(&target).is_ok_and(|metadata| !metadata.is_file()) {
        return fs::write(&target, bytes).about(format_args!("{}: cannot write", path.display()));
    }
    let mut draft = target.clone().into_os_string();
    draft.push(format!(".{}.fusee-draft", std::process::id()));
    let write = || {
        if let Some(folder) = target.parent() {
            fs::create_dir_all(folder)?;
        }
        remove_abandoned_drafts(&target);
        let mut file = File::create(&draft)?;
        // The lock tells other processes that this draft is not abandoned. Not every file system has locks.
        _ = file.try_lock();
        if let Ok(old) = fs::metadata(&target) {
            _ = file.set_permissions(old.permissions());
        }
        file.write_all(bytes)?;
        file.sync_all()?;
        fs::rename(&draft, &target)?;
        // Without syncing the folder, a power cut could undo the rename. Windows and some file systems cannot
        // sync one.
        _ = File::open(folder_of(&target)).and_then(|folder| folder.sync_all());
        io::Result::Ok(())
    };
    let written = write();
    if written.is_err() {
        _ = fs::remove_file(&draft);
    }
    written.about(format_args!("{}: cannot write", path.display()))
}

/// Writes a line to standard output. A reader that has gone away, as `head` does, is no failure.
pub fn print_line(line: &str) -> Result {
    match writeln!(io::stdout(), "{line}") {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.about("standard output"),
    }
}

fn folder_of(file: &Path) -> PathBuf {
    Path::new(".").join(file).with_file_name("")
}

/// Deletes the temporary files that processes left behind when they were killed while writing.
fn remove_abandoned_drafts(target: &Path) {
    let start = format!("{}.", target.file_name().unwrap_or_default().display());
    for entry in fs::read_dir(folder_of(target)).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let process =
            name.strip_prefix(&start).and_then(|rest| rest.strip_suffix(".fusee-draft")?.parse::<u32>().ok());
        if process.is_some() && File::open(entry.path()).is_ok_and(|draft| draft.try_lock().is_ok()) {
            _ = fs::remove_file(entry.path());
        }
    }
}
