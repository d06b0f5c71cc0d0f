use fusee_draw::Camera3d;
use fusee_math::{Rect, Transform, Vec3};

use crate::Cue;

/// The place from which spatial sounds are heard.
#[doc(alias("AudioListener", "SpatialListener"))]
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Listener {
    /// Where the listener is.
    pub position: Vec3,
    /// The direction of its right ear.
    pub right: Vec3,
    /// A sound is panned wholly to one side only when it is this far out, so that one which passes by does not jump.
    pub width: f32,
    /// Up to this distance, sounds play at their full volume.
    pub near: f32,
    /// From this distance on, they are silent.
    pub far: f32,
    /// The one player whose machine uses it in an online match.
    pub player: Option<u8>,
}

impl From<Transform> for Listener {
    fn from(transform: Transform) -> Self {
        Self {
            position: transform.position,
            right: transform.right(),
            width: 0.5,
            near: 2.0,
            far: 100.0,
            player: None,
        }
    }
}

impl From<Camera3d> for Listener {
    fn from(camera: Camera3d) -> Self {
        camera.transform.into()
    }
}

/// A listener in the middle of what a 2D game shows, with a range that suits the size of that.
impl From<Rect> for Listener {
    fn from(view: Rect) -> Self {
        let (position, half) = (view.center().extend(0.0), view.size().abs() / 2.0);
        let reach = half.max_element();
        Self { position, right: Vec3::X, width: half.x, near: reach * 0.6, far: reach * 4.0, player: None }
    }
}

impl Cue<'_, Listener> {
    /// In an online match, uses the listener only on this player's machine.
    pub fn only_for(self, player: u8) -> Self {
        self.change(|listener| listener.player = Some(player))
    }

    /// Sets the attenuation: sounds are at full volume up to the distance `near`, and silent from `far` on.
    #[track_caller]
    pub fn range(self, near: f32, far: f32) -> Self {
        self.set("range", &[near, far], |listener| (listener.near, listener.far) = (near, far))
    }
}
