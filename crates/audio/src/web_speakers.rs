//! The browser's sound, which is mixed on the main thread.

use fusee_base::Result;
use kira::backend::cpal::cpal::{
    self, Stream,
    traits::{DeviceTrait, HostTrait, StreamTrait},
};

use crate::Output;

/// Plays an [`Output`] in the page, until it is dropped.
pub struct Speakers {
    _stream: Option<Stream>,
}

impl Speakers {
    /// Browsers allow it only after a click or a key.
    pub fn open(output: Output) -> Self {
        Self { _stream: play(output).inspect_err(|error| tracing::warn!("no sound ({error})")).ok() }
    }
}

fn play(mut output: Output) -> Result<Stream> {
    let device = cpal::default_host().default_output_device().ok_or("this browser has no Web Audio")?;
    let config = device.default_output_config()?.config();
    output.set_sample_rate(config.sample_rate);
    let fill = move |samples: &mut [f32], _: &_| {
        samples.copy_from_slice(output.take(samples.len(), config.channels))
    };
    let stream = device.build_output_stream(config, fill, |error| tracing::debug!("{error}"), None)?;
    stream.play()?;
    Ok(stream)
}
