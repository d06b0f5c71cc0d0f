//! Animators, and models drawn in a pose.

mod drawing;
mod figures;
mod goals;
mod layers;
mod names;
mod playing;
mod retargeting;
mod root_motion;
mod support;
