//! Elevation in a TIFF file: the first band of its first picture of full size.

use fusee_base::{Error, Result};
use tiff::{
    TiffError,
    decoder::{ChunkType, Decoder, Limits},
    tags::Tag,
};

use super::{
    check_size,
    file::{damaged, in_colour},
    georeference::Georeference,
    picture::grey,
};
use crate::{Heightmap, builder::OpenFile};

pub type Tiff<'a> = Decoder<&'a mut dyn OpenFile>;

/// The most bytes in a strip, or in a row of tiles, once unpacked.
const MOST_STRIP_BYTES: usize = i32::MAX as usize;
const MOST_BANDS: usize = 16;
const MOST_OVERVIEWS: usize = 64;
/// Programs mark voids with the least or greatest float, and often do not declare it.
const BEYOND_ANY_HEIGHT: f64 = 1e30;

pub fn read(file: &mut dyn OpenFile) -> Result<Heightmap> {
    let mut limits = Limits::default();
    (limits.intermediate_buffer_size, limits.ifd_value_size) = (MOST_STRIP_BYTES, 64 << 20);
    let mut tiff = Decoder::new(file).map_err(explain)?.with_limits(limits);
    skip_overviews(&mut tiff)?;
    let (width, height) = tiff.dimensions().map_err(explain)?;
    let size = [width, height].map(u64::from);
    check_size(size)?;
    let place = Georeference::read(&mut tiff, height);
    let mut rows = Rows::new(tiff, width as usize)?;
    let heightmap = Heightmap::from_rows(size, |row, samples| {
        rows.read(if place.is_south_up { height as usize - 1 - row } else { row }, samples)?;
        if place.is_east_first {
            samples.reverse();
        }
        Ok(())
    })?;
    Ok(Heightmap { spacing: place.spacing, ..heightmap })
}

fn skip_overviews(tiff: &mut Tiff) -> Result {
    const OVERVIEW_OR_MASK: u32 = 0b101;
    for _ in 0..MOST_OVERVIEWS {
        if number(tiff, Tag::NewSubfileType, 0) & OVERVIEW_OR_MASK == 0 || !tiff.more_images() {
            break;
        }
        tiff.next_image().map_err(explain)?;
    }
    Ok(())
}

/// How a pixel's bytes give a height.
struct Pixels {
    /// From a channel's bytes, in the machine's order.
    value: fn(&[u8]) -> f64,
    channel_bytes: usize,
    bytes: usize,
    is_rgb: bool,
    void: Option<f64>,
}

impl Pixels {
    fn of(tiff: &mut Tiff) -> Result<Self> {
        const UNSIGNED: u32 = 1;
        const SIGNED: u32 = 2;
        const FLOAT: u32 = 3;
        const IN_PLANES: u32 = 2;
        const RGB: u32 = 2;
        const PALETTE: u32 = 3;
        let is_in_planes = number(tiff, Tag::PlanarConfiguration, 1) == IN_PLANES;
        let channels = if is_in_planes { 1 } else { number(tiff, Tag::SamplesPerPixel, 1) as usize };
        let is_rgb = match number(tiff, Tag::PhotometricInterpretation, 1) {
            0 | 1 => false,
            RGB if tiff.colortype().is_ok_and(|color| usize::from(color.num_samples()) == channels) => true,
            PALETTE => {
                return Err("it holds the numbers of a palette's colours; export it as grey values".into());
            }
            _ => return Err(in_colour()),
        };
        if channels > MOST_BANDS {
            return Err(format!(
                "its {channels} bands are over the limit of {MOST_BANDS}; export the elevation alone"
            )
            .into());
        }
        macro_rules! reader {
            ($number:ty) => {
                |bytes| bytes.first_chunk().map_or(f64::NAN, |&bytes| <$number>::from_ne_bytes(bytes) as f64)
            };
        }
        let (format, bits) = (number(tiff, Tag::SampleFormat, UNSIGNED), number(tiff, Tag::BitsPerSample, 1));
        let value: fn(&[u8]) -> f64 = match (format, bits) {
            (UNSIGNED, 8) => reader!(u8),
            (UNSIGNED, 16) => reader!(u16),
            (UNSIGNED, 32) => reader!(u32),
            (UNSIGNED, 64) => reader!(u64),
            (SIGNED, 8) => reader!(i8),
            (SIGNED, 16) => reader!(i16),
            (SIGNED, 32) => reader!(i32),
            (SIGNED, 64) => reader!(i64),
            (FLOAT, 32) => reader!(f32),
            (FLOAT, 64) => reader!(f64),
            _ => {
                return Err(format!(
                    "its kind of {bits}-bit samples cannot be read; export it as 16-bit integers or 32-bit floats"
                )
                .into());
            }
        };
        let declared =
            tiff.get_tag_ascii_string(Tag::GdalNodata).ok().and_then(|text| text.trim().parse().ok());
        let void = match (format, bits) {
            // The text has more digits than the samples, or fewer.
            (FLOAT, 32) => declared.map(|void: f64| f64::from(void as f32)),
            (SIGNED, 16) => declared.or(Some(i16::MIN.into())),
            _ => declared,
        };
        let channel_bytes = bits as usize / 8;
        Ok(Self { value, channel_bytes, bytes: channel_bytes * channels, is_rgb, void })
    }

    fn height(&self, pixel: &[u8]) -> Result<f32> {
        if self.is_rgb {
            grey([0, 1, 2].map(|channel| &pixel[channel * self.channel_bytes..][..self.channel_bytes]))?;
        }
        let value = (self.value)(pixel);
        Ok(if Some(value) == self.void || value.abs() > BEYOND_ANY_HEIGHT { f32::NAN } else { value as f32 })
    }
}

/// Reads rows through the strip, or the row of tiles, that holds them. Both are chunks.
struct Rows<'a> {
    tiff: Tiff<'a>,
    pixels: Pixels,
    chunk_width: usize,
    chunk_height: usize,
    /// Of each chunk in the file. A sparse file leaves out those that are blank.
    packed_lengths: Vec<u64>,
    /// What such a chunk is full of.
    blank: f32,
    /// From side to side.
    chunks: Vec<Vec<u8>>,
    /// Which row of chunks that is.
    unpacked: Option<usize>,
}

impl<'a> Rows<'a> {
    fn new(mut tiff: Tiff<'a>, width: usize) -> Result<Self> {
        let pixels = Pixels::of(&mut tiff)?;
        let (chunk_width, chunk_height) = tiff.chunk_dimensions();
        let rows = chunk_height.min(tiff.dimensions().map_err(explain)?.1);
        let across = width.div_ceil(chunk_width as usize);
        let strip_bytes = across as u128 * u128::from(chunk_width) * u128::from(rows) * pixels.bytes as u128;
        if chunk_width > Heightmap::MAX_SIDE || strip_bytes > MOST_STRIP_BYTES as u128 {
            return Err(
                "its strips or tiles are over the limit of 2 GiB a row; export it with smaller ones".into()
            );
        }
        let lengths = match tiff.get_chunk_type() {
            ChunkType::Strip => Tag::StripByteCounts,
            ChunkType::Tile => Tag::TileByteCounts,
        };
        Ok(Self {
            pixels,
            chunk_width: chunk_width as usize,
            chunk_height: chunk_height as usize,
            packed_lengths: tiff.get_tag_u64_vec(lengths).map_err(explain)?,
            blank: if tiff.get_tag(Tag::GdalNodata).is_ok() { f32::NAN } else { 0.0 },
            chunks: vec![Vec::new(); across],
            unpacked: None,
            tiff,
        })
    }

    fn read(&mut self, row: usize, samples: &mut [f32]) -> Result {
        if self.unpacked != Some(row / self.chunk_height) {
            self.unpack(row / self.chunk_height)?;
        }
        for (samples, chunk) in samples.chunks_mut(self.chunk_width).zip(&self.chunks) {
            if chunk.is_empty() {
                samples.fill(self.blank);
                continue;
            }
            let bytes = &chunk[row % self.chunk_height * samples.len() * self.pixels.bytes..];
            for (sample, pixel) in samples.iter_mut().zip(bytes.chunks(self.pixels.bytes)) {
                *sample = self.pixels.height(pixel)?;
            }
        }
        Ok(())
    }

    fn unpack(&mut self, chunk_row: usize) -> Result {
        let first = chunk_row * self.chunks.len();
        for (chunk, index) in self.chunks.iter_mut().zip(first..) {
            *chunk = Vec::new();
            if *self.packed_lengths.get(index).ok_or_else(|| damaged("tiles are missing"))? > 0 {
                let (width, height) = self.tiff.chunk_data_dimensions(index as u32);
                *chunk = vec![0; width as usize * height as usize * self.pixels.bytes];
                self.tiff.read_chunk_bytes(index as u32, chunk).map_err(explain)?;
            }
        }
        self.unpacked = Some(chunk_row);
        Ok(())
    }
}

/// A tag's first number.
fn number(tiff: &mut Tiff, tag: Tag, default: u32) -> u32 {
    tiff.find_tag_unsigned_vec(tag)
        .ok()
        .flatten()
        .and_then(|numbers| numbers.first().copied())
        .unwrap_or(default)
}

fn explain(error: TiffError) -> Error {
    match error {
        TiffError::UnsupportedError(cause) => format!(
            "this kind of TIFF cannot be read ({cause}); export one band of it with deflate, LZW or no compression"
        )
        .into(),
        _ => damaged(error),
    }
}
