//! Keeps a running game and its assets in step.

use std::{collections::BTreeSet, path::PathBuf};

use fusee_assets::{Assets, SourceId};
use fusee_base::Result;

use super::Runner;
use crate::{AssetChanged, Operation};

impl Runner {
    /// The game's assets.
    pub fn assets(&self) -> &Assets {
        &self.assets
    }

    /// Tells the game of the assets that were reloaded, and again of those that a rewind has made it forget.
    ///
    /// An owner of the loop who reloads assets calls it between ticks.
    pub fn follow_reloads(&mut self) -> Result {
        // A state from another build has counted that build's reloads.
        let known = self.world.state.assets.reloads.min(self.reloads_followed);
        for (source, count) in self.assets.reloaded(known).into_iter().zip(known + 1..) {
            self.reloads_followed = self.reloads_followed.max(count);
            self.apply(&Operation::Reloaded(
                count,
                AssetChanged { name: self.assets.name_of(source), source },
            ))?;
        }
        Ok(())
    }

    /// Drops unused assets until the rest fit in `budget` bytes, and gives their size. Call it about once a second.
    ///
    /// It also forgets the assets to which neither the state nor a snapshot holds a handle, once those pile up.
    pub fn trim_assets(&self, budget: usize) -> Result<usize> {
        if self.assets.has_grown() {
            let _present = self.snapshot()?;
            let _shown = self.is_in_match().then(|| self.snapshots.take(self.shown())).transpose()?;
            self.assets.forget_unreachable();
        }
        Ok(self.assets.trim(budget))
    }

    /// The files that the game has read, as assets or in commands. It waits for the assets that are loading.
    pub fn input_files(&self) -> Vec<PathBuf> {
        self.loading_assets().iter().for_each(|&id| self.assets.wait_for(id));
        let mut files = self.assets.input_files();
        files.extend(self.files.inputs.iter().cloned());
        files
    }

    /// Those that ticks have not yet been told are ready.
    pub(crate) fn loading_assets(&self) -> &BTreeSet<SourceId> {
        &self.world.state.assets.loading
    }
}
