use std::{
    ops::{Add, Mul},
    sync::Arc,
};

use fusee_base::Result;
use fusee_math::{Blend, Quat, Vec3, Vec4};

/// How a value is interpolated between keyframes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    /// The value holds until the next keyframe.
    Step,
    /// Linear interpolation (lerp). A rotation takes the shorter way (slerp).
    Linear,
    /// A cubic Hermite spline. Each keyframe has three values: the in-tangent, the value itself, and the out-tangent.
    /// Tangents are rates per second.
    Cubic,
}

/// A type that [`Keys`] can animate: `f32`, `Vec3` or `Quat`.
pub trait KeyValue: Copy + Add<Output = Self> + Mul<f32, Output = Self> {
    /// Interpolates a `fraction` of the way to `other`, at an even rate.
    fn between(self, other: Self, fraction: f32) -> Self;

    /// Whether the value holds no NaN or infinity.
    fn is_finite(self) -> bool;

    /// Returns the nearest valid value, which for a rotation is one of unit length.
    fn settled(self) -> Self {
        self
    }
}

impl KeyValue for f32 {
    #[inline]
    fn between(self, other: Self, fraction: f32) -> Self {
        self.blend(other, fraction)
    }

    fn is_finite(self) -> bool {
        self.is_finite()
    }
}

impl KeyValue for Vec3 {
    #[inline]
    fn between(self, other: Self, fraction: f32) -> Self {
        self.lerp(other, fraction)
    }

    fn is_finite(self) -> bool {
        self.is_finite()
    }
}

impl KeyValue for Quat {
    #[inline]
    fn between(self, other: Self, fraction: f32) -> Self {
        // Up to a turn of 7°, the chord is within a thousandth of a degree of the arc, and needs no sines.
        const NEAR: f32 = 0.998;
        if self.dot(other).abs() > NEAR { self.lerp(other, fraction) } else { self.slerp(other, fraction) }
    }

    fn is_finite(self) -> bool {
        self.is_finite()
    }

    fn settled(self) -> Self {
        Vec4::from(self).try_normalize().map_or(Self::IDENTITY, Self::from_vec4)
    }
}

/// The keyframes of an animated value. Before the first keyframe and after the last, the value is constant.
///
/// Clones share the keyframes, so they are cheap.
///
/// ```
/// use fusee::prelude::*;
///
/// let height = Keys::linear([(0.0, 0.0), (2.0, 10.0)]);
/// assert_eq!(height.at(0.5), Some(2.5));
/// ```
#[doc(alias = "keyframes")]
#[derive(Clone, Debug, PartialEq)]
pub struct Keys<T> {
    interpolation: Interpolation,
    times: Arc<[f32]>,
    values: Arc<[T]>,
}

impl<T: KeyValue> Keys<T> {
    /// Makes keyframes from pairs of a time in seconds and a value, which holds until the next.
    pub fn step(keys: impl IntoIterator<Item = (f32, T)>) -> Self {
        Self { interpolation: Interpolation::Step, ..Self::linear(keys) }
    }

    /// Makes linearly interpolated keyframes from pairs of a time in seconds and a value.
    pub fn linear(keys: impl IntoIterator<Item = (f32, T)>) -> Self {
        let (times, values): (Vec<_>, Vec<_>) = keys.into_iter().unzip();
        Self::settled(Interpolation::Linear, times.into(), values)
    }

    /// Makes a spline from pairs of a time in seconds and the three values of [`Interpolation::Cubic`].
    pub fn cubic(keys: impl IntoIterator<Item = (f32, [T; 3])>) -> Self {
        let (times, values): (Vec<_>, Vec<_>) = keys.into_iter().unzip();
        Self::settled(Interpolation::Cubic, times.into(), values.into_flattened())
    }

    /// Makes keyframes from separate lists, as files hold them. Adjacent tracks that share `times` are quicker to play.
    pub fn new(interpolation: Interpolation, times: Arc<[f32]>, values: Vec<T>) -> Result<Self> {
        let needed = times.len() * if interpolation == Interpolation::Cubic { 3 } else { 1 };
        if values.len() != needed {
            let (keys, given) = (times.len(), values.len());
            return Err(format!("{keys} keys need {needed} values, but there are {given}").into());
        }
        Ok(Self::settled(interpolation, times, values))
    }

    fn settled(interpolation: Interpolation, times: Arc<[f32]>, mut values: Vec<T>) -> Self {
        let (first, stride) = if interpolation == Interpolation::Cubic { (1, 3) } else { (0, 1) };
        let proper = values.iter_mut().skip(first).step_by(stride).filter(|value| value.is_finite());
        proper.for_each(|value| *value = value.settled());
        Self { interpolation, times, values: values.into() }
    }

    /// How the value is interpolated between the keys.
    pub fn interpolation(&self) -> Interpolation {
        self.interpolation
    }

    /// Applies an affine map to the values, and its linear part to the tangents of cubic keys.
    pub(super) fn transform(&mut self, of_value: impl Fn(T) -> T, of_tangent: impl Fn(T) -> T) {
        for (index, value) in Arc::make_mut(&mut self.values).iter_mut().enumerate() {
            let is_tangent = self.interpolation == Interpolation::Cubic && index % 3 != 1;
            *value = if is_tangent { of_tangent(*value) } else { of_value(*value) };
        }
    }

    /// The time of each key, in seconds.
    pub fn times(&self) -> &[f32] {
        &self.times
    }

    /// Samples the value at a time, or returns `None` if there are no keyframes.
    #[doc(alias("sample", "Evaluate"))]
    pub fn at(&self, seconds: f32) -> Option<T> {
        self.at_cursor(&mut KeyCursor::new(seconds))
    }

    /// The value at a cursor's time, which is quicker than [`at`](Self::at) for tracks that share their key times.
    #[inline]
    pub fn at_cursor<'a>(&'a self, cursor: &mut KeyCursor<'a>) -> Option<T> {
        let KeySpan { key, fraction, seconds } = cursor.span_in(&self.times);
        let values = &self.values;
        Some(match (self.interpolation, fraction > 0.0) {
            (Interpolation::Linear, true) => values[key].between(values[key + 1], fraction),
            (Interpolation::Step | Interpolation::Linear, _) => *values.get(key)?,
            (Interpolation::Cubic, false) => *values.get(key * 3 + 1)?,
            (Interpolation::Cubic, true) => {
                let [from, leaving, arriving, to] = [1, 2, 3, 4].map(|offset| values[key * 3 + offset]);
                let (gone, left) = (fraction, 1.0 - fraction);
                let eased = gone * gone * (3.0 - 2.0 * gone);
                let bend = (leaving * left + arriving * -gone) * (gone * left * seconds);
                (from * (1.0 - eased) + to * eased + bend).settled()
            }
        })
    }

    pub(super) fn check(&self) -> Result {
        if !self.times.iter().all(|time| time.is_finite()) || !self.times.is_sorted() {
            return Err("the times of its keys must be finite and must not fall".into());
        }
        match self.values.iter().all(|value| value.is_finite()) {
            true => Ok(()),
            false => Err("one of its values is not finite".into()),
        }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.values[..]) / Arc::strong_count(&self.values)
            + size_of_val(&self.times[..]) / Arc::strong_count(&self.times)
    }
}

/// The position of a time between two keyframes.
#[derive(Clone, Copy, Default)]
struct KeySpan {
    key: usize,
    /// The fraction of the way to the next keyframe. It is above zero only if there is one.
    fraction: f32,
    /// The time from this keyframe to the next.
    seconds: f32,
}

/// A time that remembers its last search, since most tracks of a clip share their times.
pub struct KeyCursor<'a> {
    seconds: f32,
    times: &'a [f32],
    span: KeySpan,
}

impl<'a> KeyCursor<'a> {
    /// Makes a cursor for sampling tracks at this time.
    pub fn new(seconds: f32) -> Self {
        Self { seconds, times: &[], span: KeySpan::default() }
    }

    #[inline]
    fn span_in(&mut self, times: &'a [f32]) -> KeySpan {
        if !std::ptr::eq(self.times, times) {
            let next = times.partition_point(|&time| time <= self.seconds);
            let key = next.saturating_sub(1);
            let seconds = times.get(next).map_or(0.0, |time| time - times[key]);
            let fraction = if seconds > 0.0 { (self.seconds - times[key]) / seconds } else { 0.0 };
            (self.times, self.span) = (times, KeySpan { key, fraction, seconds });
        }
        self.span
    }
}
