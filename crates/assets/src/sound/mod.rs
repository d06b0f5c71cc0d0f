//! Sounds, and a synthesiser for them.

mod frames;
mod note;
mod synth;

use std::{ops::Range, sync::Arc};

pub use frames::{SoundFile, SoundFrames, SoundStream};
use fusee_base::Result;
pub use note::Waveform;
pub use synth::Synth;

use crate::{Asset, Assets, Builder, Handle, Recipe};

/// The longest sound that is made in code, in seconds.
const LONGEST_MADE: f32 = 600.0;
/// Far above full scale, and low enough that no sum of samples overflows.
const LOUDEST: f32 = 1000.0;

/// A sound effect or a piece of music. It loads from a WAV, AIFF, FLAC, MP3, Ogg Vorbis, Opus or M4A file, or is
/// made in code.
///
/// A long file stays compressed in memory, and is streamed as it plays.
///
/// ```
/// use fusee::prelude::*;
///
/// fn load_shot(assets: &mut Loader) -> Handle<Sound> {
///     assets.load("shot.ogg")
/// }
///
/// let beep = Sound::from_fn(0.25, |seconds| 0.5 * sin(seconds * 440.0 * TAU)).unwrap();
/// assert_eq!(beep.frames(), 12_000);
/// ```
#[doc(alias("AudioClip", "AudioStream", "AudioSource", "Music", "Wave"))]
#[derive(Clone)]
pub struct Sound {
    sample_rate: u32,
    channels: usize,
    frames: u64,
    rms: f32,
    loop_points: Option<Range<u64>>,
    data: SoundData,
}

/// The samples of a [`Sound`].
#[derive(Clone)]
pub enum SoundData {
    /// Decoded samples of one channel.
    Mono(Arc<[f32]>),
    /// Decoded left and right samples.
    Stereo(Arc<[[f32; 2]]>),
    /// A compressed file, which is decoded as it plays.
    File(Arc<dyn SoundFile>),
}

impl Sound {
    /// The sample rate of synthesised sounds and of `--audio-out`, in hertz.
    pub const RATE: u32 = 48_000;

    /// Makes a sound from mono samples, or from interleaved left and right ones. Full scale is ±1.
    pub fn from_samples(sample_rate: u32, channels: usize, samples: &[f32]) -> Result<Self> {
        let mut meter = SoundMeter::default();
        meter.add(samples)?;
        let data = match (channels, samples.as_chunks()) {
            (1, _) => SoundData::Mono(samples.into()),
            (2, (pairs, [])) => SoundData::Stereo(pairs.into()),
            (2, _) => return Err("a stereo sound needs an even number of samples".into()),
            _ => return Err(format!("a sound is made of 1 or 2 channels, not {channels}").into()),
        };
        Self::from_data(sample_rate, channels, &meter, data)
    }

    /// Makes a sound from data whose samples have all gone through `meter`.
    #[doc(hidden)]
    pub fn from_data(sample_rate: u32, channels: usize, meter: &SoundMeter, data: SoundData) -> Result<Self> {
        if !(1000..=768_000).contains(&sample_rate) {
            return Err(format!("the sample rate is {sample_rate} Hz; it must be from 1000 to 768000").into());
        }
        let rms = (meter.squares / meter.samples.max(1) as f64).sqrt() as f32;
        Ok(Self {
            sample_rate,
            channels,
            frames: meter.samples / channels as u64,
            rms,
            loop_points: None,
            data,
        })
    }

    /// Makes a mono sound from a function of the time in seconds.
    pub fn from_fn(seconds: f32, mut sample: impl FnMut(f32) -> f32) -> Result<Self> {
        let times = (0..frames_in(seconds)?).map(|frame| frame as f32 / Self::RATE as f32);
        Self::from_samples(Self::RATE, 1, &times.map(&mut sample).collect::<Vec<_>>())
    }

    /// Gives the sound a loop of these frames. What comes before them is an intro, which plays once.
    pub fn with_loop_points(self, frames: Range<u64>) -> Result<Self> {
        if frames.is_empty() || frames.end > self.frames {
            let all = self.frames;
            return Err(format!("the loop {frames:?} must be a part of the sound's {all} frames").into());
        }
        Ok(Self { loop_points: Some(frames), ..self })
    }

    /// The frames that repeat when the sound loops, if its file or its recipe names them.
    #[doc(alias("LOOPSTART", "smpl", "loop_offset", "loop_region"))]
    pub fn loop_points(&self) -> Option<Range<u64>> {
        self.loop_points.clone()
    }

    /// The sample rate in hertz.
    pub fn sample_rate(&self) -> u32 {
        self.sample_rate
    }

    /// The number of channels in the source. More than two are downmixed to stereo for playing.
    pub fn channels(&self) -> usize {
        self.channels
    }

    /// The length in frames, without the padding that an encoder declared.
    pub fn frames(&self) -> u64 {
        self.frames
    }

    /// The length in seconds.
    #[doc(alias("duration", "length"))]
    pub fn seconds(&self) -> f32 {
        (self.frames as f64 / f64::from(self.sample_rate)) as f32
    }

    /// The root mean square of all samples, which measures loudness.
    pub fn rms(&self) -> f32 {
        self.rms
    }

    /// Iterates over the frames from the start, each as a left and a right sample.
    pub fn stereo(&self) -> SoundFrames {
        SoundFrames::new(&self.data)
    }
}

impl Asset for Sound {
    const IS_COSMETIC: bool = true;

    /// The placeholder is silent, since a noise in place of each shot would be unbearable.
    fn placeholder(_: &mut Builder) -> Self {
        Self::from_samples(Self::RATE, 1, &[]).expect("a sound may have no samples")
    }

    fn bytes(&self) -> usize {
        match &self.data {
            SoundData::Mono(samples) => size_of_val(&**samples),
            SoundData::Stereo(frames) => size_of_val(&**frames),
            SoundData::File(file) => file.bytes(),
        }
    }
}

/// Something that can be played: the handle of a [`Sound`], or a recipe for one.
pub trait Playable {
    /// Returns the sound's handle. A recipe starts to be built, if it has not yet.
    fn handle(self, assets: &Assets) -> Handle<Sound>;
}

impl Playable for Handle<Sound> {
    fn handle(self, _: &Assets) -> Self {
        self
    }
}

impl<R: Recipe<Asset = Sound>> Playable for R {
    fn handle(self, assets: &Assets) -> Handle<Sound> {
        assets.generate(self)
    }
}

/// Checks samples, and sums their squares for the RMS level.
#[derive(Default)]
pub struct SoundMeter {
    /// How many samples were added.
    pub samples: u64,
    squares: f64,
}

impl SoundMeter {
    /// Adds samples, and fails if one is not finite or is far too loud.
    pub fn add(&mut self, samples: &[f32]) -> Result {
        if let Some(sample) = samples.iter().find(|sample| !(-LOUDEST..=LOUDEST).contains(*sample)) {
            return Err(format!("a sample is {sample}; full scale is from -1 to 1").into());
        }
        self.samples += samples.len() as u64;
        self.squares += samples.iter().map(|&sample| f64::from(sample * sample)).sum::<f64>();
        Ok(())
    }
}

fn frames_in(seconds: f32) -> Result<usize> {
    if !(0.0..=LONGEST_MADE).contains(&seconds) {
        return Err(
            format!("a length or delay is {seconds} seconds; it must be from 0 to {LONGEST_MADE}").into()
        );
    }
    Ok((f64::from(seconds) * f64::from(Sound::RATE)).round() as usize)
}
