//! Reading and writing files, with errors that say what to do.

use std::{
    fs::{self, File},
    io::{self, ErrorKind, Read, Write},
    path::{Path, PathBuf},
};

use crate::{Context, Result};

/// The largest text file (script, settings, rules) that is read, in bytes.
pub const TEXT_LIMIT: u64 = 16 << 20;

/// A whole file of at most `limit` bytes. The error gives the cause, without the path.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let too_large = || format!("the file is over the limit of {} MiB", limit >> 20).into();
    let metadata = fs::metadata(path).map_err(|error| explain(path, &error))?;
    if metadata.is_dir() {
        return Err("this is a folder; name a file in it".into());
    }
    if metadata.len() > limit {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    // Pipes and devices have no length to check beforehand.
    File::open(path)?.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}

/// A UTF-8 file, less its byte-order mark. The error names the path.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = read_bytes(path, TEXT_LIMIT).about(path.display())?;
    text_of(&bytes).map(str::to_owned).about(path.display())
}

/// UTF-8 bytes as text, less the byte-order mark.
pub fn text_of(bytes: &[u8]) -> Result<&str> {
    let text = str::from_utf8(bytes).map_err(|error| {
        let line = bytes[..error.valid_up_to()].iter().filter(|&&byte| byte == b'\n').count() + 1;
        format!("line {line} is not UTF-8 text; save the file as UTF-8")
    })?;
    Ok(text.strip_prefix('\u{feff}').unwrap_or(text))
}

/// Replaces a file, making its folder if need be. Whatever happens, the old or the new one is whole.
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
        target.parent().map_or(Ok(()), fs::create_dir_all)?;
        remove_abandoned_drafts(&target);
        let mut file = File::create(&draft)?;
        // Tells others that this draft is not abandoned. Not every file system can.
        _ = file.try_lock();
        fs::metadata(&target).into_iter().for_each(|old| _ = file.set_permissions(old.permissions()));
        file.write_all(bytes)?;
        file.sync_all()?;
        fs::rename(&draft, &target)
    };
    write()
        .inspect_err(|_| _ = fs::remove_file(&draft))
        .about(format_args!("{}: cannot write", path.display()))
}

/// Writes a line to standard output. A reader that has gone away, as `head` does, is no failure.
pub fn print_line(line: &str) -> Result {
    match writeln!(io::stdout(), "{line}") {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.about("standard output"),
    }
}

/// A process that is killed while it writes leaves its draft behind.
fn remove_abandoned_drafts(target: &Path) {
    let start = format!("{}.", target.file_name().unwrap_or_default().display());
    for entry in fs::read_dir(Path::new(".").join(target).with_file_name("")).into_iter().flatten().flatten()
    {
        let name = entry.file_name().to_string_lossy().into_owned();
        let process =
            name.strip_prefix(&start).and_then(|rest| rest.strip_suffix(".fusee-draft")?.parse::<u32>().ok());
        if process.is_some() && File::open(entry.path()).is_ok_and(|draft| draft.try_lock().is_ok()) {
            _ = fs::remove_file(entry.path());
        }
    }
}

/// For a path that does not exist: a remark on the one that differs only in letter case, or nothing.
pub fn letter_case_hint(path: &Path) -> String {
    let mut found = PathBuf::new();
    let mut differing = Vec::new();
    for part in path {
        if differing.is_empty() && found.join(part).exists() {
            found.push(part);
            continue;
        }
        let wanted = part.to_string_lossy().to_lowercase();
        let entries = fs::read_dir(Path::new(".").join(&found)).into_iter().flatten().flatten();
        let mut names = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
        let Some(name) = names.find(|name| name.to_lowercase() == wanted) else {
            return String::new();
        };
        found.push(&name);
        differing.push(name);
    }
    if differing.is_empty() {
        return String::new();
    }
    format!(" (there is {:?}; letter case matters on this system)", differing.join("/"))
}

fn explain(path: &Path, error: &io::Error) -> String {
    match error.kind() {
        ErrorKind::NotFound => format!("not found{}", letter_case_hint(path)),
        _ => error.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_loses_its_byte_order_mark_and_other_encodings_are_named() {
        assert_eq!(text_of(b"\xef\xbb\xbfquit").unwrap(), "quit");
        let error = text_of(b"ok\ncaf\xe9").unwrap_err().to_string();
        assert!(error.contains("line 2") && error.contains("UTF-8"), "{error}");
    }

    #[test]
    fn a_file_over_the_limit_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/big");
        write_atomically(&path, &vec![0; (1 << 20) + 1]).unwrap();
        assert!(read_bytes(&path, 1 << 20).unwrap_err().to_string().contains("limit of 1 MiB"));
        assert_eq!(read_bytes(&path, 2 << 20).unwrap().len(), (1 << 20) + 1);
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_missing_file_names_its_twin_in_another_case() {
        let folder = tempfile::tempdir().unwrap();
        write_atomically(&folder.path().join("Art/Skin.PNG"), b"").unwrap();
        let error = read_text(&folder.path().join("art/skin.png")).unwrap_err().to_string();
        assert!(error.contains("skin.png: not found (there is \"Art/Skin.PNG\""), "{error}");
    }
}
