//! Turns packets into samples.

use fusee_base::Result;
use symphonia::{
    core::{
        codecs::audio::{
            AudioCodecParameters, AudioDecoder,
            well_known::{CODEC_ID_MP3, CODEC_ID_OPUS},
        },
        packet::PacketRef,
    },
    default::get_codecs,
};

use super::{downmix, explain};

pub struct Codec {
    library: Library,
    sample_rate: u32,
    samples: Vec<f32>,
    gains: Vec<[f32; 2]>,
}

enum Library {
    Symphonia(Box<dyn AudioDecoder>),
    #[cfg(feature = "opus")]
    Opus(Box<super::opus::Opus>),
}

/// The decoded samples of one packet.
pub struct Block<'a> {
    pub sample_rate: u32,
    /// The samples, interleaved.
    pub samples: &'a [f32],
    /// How much of each channel goes to the left and to the right.
    gains: &'a [[f32; 2]],
}

impl Block<'_> {
    pub fn channels(&self) -> usize {
        self.gains.len()
    }

    pub fn stereo(&self) -> impl Iterator<Item = [f32; 2]> {
        self.samples.chunks_exact(self.channels()).map(|frame| {
            [0, 1].map(|side| frame.iter().zip(self.gains).map(|(sample, gain)| sample * gain[side]).sum())
        })
    }
}

impl Codec {
    pub fn new(parameters: &AudioCodecParameters) -> Result<Self> {
        let (library, sample_rate, gains) = match parameters.codec {
            #[cfg(feature = "opus")]
            CODEC_ID_OPUS => {
                let opus = super::opus::Opus::new(parameters.extra_data.as_deref().unwrap_or_default())?;
                let gains = opus.gains.clone();
                (Library::Opus(Box::new(opus)), parameters.sample_rate, gains)
            }
            #[cfg(not(feature = "opus"))]
            CODEC_ID_OPUS => return Err(super::needs_feature("Opus", "opus").into()),
            _ => {
                let decoder =
                    get_codecs().make_audio_decoder(parameters, &Default::default()).map_err(explain)?;
                let sample_rate = decoder.codec_params().sample_rate;
                (Library::Symphonia(decoder), sample_rate, vec![downmix::MONO])
            }
        };
        Ok(Self { library, sample_rate: sample_rate.unwrap_or(0), samples: Vec::new(), gains })
    }

    pub fn sample_rate(&self) -> u32 {
        self.sample_rate
    }

    /// Decodes a packet whose container gave it this duration, and returns its number of frames, untrimmed.
    pub fn decode(&mut self, data: &[u8], duration: u32) -> Result<usize> {
        match &mut self.library {
            Library::Symphonia(decoder) => {
                let is_mp3 = decoder.codec_params().codec == CODEC_ID_MP3;
                self.samples.clear();
                match decoder.decode_ref(&PacketRef::new(0, Default::default(), duration.into(), data)) {
                    Ok(decoded) if !decoded.is_empty() => {
                        decoded.copy_to_vec_interleaved(&mut self.samples);
                        downmix::set_gains(decoded.spec().channels(), &mut self.gains);
                        self.sample_rate = decoded.spec().rate();
                    }
                    Ok(_) => {}
                    // An MP3 file that was cut from a longer one starts with packets that depend on lost ones.
                    Err(_) if is_mp3 => {}
                    Err(error) => return Err(explain(error).into()),
                }
            }
            #[cfg(feature = "opus")]
            Library::Opus(opus) => opus.decode(data, &mut self.samples)?,
        }
        Ok(self.samples.len() / self.gains.len())
    }

    /// Returns up to so many `frames` of the last packet, after its first `skipped`.
    pub fn block(&self, skipped: usize, frames: usize) -> Block<'_> {
        let rest = self.samples.get(skipped * self.gains.len()..).unwrap_or_default();
        let samples = rest.get(..frames * self.gains.len()).unwrap_or(rest);
        Block { sample_rate: self.sample_rate, samples, gains: &self.gains }
    }

    /// Forgets the packets so far, before a jump to another.
    pub fn reset(&mut self) {
        match &mut self.library {
            Library::Symphonia(decoder) => decoder.reset(),
            #[cfg(feature = "opus")]
            Library::Opus(opus) => opus.reset(),
        }
    }
}
