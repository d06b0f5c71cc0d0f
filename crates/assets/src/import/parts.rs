//! Returning to the parts of a model that is still being built.
//!
//! Parts are numbered as they are added, and saves hold the numbers. So an image that earlier releases did
//! not make comes last, and the material that needs it is then put right.

use std::sync::Arc;

use crate::{Asset, Builder, Handle};

impl Builder<'_> {
    /// Like [`Builder::get`], but it may also be a part that was added here.
    pub(crate) fn part_or_asset<T: Asset>(&self, handle: Handle<T>) -> Arc<T> {
        if handle.id().source != self.source {
            return self.get(handle);
        }
        self.parts[handle.id().part as usize - 1].clone().downcast().expect("`add` gave it this type")
    }

    /// Puts another asset behind a handle that [`Builder::add`] gave.
    pub(crate) fn replace<T: Asset>(&mut self, handle: Handle<T>, asset: T) {
        self.bytes = self.bytes + asset.bytes() - self.part_or_asset(handle).bytes();
        self.parts[handle.id().part as usize - 1] = Arc::new(asset);
    }
}
