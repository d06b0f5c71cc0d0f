//! Mixing and playing sound.
