use std::ops::{Add, Mul, Sub};

use glam::{IVec2, dvec2, ivec2};
use serde::{Deserialize, Serialize};

use super::GridCell;

/// A hex in axial coordinates. A [`GridLayout`](super::GridLayout) says where it lies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Hex {
    /// The column.
    pub q: i32,
    /// The row. Its axis is a sixth of a turn from that of `q`.
    pub r: i32,
}

impl Hex {
    /// The hex at (0, 0).
    pub const ZERO: Self = Self::new(0, 0);

    /// From its axial coordinates.
    pub const fn new(q: i32, r: i32) -> Self {
        Self { q, r }
    }

    /// From a place in a rectangular map of pointy hexes, whose odd rows are shifted by half a hex towards +X.
    pub const fn from_shifted_rows(place: IVec2) -> Self {
        Self::new(place.x.wrapping_sub(place.y >> 1), place.y)
    }

    /// From a place in a rectangular map of flat hexes, whose odd columns are shifted by half a hex towards +Y.
    pub const fn from_shifted_columns(place: IVec2) -> Self {
        Self::new(place.x, place.y.wrapping_sub(place.x >> 1))
    }

    /// The fewest steps to another hex.
    pub fn distance(self, other: Self) -> u32 {
        Self::steps_in(IVec2::from(other).as_dvec2() - IVec2::from(self).as_dvec2()) as u32
    }

    /// The hexes at exactly this distance, in order round it.
    pub fn ring(self, distance: u32) -> impl Iterator<Item = Self> {
        let sides = (0..6).flat_map(move |side| {
            let [outwards, along] = [side, (side + 2) % 6].map(|side| Self::from(Self::SIDES[side]));
            (0..distance).map(move |step| self + outwards * distance as i32 + along * step as i32)
        });
        (distance == 0).then_some(self).into_iter().chain(sides)
    }

    /// The hexes up to this distance, nearest first.
    pub fn within(self, distance: u32) -> impl Iterator<Item = Self> {
        (0..=distance).flat_map(move |distance| self.ring(distance))
    }

    /// The hexes on the straight line to another, with both ends. It is the same line from either end.
    pub fn line_to(self, other: Self) -> impl Iterator<Item = Self> {
        let ([from, to], steps) =
            ([self, other].map(|hex| IVec2::from(hex).as_dvec2()), self.distance(other));
        // The nudge settles on which side a line along an edge goes.
        let at = move |step| from.lerp(to, f64::from(step) / f64::from(steps.max(1))) + dvec2(1e-6, 2e-6);
        (0..=steps).map(move |step| Self::nearest_to(at(step)))
    }
}

impl From<IVec2> for Hex {
    fn from(axial: IVec2) -> Self {
        Self::new(axial.x, axial.y)
    }
}

impl From<Hex> for IVec2 {
    fn from(hex: Hex) -> Self {
        ivec2(hex.q, hex.r)
    }
}

// These wrap, so that coordinates from a command or a peer cannot cause a panic.

impl Add for Hex {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.step(other.into())
    }
}

impl Sub for Hex {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        IVec2::from(self).wrapping_sub(other.into()).into()
    }
}

impl Mul<i32> for Hex {
    type Output = Self;

    fn mul(self, factor: i32) -> Self {
        IVec2::from(self).wrapping_mul(IVec2::splat(factor)).into()
    }
}
