//! The crate's tests, in one binary so that they link once.

mod controls;
mod focus;
mod layout;
mod scrolling;
mod support;
mod typing;
