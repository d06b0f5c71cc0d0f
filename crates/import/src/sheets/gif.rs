//! Reads the frames of a GIF.

use std::io::Cursor;

use fusee_assets::{Builder, Image, Sheet};
use fusee_base::Result;
use fusee_math::UVec2;
use image::{AnimationDecoder, Frames, ImageDecoder, ImageError, Limits, codecs::gif::GifDecoder};

use super::{
    draft::{Draft, USUAL_SECONDS},
    limits::{PIXELS, area, check_frame_size},
};

pub fn import(bytes: &[u8], builder: &mut Builder) -> Result<Sheet> {
    let ((size, frames), mut draft) = (open(bytes)?, Draft::default());
    for (number, frame) in frames.enumerate() {
        PIXELS.check(area(size) * (number as u64 + 1))?;
        let frame = frame.map_err(explain)?;
        let (numerator, denominator) = frame.delay().numer_denom_ms();
        let milliseconds = f64::from(numerator) / f64::from(denominator);
        // Browsers slow the shortest delays down in this way, and files rely on it.
        let seconds = if milliseconds <= 10.0 { USUAL_SECONDS } else { milliseconds / 1000.0 };
        let image = Image::from_pixels(size, frame.buffer().as_chunks().0.to_vec())?;
        draft.add_picture(number.to_string(), seconds, image)?;
    }
    draft.finish(builder)
}

pub fn is_animated(bytes: &[u8]) -> bool {
    open(bytes).is_ok_and(|(_, mut frames)| {
        frames.next().is_some_and(|first| first.is_ok()) && frames.next().is_some()
    })
}

fn open(bytes: &[u8]) -> Result<(UVec2, Frames<'_>)> {
    let mut decoder = GifDecoder::new(Cursor::new(bytes)).map_err(explain)?;
    let size = UVec2::from(decoder.dimensions());
    check_frame_size(size)?;
    // A frame has a size of its own, which a damaged file can make far larger than the picture.
    decoder.set_limits(Limits::default()).map_err(explain)?;
    Ok((size, decoder.into_frames()))
}

fn explain(error: ImageError) -> String {
    match error {
        ImageError::Limits(_) => "a frame of the GIF takes over 512 MiB to decode; scale it down".into(),
        _ => format!("the GIF is damaged or cut short ({error}); export it again"),
    }
}
