//! Works out, in frames, where a voice starts and what it repeats.

use fusee_assets::{Assets, Sound};
use fusee_sound::{LoopPoints, SoundTime, Voice};

/// The frames that a voice repeats: from `start` up to, but not including, `end`.
#[derive(Clone, Copy, PartialEq)]
pub struct Loop {
    pub start: u64,
    pub end: u64,
}

impl Loop {
    /// The game's loop, or else the file's, or else all of the sound. It is `None` for a voice that plays once.
    pub fn of(voice: &Voice, sound: &Sound, assets: &Assets) -> Option<Self> {
        if !voice.repeats || sound.frames() == 0 {
            return None;
        }
        let own = sound.loop_points().unwrap_or(0..sound.frames());
        let own = Self { start: own.start, end: own.end };
        let Some(LoopPoints { start, end, place }) = voice.loop_points else { return Some(own) };
        let [start, end] = [start, end].map(|time| time.frame(sound.sample_rate()));
        let end = end.min(sound.frames());
        if start < end {
            return Some(Self { start, end });
        }
        assets.report_once(
            (place.file(), place.line(), place.column()),
            format_args!(
                "{place}: the loop from frame {start} to {end} is empty; start it before its end, and within the \
                 sound's {:.3} seconds",
                sound.seconds()
            ),
        );
        Some(own)
    }
}

/// The frame that a voice has reached once it has played for this time.
pub fn frame_at(time: SoundTime, sound: &Sound, repeated: Option<Loop>) -> u64 {
    let frame = time.frame(sound.sample_rate());
    match repeated {
        Some(Loop { start, end }) if frame >= end => start + (frame - start) % (end - start),
        _ => frame,
    }
}
