//! The crate's tests, in one binary so that they link once.

mod animation;
mod graph;
mod picking;
mod sea;
mod support;
