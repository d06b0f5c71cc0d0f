use std::fmt::Debug;

use glam::{DVec2, IVec2, ivec2};

use super::Hex;

/// The coordinates of a cell: an `IVec2` for a square, or a [`Hex`].
pub trait GridCell: Copy + Debug + Eq + From<IVec2> + Into<IVec2> {
    /// The steps to the cells that share a side, in order round it.
    #[doc(hidden)]
    const SIDES: &[IVec2];

    /// The cell whose middle is nearest to coordinates that need not be whole.
    #[doc(hidden)]
    fn nearest_to(coordinates: DVec2) -> Self;

    /// The fewest steps across sides that add up to an offset.
    #[doc(hidden)]
    fn steps_in(offset: DVec2) -> f64;

    #[doc(hidden)]
    #[inline]
    fn step(self, offset: IVec2) -> Self {
        self.into().wrapping_add(offset).into()
    }

    /// The four or six cells that share a side with it.
    fn neighbors(self) -> impl Iterator<Item = Self> {
        Self::SIDES.iter().map(move |&side| self.step(side))
    }
}

impl GridCell for IVec2 {
    const SIDES: &[IVec2] = &[Self::X, Self::Y, Self::NEG_X, Self::NEG_Y];

    fn nearest_to(coordinates: DVec2) -> Self {
        (coordinates + 0.5).floor().as_ivec2()
    }

    fn steps_in(offset: DVec2) -> f64 {
        offset.abs().element_sum()
    }
}

impl GridCell for Hex {
    const SIDES: &[IVec2] =
        &[ivec2(1, 0), ivec2(0, 1), ivec2(-1, 1), ivec2(-1, 0), ivec2(0, -1), ivec2(1, -1)];

    fn nearest_to(coordinates: DVec2) -> Self {
        // The three cube coordinates add up to zero, so the one that rounds worst follows from the others.
        let cube = coordinates.extend(-coordinates.element_sum());
        let mut rounded = cube.round();
        let excess = rounded.element_sum();
        let worst = (rounded - cube).abs().max_position();
        rounded[worst] -= excess;
        rounded.truncate().as_ivec2().into()
    }

    fn steps_in(offset: DVec2) -> f64 {
        offset.abs().max_element().max(offset.element_sum().abs())
    }
}
