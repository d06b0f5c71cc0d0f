//! The crate's tests, in one binary so that they link once.

mod picking;
mod support;
