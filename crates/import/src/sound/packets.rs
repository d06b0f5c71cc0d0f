//! A long sound's compressed packets, indexed by frame. A seek is then exact, and takes the same time anywhere in
//! the file, which the containers' own ways to seek do not promise.

use std::{iter, sync::Arc};

use fusee_assets::{SoundFile, SoundStream};
use fusee_base::Result;
use symphonia::core::codecs::audio::{
    AudioCodecParameters,
    well_known::{CODEC_ID_MP3, CODEC_ID_OPUS},
};

use super::{MOST_BYTES, codec::Codec};

const MOST_PACKETS: usize = 1 << 24;

pub struct Packets {
    data: Vec<u8>,
    index: Vec<Entry>,
    /// The first packet of each stream, and how the stream is encoded.
    streams: Vec<(usize, AudioCodecParameters)>,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    /// Where the packet ends in the data, and where its frames end in the sound.
    end_byte: u32,
    end_frame: u32,
    /// The duration that the container gave it.
    duration: u32,
    /// How many frames are trimmed from its start.
    skipped: u32,
}

impl Packets {
    pub fn with_capacity(bytes: usize) -> Self {
        Self { data: Vec::with_capacity(bytes), index: Vec::new(), streams: Vec::new() }
    }

    pub fn start_stream(&mut self, parameters: AudioCodecParameters) {
        self.streams.push((self.index.len(), parameters));
    }

    pub fn push(&mut self, data: &[u8], duration: u32, skipped: usize, frames: usize) -> Result {
        if self.index.len() == MOST_PACKETS || self.data.len() + data.len() > MOST_BYTES {
            let most = MOST_BYTES >> 20;
            return Err(format!(
                "the sound is over the limit of {MOST_PACKETS} packets or {most} MiB; split it up"
            )
            .into());
        }
        self.data.extend_from_slice(data);
        let end_frame = self.before(self.index.len()).end_frame + frames as u32;
        self.index.push(Entry {
            end_byte: self.data.len() as u32,
            end_frame,
            duration,
            skipped: skipped as u32,
        });
        Ok(())
    }

    pub fn shrink_to_fit(&mut self) {
        self.data.shrink_to_fit();
        self.index.shrink_to_fit();
    }

    fn before(&self, packet: usize) -> Entry {
        packet.checked_sub(1).map_or_else(Entry::default, |before| self.index[before])
    }

    fn data_of(&self, packet: usize) -> &[u8] {
        &self.data[self.before(packet).end_byte as usize..self.index[packet].end_byte as usize]
    }

    /// Returns the packet from which to decode, so that the codec has settled by this one.
    fn pre_roll(&self, packet: usize, stream: usize) -> usize {
        /// What an MP3 packet may have of header, checksum and side information, and may borrow from earlier ones.
        const MP3_OVERHEAD: usize = 38;
        const MP3_RESERVOIR: usize = 511;
        /// Opus predicts from all that came before. After 320 ms, what it lacks is far too little to hear.
        const OPUS_FRAMES: usize = 15_360;
        let (first, parameters) = &self.streams[stream];
        let mut left = match parameters.codec {
            CODEC_ID_MP3 => MP3_RESERVOIR,
            CODEC_ID_OPUS => OPUS_FRAMES,
            _ => 0,
        };
        // Two packets cover the overlap of every codec's transforms and filters.
        let mut start = packet.saturating_sub(2).max(*first);
        while left > 0 && start > *first {
            start -= 1;
            let covered = match parameters.codec {
                CODEC_ID_MP3 => self.data_of(start).len().saturating_sub(MP3_OVERHEAD),
                _ => self.index[start].duration as usize,
            };
            left = left.saturating_sub(covered.max(3));
        }
        start
    }
}

impl SoundFile for Packets {
    fn bytes(&self) -> usize {
        self.data.len() + size_of_val(&self.index[..])
    }

    fn open(self: Arc<Self>) -> Result<SoundStream> {
        let mut reader = Reader { codec: Codec::new(&self.streams[0].1)?, stream: 0, next: 0, packets: self };
        Ok(Box::new(move |frame, frames| reader.read(frame, frames)))
    }
}

struct Reader {
    packets: Arc<Packets>,
    codec: Codec,
    /// The stream that the codec was made for, and the packet that it expects.
    stream: usize,
    next: usize,
}

impl Reader {
    /// Appends the frames of the packet that holds `frame`, and returns the number of the first.
    fn read(&mut self, frame: u64, frames: &mut Vec<[f32; 2]>) -> Option<u64> {
        let packets = &*self.packets;
        let packet = packets.index.partition_point(|entry| u64::from(entry.end_frame) <= frame);
        let entry = packets.index.get(packet)?;
        let stream = packets.streams.partition_point(|(first, _)| *first <= packet) - 1;
        let start = packets.pre_roll(packet, stream);
        if stream != self.stream {
            (self.codec, self.stream, self.next) =
                (Codec::new(&packets.streams[stream].1).ok()?, stream, start);
        } else if !(start..=packet).contains(&self.next) {
            self.codec.reset();
            self.next = start;
        }
        for next in self.next..=packet {
            // Every packet was decoded when the file loaded, so only the pre-roll can fail.
            _ = self.codec.decode(packets.data_of(next), packets.index[next].duration);
        }
        self.next = packet + 1;
        let first = packets.before(packet).end_frame;
        let count = (entry.end_frame - first) as usize;
        let block = self.codec.block(entry.skipped as usize, count);
        frames.extend(block.stereo().chain(iter::repeat([0.0; 2])).take(count));
        Some(first.into())
    }
}
