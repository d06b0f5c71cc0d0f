//! The ways in which a texture file can store texels.

use fusee_assets::texels::BlockFormat;
use fusee_base::Result;
use fusee_math::UVec2;

#[derive(Clone, Copy)]
pub enum Encoding {
    /// Each texel is a little-endian number of `bytes` bytes, from which masks pick red, green, blue and alpha.
    Masks { bytes: usize, masks: [u64; 4], is_signed: bool },
    /// Blocks of 8-bit colours that every desktop GPU can sample, in the format that is given or after conversion.
    Bc(Codec<u8>, Option<BlockFormat>),
    /// Blocks of 8-bit colours for phones, which are always decoded.
    Mobile(Codec<u8>),
    /// Floating-point texels or blocks.
    Light(Codec<f32>),
    /// Basis Universal, whose transcoder takes the whole file.
    Basis { has_alpha: bool, transcode: Transcode },
}

/// Converts a level of a file to blocks, or with no format to pixels.
pub type Transcode = fn(file: &[u8], level: u32, Option<BlockFormat>) -> Result<Vec<u8>>;

/// A decoder of blocks of a fixed size. Channels that the format lacks are 0, and alpha is then opaque.
#[derive(Clone, Copy)]
pub struct Codec<T> {
    pub size: UVec2,
    pub bytes: usize,
    pub decode: fn(block: &[u8], size: UVec2, texels: &mut [[T; 4]]),
}

impl Encoding {
    /// The bytes of a level of this size, before any supercompression.
    pub fn level_bytes(self, size: UVec2) -> u64 {
        let (block, bytes) = match self {
            Self::Masks { bytes, .. } => (UVec2::ONE, bytes),
            Self::Bc(codec, _) | Self::Mobile(codec) => (codec.size, codec.bytes),
            Self::Light(codec) => (codec.size, codec.bytes),
            Self::Basis { .. } => (UVec2::splat(4), 16),
        };
        u64::from(size.x.div_ceil(block.x)) * u64::from(size.y.div_ceil(block.y)) * bytes as u64
    }
}

impl<T: Copy + Default> Codec<T> {
    /// Decodes a level, and leaves out what its blocks hold beyond its edges.
    pub fn decode_level(self, blocks: &[u8], size: UVec2) -> Vec<[T; 4]> {
        let [width, height, across, down] =
            [size.x, size.y, self.size.x, self.size.y].map(|side| side as usize);
        let mut texels = vec![[T::default(); 4]; width * height];
        let mut decoded = vec![[T::default(); 4]; across * down];
        let block_rows = blocks.chunks(width.div_ceil(across) * self.bytes);
        for (blocks, rows) in block_rows.zip(texels.chunks_mut(width * down)) {
            for (block, left) in blocks.chunks_exact(self.bytes).zip((0..width).step_by(across)) {
                (self.decode)(block, self.size, &mut decoded);
                let length = across.min(width - left);
                for (row, decoded) in rows.chunks_mut(width).zip(decoded.chunks(across)) {
                    row[left..][..length].copy_from_slice(&decoded[..length]);
                }
            }
        }
        texels
    }
}
