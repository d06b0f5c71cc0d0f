//! Reads DDS and KTX2 files, which hold texels in a GPU's own formats.

// Each container has some formats that the other lacks.
#![cfg_attr(not(all(feature = "dds", feature = "ktx2")), allow(dead_code))]

#[cfg(feature = "ktx2")]
mod basis;
mod bc;
pub mod compressed;
#[cfg(feature = "dds")]
pub mod dds;
mod encoding;
#[cfg(feature = "ktx2")]
pub mod ktx2;
mod layout;
#[cfg(feature = "ktx2")]
mod mobile;
mod plain;

pub use layout::Layout;
