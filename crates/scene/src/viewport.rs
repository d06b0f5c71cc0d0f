//! The part of the window that a camera draws on.

use fusee_base::added_later;
use fusee_input::View;
use fusee_math::{Rect, Vec2};
use serde::{Serialize, Serializer};

/// From fractions of the window to whole pixels inside it. Neighbours meet with no gap.
pub(crate) fn in_pixels(viewport: Rect, view: View) -> Rect {
    let pixel = |fraction: Vec2| (fraction.max(Vec2::ZERO).min(Vec2::ONE) * view.size.as_vec2()).round();
    let min = pixel(viewport.min);
    Rect { min, max: pixel(viewport.max).max(min) }
}

pub(crate) fn whole_window() -> Rect {
    Rect::UNIT
}

/// [`added_later`] for a viewport, whose default is not that of a `Rect`.
pub(crate) fn unhashed_if_whole<S: Serializer>(viewport: &Rect, serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(PartialEq, Serialize)]
    #[serde(transparent)]
    struct Viewport(Rect);

    impl Default for Viewport {
        fn default() -> Self {
            Self(whole_window())
        }
    }

    added_later(&Viewport(*viewport), serializer)
}
