//! A view of a stage: its eye, and what lasts from one of its frames to the next.

pub mod eye;
pub mod haze;
pub mod history;
pub mod request;
pub mod scaling;
pub mod uniform;

use self::haze::haze_source;
use crate::features::ViewFeatures;

/// What every shader of a stage starts with.
pub fn view_source() -> String {
    ViewFeatures::wgsl() + &haze_source() + include_str!("view.wgsl")
}
