//! Skeletal animation: poses, IK goals, the [`Animator`] that plays and crossfades a model's clips, and `WithClips`,
//! which retargets clips from other files.
//!
//! An animator's state is only clips, times and weights. Poses are computed from that on demand.

#![warn(missing_docs)]

mod animator;
mod events;
mod goal;
mod item;
mod layer;
mod mistakes;
mod mixer;
mod overrides;
mod playback;
mod pose;
mod reference;
#[cfg(feature = "retargeting")]
mod retarget;
mod root_motion;
mod sprite_clip;
mod ticking;

pub use animator::Animator;
pub use goal::Goal;
pub use item::{BlendStops, ItemKey, MaskNodes, ModelItem, RootNode};
pub use layer::Layer;
pub use mixer::Mixer;
pub use playback::Playback;
pub use pose::Pose;
#[cfg(feature = "retargeting")]
pub use retarget::WithClips;
pub use root_motion::RootMotion;
pub use sprite_clip::SpriteClip;
pub use ticking::Ticking;

/// Replaces NaN and infinity with zero, so that one bad number does not break an animator for good.
fn finite_or_zero(number: f32) -> f32 {
    if number.is_finite() { number } else { 0.0 }
}
