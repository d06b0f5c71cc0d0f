//! Reads sound files. Each is decoded once when it loads, to check it, to measure it and to index it.

mod aiff;
mod chunks;
mod codec;
mod container;
mod decoder;
mod downmix;
mod loop_points;
mod mp4;
#[cfg(feature = "opus")]
mod opus;
mod packets;
mod tags;
mod wav;

use std::{path::Path, sync::Arc};

use fusee_assets::{Sound, SoundData, SoundMeter};
use fusee_base::Result;
use symphonia::core::errors::Error;

use self::{container::Container, decoder::Decoder};

const FORMATS: &str = "Fusee reads WAV, AIFF, FLAC, MP3, Vorbis or Opus in Ogg, and AAC-LC in M4A";
const CUT_SHORT: &str = "the file is cut short or damaged; export it again";
const UNUSUAL_OPUS: &str = "its Opus channels have an unusual layout; export it in mono, stereo, 5.1 or 7.1";
const MOST_BYTES: usize = 512 << 20;
/// This is about three hours of stereo. File size is no bound, since a few bytes can stand for any length of silence.
const MOST_SAMPLES: u64 = 1 << 30;
/// A sound of more frames than this, about ten seconds, is streamed.
const MOST_FRAMES_KEPT: usize = 500_000;

pub fn read(bytes: &[u8], path: &Path) -> Result<Sound> {
    if bytes.is_empty() {
        return Err(format!("the file is empty; {FORMATS}").into());
    }
    if bytes.len() > MOST_BYTES {
        return Err(format!("the sound is over the limit of {} MiB; compress it", MOST_BYTES >> 20).into());
    }
    let container = Container::of(bytes)?;
    let mut decoder = Decoder::open(&container)?;
    let (mut meter, mut layout, mut kept) = (SoundMeter::default(), None, Vec::new());
    while let Some(block) = decoder.next_block()? {
        let own = (block.sample_rate, block.channels());
        if *layout.get_or_insert(own) != own {
            return Err("its sample rate or its channels change on the way; export it again".into());
        }
        meter.add(block.samples)?;
        if meter.samples > MOST_SAMPLES {
            return Err(format!("the sound is over the limit of {MOST_SAMPLES} samples; split it up").into());
        }
        if kept.len() <= MOST_FRAMES_KEPT {
            kept.extend(block.stereo());
        }
    }
    let (sample_rate, channels) =
        layout.ok_or("the file holds no samples, or is cut short; export it again")?;
    let frames = meter.samples / channels as u64;
    if frames < decoder.least_frames {
        return Err(format!("the file is cut short or damaged after {frames} frames; export it again").into());
    }
    // A bad loop is only a warning, since editors leave old loop points behind when they cut a sound.
    let loop_points = loop_points::find(container.loop_points.clone(), &decoder.tags, sample_rate, frames)
        .inspect_err(|cause| tracing::warn!("{}: {cause}, so all of the sound loops", path.display()))
        .unwrap_or_default();
    let data = match channels {
        _ if kept.len() > MOST_FRAMES_KEPT => SoundData::File(Arc::new(decoder.into_packets())),
        1 => SoundData::Mono(kept.iter().map(|frame| frame[0]).collect()),
        _ => SoundData::Stereo(kept.into()),
    };
    let sound = Sound::from_data(sample_rate, channels, &meter, data)?;
    match loop_points {
        Some(frames) => sound.with_loop_points(frames),
        None => Ok(sound),
    }
}

fn explain(error: Error) -> String {
    match error {
        Error::Unsupported(what) if what.contains("probe") => format!("this is no sound file; {FORMATS}"),
        Error::Unsupported(what) if what.contains("missing") => CUT_SHORT.into(),
        Error::Unsupported(what) if what.starts_with("aac") => {
            "it holds HE-AAC or surround AAC, which cannot be read; export it as AAC-LC in mono or stereo"
                .into()
        }
        Error::Unsupported(what) => format!("its encoding cannot be read ({what}); {FORMATS}"),
        Error::DecodeError(what) if what.contains("atom") => CUT_SHORT.into(),
        Error::IoError(_) => CUT_SHORT.into(),
        error => format!("the file is damaged ({error}); export it again"),
    }
}

fn needs_feature(format: &str, feature: &str) -> String {
    format!("this build reads no {format}; turn on the cargo feature {feature:?} of fusee")
}
