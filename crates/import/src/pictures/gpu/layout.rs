//! Where and how a texture file stores its levels, and how to decode them.

use std::{borrow::Cow, ops::Range};

use fusee_assets::texels::{level_count, level_size};
use fusee_base::{Error, Result};
use fusee_math::Color;

use super::{encoding::Encoding, plain};
use crate::pictures::header::Header;

/// For each of red, green, blue and alpha, the stored channel to take, or `0` or `1`.
pub type Swizzle = [u8; 4];

/// Undoes the supercompression of a level that has this many bytes without it.
pub type Inflate = fn(&[u8], u64) -> Result<Vec<u8>>;

pub struct Layout {
    pub header: Header,
    pub(super) encoding: Encoding,
    /// The places of the mip levels in the file, from the largest.
    pub(super) levels: Vec<Range<u64>>,
    pub(super) inflate: Option<Inflate>,
    pub(super) swizzle: Swizzle,
    pub(super) is_premultiplied: bool,
    /// Whether the texels are sRGB colours, rather than numbers such as normals.
    pub(super) is_color: bool,
}

impl Layout {
    /// Fails unless all levels lie within a file of this length.
    pub(super) fn checked(self, length: u64) -> Result<Self> {
        if self.levels.iter().any(|level| level.end > length) {
            Err(self.header.cut_short())
        } else {
            Ok(self)
        }
    }

    /// The number of levels to read, of those that a file declares. Some writers count on past one texel.
    pub(super) fn usable_levels(header: Header, declared: u32) -> u32 {
        declared.clamp(1, level_count(header.size))
    }

    /// Returns a level's texels or blocks.
    pub(super) fn stored<'a>(&self, file: &'a [u8], level: u32) -> Result<Cow<'a, [u8]>> {
        let Range { start, end } = self.levels[level as usize];
        let bytes = &file[start as usize..end as usize];
        Ok(match self.inflate {
            Some(inflate) => {
                inflate(bytes, self.encoding.level_bytes(level_size(self.header.size, level)))?.into()
            }
            None => bytes.into(),
        })
    }

    /// Decodes a level to 8-bit pixels with straight alpha.
    pub fn pixels(&self, file: &[u8], level: u32) -> Result<Vec<[u8; 4]>> {
        let size = level_size(self.header.size, level);
        let mut pixels = match self.encoding {
            Encoding::Masks { bytes, masks, is_signed } => {
                plain::unpack(&self.stored(file, level)?, bytes, masks, is_signed)
            }
            Encoding::Bc(codec, _) | Encoding::Mobile(codec) => {
                codec.decode_level(&self.stored(file, level)?, size)
            }
            Encoding::Light(codec) => {
                let light = codec.decode_level(&self.stored(file, level)?, size);
                light.iter().map(|&[r, g, b, a]| Color::linear(r, g, b).alpha(a).to_srgb8()).collect()
            }
            Encoding::Basis { transcode, .. } => transcode(file, level, None)?.as_chunks().0.to_vec(),
        };
        self.apply_swizzle(&mut pixels, [0, 255]);
        if self.is_premultiplied {
            for [r, g, b, a] in pixels.iter_mut().filter(|pixel| pixel[3] > 0) {
                let alpha = u32::from(*a);
                for value in [r, g, b] {
                    *value = ((u32::from(*value) * 255 + alpha / 2) / alpha).min(255) as u8;
                }
            }
        }
        Ok(pixels)
    }

    /// Returns linear light, if the file holds more than 8-bit colours can.
    pub fn light(&self, file: &[u8]) -> Result<Option<Vec<[f32; 4]>>> {
        let Encoding::Light(codec) = self.encoding else { return Ok(None) };
        let mut light = codec.decode_level(&self.stored(file, 0)?, self.header.size);
        self.apply_swizzle(&mut light, [0.0, 1.0]);
        Ok(Some(light))
    }

    fn apply_swizzle<T: Copy>(&self, texels: &mut [[T; 4]], [zero, one]: [T; 2]) {
        if self.swizzle != *b"rgba" {
            let sources = self.swizzle.map(|name| b"rgba0".iter().position(|&it| it == name).unwrap_or(5));
            for texel in texels {
                let [r, g, b, a] = *texel;
                *texel = sources.map(|source| [r, g, b, a, zero, one][source]);
            }
        }
    }
}

/// The swizzle that shows a format with one channel as grey.
pub(super) fn usual_swizzle(encoding: Encoding, is_one_channel: bool) -> Swizzle {
    match encoding {
        Encoding::Masks { masks: [0, 0, 0, _], .. } => *b"111a",
        Encoding::Masks { masks: [_, 0, 0, _], .. } => *b"rrra",
        _ if is_one_channel => *b"rrr1",
        _ => *b"rgba",
    }
}

pub(super) fn not_flat(what: &str) -> Error {
    format!("the texture is {what}, and only single 2D pictures are read; export it as one").into()
}

pub(super) fn unknown_format(name: impl std::fmt::Display) -> Error {
    format!("the texture's format, {name}, is not supported; export it as BC7 or as 8-bit RGBA").into()
}
