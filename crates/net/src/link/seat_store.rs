//! Keeps a client's seat tokens in files, so that they outlast its process.
//!
//! Each token has a file, which its holder keeps locked. So a second copy of the game leaves the seat alone while the
//! first one runs, and finds it free once the first has died.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use fusee_base::{Context, Result, stable_hash};

use crate::generate_token;

/// The most bytes in a token. Longer text is not a token of ours.
pub const LONGEST_TOKEN: usize = 64;
/// A file older than this is deleted, unless a running game holds it.
const LIFETIME: Duration = Duration::from_secs(7 * 24 * 60 * 60);
const EXTENSION: &str = "seat";

/// Where a client keeps the token of its seat.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum SeatStore {
    /// In memory only, so that a restart loses the seat.
    #[default]
    Memory,
    /// In a folder of this user's within the system's temporary folder.
    Temporary,
    /// In this folder, which is made when it is first needed.
    Folder(PathBuf),
}

/// The file of one token, which stays locked while this exists.
pub struct SeatFile {
    path: PathBuf,
    /// Closing the file releases the lock.
    file: File,
}

impl SeatStore {
    /// The files with tokens from `server`.
    pub(super) fn files_from(&self, server: &str) -> Vec<PathBuf> {
        let folder = self.folder().filter(|folder| check_private(folder).is_ok());
        let (Some(folder), Ok(prefix)) = (folder, prefix_of(server)) else { return Vec::new() };
        let is_from_server =
            |path: &PathBuf| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(&prefix));
        files_in(&folder).filter(is_from_server).collect()
    }

    /// A token from `server` that no running game holds.
    pub fn find(&self, server: &str) -> Option<(SeatFile, String)> {
        self.files_from(server).into_iter().filter_map(SeatFile::lock).find_map(|seat| {
            let token = io::read_to_string((&seat.file).take(LONGEST_TOKEN as u64)).ok()?;
            (!token.is_empty() && !token.contains('\0')).then_some((seat, token))
        })
    }

    /// Writes a token to a new locked file. Returns `None` for the store in memory.
    pub fn write(&self, server: &str, token: &str) -> Result<Option<SeatFile>> {
        let Some(folder) = self.folder() else { return Ok(None) };
        // The random part only tells copies of a game apart, and is no secret.
        let path = folder.join(format!("{}{}.{EXTENSION}", prefix_of(server)?, &generate_token()?[..8]));
        let write = || -> io::Result<File> {
            create_private(&folder)?;
            delete_expired(&folder);
            let mut file = File::create_new(&path)?;
            file.lock()?;
            file.write_all(token.as_bytes())?;
            Ok(file)
        };
        let file = write().about(format_args!("{}: cannot write", folder.display()))?;
        Ok(Some(SeatFile { path, file }))
    }

    fn folder(&self) -> Option<PathBuf> {
        match self {
            Self::Memory => None,
            #[cfg(unix)]
            Self::Temporary => Some(std::env::temp_dir().join(format!("fusee-seats-{}", user_id()))),
            #[cfg(not(unix))]
            Self::Temporary => Some(std::env::temp_dir().join("fusee-seats")),
            Self::Folder(folder) => Some(folder.clone()),
        }
    }
}

impl SeatFile {
    fn lock(path: PathBuf) -> Option<Self> {
        let file = File::options().read(true).write(true).open(&path).ok()?;
        file.try_lock().ok()?;
        Some(Self { path, file })
    }

    /// Deletes the file, and returns whether that worked.
    pub fn delete(self) -> bool {
        fs::remove_file(&self.path).is_ok()
    }
}

fn prefix_of(server: &str) -> Result<String> {
    Ok(format!("{:016x}-", stable_hash(&server)?))
}

fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == EXTENSION) && path.is_file())
}

fn delete_expired(folder: &Path) {
    let age = |path: &PathBuf| path.metadata().ok()?.modified().ok()?.elapsed().ok();
    for seat in files_in(folder).filter(|path| age(path) > Some(LIFETIME)).filter_map(SeatFile::lock) {
        seat.delete();
    }
}

fn create_private(folder: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)?;
    check_private(folder)
}

/// All users share the temporary folder, so another could have made this one first.
#[cfg(unix)]
fn check_private(folder: &Path) -> io::Result<()> {
    use std::os::unix::fs::MetadataExt;
    let metadata = folder.symlink_metadata()?;
    if metadata.is_dir() && metadata.uid() == user_id() && metadata.mode() & 0o077 == 0 {
        Ok(())
    } else {
        Err(io::Error::other("other users may be able to read this folder; delete it"))
    }
}

/// On Windows, the temporary and data folders are the user's own.
#[cfg(not(unix))]
fn check_private(_: &Path) -> io::Result<()> {
    Ok(())
}

#[cfg(unix)]
#[expect(unsafe_code, reason = "the standard library cannot tell the user's id")]
fn user_id() -> u32 {
    // SAFETY: the call takes nothing and cannot fail.
    unsafe { libc::geteuid() }
}
