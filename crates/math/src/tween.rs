use std::ops::Deref;

use serde::{Deserialize, Serialize};

use crate::{Blend, Ease, Now, Smooth};

/// What a clip, a route or a tween does at its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Repeat {
    /// Stays there.
    Once,
    /// Starts again.
    Loop,
    /// Runs back to the start, and so on.
    PingPong,
}

impl Repeat {
    /// The least phase, in lengths of what repeats, that means the same.
    pub fn first_lap(self, phase: f64) -> f64 {
        match self {
            Self::Once => phase.clamp(0.0, 1.0),
            Self::Loop => phase - phase.floor(),
            Self::PingPong => 2.0 * Self::Loop.first_lap(phase / 2.0),
        }
    }

    /// From a phase to a place in what repeats, from 0 to 1.
    pub fn fold(self, phase: f64) -> f64 {
        let phase = self.first_lap(phase);
        phase.min(2.0 - phase)
    }
}

/// A value on its way to another. It reads as a [`Smooth`], so `frame.blend(&tween)` draws it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tween<T> {
    from: T,
    to: T,
    seconds: f32,
    ease: Ease,
    repeat: Repeat,
    elapsed: f64,
    value: Smooth<T>,
}

impl<T: Blend> Tween<T> {
    /// From one value to another in `seconds`, once and at an even pace.
    pub fn new(from: T, to: T, seconds: f32) -> Self {
        let (seconds, value) = (seconds.max(0.0), Smooth::new(if seconds > 0.0 { from } else { to }));
        Self { from, to, seconds, ease: Ease::Linear, repeat: Repeat::Once, elapsed: 0.0, value }
    }

    /// At this pace instead.
    pub fn ease(self, ease: Ease) -> Self {
        Self { ease, ..self }
    }

    /// Doing this at its end.
    pub fn repeat(self, repeat: Repeat) -> Self {
        Self { repeat, ..self }
    }

    /// Lets time pass, as a rule `tick.dt`. Time that is negative or not finite counts as none.
    pub fn advance_by(&mut self, tick: &impl AsRef<Now>, seconds: f32) {
        let lap_before = self.laps(self.elapsed).floor();
        self.elapsed += if seconds.is_finite() { f64::from(seconds.max(0.0)) } else { 0.0 };
        let value = self.at(self.elapsed);
        if self.repeat == Repeat::Loop && self.laps(self.elapsed).floor() != lap_before {
            self.value.teleport(value);
        } else {
            *self.value.edit(tick) = value;
        }
    }

    /// Starts again from where it is now, towards another value.
    pub fn head_for(&mut self, to: T) {
        (self.from, self.to, self.elapsed) = (self.value(), to, 0.0);
    }

    /// Where it is now.
    pub fn value(&self) -> T {
        *self.value
    }

    /// Where it is `seconds` after its start, however far it has been advanced.
    pub fn at(&self, seconds: impl Into<f64>) -> T {
        let laps = self.laps(seconds.into());
        let fraction = match self.repeat {
            _ if laps.is_infinite() => 1.0,
            Repeat::Once => laps,
            Repeat::Loop => laps % 1.0,
            Repeat::PingPong => 1.0 - (laps % 2.0 - 1.0).abs(),
        } as f32;
        if fraction >= 1.0 { self.to } else { self.from.blend(self.to, self.ease.at(fraction)) }
    }

    /// Whether it has come to its end. One that repeats never does.
    pub fn is_finished(&self) -> bool {
        self.repeat == Repeat::Once && self.laps(self.elapsed) as f32 >= 1.0
    }

    fn laps(&self, seconds: f64) -> f64 {
        if self.seconds > 0.0 { seconds.max(0.0) / f64::from(self.seconds) } else { f64::INFINITY }
    }
}

impl<T> Deref for Tween<T> {
    type Target = Smooth<T>;

    fn deref(&self) -> &Smooth<T> {
        &self.value
    }
}
