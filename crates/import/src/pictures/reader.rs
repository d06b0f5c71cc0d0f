//! Opens a picture with the reader for its format.

use std::io::{BufRead, Cursor, Seek};

use fusee_assets::{Cache, Image, Panorama};
use fusee_base::Result;
use fusee_jobs::Jobs;
use fusee_math::Color;

use super::{common, header::Header, kind::Kind};

/// A picture whose header has been read.
pub struct Reader {
    pub header: Header,
    format: Format,
}

enum Format {
    Common,
    #[cfg(feature = "exr")]
    Exr,
    #[cfg(any(feature = "dds", feature = "ktx2"))]
    Gpu(super::gpu::Layout),
}

#[allow(clippy::match_single_binding, reason = "a build may have only the common formats")]
impl Reader {
    pub fn of(bytes: &[u8]) -> Result<Self> {
        Self::open(Cursor::new(bytes), bytes.len() as u64)
    }

    /// Reads the header of a file of this length, and notices where it can if the file is cut short. The buffer must
    /// hold all of a DDS or KTX2 header.
    #[allow(unused_variables, reason = "only some formats need the length")]
    pub fn open(mut file: impl BufRead + Seek, length: u64) -> Result<Self> {
        #[cfg(any(feature = "dds", feature = "ktx2"))]
        let of_layout = |layout: super::gpu::Layout| (layout.header, Format::Gpu(layout));
        let (header, format) = match Kind::of(file.fill_buf()?)? {
            #[cfg(feature = "exr")]
            Kind::Exr => (super::exr::header(file)?, Format::Exr),
            #[cfg(feature = "dds")]
            Kind::Dds => of_layout(super::gpu::dds::layout(file.fill_buf()?, length)?),
            #[cfg(feature = "ktx2")]
            Kind::Ktx2 => of_layout(super::gpu::ktx2::layout(file.fill_buf()?, length)?),
            _ => (common::header(file)?, Format::Common),
        };
        Ok(Self { header, format })
    }

    /// Decodes the pixels, in the order that the file stores them.
    pub fn decode(self, bytes: &[u8]) -> Result<Image> {
        let pixels = match self.format {
            Format::Common => common::pixels(bytes)?,
            #[cfg(feature = "exr")]
            Format::Exr => {
                let straight = |&[r, g, b, a]: &[f32; 4]| {
                    let scale = if a > 0.0 && a < 1.0 { a } else { 1.0 };
                    Color::linear(r / scale, g / scale, b / scale).alpha(a).to_srgb8()
                };
                super::exr::light(bytes)?.iter().map(straight).collect()
            }
            #[cfg(any(feature = "dds", feature = "ktx2"))]
            Format::Gpu(layout) => layout.pixels(bytes, 0)?,
        };
        Image::from_pixels(self.header.size, pixels)
    }

    /// Like [`decode`](Self::decode), but a compressed texture stays compressed.
    #[allow(unused_variables, reason = "only compressed textures need the cache")]
    pub fn load(self, bytes: &[u8], cache: &Cache, jobs: &Jobs) -> Result<Image> {
        match self.format {
            #[cfg(any(feature = "dds", feature = "ktx2"))]
            Format::Gpu(layout) => super::gpu::compressed::load(layout, bytes, cache, jobs),
            _ => self.decode(bytes),
        }
    }

    /// Decodes the picture upright, with its full range of light.
    pub fn panorama(self, bytes: &[u8]) -> Result<Panorama> {
        let header = self.header;
        let of_light = match &self.format {
            Format::Common => common::light(bytes)?
                .map(|light| Panorama::from_linear(header.size, light.as_chunks::<3>().0)),
            #[cfg(feature = "exr")]
            Format::Exr => Some(Panorama::from_linear(header.size, &super::exr::light(bytes)?)),
            #[cfg(any(feature = "dds", feature = "ktx2"))]
            Format::Gpu(layout) => layout.light(bytes)?.map(|mut light| {
                let width = header.size.x as usize;
                // A texture's orientation only ever mirrors it.
                if matches!(header.orientation, 3 | 4) {
                    light.reverse();
                }
                if matches!(header.orientation, 2 | 4) {
                    light.chunks_mut(width).for_each(<[_]>::reverse);
                }
                Panorama::from_linear(header.size, &light)
            }),
        };
        if let Some(panorama) = of_light {
            return Ok(panorama);
        }
        let image = header.upright(self.decode(bytes)?);
        let light: Vec<_> = image.pixels().iter().map(|&pixel| Color::from_srgb8(pixel).to_array()).collect();
        Ok(Panorama::from_linear(image.size(), &light))
    }
}
