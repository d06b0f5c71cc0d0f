//! An image in a block-compressed format, which the GPU samples as it is.

use std::sync::Mutex;

use fusee_jobs::lock;
use fusee_math::UVec2;

use super::mipmaps::Usage;

/// A format with blocks of 4 by 4 texels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockFormat {
    /// Colour with alpha that is on or off.
    Bc1,
    /// Colour with 4-bit alpha.
    Bc2,
    /// Colour with interpolated alpha.
    Bc3,
    /// Red and green alone.
    Bc5,
    /// Colour and alpha of high quality.
    Bc7,
}

impl BlockFormat {
    /// The bytes of one block.
    pub fn block_bytes(self) -> usize {
        if self == Self::Bc1 { 8 } else { 16 }
    }

    /// The bytes of one mip level of this size.
    pub fn level_bytes(self, size: UVec2) -> usize {
        size.x.div_ceil(4) as usize * size.y.div_ceil(4) as usize * self.block_bytes()
    }
}

/// The compressed mip levels of an image whose sides are multiples of 4, one after another from the largest.
pub struct Blocks {
    /// The format of all levels.
    pub format: BlockFormat,
    /// The number of mip levels, which may stop short of one texel.
    pub levels: u32,
    /// What the blocks are right for. For any other use, the image's pixels are drawn.
    pub usages: Vec<Usage>,
    pub(super) length: usize,
    ready: Mutex<Option<Vec<u8>>>,
    /// Whether `remake` only reads a file.
    is_cached: bool,
    remake: Box<dyn Fn() -> Vec<u8> + Send + Sync>,
}

impl Blocks {
    /// `remake` returns the same `bytes` again.
    pub fn new(
        (format, levels): (BlockFormat, u32),
        usages: Vec<Usage>,
        bytes: Vec<u8>,
        remake: impl Fn() -> Vec<u8> + Send + Sync + 'static,
    ) -> Self {
        let (length, ready) = (bytes.len(), Mutex::new(Some(bytes)));
        Self { format, levels, usages, length, ready, is_cached: false, remake: Box::new(remake) }
    }

    /// Makes blocks that `read` gets from the cache, so that they are in memory only while they are uploaded.
    pub fn cached(
        shape: (BlockFormat, u32),
        usages: Vec<Usage>,
        read: impl Fn() -> Vec<u8> + Send + Sync + 'static,
    ) -> Self {
        Self { ready: Mutex::new(None), is_cached: true, ..Self::new(shape, usages, Vec::new(), read) }
    }

    /// Whether [`take`](Self::take) returns at once.
    pub fn is_ready(&self) -> bool {
        self.is_cached || lock(&self.ready).is_some()
    }

    /// Hands over the bytes, so that only the GPU keeps them. A later call makes them again.
    pub fn take(&self) -> Vec<u8> {
        let ready = lock(&self.ready).take();
        ready.unwrap_or_else(&self.remake)
    }
}
