//! Decodes the packets of an Ogg Opus stream (RFC 7845), for which symphonia has no codec.

use fusee_base::Result;
use opus_pure::{MAX_PACKET_SAMPLES, OpusMSDecoder};

use super::{
    UNUSUAL_OPUS,
    downmix::{CENTER, LEFT, MONO, RIGHT, SURROUND_LEFT, SURROUND_RIGHT},
};

const RATE: i32 = 48_000;

/// The downmix of one to eight channels, in the order of Vorbis.
const LAYOUTS: [&[[f32; 2]]; 8] = [
    &[MONO],
    &[LEFT, RIGHT],
    &[LEFT, CENTER, RIGHT],
    &[LEFT, RIGHT, SURROUND_LEFT, SURROUND_RIGHT],
    &[LEFT, CENTER, RIGHT, SURROUND_LEFT, SURROUND_RIGHT],
    &[LEFT, CENTER, RIGHT, SURROUND_LEFT, SURROUND_RIGHT, CENTER],
    &[LEFT, CENTER, RIGHT, SURROUND_LEFT, SURROUND_RIGHT, CENTER, CENTER],
    &[LEFT, CENTER, RIGHT, SURROUND_LEFT, SURROUND_RIGHT, SURROUND_LEFT, SURROUND_RIGHT, CENTER],
];

pub struct Opus {
    decoder: OpusMSDecoder,
    /// How much of each decoded channel goes to the left and to the right.
    pub gains: Vec<[f32; 2]>,
}

impl Opus {
    /// Makes a decoder from the stream's identification header.
    pub fn new(header: &[u8]) -> Result<Self> {
        let (&[.., channels, _, _, _, _, _, _, low, high, family], table) =
            header.split_first_chunk::<19>().ok_or(UNUSUAL_OPUS)?;
        let mut decoder = OpusMSDecoder::new(RATE, channels.into(), family).map_err(|_| UNUSUAL_OPUS)?;
        for stream in decoder.streams_mut() {
            stream.gain_q8 = i16::from_le_bytes([low, high]).into();
        }
        // The decoder knows only the standard mapping of streams to channels, so the gains follow the file's own.
        let standard = decoder.layout();
        let counts = [standard.nb_streams as u8, standard.nb_coupled_streams as u8];
        let mapping = match family {
            0 => &standard.mapping[..],
            _ => table.strip_prefix(&counts).ok_or(UNUSUAL_OPUS)?,
        };
        let gain_of = |source: &u8| {
            let targets =
                mapping.iter().zip(LAYOUTS[standard.nb_channels - 1]).filter(|(own, _)| *own == source);
            targets.fold([0.0; 2], |[left, right], (_, gain)| [left + gain[0], right + gain[1]])
        };
        let gains = standard.mapping.iter().map(gain_of).collect();
        Ok(Self { decoder, gains })
    }

    /// Replaces `samples` with those of a packet, interleaved.
    pub fn decode(&mut self, packet: &[u8], samples: &mut Vec<f32>) -> Result {
        samples.resize(MAX_PACKET_SAMPLES * self.gains.len(), 0.0);
        // The decoder would take an empty packet for a lost one, and make up 120 ms.
        let decoded =
            if packet.is_empty() { Ok(0) } else { self.decoder.decode(packet, MAX_PACKET_SAMPLES, samples) };
        let frames = decoded.map_err(|error| format!("the file is damaged ({error}); export it again"))?;
        samples.truncate(frames * self.gains.len());
        Ok(())
    }

    pub fn reset(&mut self) {
        // It fails only for a rate or a number of channels that `new` refuses.
        _ = self.decoder.reset_state();
    }
}
