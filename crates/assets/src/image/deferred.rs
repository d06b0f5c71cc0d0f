//! Images whose pixels are decoded only when something reads them.

use std::{borrow::Cow, sync::Arc};

use fusee_math::UVec2;

use super::{Blocks, Image, Usage};

/// How to make an image's pixels.
pub(super) struct Deferred {
    /// A hash of all that the pixels depend on.
    fingerprint: u64,
    /// The size of the data that `decode` holds.
    pub bytes: usize,
    pub decode: Box<dyn Fn() -> Vec<[u8; 4]> + Send + Sync>,
}

#[doc(hidden)]
impl Image {
    /// Makes an image whose pixels `decode` returns on first use, from the `bytes` bytes of data that it holds.
    /// `fingerprint` is a hash of that data.
    pub fn deferred(
        size: UVec2,
        fingerprint: u64,
        bytes: usize,
        decode: impl Fn() -> Vec<[u8; 4]> + Send + Sync + 'static,
    ) -> Self {
        let deferred = Some(Arc::new(Deferred { fingerprint, bytes, decode: Box::new(decode) }));
        Self { size, pixels: Default::default(), deferred, blocks: Vec::new(), orientation: None }
    }

    /// The hash that identifies the pixels of a deferred image.
    pub fn fingerprint(&self) -> Option<u64> {
        self.deferred.as_ref().map(|deferred| deferred.fingerprint)
    }

    /// Whether [`pixels`](Self::pixels) returns at once.
    pub fn is_decoded(&self) -> bool {
        self.pixels.get().is_some()
    }

    /// Returns the image with its pixels decoded, and does not keep them in this one.
    pub fn decoded(&self) -> Cow<'_, Self> {
        if self.is_decoded() {
            Cow::Borrowed(self)
        } else {
            Cow::Owned(Self::plain(self.size, self.decode_anew()))
        }
    }

    pub fn into_pixels(mut self) -> Vec<[u8; 4]> {
        self.pixels.take().unwrap_or_else(|| self.decode_anew())
    }

    /// Adds a compressed form of the image.
    pub fn with_blocks(mut self, blocks: Blocks) -> Self {
        self.blocks.push(Arc::new(blocks));
        self
    }

    /// The compressed form that is right for this use, if there is one.
    pub fn blocks(&self, usage: Usage) -> Option<&Arc<Blocks>> {
        self.blocks.iter().find(|blocks| blocks.usages.contains(&usage))
    }

    pub fn has_blocks(&self) -> bool {
        !self.blocks.is_empty()
    }

    pub(super) fn decode_anew(&self) -> Vec<[u8; 4]> {
        let mut pixels = self.deferred.as_ref().map_or_else(Vec::new, |deferred| (deferred.decode)());
        // Data that was checked when it was loaded always decodes. Any other shows as magenta.
        pixels.resize(self.size.x as usize * self.size.y as usize, [255, 0, 255, 255]);
        pixels
    }
}
