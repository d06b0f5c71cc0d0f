mod blocks;
mod deferred;
mod mipmaps;

use std::{
    borrow::Cow,
    fmt,
    sync::{Arc, OnceLock},
};

use fusee_base::Result;
use fusee_math::{Color, UVec2, uvec2};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use self::deferred::Deferred;
pub use self::{
    blocks::{BlockFormat, Blocks},
    mipmaps::{BAND_ROWS, Band, Usage, for_each_band, level_count, level_size},
};
use crate::{Asset, Builder};

/// An image in memory, which sprites and materials use as a texture.
///
/// Pixels are 8-bit sRGB with straight alpha, top row first. It loads from a PNG, JPEG, BMP, TGA or Radiance HDR file,
/// and, with the cargo feature of the same name, from a WebP, GIF, EXR, DDS or KTX2 file.
/// The prelude's `ImageFile` trait adds `decode`, `to_png` and `save`.
///
/// ```
/// use fusee::prelude::*;
///
/// fn load_ship(assets: &mut Loader) -> Handle<Image> {
///     assets.load("ship.png")
/// }
///
/// let stripes = Image::from_fn(8, 8, |x, _| if x % 2 == 0 { Color::WHITE } else { Color::BLACK });
/// assert_eq!(stripes.pixel(1, 0), [0, 0, 0, 255]);
/// ```
#[doc(alias("Texture2D", "ImageTexture", "bitmap"))]
#[derive(Clone)]
pub struct Image {
    size: UVec2,
    /// This is empty until the pixels of a deferred image are first read.
    pixels: OnceLock<Vec<[u8; 4]>>,
    deferred: Option<Arc<Deferred>>,
    blocks: Vec<Arc<Blocks>>,
    /// The EXIF orientation, from 2 to 8, by which the file's pixels were rotated or mirrored, if any.
    orientation: Option<u8>,
}

/// What serde writes of an image.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Image")]
struct Stored<'a> {
    size: UVec2,
    pixels: Cow<'a, [[u8; 4]]>,
}

impl Serialize for Image {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Stored { size: self.size, pixels: self.pixels().into() }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Image {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Stored::deserialize(deserializer).map(|stored| Self::plain(stored.size, stored.pixels.into_owned()))
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Image").field("size", &self.size).field("pixels", &self.pixels()).finish()
    }
}

impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        self.size == other.size && self.pixels() == other.pixels()
    }
}

impl Image {
    /// The longest side, in pixels, of an image that is read from a file.
    pub const MAX_SIDE: u32 = 16_384;

    /// Makes an image from a function of each pixel's column and row. Each side is at least 1.
    pub fn from_fn(width: u32, height: u32, mut color: impl FnMut(u32, u32) -> Color) -> Self {
        let size = uvec2(width, height).max(UVec2::ONE);
        let places = (0..size.y).flat_map(|y| (0..size.x).map(move |x| (x, y)));
        Self::plain(size, places.map(|(x, y)| color(x, y).to_srgb8()).collect())
    }

    /// Makes an image from rows of pixels, which must fill `size` exactly.
    pub fn from_pixels(size: UVec2, pixels: Vec<[u8; 4]>) -> Result<Self> {
        if pixels.is_empty() || pixels.len() as u64 != size.as_u64vec2().element_product() {
            return Err(
                format!("{} pixels do not make a picture of {}x{}", pixels.len(), size.x, size.y).into()
            );
        }
        Ok(Self::plain(size, pixels))
    }

    fn plain(size: UVec2, pixels: Vec<[u8; 4]>) -> Self {
        Self { size, pixels: pixels.into(), deferred: None, blocks: Vec::new(), orientation: None }
    }

    /// Notes that the pixels were made upright by this EXIF orientation.
    #[doc(hidden)]
    pub fn with_orientation(self, exif: u8) -> Self {
        Self { orientation: (2..=8).contains(&exif).then_some(exif), ..self }
    }

    /// The width and height that the image has in its file, before any EXIF orientation rotated it.
    pub fn stored_size(&self) -> UVec2 {
        if matches!(self.orientation, Some(5..)) { uvec2(self.size.y, self.size.x) } else { self.size }
    }

    /// Returns the image as its file stores it, if the file's EXIF orientation rotated or mirrored it.
    pub fn turned_back(&self) -> Option<Self> {
        let (orientation, size) = (self.orientation?, self.stored_size());
        let stored = |x, y| {
            let x = if matches!(orientation, 2 | 3 | 7 | 8) { size.x - 1 - x } else { x };
            let y = if matches!(orientation, 3 | 4 | 6 | 7) { size.y - 1 - y } else { y };
            if orientation >= 5 { self.pixel(y, x) } else { self.pixel(x, y) }
        };
        let pixels = (0..size.y).flat_map(|y| (0..size.x).map(move |x| stored(x, y)));
        let mut turned = Vec::with_capacity(self.pixels().len());
        turned.extend(pixels);
        Some(Self::plain(size, turned))
    }

    /// The width and height in pixels.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// All pixels, row by row. A compressed image decodes them on the first call, and then keeps them.
    pub fn pixels(&self) -> &[[u8; 4]] {
        self.pixels.get_or_init(|| self.decode_anew())
    }

    /// The pixel at a column and row. Coordinates beyond the edge are clamped.
    #[doc(alias("get_pixel", "GetImageColor"))]
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 4] {
        self.pixels()
            [y.min(self.size.y - 1) as usize * self.size.x as usize + x.min(self.size.x - 1) as usize]
    }
}

impl Asset for Image {
    const IS_COSMETIC: bool = true;

    fn placeholder(_: &mut Builder) -> Self {
        Self::from_fn(64, 64, |x, y| if (x / 8 + y / 8) % 2 == 0 { Color::MAGENTA } else { Color::BLACK })
    }

    fn bytes(&self) -> usize {
        self.pixels.get().map_or(0, |pixels| size_of_val(&pixels[..]))
            + self.deferred.as_ref().map_or(0, |deferred| deferred.bytes)
            + self.blocks.iter().map(|blocks| blocks.length).sum::<usize>()
    }
}
