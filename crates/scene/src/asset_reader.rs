use std::sync::Arc;

use fusee_assets::{Asset, Assets, Handle, Recipe};

/// Where picking and scenes find assets. Games pass `&tick.assets`, `&setup.assets` or `&frame.assets`.
pub trait AssetReader {
    /// An asset, waiting for it if need be. Recordings note the files that it came from.
    fn read<T: Asset>(&self, handle: Handle<T>) -> Arc<T>;

    /// What a recipe makes of assets that were read, waiting for it if need be. It leaves no trace in the game's state.
    fn cached<R: Recipe>(&self, recipe: R) -> Arc<R::Asset>;
}

impl AssetReader for Assets {
    fn read<T: Asset>(&self, handle: Handle<T>) -> Arc<T> {
        self.get(handle)
    }

    fn cached<R: Recipe>(&self, recipe: R) -> Arc<R::Asset> {
        self.get_to_draw(self.generate(recipe), true).expect("what is waited for is there")
    }
}
