//! Reads PNG, JPEG, BMP, TGA, Radiance HDR, WebP and GIF files.

use std::io::{BufRead, Cursor, Seek, SeekFrom};

use fusee_base::{Error, Result};
use fusee_math::Color;
use image::{
    ColorType, DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, codecs::hdr::HdrDecoder,
};

use super::{endings, header::Header, kind::damaged};

/// Reads the header alone.
pub fn header(file: impl BufRead + Seek) -> Result<Header> {
    Ok(open(file)?.0)
}

pub fn pixels(bytes: &[u8]) -> Result<Vec<[u8; 4]>> {
    let (header, decoder) = open(Cursor::new(bytes))?;
    let (count, color) = (header.size.element_product() as usize, decoder.color_type());
    let (stride, channels) = (usize::from(color.bytes_per_pixel()), usize::from(color.channel_count()));
    // The file's own texels are decoded into the result's memory, and converted there.
    let mut pixels = vec![[0; 4]; count.max((count * stride).div_ceil(4))];
    let buffer = pixels.as_flattened_mut();
    decoder.read_image(&mut buffer[..count * stride]).map_err(explain)?;
    let wide = |bytes: &[u8], channel: usize| {
        let value = u16::from_ne_bytes([bytes[2 * channel], bytes[2 * channel + 1]]);
        ((u32::from(value) + 128) / 257) as u8
    };
    match color {
        ColorType::Rgba8 => {}
        ColorType::Rgb8 => convert(buffer, count, 3, |rgb| [rgb[0], rgb[1], rgb[2], 255]),
        ColorType::Rgb32F => convert(buffer, count, stride, |texel| {
            let [r, g, b] = [0, 1, 2].map(|at| f32::from_ne_bytes(texel.as_chunks().0[at]));
            Color::linear(r, g, b).to_srgb8()
        }),
        _ if stride == channels => convert(buffer, count, stride, |texel| rgba(channels, |at| texel[at])),
        _ => convert(buffer, count, stride, |texel| rgba(channels, |at| wide(texel, at))),
    }
    pixels.truncate(count);
    pixels.shrink_to_fit();
    Ok(pixels)
}

/// Returns the red, green and blue of linear light, if the file holds more than 8-bit colours can.
pub fn light(bytes: &[u8]) -> Result<Option<Vec<f32>>> {
    let (_, decoder) = open(Cursor::new(bytes))?;
    if decoder.color_type() != ColorType::Rgb32F {
        return Ok(None);
    }
    Ok(Some(DynamicImage::from_decoder(decoder).map_err(explain)?.into_rgb32f().into_raw()))
}

/// Fills in the channels that grey and opaque pixels lack.
#[inline]
fn rgba(channels: usize, read: impl Fn(usize) -> u8) -> [u8; 4] {
    let [r, g, b] = if channels < 3 { [read(0); 3] } else { [0, 1, 2].map(&read) };
    [r, g, b, if channels.is_multiple_of(2) { read(channels - 1) } else { 255 }]
}

/// Converts texels of `stride` bytes in place, in the order in which none is overwritten before it is read.
#[inline]
fn convert(buffer: &mut [u8], count: usize, stride: usize, pixel_of: impl Fn(&[u8]) -> [u8; 4]) {
    for step in 0..count {
        let index = if stride < 4 { count - 1 - step } else { step };
        let pixel = pixel_of(&buffer[index * stride..][..stride]);
        buffer[index * 4..][..4].copy_from_slice(&pixel);
    }
}

/// Returns a decoder that has read the header, and found a size that is allowed and that the file can hold.
fn open<'a>(mut file: impl BufRead + Seek + 'a) -> Result<(Header, Box<dyn ImageDecoder + 'a>)> {
    let length = file.seek(SeekFrom::End(0))?;
    file.rewind()?;
    let start = file.fill_buf()?;
    let format = match start {
        // After `#?`, a Radiance file names its writer, and only `RADIANCE` would be recognised.
        [b'#', b'?', ..] => Some(ImageFormat::Hdr),
        // TGA has no signature, so it is recognised by its colour map type and image type.
        [_, 0 | 1, 1..=3 | 9..=11, ..] => image::guess_format(start).ok().or(Some(ImageFormat::Tga)),
        _ => image::guess_format(start).ok(),
    };
    let is_whole = format.is_none_or(|format| endings::is_whole(format, &mut file, length).unwrap_or(false));
    file.rewind()?;
    let mut decoder: Box<dyn ImageDecoder + 'a> = match format {
        Some(ImageFormat::Hdr) => Box::new(HdrDecoder::new_nonstrict(file).map_err(explain)?),
        Some(format) => Box::new(ImageReader::with_format(file, format).into_decoder().map_err(explain)?),
        None => Box::new(ImageReader::new(file).into_decoder().map_err(explain)?),
    };
    let (width, height) = decoder.dimensions();
    let header = Header::new(width, height, decoder.orientation().map_err(explain)?.to_exif())?;
    // Only WebP's compression gets near this ratio, so any other header promises what the file lacks.
    const BEST_PIXELS_PER_BYTE: u64 = 10_000;
    let is_too_short = u64::from(header.size.element_product()) > length * BEST_PIXELS_PER_BYTE;
    if is_too_short && format != Some(ImageFormat::WebP) {
        return Err(header.cut_short());
    }
    if is_whole { Ok((header, decoder)) } else { Err(damaged("its data ends early")) }
}

fn explain(error: ImageError) -> Error {
    match error {
        ImageError::Unsupported(_) => {
            format!("not a picture that can be read ({error}); save it as PNG or JPEG").into()
        }
        _ => damaged(error),
    }
}
