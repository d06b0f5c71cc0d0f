//! A disk cache for slow, repeatable work, keyed by the content of that work's inputs.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, Once},
    time::SystemTime,
};

use fusee_base::{files, hash_bytes};
use fusee_jobs::lock;

/// The least recently used results are deleted once all of them take more than this.
const FOLDER_LIMIT: u64 = 4 << 30;
const CHECKSUM_BYTES: usize = 8;

/// Keeps the results of slow work, such as compressed textures and tangents, from one run to the next.
///
/// A result is found by a hash of its inputs, so it is never stale. One that is damaged, or that cannot be stored, is
/// made again. Clones share the cache.
///
/// ```
/// use fusee::prelude::*;
///
/// fn sorted(bytes: &[u8], builder: &Builder) -> Vec<u8> {
///     builder.cache().get_or_make("sorted-1", &[bytes], || {
///         let mut sorted = bytes.to_vec();
///         sorted.sort();
///         sorted
///     })
/// }
/// ```
#[doc(alias("import_cache", "DerivedDataCache", "Library", "AssetProcessor"))]
#[derive(Clone, Default)]
pub struct Cache(Option<Arc<Folders>>);

struct Folders {
    /// The results that a packaged game came with.
    shipped: PathBuf,
    writable: Option<PathBuf>,
    used: Mutex<BTreeSet<String>>,
    pruned: Once,
}

impl Cache {
    /// The folder, within the assets folder, in which a packaged game has its results.
    pub const SHIPPED: &str = "fusee-cache";

    pub(super) fn new(assets_folder: &Path, writable: Option<PathBuf>) -> Self {
        let shipped = assets_folder.join(Self::SHIPPED);
        Self(Some(Arc::new(Folders { shipped, writable, used: Mutex::default(), pruned: Once::new() })))
    }

    /// Returns what `make` gave for these inputs in any earlier run, or else calls it and keeps the result.
    ///
    /// `make` must depend on the inputs alone. `kind` names the work, and must change whenever its result would.
    pub fn get_or_make(&self, kind: &str, inputs: &[&[u8]], make: impl FnOnce() -> Vec<u8>) -> Vec<u8> {
        let Some(folders) = &self.0 else { return make() };
        let (name, key) = name_of(kind, inputs);
        if let Some(result) = read_checked(&folders.shipped.join(&name), key) {
            return result;
        }
        let Some(folder) = &folders.writable else { return make() };
        let path = folder.join(&name);
        lock(&folders.used).insert(name);
        if let Some(result) = read_checked(&path, key) {
            #[expect(clippy::disallowed_methods, reason = "it only orders the files for pruning")]
            let touch = |file: fs::File| file.set_modified(SystemTime::now());
            _ = fs::File::options().append(true).open(&path).and_then(touch);
            return result;
        }
        folders.write(&path, key, make())
    }

    /// Reads what [`write_local`](Self::write_local) stored on this machine. It is never shipped with a game.
    #[doc(hidden)]
    pub fn read_local(&self, kind: &str, name: &str) -> Option<Vec<u8>> {
        let (name, key) = name_of(kind, &[name.as_bytes()]);
        read_checked(&self.0.as_ref()?.writable.as_ref()?.join(name), key)
    }

    /// Stores bytes under a name, in place of any that it had.
    #[doc(hidden)]
    pub fn write_local(&self, kind: &str, name: &str, bytes: Vec<u8>) {
        let (name, key) = name_of(kind, &[name.as_bytes()]);
        if let Some(folders) = &self.0
            && let Some(folder) = &folders.writable
        {
            folders.write(&folder.join(name), key, bytes);
        }
    }

    /// Whether there is a file with the result for these inputs. That file then counts as used.
    #[doc(hidden)]
    pub fn holds(&self, kind: &str, inputs: &[&[u8]]) -> bool {
        let Some(folders) = &self.0 else { return false };
        let (name, _) = name_of(kind, inputs);
        if files::exists(&folders.shipped.join(&name)) {
            return true;
        }
        let is_there = folders.writable.as_ref().is_some_and(|folder| files::exists(&folder.join(&name)));
        if is_there {
            lock(&folders.used).insert(name);
        }
        is_there
    }

    /// Lists the names of the files in the cache's folder that this run has read or written.
    #[doc(hidden)]
    pub fn files_used(&self) -> Vec<String> {
        self.0.as_ref().map_or_else(Vec::new, |folders| lock(&folders.used).iter().cloned().collect())
    }
}

impl Folders {
    /// The write need not be atomic, since a reader checks the sum. It gives the result back.
    fn write(&self, path: &Path, key: u64, mut result: Vec<u8>) -> Vec<u8> {
        let folder = path.parent().unwrap_or(path);
        self.pruned.call_once(|| prune(folder, FOLDER_LIMIT));
        result.reserve_exact(CHECKSUM_BYTES);
        result.extend(hash_bytes(key, &result).to_le_bytes());
        if let Err(error) = fs::create_dir_all(folder).and_then(|()| fs::write(path, &result)) {
            tracing::debug!("{}: not cached: {error}", path.display());
            _ = fs::remove_file(path);
        }
        result.truncate(result.len() - CHECKSUM_BYTES);
        result
    }
}

/// Returns the name of a result's file, and the seed of its checksum.
fn name_of(kind: &str, inputs: &[&[u8]]) -> (String, u64) {
    let key = [0, 1].map(|seed| {
        let start = hash_bytes(hash_bytes(seed, env!("CARGO_PKG_VERSION").as_bytes()), kind.as_bytes());
        inputs.iter().fold(start, |hash, input| hash_bytes(hash, input))
    });
    (format!("{}-{:016x}{:016x}", fusee_base::slug(kind), key[0], key[1]), key[0])
}

fn read_checked(path: &Path, seed: u64) -> Option<Vec<u8>> {
    if !files::exists(path) || files::refuse_streams(path).is_err() {
        return None;
    }
    let mut bytes = files::read_bytes(path, FOLDER_LIMIT).ok()?;
    let (result, checksum) = bytes.split_last_chunk::<CHECKSUM_BYTES>()?;
    if hash_bytes(seed, result) != u64::from_le_bytes(*checksum) {
        return None;
    }
    bytes.truncate(bytes.len() - CHECKSUM_BYTES);
    Some(bytes)
}

/// Deletes the least recently used results beyond `limit` bytes. Files with other names are not the cache's.
fn prune(folder: &Path, limit: u64) {
    let is_result = |name: &String| {
        name.rsplit_once('-').is_some_and(|(_, key)| key.len() == 32 && u128::from_str_radix(key, 16).is_ok())
    };
    let names = files::names_in(folder).into_iter().filter(is_result);
    let mut results: Vec<_> =
        names.filter_map(|name| Some((files::stamp(&folder.join(&name))?, name))).collect();
    results.sort_unstable();
    let mut total = 0;
    for ((_, bytes), name) in results.into_iter().rev() {
        total += bytes;
        if total > limit {
            _ = fs::remove_file(folder.join(name));
        }
    }
}

#[cfg(test)]
mod tests {
    use std::{cell::Cell, time::Duration};

    use super::*;

    /// Returns the result for an input, and whether it had to be made.
    fn doubled(cache: &Cache, input: &[u8]) -> (Vec<u8>, bool) {
        let was_made = Cell::new(false);
        let make = || {
            was_made.set(true);
            input.repeat(2)
        };
        (cache.get_or_make("doubled-1", &[input], make), was_made.get())
    }

    #[test]
    fn a_result_is_made_once_and_again_if_it_is_damaged() {
        let folder = tempfile::tempdir().unwrap();
        let open = || Cache::new(folder.path(), Some(folder.path().join("cache")));
        let cache = open();
        assert_eq!(doubled(&cache, b"abc"), (b"abcabc".to_vec(), true));
        let path = folder.path().join("cache").join(&cache.files_used()[0]);
        assert_eq!(doubled(&open(), b"abc"), (b"abcabc".to_vec(), false));
        let other = open();
        assert_eq!(doubled(&other, b"abd"), (b"abdabd".to_vec(), true));

        let whole = fs::read(&path).unwrap();
        let of_other_input = fs::read(path.with_file_name(&other.files_used()[0])).unwrap();
        let flipped = [b"x", &whole[1..]].concat();
        for damaged in [&whole[..0], &whole[..5], &whole[..whole.len() - 1], &flipped, &of_other_input] {
            fs::write(&path, damaged).unwrap();
            assert_eq!(doubled(&open(), b"abc"), (b"abcabc".to_vec(), true));
            assert_eq!(fs::read(&path).unwrap(), whole);
        }

        fs::rename(folder.path().join("cache"), folder.path().join(Cache::SHIPPED)).unwrap();
        assert_eq!(doubled(&Cache::new(folder.path(), None), b"abc"), (b"abcabc".to_vec(), false));
    }

    #[test]
    fn a_cache_that_cannot_be_written_or_is_shared_gives_the_same_results() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("file"), "").unwrap();
        let blocked = Cache::new(folder.path(), Some(folder.path().join("file/cache")));
        for _ in 0..2 {
            assert_eq!(doubled(&blocked, b"abc"), (b"abcabc".to_vec(), true));
        }
        std::thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| {
                    let cache = Cache::new(folder.path(), Some(folder.path().join("cache")));
                    for byte in 0..40 {
                        assert_eq!(doubled(&cache, &[byte; 50_000]).0, [byte; 100_000]);
                    }
                });
            }
        });
    }

    #[test]
    fn pruning_deletes_the_oldest_results_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let names =
            ["notes.txt".into(), format!("a-{:032x}", 1), format!("a-{:032x}", 2), format!("a-{:032x}", 0)];
        for (name, day) in names.iter().zip(1..) {
            let file = fs::File::create(folder.path().join(name)).unwrap();
            file.set_len(100).unwrap();
            file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(day * 86_400)).unwrap();
        }
        prune(folder.path(), 250);
        assert_eq!(names.map(|name| folder.path().join(name).exists()), [true, false, true, true]);
    }
}
