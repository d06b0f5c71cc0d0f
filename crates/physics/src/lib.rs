//! 2D and 3D physics on rapier, as plain values that a game keeps in its struct and steps.
//!
//! Each dimension compiles `shared/` against its own rapier, and adds what only it has.

#![warn(missing_docs)]

#[cfg(feature = "dim2")]
pub mod dim2;
#[cfg(feature = "dim3")]
pub mod dim3;
#[cfg(any(feature = "dim2", feature = "dim3"))]
mod finite;
