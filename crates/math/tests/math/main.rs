//! The crate's tests, in one binary so that they link once.

mod curves;
mod rays;
mod transforms;
mod tweens;
