use std::panic::Location;

/// A place in a sound. A plain number converts to seconds, which are rounded to the nearest frame.
///
/// An `f32` cannot tell neighbouring frames apart after about two minutes, so use an `f64` or a frame for those.
///
/// ```
/// # use fusee::prelude::*;
/// fn battle_music(tick: &mut Tick, theme: Handle<Sound>) {
///     tick.sound.music(theme).start_at(1.5).loop_from(SoundTime::Frame(211_680));
/// }
/// ```
#[doc(alias("PlaybackPosition", "timeSamples"))]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SoundTime {
    /// Seconds from the sound's start, at its own speed.
    Seconds(f64),
    /// The number of a frame, at the sound's own sample rate. Audio editors call it a sample.
    Frame(u64),
}

impl SoundTime {
    /// The frame in a sound of this sample rate. A time before the start gives 0.
    pub fn frame(self, sample_rate: u32) -> u64 {
        match self {
            Self::Seconds(seconds) => (seconds * f64::from(sample_rate)).round() as u64,
            Self::Frame(frame) => frame,
        }
    }

    /// The number that a cue checks for being finite.
    pub(crate) fn number(self) -> f32 {
        match self {
            Self::Seconds(seconds) => seconds as f32,
            Self::Frame(frame) => frame as f32,
        }
    }
}

impl From<f64> for SoundTime {
    fn from(seconds: f64) -> Self {
        Self::Seconds(seconds)
    }
}

impl From<f32> for SoundTime {
    fn from(seconds: f32) -> Self {
        Self::Seconds(seconds.into())
    }
}

/// The loop that a game gave a voice.
#[derive(Clone, Copy, Debug)]
pub struct LoopPoints {
    /// The loop's first frame.
    pub start: SoundTime,
    /// The frame after its last. One past the sound's end stands for that end.
    pub end: SoundTime,
    /// The call that gave it, which an error names.
    pub place: &'static Location<'static>,
}
