use std::sync::Arc;

use super::Data;
#[cfg(feature = "sound")]
use super::decoder::Decoder;

/// The frames of a [`Sound`](crate::Sound), each as left and right.
pub struct SoundFrames {
    source: Source,
    next: usize,
}

enum Source {
    Mono(Arc<[f32]>),
    Stereo(Arc<[[f32; 2]]>),
    /// With the frames of the packet that it decoded last.
    #[cfg(feature = "sound")]
    Stream(Box<Decoder>, Vec<[f32; 2]>),
}

impl SoundFrames {
    pub(super) fn new(data: &Data) -> Self {
        let source = match data {
            Data::Mono(samples) => Source::Mono(samples.clone()),
            Data::Stereo(frames) => Source::Stereo(frames.clone()),
            // The same bytes were read to their end when they were loaded, so this does not fail.
            #[cfg(feature = "sound")]
            Data::File(bytes) => Decoder::open(bytes.clone())
                .map_or(Source::Mono(Arc::new([])), |decoder| Source::Stream(Box::new(decoder), Vec::new())),
        };
        Self { source, next: 0 }
    }
}

impl Iterator for SoundFrames {
    type Item = [f32; 2];

    fn next(&mut self) -> Option<[f32; 2]> {
        let frame = match &mut self.source {
            Source::Mono(samples) => [*samples.get(self.next)?; 2],
            Source::Stereo(frames) => *frames.get(self.next)?,
            #[cfg(feature = "sound")]
            Source::Stream(decoder, frames) => {
                while self.next == frames.len() {
                    let block = decoder.next_block().ok()??;
                    frames.clear();
                    frames.extend(block.stereo());
                    self.next = 0;
                }
                frames[self.next]
            }
        };
        self.next += 1;
        Some(frame)
    }
}
