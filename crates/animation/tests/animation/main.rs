//! Animators, and models drawn in a pose.

mod drawing;
#[cfg(feature = "retargeting")]
mod figures;
mod goals;
mod layers;
mod names;
mod playing;
#[cfg(feature = "retargeting")]
mod retargeting;
mod root_motion;
mod support;
