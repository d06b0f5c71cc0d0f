//! What the shapes of both dimensions share. They compute in `f64`, so that answers are good to the last digit.

/// A gap so small that shapes count as touching. It covers a quarter turn that was rounded to an `f32`.
pub(crate) const TOUCH: f64 = 3e-7;

/// Whether a gap is mere rounding of a point that lies this far from the origin.
pub(crate) fn is_rounding(gap: f64, from_origin: f64) -> bool {
    gap < 2.0 * f64::from(f32::EPSILON) * (from_origin + 1.0)
}

/// Whether it is finite and not negative.
#[inline]
pub(crate) fn is_length(value: f32) -> bool {
    (0.0..f32::INFINITY).contains(&value)
}

/// The item that measures least; the first of equals.
pub(crate) fn least<T>(items: impl IntoIterator<Item = T>, measure: impl Fn(&T) -> f64) -> Option<T> {
    let measured = items.into_iter().map(|item| (measure(&item), item));
    measured.reduce(|best, next| if next.0 < best.0 { next } else { best }).map(|(_, item)| item)
}
