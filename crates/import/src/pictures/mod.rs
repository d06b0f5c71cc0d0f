//! Reads pictures and textures, and writes PNG.

mod common;
#[cfg(any(feature = "dds", feature = "ktx2", feature = "texture-compression"))]
pub mod encoder;
mod endings;
#[cfg(feature = "exr")]
mod exr;
#[cfg(any(feature = "dds", feature = "ktx2"))]
mod gpu;
mod header;
pub mod kind;
mod reader;

use std::{fs::File, io::BufReader, path::Path};

use fusee_assets::{Builder, Image, Panorama};
use fusee_base::{Context, Result, files};
use fusee_math::UVec2;
use image::{ExtendedColorType, ImageEncoder, codecs::png::PngEncoder};

pub use self::reader::Reader;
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
    /// Decodes the contents of a file in any format that an [`Image`] loads from, and applies its orientation.
    #[doc(alias = "LoadImageFromMemory", alias = "from_buffer")]
    fn decode(bytes: &[u8]) -> Result<Self>;

    /// Reads the width and height of a picture on disk from its header, without decoding it. It fails for a file
    /// whose structure shows that it is cut short.
    #[doc(alias = "image_dimensions")]
    fn read_size(path: impl AsRef<Path>) -> Result<UVec2> {
        /// This holds the header and the metadata of a texture file.
        const BUFFER_BYTES: usize = 1 << 20;
        let path = path.as_ref();
        let read = || -> Result<UVec2> {
            files::refuse_streams(path)?;
            // Reading a file as an asset explains best why it cannot be read.
            let Ok(Some(length @ 1..)) = files::size(path) else {
                return Ok(Reader::of(&files::read_bytes(path, Builder::FILE_LIMIT)?)?.header.upright_size());
            };
            let file = BufReader::with_capacity(BUFFER_BYTES, File::open(path)?);
            Ok(Reader::open(file, length)?.header.upright_size())
        };
        read().about(path.display())
    }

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
        let reader = Reader::of(bytes)?;
        Ok(reader.header.upright(reader.decode(bytes)?))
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
        Reader::of(bytes)?.panorama(bytes)
    }
}

/// Reads a picture as an asset: upright, and still compressed if it is a compressed texture.
pub fn import(bytes: &[u8], builder: &Builder) -> Result<Image> {
    let reader = Reader::of(bytes)?;
    if reader.header.orientation != 1 {
        return Image::decode(bytes);
    }
    reader.load(bytes, builder.cache(), builder.jobs())
}

/// Decodes an image with its pixels in the order that the file stores them, whatever its orientation.
#[cfg(any(feature = "sheets", feature = "texture-compression", feature = "tiled"))]
pub fn decode_as_stored(bytes: &[u8]) -> Result<Image> {
    Reader::of(bytes)?.decode(bytes)
}

/// Counts the pixels of an image from its header, without taking the memory for them.
pub fn count_pixels(bytes: &[u8]) -> Result<usize> {
    Ok(Reader::of(bytes)?.header.size.element_product() as usize)
}
