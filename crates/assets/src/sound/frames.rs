use std::sync::Arc;

use fusee_base::Result;

use super::SoundData;

/// A stream keeps about this many of its last frames, so that a short loop is not decoded again on each pass.
const HISTORY: usize = 1 << 15;

/// Appends the stereo frames of the packet that holds a frame, and returns the number of the first of them. It
/// returns `None` past the end.
pub type SoundStream = Box<dyn FnMut(u64, &mut Vec<[f32; 2]>) -> Option<u64> + Send + Sync>;

/// A sound that stays compressed in memory.
pub trait SoundFile: Send + Sync {
    /// The memory that it takes.
    fn bytes(&self) -> usize;

    /// Makes a decoder for it.
    fn open(self: Arc<Self>) -> Result<SoundStream>;
}

/// An iterator over the frames of a [`Sound`](crate::Sound), each as a left and a right sample.
pub struct SoundFrames {
    source: FrameSource,
    position: u64,
}

enum FrameSource {
    Mono(Arc<[f32]>),
    Stereo(Arc<[[f32; 2]]>),
    Stream(Stream),
}

struct Stream {
    decode: SoundStream,
    /// The frames that were decoded last, and the number of the first of them.
    frames: Vec<[f32; 2]>,
    first: u64,
}

impl SoundFrames {
    pub(super) fn new(data: &SoundData) -> Self {
        let source = match data {
            SoundData::Mono(samples) => FrameSource::Mono(samples.clone()),
            SoundData::Stereo(frames) => FrameSource::Stereo(frames.clone()),
            // The file was decoded to its end when it was loaded, so this does not fail.
            SoundData::File(file) => match file.clone().open() {
                Ok(decode) => {
                    FrameSource::Stream(Stream { decode, frames: Vec::with_capacity(2 * HISTORY), first: 0 })
                }
                Err(_) => FrameSource::Mono(Arc::new([])),
            },
        };
        Self { source, position: 0 }
    }

    /// The number of the frame that comes next.
    pub fn next_frame(&self) -> u64 {
        self.position
    }

    /// Makes this frame the next. A streamed sound decodes only a few packets to get there.
    pub fn seek(&mut self, frame: u64) {
        self.position = frame;
    }
}

impl Iterator for SoundFrames {
    type Item = [f32; 2];

    fn next(&mut self) -> Option<[f32; 2]> {
        let index = usize::try_from(self.position).ok()?;
        let frame = match &mut self.source {
            FrameSource::Mono(samples) => [*samples.get(index)?; 2],
            FrameSource::Stereo(frames) => *frames.get(index)?,
            FrameSource::Stream(stream) => stream.frame(self.position)?,
        };
        self.position += 1;
        Some(frame)
    }
}

impl Stream {
    fn frame(&mut self, position: u64) -> Option<[f32; 2]> {
        let end = self.first + self.frames.len() as u64;
        if !(self.first..end).contains(&position) {
            if position != end || self.frames.len() >= HISTORY {
                self.frames.clear();
            }
            let kept = self.frames.len() as u64;
            self.first = (self.decode)(position, &mut self.frames)? - kept;
        }
        self.frames.get((position - self.first) as usize).copied()
    }
}
