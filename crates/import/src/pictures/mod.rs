//! Reads PNG, JPEG, BMP, TGA and Radiance HDR files, and writes PNG.

use std::{io::Cursor, path::Path};

use fusee_assets::{Builder, Image, Panorama};
use fusee_base::{Context, Result, files};
use fusee_math::{Color, UVec2, uvec2};
use image::{
    DynamicImage, ExtendedColorType, ImageDecoder, ImageEncoder, ImageError, ImageReader,
    codecs::{hdr::HdrDecoder, png::PngEncoder},
    metadata::Orientation,
};

use crate::FromFile;

/// Decodes an [`Image`] from the bytes of a file, and encodes it as PNG. The prelude has this trait.
///
/// ```
/// use fusee::prelude::*;
///
/// let image = Image::from_fn(4, 4, |_, _| Color::WHITE);
/// assert_eq!(Image::decode(&image.to_png().unwrap()).unwrap(), image);
/// ```
pub trait ImageFile: Sized {
    /// Decodes the contents of a PNG, JPEG, BMP, TGA or Radiance HDR file, and applies its EXIF orientation.
    #[doc(alias = "LoadImageFromMemory", alias = "from_buffer")]
    fn decode(bytes: &[u8]) -> Result<Self>;

    /// Encodes the image as the bytes of a PNG file.
    #[doc(alias = "EncodeToPNG")]
    fn to_png(&self) -> Result<Vec<u8>>;

    /// Writes the image as a PNG file.
    #[doc(alias = "save_png", alias = "ExportImage")]
    fn save(&self, path: impl AsRef<Path>) -> Result {
        let path = path.as_ref();
        if path.extension().is_some_and(|extension| !extension.eq_ignore_ascii_case("png")) {
            return Err("pictures are written as PNG; end the name in .png").about(path.display());
        }
        files::write_atomically(path, &self.to_png().about(path.display())?)
    }
}

impl ImageFile for Image {
    fn decode(bytes: &[u8]) -> Result<Self> {
        let (decoded, orientation) = decode_upright(bytes)?;
        Ok(convert(decoded)?.with_orientation(orientation.to_exif()))
    }

    fn to_png(&self) -> Result<Vec<u8>> {
        let (mut png, UVec2 { x, y }) = (Vec::new(), self.size());
        PngEncoder::new(&mut png).write_image(
            self.pixels().as_flattened(),
            x,
            y,
            ExtendedColorType::Rgba8,
        )?;
        Ok(png)
    }
}

impl FromFile for Panorama {
    fn from_file(bytes: &[u8], _: &mut Builder) -> Result<Self> {
        let (decoded, _) = decode_upright(bytes)?;
        let size = uvec2(decoded.width(), decoded.height());
        let linear = |&texel: &[u8; 4]| {
            let Color { r, g, b, .. } = Color::from_srgb8(texel);
            [r, g, b]
        };
        Ok(match decoded.as_rgb32f() {
            Some(light) => Self::from_linear(size, light.as_chunks().0),
            None => Self::from_linear(
                size,
                &decoded.into_rgba8().as_chunks().0.iter().map(linear).collect::<Vec<_>>(),
            ),
        })
    }
}

/// Decodes an image with its pixels in the order that the file stores them, whatever its EXIF orientation.
pub fn decode_as_stored(bytes: &[u8]) -> Result<Image> {
    convert(DynamicImage::from_decoder(checked_decoder(bytes)?).map_err(explain)?)
}

/// Counts the pixels of an image from its header, without taking the memory for them.
pub fn count_pixels(bytes: &[u8]) -> Result<usize> {
    let (width, height) = checked_decoder(bytes)?.dimensions();
    Ok(width as usize * height as usize)
}

fn convert(decoded: DynamicImage) -> Result<Image> {
    let size = uvec2(decoded.width(), decoded.height());
    let pixels = match decoded {
        DynamicImage::ImageRgb32F(light) => {
            light.pixels().map(|pixel| Color::linear(pixel[0], pixel[1], pixel[2]).to_srgb8()).collect()
        }
        other => other.into_rgba8().as_chunks().0.to_vec(),
    };
    Image::from_pixels(size, pixels)
}

/// Decodes an image and applies its EXIF orientation, which it also returns.
fn decode_upright(bytes: &[u8]) -> Result<(DynamicImage, Orientation)> {
    let mut decoder = checked_decoder(bytes)?;
    let orientation = decoder.orientation().map_err(explain)?;
    let mut decoded = DynamicImage::from_decoder(decoder).map_err(explain)?;
    decoded.apply_orientation(orientation);
    Ok((decoded, orientation))
}

/// Returns a decoder that has read the header, and found a size that is allowed and that the file can hold.
fn checked_decoder(bytes: &[u8]) -> Result<impl ImageDecoder> {
    let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
    // TGA has no signature, so it is recognised by its colour map type and image type.
    if reader.format().is_none() && matches!(bytes, [_, 0 | 1, 1..=3 | 9..=11, ..]) {
        reader.set_format(image::ImageFormat::Tga);
    }
    let is_jpeg = reader.format() == Some(image::ImageFormat::Jpeg);
    // After `#?`, a Radiance file names its writer, and the strict decoder takes only `RADIANCE`.
    let decoder: Box<dyn ImageDecoder + '_> = if bytes.starts_with(b"#?") {
        Box::new(HdrDecoder::new_nonstrict(bytes).map_err(explain)?)
    } else {
        Box::new(reader.into_decoder().map_err(explain)?)
    };
    let (width, height) = decoder.dimensions();
    if width.max(height) > Image::MAX_SIDE {
        let limit = Image::MAX_SIDE;
        return Err(format!(
            "the picture is {width}x{height}, over the limit of {limit} a side; scale it down"
        )
        .into());
    }
    // No compression used here gets near this ratio, so the header promises what the file lacks.
    const BEST_PIXELS_PER_BYTE: u64 = 10_000;
    if u64::from(width) * u64::from(height) > bytes.len() as u64 * BEST_PIXELS_PER_BYTE
        || is_jpeg && !jpeg_is_whole(bytes)
    {
        return Err(
            format!("the file is cut short for a picture of {width}x{height}; export it again").into()
        );
    }
    Ok(decoder)
}

fn explain(error: ImageError) -> String {
    match error {
        ImageError::Unsupported(_) => {
            format!("not a picture that can be read ({error}); save it as PNG or JPEG")
        }
        _ => format!("the picture is damaged or cut short ({error}); export it again"),
    }
}

/// Looks for the end marker, since the JPEG decoder silently paints the missing part of a truncated file grey.
fn jpeg_is_whole(mut bytes: &[u8]) -> bool {
    // Segments are skipped whole, since one may hold a thumbnail. Any data may follow the end.
    loop {
        bytes = match *bytes {
            [] => return false,
            [0xff, 0xd9, ..] => return true,
            [0xff, 0xc0..=0xcf | 0xda..=0xfe, high, low, ..] => {
                bytes.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default()
            }
            _ => &bytes[1..],
        }
    }
}
