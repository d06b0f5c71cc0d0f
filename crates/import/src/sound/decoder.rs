//! Decodes a file from its start, a packet at a time, and trims what its encoder added.

use fusee_base::Result;
use symphonia::{
    core::{
        codecs::audio::{
            AudioCodecId,
            well_known::{CODEC_ID_MP3, CODEC_ID_OPUS, CODEC_ID_VORBIS},
        },
        errors::Error,
        formats::{FormatReader, Track, TrackType},
        packet::Packet,
    },
    default::get_probe,
};

use super::{
    FORMATS,
    codec::{Block, Codec},
    container::Container,
    explain,
    mp4::{self, Trim},
    packets::Packets,
    tags::Tags,
};

pub struct Decoder<'a> {
    pub tags: Tags,
    /// The fewest frames that a whole file with this header has.
    pub least_frames: u64,
    format: Box<dyn FormatReader + 'a>,
    stream: Stream,
    packets: Packets,
}

/// The stream that is being decoded. A chained Ogg file has several, one after another.
struct Stream {
    track: Track,
    id: AudioCodecId,
    codec: Codec,
    /// What is left of the delay and of the sound, where the packets do not say so themselves.
    trim: Trim,
}

impl<'a> Decoder<'a> {
    pub fn open(container: &'a Container) -> Result<Self> {
        let mut format = get_probe()
            .probe(&Default::default(), container.stream(), Default::default(), Default::default())
            .map_err(explain)?;
        let tags = Tags::read(format.metadata(), container.id3);
        let mut packets = Packets::with_capacity(container.body.len());
        let mut stream = Stream::open(format.as_ref(), &mut packets)?;
        let declared = match (container.is_mp4, stream.id) {
            (true, CODEC_ID_OPUS) => return Err(format!("it holds Opus in MP4; {FORMATS}").into()),
            (true, _) => {
                let trim = mp4::trim(container.body, &stream.track, &tags, stream.codec.sample_rate());
                stream.trim = trim.unwrap_or_default();
                stream.trim.frames
            }
            (false, _) => stream.track.num_frames.map(|frames| frames.saturating_sub(stream.trim.delay)),
        };
        // Some encoders count an MP3 file's header as a packet, or a WAV file's as samples.
        let slack = if stream.id == CODEC_ID_MP3 || container.is_mp4 { 2 * 1152 } else { 64 };
        // Encoders that write to a pipe cannot know the length, and declare a huge one.
        let least_frames = declared.filter(|&frames| frames < 1 << 27).unwrap_or(0).saturating_sub(slack);
        Ok(Self { tags, least_frames, format, stream, packets })
    }

    /// Decodes the next packet that has frames, or returns `None` at the end.
    pub fn next_block(&mut self) -> Result<Option<Block<'_>>> {
        while let Some(packet) = self.next_packet()? {
            let duration = packet.block_dur().get().try_into().unwrap_or(u32::MAX);
            let decoded = self.stream.codec.decode(&packet.data, duration)?;
            let (skipped, frames) = self.stream.trim(&packet, decoded as u64);
            self.packets.push(&packet.data, duration, skipped, frames)?;
            if frames > 0 {
                return Ok(Some(self.stream.codec.block(skipped, frames)));
            }
        }
        Ok(None)
    }

    /// Returns all the packets that were decoded.
    pub fn into_packets(mut self) -> Packets {
        self.packets.shrink_to_fit();
        self.packets
    }

    fn next_packet(&mut self) -> Result<Option<Packet>> {
        while self.stream.trim.frames != Some(0) {
            match self.format.next_packet() {
                Ok(Some(packet)) if packet.track_id != self.stream.track.id => {}
                Ok(packet) => return Ok(packet),
                // Only an Ogg file marks its end.
                Err(Error::IoError(_)) if !matches!(self.stream.id, CODEC_ID_VORBIS | CODEC_ID_OPUS) => break,
                Err(Error::ResetRequired) => {
                    self.stream = Stream::open(self.format.as_ref(), &mut self.packets)?
                }
                Err(error) => return Err(explain(error).into()),
            }
        }
        Ok(None)
    }
}

impl Stream {
    fn open(format: &dyn FormatReader, packets: &mut Packets) -> Result<Self> {
        let (track, parameters) = format
            .default_track(TrackType::Audio)
            .and_then(|track| Some((track.clone(), track.codec_params.as_ref()?.audio()?)))
            .ok_or_else(|| format!("the file holds no sound; {FORMATS}"))?;
        let pre_skip = track.delay.filter(|_| parameters.codec == CODEC_ID_OPUS).unwrap_or(0);
        let (codec, trim) = (Codec::new(parameters)?, Trim { delay: pre_skip.into(), frames: None });
        packets.start_stream(parameters.clone());
        Ok(Self { track, id: parameters.codec, codec, trim })
    }

    /// Returns how many of a packet's decoded frames to skip, and how many to keep after those.
    fn trim(&mut self, packet: &Packet, decoded: u64) -> (usize, usize) {
        let end = match packet.trim_end.get() {
            // Where MP3 files were joined, more than the padding lies past the declared end.
            past if self.id == CODEC_ID_MP3 && past > u64::from(self.track.padding.unwrap_or(0)) => decoded,
            past => decoded.saturating_sub(past),
        };
        let skipped = packet.trim_start.get().max(self.trim.delay).min(end);
        let frames = (end - skipped).min(self.trim.frames.unwrap_or(u64::MAX));
        self.trim.delay = self.trim.delay.saturating_sub(decoded);
        self.trim.frames = self.trim.frames.map(|left| left - frames);
        (skipped as usize, frames as usize)
    }
}
