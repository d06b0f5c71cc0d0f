//! Reads a file through once, to check it and to measure it.

use fusee_base::Result;

use super::{
    Data, Meter, Sound, check_rate, container,
    decoder::{Decoder, FORMATS},
};

const MOST_BYTES: usize = 512 << 20;
/// About three hours of stereo. A few bytes can stand for any length of silence.
const MOST_SAMPLES: u64 = 1 << 30;
/// A sound of more frames than this, about ten seconds, is streamed.
const MOST_FRAMES_KEPT: usize = 500_000;

pub fn read(bytes: &[u8]) -> Result<Sound> {
    if bytes.is_empty() {
        return Err(format!("the file is empty; {FORMATS}").into());
    }
    if bytes.len() > MOST_BYTES {
        return Err(format!("the sound is over the limit of {} MiB; compress it", MOST_BYTES >> 20).into());
    }
    let bytes = container::tidied(bytes)?;
    let mut decoder = Decoder::open(bytes.clone())?;
    let (mut meter, mut layout, mut kept) = (Meter::default(), None, Vec::new());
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
    check_rate(sample_rate)?;
    let frames = meter.samples / channels as u64;
    if frames < decoder.least_frames() {
        return Err(format!("the file is cut short or damaged after {frames} frames; export it again").into());
    }
    let data = match channels {
        _ if kept.len() > MOST_FRAMES_KEPT => Data::File(bytes),
        1 => Data::Mono(kept.iter().map(|frame| frame[0]).collect()),
        _ => Data::Stereo(kept.into()),
    };
    Ok(Sound { sample_rate, channels, frames, rms: meter.rms(), data })
}
