//! Mixes what ticks say about sound. A [`Mixer`] follows them, and its [`Output`] gives the samples: to the
//! [`Speakers`] in real time, or tick by tick to a [`WavFile`] or a [`Mix`].

#![warn(missing_docs)]

mod active_voice;
mod buses;
mod limiter;
mod mix;
mod mixer;
mod options;
mod output;
mod playback;
mod spatial;
#[cfg_attr(target_family = "wasm", path = "web_speakers.rs")]
mod speakers;
mod timeline;
mod wav;

pub use mix::Mix;
pub use mixer::Mixer;
pub use options::MixerOptions;
pub use output::Output;
pub use speakers::Speakers;
pub use wav::WavFile;
