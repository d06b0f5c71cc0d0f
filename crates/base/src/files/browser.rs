//! Files in a web page. `disk.rs` describes each function.

#![allow(missing_docs)]

use std::{
    io::{self, ErrorKind},
    path::{Component, Path},
};

use super::{explain, too_large};
use crate::{Result, page};

pub fn exists(path: &Path) -> bool {
    size(path).is_ok()
}

pub fn is_folder(path: &Path) -> bool {
    matches!(size(path), Ok(None))
}

pub fn size(path: &Path) -> io::Result<Option<u64>> {
    match page::size(&key(path)) {
        None if names_in(path).is_empty() => Err(ErrorKind::NotFound.into()),
        size => Ok(size.map(u64::from)),
    }
}

pub fn names_in(folder: &Path) -> Vec<String> {
    page::names_in(&key(folder))
}

pub fn remove(path: &Path) -> io::Result<()> {
    size(path).map(|_| page::remove(&key(path)))
}

pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    match size(path).map_err(|error| explain(path, &error))? {
        Some(size) if size > limit => Err(too_large(limit)),
        _ => Ok(page::read(&key(path)).ok_or("this is a folder; name a file in it")?),
    }
}

pub fn read_start(path: &Path, count: u64) -> io::Result<Vec<u8>> {
    let mut bytes = page::read(&key(path)).ok_or(ErrorKind::NotFound)?;
    bytes.truncate(count as usize);
    Ok(bytes)
}

pub fn refuse_streams(_: &Path) -> Result {
    Ok(())
}

pub fn with_lock<T>(_: &Path, change: impl FnOnce() -> Result<T>) -> Result<T> {
    change()
}

pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result {
    match page::write(&key(path), bytes) {
        Some(cause) => Err(format!("{}: cannot write: {cause}", path.display()).into()),
        None => Ok(()),
    }
}

pub fn print_line(line: &str) -> Result {
    page::print(line);
    Ok(())
}

/// Normalises a path. Players' saves are stored under this key.
fn key(path: &Path) -> String {
    let mut parts = Vec::new();
    for part in path.components() {
        match part {
            Component::Normal(name) => parts.push(name.to_string_lossy()),
            Component::ParentDir => _ = parts.pop(),
            _ => {}
        }
    }
    parts.join("/")
}
