use std::{
    f32::consts::{PI, TAU},
    ops::{Range, RangeInclusive},
};

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::{Disc, Rect, Sphere, cbrt, cos, ln, sin};

/// Seeded random numbers (SplitMix64), the same on every system. Not for secrets.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Random {
    state: u64,
}

impl Random {
    /// The same seed gives the same numbers.
    pub const fn new(seed: u64) -> Self {
        Self { state: seed }
    }

    /// A generator of its own for one part of a game, so that its draws do not shift the others'.
    pub fn fork(&mut self) -> Self {
        Self::new(self.bits())
    }

    /// 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ (self.state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// From 0 up to, but never, 1.
    pub fn fraction(&mut self) -> f32 {
        (self.bits() >> 40) as f32 / (1 << 24) as f32
    }

    /// A number in the range, such as `1..=6` or `-1.0..1.0`. An empty range gives its start.
    pub fn range<T>(&mut self, range: impl RandomRange<T>) -> T {
        range.draw(self)
    }

    /// True with this probability.
    pub fn chance(&mut self, probability: f32) -> bool {
        self.fraction() < probability
    }

    /// From the bell curve: about two in three are within `deviation` of `mean`.
    pub fn normal(&mut self, mean: f32, deviation: f32) -> f32 {
        // Box and Muller's method.
        mean + deviation * self.exponential(2.0).sqrt() * cos(self.angle())
    }

    /// The wait for something that may happen at any moment, and does so every `mean` on average.
    pub fn exponential(&mut self, mean: f32) -> f32 {
        mean * ln(1.0 - self.fraction()).abs()
    }

    /// An angle in radians.
    pub fn angle(&mut self) -> f32 {
        self.fraction() * TAU
    }

    /// A 2D vector of length 1.
    pub fn direction2(&mut self) -> Vec2 {
        Vec2::from_angle(self.angle())
    }

    /// A 3D vector of length 1.
    pub fn direction3(&mut self) -> Vec3 {
        let z = self.range(-1.0..1.0_f32);
        (self.direction2() * (1.0 - z * z).sqrt()).extend(z)
    }

    /// A 3D vector of length 1, at most `half_angle` radians from `axis`. An axis of zero counts as +Y.
    pub fn direction_in_cone(&mut self, axis: Vec3, half_angle: f32) -> Vec3 {
        let axis = axis.normalize_or(Vec3::Y);
        let (first, second) = axis.any_orthonormal_pair();
        let half_sine = sin(half_angle.abs().min(PI) / 2.0);
        // One less the cosine, which keeps its digits in a narrow cone.
        let drop = 2.0 * half_sine * half_sine * self.fraction();
        let aside = self.direction2() * (drop * (2.0 - drop)).sqrt();
        axis * (1.0 - drop) + first * aside.x + second * aside.y
    }

    /// A point in the rectangle.
    pub fn point_in(&mut self, rect: Rect) -> Vec2 {
        rect.at(Vec2::new(self.fraction(), self.fraction()))
    }

    /// A point in the disc.
    pub fn point_in_disc(&mut self, disc: Disc) -> Vec2 {
        disc.center + self.direction2() * (disc.radius * self.fraction().sqrt())
    }

    /// A point in the sphere.
    pub fn point_in_sphere(&mut self, sphere: Sphere) -> Vec3 {
        sphere.center + self.direction3() * (sphere.radius * cbrt(self.fraction()))
    }

    /// One of the items; `None` if there are none.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.range(0..items.len()))
    }

    /// One of the items, each as likely as its weight; `None` if no weight is positive and finite.
    pub fn pick_weighted<'a, T>(&mut self, items: &'a [T], weight: impl Fn(&T) -> f32) -> Option<&'a T> {
        let weighed = items.iter().map(|item| (item, f64::from(weight(item))));
        let mut candidates = weighed.filter(|(_, weight)| *weight > 0.0 && weight.is_finite());
        let total: f64 = candidates.clone().map(|(_, weight)| weight).sum();
        let (drawn, mut sum) = (total * f64::from(self.fraction()), 0.0);
        candidates.find_map(|(item, weight)| {
            sum += weight;
            (sum > drawn).then_some(item)
        })
    }

    /// Puts the items in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.range(0..=last));
        }
    }

    fn between(&mut self, start: i128, end: i128) -> i128 {
        start + ((u128::from(self.bits()) * (end - start).max(0) as u128) >> 64) as i128
    }
}

/// A range that [`Random::range`] can draw from.
pub trait RandomRange<T> {
    /// One value, each as likely as the next.
    fn draw(self, random: &mut Random) -> T;
}

// One implementation for all numbers, so that `total += random.range(1..=6)` finds its type.
impl<T: RandomNumber> RandomRange<T> for Range<T> {
    fn draw(self, random: &mut Random) -> T {
        T::draw(random, self.start, self.end, false)
    }
}

impl<T: RandomNumber> RandomRange<T> for RangeInclusive<T> {
    fn draw(self, random: &mut Random) -> T {
        T::draw(random, *self.start(), *self.end(), true)
    }
}

/// An integer or an `f32`.
pub trait RandomNumber: Copy {
    /// One value from `start` to `end`.
    fn draw(random: &mut Random, start: Self, end: Self, may_be_end: bool) -> Self;
}

macro_rules! integers {
    ($($type:ty)*) => {$(
        impl RandomNumber for $type {
            fn draw(random: &mut Random, start: Self, end: Self, may_be_end: bool) -> Self {
                random.between(start as i128, end as i128 + i128::from(may_be_end)) as Self
            }
        }
    )*};
}

integers!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize);

impl RandomNumber for f32 {
    fn draw(random: &mut Random, start: Self, end: Self, may_be_end: bool) -> Self {
        let value = start + (end - start).max(0.0) * random.fraction();
        // Rounding can land on the end.
        if may_be_end { value } else { value.min(end.next_down()).max(start) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gives_the_published_splitmix64_sequence() {
        let mut random = Random::new(1_234_567);
        assert_eq!([random.bits(), random.bits()], [6_457_827_717_110_365_317, 3_203_168_211_198_807_973]);
    }

    #[test]
    fn a_die_is_fair_and_empty_ranges_are_harmless() {
        let mut random = Random::new(0);
        let mut counts = [0_i32; 6];
        (0..60_000).for_each(|_| counts[random.range(1..=6_usize) - 1] += 1);
        assert!(counts.iter().all(|count| (count - 10_000).abs() < 400), "{counts:?}");
        assert_eq!((random.range(3..3), random.range(2.0..2.0), random.pick::<u8>(&[])), (3, 2.0, None));
    }
}
