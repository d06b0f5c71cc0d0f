//! What every other part of Fusee stands on: errors, [`Pool`], stable hashes, [`Tree`] and safe file access.

#![warn(missing_docs)]

mod error;
mod faults;
pub mod files;
mod hash;
mod names;
#[cfg(target_family = "wasm")]
pub mod page;
mod pool;
mod tree;

pub use error::{Context, Error, LoggedError, Result, UsageError};
pub use faults::{Faults, log_bad_call};
pub use hash::{BytesHasher, StableHasher, hash_bytes, stable_hash, unhashed};
pub use names::{nearest_name, short_type_name, slug, unknown_name};
pub use pool::{Id, Pool};
pub use tree::Tree;
