use fusee_base::Result;
use fusee_math::Random;
use serde::{Deserialize, Serialize};

use super::{
    Sound, Waveform, frames_in,
    note::{Note, hertz_of},
};
use crate::{Builder, Recipe};

/// The most seconds of all notes together, which bounds the time to build a sound.
const MOST_WORK: f32 = 3600.0;

/// A recipe for a sound: tones and noises, shaped, mixed and put in a row. Each change applies to all its notes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Synth {
    notes: Vec<Note>,
    /// Where what follows it begins. Notes may ring on beyond.
    seconds: f32,
    is_loop: bool,
}

impl Synth {
    /// A note at half of full scale that starts at once and dies away, as if plucked.
    pub fn tone(waveform: Waveform, hertz: f32, seconds: f32) -> Self {
        Self { notes: vec![Note::new(Some(waveform), hertz, seconds)], seconds, is_loop: false }
    }

    /// The same of white noise.
    pub fn noise(seconds: f32) -> Self {
        Self { notes: vec![Note::new(None, 1.0, seconds)], seconds, is_loop: false }
    }

    /// One word for each step of `step` seconds: a note (`A4`, `F#3`, `Bb5`), a chord (`C4+E4`) or a rest (`.`).
    ///
    /// `instrument` makes the sound of one note from its frequency.
    pub fn melody(words: &str, step: f32, instrument: impl Fn(f32) -> Self) -> Result<Self> {
        let mut melody = Self::default();
        for (index, word) in words.split_whitespace().enumerate() {
            for name in word.split('+').filter(|name| *name != ".") {
                let hertz = hertz_of(name).ok_or_else(|| {
                    format!("{name:?} is no note; write one as A4, F#3 or Bb5, and a rest as .")
                })?;
                melody.notes.extend(instrument(hertz).after(index as f32 * step).notes);
            }
            melody.seconds = (index + 1) as f32 * step;
        }
        Ok(melody)
    }

    /// Makes a tone glide to this frequency.
    pub fn sweep(self, hertz: f32) -> Self {
        self.change(|note| note.hertz[1] = hertz)
    }

    /// Takes away what lies above a frequency, which glides from one value to the other.
    pub fn low_pass(self, from: f32, to: f32) -> Self {
        self.change(|note| note.cutoff = [from, to])
    }

    /// The seconds in which a note swells at its start, and dies away at its end. It holds in between.
    pub fn envelope(self, attack: f32, release: f32) -> Self {
        self.change(|note| (note.attack, note.release) = (attack, release))
    }

    /// Scales its level.
    pub fn volume(self, factor: f32) -> Self {
        self.change(|note| note.volume *= factor)
    }

    /// Puts silence before it.
    pub fn after(self, seconds: f32) -> Self {
        Self { seconds: self.seconds + seconds, ..self.change(|note| note.start += seconds) }
    }

    /// Both at once.
    pub fn with(mut self, other: Self) -> Self {
        self.notes.extend(other.notes);
        Self { seconds: self.seconds.max(other.seconds), ..self }
    }

    /// One after the other.
    pub fn then(self, next: Self) -> Self {
        let next = next.after(self.seconds);
        self.with(next)
    }

    /// Makes it a seamless loop of this length: what rings on beyond the end is heard at the start.
    pub fn looped(self, seconds: f32) -> Self {
        Self { seconds, is_loop: true, ..self }
    }

    /// The sound itself, for a recipe of the game's own to give.
    pub fn render(&self) -> Result<Sound> {
        self.notes.iter().try_for_each(Note::check)?;
        if self.notes.iter().map(|note| note.seconds).sum::<f32>() > MOST_WORK {
            return Err(format!("its notes last over {MOST_WORK} seconds in all; use fewer").into());
        }
        let mut frames = frames_in(self.seconds)?;
        for note in self.notes.iter().filter(|_| !self.is_loop) {
            frames = frames.max(frames_in(note.start + note.seconds)?);
        }
        let (mut samples, mut noise) = (vec![0.0; frames], Random::new(0));
        if frames > 0 {
            self.notes.iter().try_for_each(|note| note.add_to(&mut samples, &mut noise))?;
        }
        Sound::from_samples(Sound::RATE, 1, &samples)
    }

    fn change(mut self, change: impl FnMut(&mut Note)) -> Self {
        self.notes.iter_mut().for_each(change);
        self
    }
}

impl Recipe for Synth {
    type Asset = Sound;

    fn build(&self, _: &mut Builder) -> Result<Sound> {
        self.render()
    }
}
